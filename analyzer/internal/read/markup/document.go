package markup

import (
	"net/url"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
)

// A document gives the text of elements that are properties. It is gathered in one pass, when first
// needed: to gather it for each of many nested properties would take quadratic time.
type document struct {
	root  *html.Node
	base  *url.URL
	text  strings.Builder
	spans map[*html.Node]span
	// gap reports that a space is due before more text.
	gap bool
}

// A span places an element among the others, and in the document's text.
type span struct{ order, start, end int }

func (d *document) span(n *html.Node) span {
	if d.spans == nil {
		d.spans = map[*html.Node]span{}
		d.gather(d.root)
	}
	return d.spans[n]
}

func (d *document) textOf(n *html.Node) string {
	s := d.span(n)
	return clip(strings.TrimSpace(d.text.String()[s.start:s.end]), maxText)
}

func (d *document) gather(n *html.Node) {
	if n.Type == html.TextNode {
		d.write(n.Data)
		return
	}
	s := span{order: len(d.spans), start: d.text.Len()}
	isProperty := page.HasAttr(n, "itemprop") || page.HasAttr(n, "property")
	if isProperty {
		d.spans[n] = s
	}
	apart := standsApart(n)
	d.gap = d.gap || apart
	if n.DataAtom != atom.Script && n.DataAtom != atom.Style && !page.IsInert(n) {
		for child := range n.ChildNodes() {
			d.gather(child)
		}
	}
	d.gap = d.gap || apart
	if isProperty {
		s.end = d.text.Len()
		d.spans[n] = s
	}
}

func (d *document) write(text string) {
	for _, r := range text {
		if unicode.IsSpace(r) {
			d.gap = true
			continue
		}
		if d.gap {
			d.text.WriteByte(' ')
		}
		d.gap = false
		d.text.WriteRune(r)
	}
}

func standsApart(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Br, atom.P, atom.Div, atom.Li, atom.Dt, atom.Dd, atom.Td, atom.Th, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		return true
	}
	return false
}

// words returns the distinct words of n's attribute, up to more than any page needs.
func words(n *html.Node, attribute string) (distinct []string) {
	const most = 64
	for word := range strings.FieldsSeq(page.Attr(n, attribute)) {
		if len(distinct) < most && !slices.Contains(distinct, word) {
			distinct = append(distinct, word)
		}
	}
	return distinct
}

// firstAttr returns the first of n's attributes that is not empty.
func firstAttr(n *html.Node, names ...string) string {
	for _, name := range names {
		if value := tidy(page.Attr(n, name)); value != "" {
			return value
		}
	}
	return ""
}
