package markup

import (
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/message"
)

func readJSONLD(r *reader) (items []*Item) {
	number := 0
	for n := range page.Elements(r.root) {
		if n.DataAtom != atom.Script || !isJSONLD(page.Attr(n, "type")) {
			continue
		}
		number++
		p := parseScript(n)
		s := &script{reader: r, scope: newScope()}
		for _, value := range p.values {
			s.read(value, 0, func(top Value) {
				if !isBlank(top.Item) {
					items = append(items, top.Item)
				}
			})
		}
		if s.lacksContext {
			p.repair(message.New("read.json.context",
				`"@context": "https://schema.org" is missing, so the types mean nothing`), max(0, strings.Index(p.source, `"@type"`)))
		}
		r.truncated = r.truncated || p.truncated
		for _, slip := range p.slips {
			if len(r.problems) < maxProblems {
				r.problems = append(r.problems, slip.locate(number, p.source))
			}
		}
	}
	return items
}

func isJSONLD(mediaType string) bool {
	essence, _, _ := strings.Cut(mediaType, ";")
	return strings.EqualFold(strings.TrimSpace(essence), "application/ld+json")
}

func parseScript(n *html.Node) *parser {
	var source strings.Builder
	for child := range n.ChildNodes() {
		if child.Type == html.TextNode {
			source.WriteString(child.Data)
		}
	}
	p := parse(source.String())
	if p.failed && strings.HasPrefix(p.source[p.slips[0].offset:], "&") {
		if again := parse(unescape(p.source)); !again.failed {
			p.values, p.truncated = again.values, again.truncated
			p.slips[0].kind, p.slips[0].problem = Repaired, message.New("read.json.escaped",
				"the JSON is escaped as HTML, which a script does not undo")
		}
	}
	return p
}

// Only an entity with its semicolon counts: "?a=1&copy=2" holds none.
var entity = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`&#?\w{1,32};`) })

func unescape(text string) string {
	if !strings.Contains(text, "&") {
		return text
	}
	return entity().ReplaceAllStringFunc(text, html.UnescapeString)
}

func (s slip) locate(script int, source string) Problem {
	const reach = 40 // bytes on either side
	before := source[:s.offset]
	excerpt := source[max(0, s.offset-reach):min(len(source), s.offset+reach)]
	return Problem{
		Syntax: JSONLD, Kind: s.kind, Message: s.problem, Script: script,
		Line:    1 + strings.Count(before, "\n"),
		Column:  1 + utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:]),
		Excerpt: tidy(strings.ToValidUTF8(excerpt, "")),
	}
}

// A script turns the JSON of one script element into items.
type script struct {
	*reader
	*scope
	lacksContext bool
}

// contextKey is the term that is defined wherever a context is in force.
const contextKey = "@context"

// read hands over the values that v stands for, which are inside depth items.
func (s *script) read(v jsonValue, depth int, yield func(Value)) {
	switch v.kind {
	case jsonScalar:
		yield(Value{Text: tidy(unescape(v.text))})
	case jsonArray:
		for _, element := range v.members {
			s.read(element, depth, yield)
		}
	case jsonObject:
		s.readObject(v, depth, yield)
	case jsonNull:
	}
}

func (s *script) readObject(v jsonValue, depth int, yield func(Value)) {
	defer s.leave(s.enter())
	if context, found := v.get(contextKey); found {
		s.adopt(context)
	}
	if !s.admits(depth) {
		return
	}
	item := &Item{Syntax: JSONLD}
	var graphs []jsonValue
	for _, member := range v.members {
		switch name := s.name(strings.TrimSpace(member.key)); {
		case name == "@value" || name == "@list" || name == "@set":
			s.read(member, depth, yield)
			return
		case name == "@graph" || name == "@included":
			graphs = append(graphs, member)
		case name == "@id":
			item.ID = s.address(unescape(member.text))
		case name == "@type":
			s.readTypes(item, member)
		case !strings.HasPrefix(name, "@"):
			s.read(member, depth+1, func(value Value) { s.set(item, name, value) })
		}
	}
	// An object that only wraps a graph is no item, even if it names the graph.
	if graphs == nil || item.Types != nil {
		yield(Value{Item: item})
	}
	for _, graph := range graphs {
		s.read(graph, depth, yield)
	}
}

func (s *script) readTypes(item *Item, types jsonValue) {
	for _, t := range types.list() {
		word := strings.TrimSpace(t.text)
		s.lacksContext = s.lacksContext || s.terms[contextKey] == "" && word != "" && !strings.Contains(word, "//")
		s.addType(item, s.typeName(word))
	}
}

// adopt takes on a context's definitions. A remote one is not fetched: its names stay as written.
func (s *script) adopt(contexts jsonValue) {
	for _, context := range contexts.list() {
		if context.text != "" || context.kind == jsonObject {
			s.define(contextKey, contextKey)
		}
		if _, ok := cutSchemaOrg(strings.TrimSpace(context.text)); ok {
			s.define(vocabKey, schemaOrg)
			s.define("type", "@type")
			s.define("id", "@id")
		}
		for _, term := range context.members {
			meaning := term.text
			if id, found := term.get("@id"); found {
				meaning = id.text
			}
			s.define(term.key, meaning)
		}
	}
}
