package engine

import (
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// A Directive is one rule of a robots meta tag or an X-Robots-Tag header, in lower case.
type Directive struct {
	// Agent is the crawler that it addresses, or "" for all.
	Agent, Name, Value string
	// Source is the tag or the header, as written.
	Source string
}

var (
	colon     = regexp.MustCompile(`\s*:\s*`)
	agentName = regexp.MustCompile(`^[a-z][\w-]*$`)
	// valued directives have a colon too, and must not be taken for a crawler's name.
	valued = []string{"max-snippet", "max-image-preview", "max-video-preview", "unavailable_after"}
)

// parseDirectives reads a list in which "name:" addresses what follows to one crawler.
func parseDirectives(agent, list, source string) (directives []Directive) {
	isSeparator := func(r rune) bool { return r == ',' || r == ';' || r == ' ' || r == '\t' }
	for _, rule := range strings.FieldsFunc(colon.ReplaceAllString(strings.ToLower(list), ":"), isSeparator) {
		name, value, found := strings.Cut(rule, ":")
		if found && !slices.Contains(valued, name) && (agentName.MatchString(name) || name == "*") {
			agent = name
			name, value, _ = strings.Cut(value, ":")
		}
		if name == "none" {
			name = "noindex"
		}
		if agent == "robots" || agent == "*" {
			agent = ""
		}
		directives = append(directives, Directive{agent, name, value, source})
	}
	return directives
}

// MetaDirectives returns those of the meta tags that address all crawlers or a known one.
func MetaDirectives(document *page.Document) (directives []Directive) {
	for _, name := range metaNames(document) {
		for _, content := range document.Metas[name] {
			directives = append(directives, parseDirectives(name, content, fmt.Sprintf(`<meta name="%s" content="%s">`, name, content))...)
		}
	}
	return directives
}

// metaNames returns the names of the document's meta tags that address crawlers.
func metaNames(document *page.Document) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(document.Metas)), func(name string) bool {
		return name != "robots" && !slices.ContainsFunc(Engines(), func(v Vendor) bool { return v.answersTo(name) })
	})
}

func headerDirectives(header http.Header) (directives []Directive) {
	for _, value := range header.Values("X-Robots-Tag") {
		directives = append(directives, parseDirectives("", value, "X-Robots-Tag: "+value)...)
	}
	return directives
}

func (v Vendor) answersTo(agent string) bool { return strings.EqualFold(agent, v.Search[0]) }

// directives returns all that bind the engine. What is served holds even if a script removes it.
func (a *assessor) directives() []Directive {
	all := headerDirectives(a.Response.Header)
	if a.Raw != nil {
		all = append(all, MetaDirectives(a.Raw.Document)...)
	}
	if a.Rendered != nil && a.runsScripts() {
		for _, directive := range MetaDirectives(a.Rendered.Document) {
			directive.Source += ", added by a script"
			all = append(all, directive)
		}
	}
	return slices.DeleteFunc(all, func(d Directive) bool { return d.Agent != "" && !a.answersTo(d.Agent) })
}

func (a *assessor) checkDirectives() {
	directives := a.directives()
	find := func(name string) (Directive, bool) {
		i := slices.IndexFunc(directives, func(d Directive) bool { return d.Name == name })
		if i < 0 {
			return Directive{}, false
		}
		return directives[i], a.obeys(name)
	}
	if d, binds := find("noindex"); binds {
		a.add(NoIndex, report.Excluded, "The page asks not to be indexed: "+d.Source+".")
	} else if d.Name != "" {
		a.note("The page asks not to be indexed, and the vendor does not say whether it obeys that.")
	}
	if d, binds := find("nocache"); binds {
		a.add(NoQuote, report.Limited, "Only the address, the title and a snippet may be used: "+d.Source+".")
	} else if d, binds := find("noarchive"); binds {
		a.add(NoArchive, report.Excluded, "The page may not be stored, which keeps it out of answers: "+d.Source+".")
	}
	if d, binds := find("nosnippet"); binds {
		a.add(NoQuote, report.Limited, "None of the text may be quoted: "+d.Source+".")
	} else if a.Raw != nil {
		a.checkSnippetLength(directives)
		a.checkUnquotableText()
	}
}

func (a *assessor) checkSnippetLength(directives []Directive) {
	for _, d := range directives {
		if n, err := strconv.Atoi(d.Value); err == nil && d.Name == "max-snippet" && a.obeys(d.Name) && n >= 0 && n < a.Fullest().MainLength() {
			a.add(NoQuote, report.Limited, fmt.Sprintf("At most %d characters may be quoted: %s.", n, d.Source))
			return
		}
	}
}

func (a *assessor) checkUnquotableText() {
	if !a.obeys("data-nosnippet") {
		return
	}
	side, length := a.Fullest(), 0
	var first string
	for _, passage := range side.Passages {
		if text := unquotable(passage); passage.Region == page.Main && text != "" {
			length += page.Measure(text)
			if first == "" {
				first = text
			}
		}
	}
	if length > 0 && isMuch(length, side.MainLength()) {
		a.add(NoQuote, report.Limited, fmt.Sprintf("data-nosnippet keeps %d%% of the main text from being quoted, beginning with %s.",
			min(100, 100*length/side.MainLength()), phrase.Quote(first)))
	}
}

// unquotable returns the part of a passage that lies in an element marked data-nosnippet. Only three elements can be.
func unquotable(passage page.Passage) string {
	isMarked := func(n *html.Node) bool {
		return (n.DataAtom == atom.Span || n.DataAtom == atom.Div || n.DataAtom == atom.Section) && page.HasAttr(n, "data-nosnippet")
	}
	var text strings.Builder
	for i, node := range passage.Nodes {
		if page.Closest(node, isMarked) != nil {
			text.WriteString(passage.Piece(i))
		}
	}
	return text.String()
}

// RobotsRules returns a side's meta tags that address crawlers, as "name: content", and each X-Robots-Tag of the header.
func RobotsRules(document *page.Document, header http.Header) (rules []string) {
	for _, name := range metaNames(document) {
		for _, content := range document.Metas[name] {
			rules = append(rules, name+": "+content)
		}
	}
	for _, value := range header.Values("X-Robots-Tag") {
		rules = append(rules, "X-Robots-Tag: "+value)
	}
	return rules
}
