package page

import (
	"regexp"
	"strings"

	"golang.org/x/net/html"
)

// A Span is a part of a passage's text, in bytes.
type Span struct{ From, To int }

// Without returns the passage with spaces in place of the spans, so that its edges stay where they are.
func (p Passage) Without(spans []Span) Passage {
	if len(spans) == 0 {
		return p
	}
	text := []byte(p.Text)
	for _, span := range spans {
		copy(text[span.From:], strings.Repeat(" ", span.To-span.From))
	}
	p.Text = string(text)
	return p
}

func (p Passage) spansOf(test func(text *html.Node) bool) (spans []Span) {
	for i, node := range p.Nodes {
		if test(node) {
			spans = append(spans, Span{p.Edges[i], p.Edges[i] + len(p.Piece(i))})
		}
	}
	return spans
}

func (p Passage) spansIn(test func(*html.Node) bool) []Span {
	return p.spansOf(func(text *html.Node) bool { return Closest(text, test) != nil })
}

// Formulas returns the parts that are typeset as mathematics, or marked to be.
func (p Passage) Formulas() []Span {
	return p.spansIn(func(n *html.Node) bool {
		return n.Type == html.ElementNode && (n.Data == "math" || n.Data == "mjx-container" || formulaClass().MatchString(Attr(n, "class")))
	})
}

// TeX returns the parts that are formulas in TeX's delimiters.
func (p Passage) TeX() (spans []Span) {
	if p.IsCode() || !strings.ContainsAny(p.Text, `$\`) {
		return nil
	}
	return spansOfMatches(tex(), p.Text)
}

func spansOfMatches(pattern *regexp.Regexp, text string) (spans []Span) {
	for _, match := range pattern.FindAllStringIndex(text, -1) {
		spans = append(spans, Span{match[0], match[1]})
	}
	return spans
}

var (
	formulaClass = compileOnce(`(?:^|\s)(?:katex|MathJax\w*|arithmatex|math (?:inline|display)|math-(?:inline|display|tex))(?:\s|$)`)
	// Single dollars touch their formula, unlike those of "$5 or $6".
	tex = compileOnce(`\\\(.+?\\\)|\\\[.+?\\\]|\$\$.+?\$\$|\\begin\{.+\\end\{[^}]+\}|\$[^\s$](?:[^$]*[^\s$])?\$\B`)
)

// Times returns the parts that stand in an element for a time, if the test accepts its datetime.
func (p Passage) Times(test func(datetime string) bool) []Span {
	const longestTime = 50
	return p.spansIn(func(n *html.Node) bool {
		return HasAttr(n, "datetime") && isTime(n) && test(Attr(n, "datetime")) && Measure(Text(n)) <= longestTime
	})
}

// Datetimes returns the values of the document's elements for a time.
func (d *Document) Datetimes() map[string]bool {
	values := map[string]bool{}
	for n := range Elements(d.Root) {
		if isTime(n) {
			values[Attr(n, "datetime")] = true
		}
	}
	return values
}

// isTime accepts custom elements too, such as relative-time.
func isTime(n *html.Node) bool { return n.Type == html.ElementNode && strings.Contains(n.Data, "time") }
