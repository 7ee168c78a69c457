package markup

import (
	"net/url"
	"strings"

	"golang.org/x/net/html"

	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/message"
)

const (
	maxText     = 2000    // characters in one value
	maxDepth    = 50      // items within items
	maxSize     = 8 << 20 // bytes that one syntax may yield
	maxProblems = 20      // for one syntax
	// overhead is what an entry counts for beside its text, so that empty ones are bounded too.
	overhead = 32
)

// A Problem is markup that could not be read as it stands.
type Problem struct {
	Syntax  Syntax
	Kind    ProblemKind
	Message message.Message
	// Script counts the page's JSON-LD scripts, and Line and Column the characters in that script, all from 1.
	// They are 0, and Excerpt is empty, for a problem that has no one place.
	Script, Line, Column int
	Excerpt              string
}

// Summary names the syntax and the problem, without its place.
func (p Problem) Summary() message.Message {
	return message.New("read.markup-problem", "{syntax}: {problem}").Text("syntax", string(p.Syntax)).Part("problem", p.Message)
}

// A ProblemKind says what became of the markup.
type ProblemKind string

// The kinds of problem.
const (
	// Unreadable markup gave no items from that place on.
	Unreadable ProblemKind = "unreadable"
	// Repaired markup gave its items here, but gives none to a strict parser.
	Repaired ProblemKind = "repaired"
	// Truncated markup may be sound: it went past a limit of ours.
	Truncated ProblemKind = "truncated"
)

// Read returns the top-level items of a document at the given URL: JSON-LD, microdata, RDFa, then Open Graph.
func Read(root *html.Node, at *url.URL) (items []Item, problems []Problem) {
	doc := &document{root: root, base: page.Base(root, at)}
	if len(doc.base.String()) > maxText { // every address would pay for its length
		doc.base = at
	}
	for _, format := range []struct {
		syntax Syntax
		read   func(*reader) []*Item
	}{{JSONLD, readJSONLD}, {Microdata, readMicrodata}, {RDFa, readRDFa}, {OpenGraph, readOpenGraph}} {
		r := &reader{document: doc, syntax: format.syntax, room: maxSize}
		items = append(items, link(format.read(r))...)
		if r.truncated {
			r.problems = append(r.problems, Problem{Syntax: r.syntax, Kind: Truncated,
				Message: message.New("read.markup-too-large", "the markup is too large or too deeply nested to be read whole")})
		}
		problems = append(problems, r.problems...)
	}
	return items, problems
}

// A reader builds the items of one syntax, within the limits.
type reader struct {
	*document
	syntax    Syntax
	room      int
	truncated bool
	problems  []Problem
}

// spend reports whether there is room for an entry with this much text.
func (r *reader) spend(size int) bool {
	r.room -= size + overhead
	r.truncated = r.truncated || r.room < 0
	return r.room >= 0
}

// admits reports whether there is room for an item inside depth others.
func (r *reader) admits(depth int) bool {
	r.truncated = r.truncated || depth >= maxDepth
	return depth < maxDepth && r.spend(0)
}

// set adds a value, unless it says nothing.
func (r *reader) set(item *Item, name string, value Value) {
	if (value.Text != "" || !isBlank(value.Item)) && r.spend(len(name)+len(value.Text)) {
		item.add(name, value)
	}
}

func (r *reader) addType(item *Item, name string) {
	name = tidy(name)
	if name != "" && r.spend(len(name)) {
		item.Types = append(item.Types, name)
	}
}

// address makes a reference absolute. One that is no web address, such as "tel:1", stays as written.
func (r *reader) address(reference string) string {
	reference = tidy(reference)
	if reference == "" || r.room < 0 {
		return ""
	}
	if u, err := weburl.Resolve(r.base, reference); err == nil && !strings.HasPrefix(reference, "_:") {
		reference = u.String()
	}
	r.spend(len(reference))
	return clip(reference, maxText)
}

func isBlank(item *Item) bool {
	return item == nil || item.ID == "" && len(item.Types) == 0 && len(item.Properties) == 0
}

// tidy collapses white space and keeps to the longest text.
func tidy(text string) string {
	return clip(page.Collapse(clip(strings.TrimSpace(text), 10*maxText)), maxText)
}

func clip(text string, characters int) string {
	if len(text) > characters {
		for i := range text {
			characters--
			if characters < 0 {
				return text[:i]
			}
		}
	}
	return text
}
