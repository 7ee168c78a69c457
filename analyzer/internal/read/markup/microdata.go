package markup

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
)

type nodeSet map[*html.Node]bool

type microdata struct {
	*reader
	*scope
	byID map[string]*html.Node
	// open holds the items that are being read, and reached all that have been.
	open, reached nodeSet
	// visited holds the nodes that have been searched for properties.
	visited nodeSet
}

func readMicrodata(r *reader) (items []*Item) {
	m := &microdata{reader: r, scope: newScope(), byID: map[string]*html.Node{}, open: nodeSet{}, reached: nodeSet{}, visited: nodeSet{}}
	var tops, nested []*html.Node
	for n := range page.Elements(r.root) {
		if id := page.Attr(n, "id"); id != "" && m.byID[id] == nil {
			m.byID[id] = n
		}
		switch {
		case !page.HasAttr(n, "itemscope"):
		case isItemProperty(n):
			nested = append(nested, n)
		default:
			tops = append(tops, n)
		}
	}
	// An item that is a property of nothing is lost to the standard, but search engines read it.
	for _, n := range append(tops, nested...) {
		if m.reached[n] {
			continue
		}
		if item := m.item(n); !isBlank(item) {
			items = append(items, item)
		}
	}
	return items
}

func isItemProperty(n *html.Node) bool { return strings.TrimSpace(page.Attr(n, "itemprop")) != "" }

// item returns nil where itemref leads back into an open item, and past the limits.
func (m *microdata) item(n *html.Node) *Item {
	if m.open[n] || !m.admits(len(m.open)) {
		return nil
	}
	m.open[n], m.reached[n] = true, true
	defer delete(m.open, n)
	item := &Item{Syntax: Microdata, ID: m.address(page.Attr(n, "itemid"))}
	for _, word := range words(n, "itemtype") {
		// A type is an address. A bare word belongs to no vocabulary, and search engines ignore it.
		if strings.ContainsAny(word, ":/") {
			m.addType(item, m.name(word))
		}
	}
	for _, element := range m.properties(n) {
		for _, word := range words(element, "itemprop") {
			if name := m.name(word); m.room >= 0 {
				m.set(item, name, m.value(element, name))
			}
		}
	}
	return item
}

// properties returns the elements that are an item's properties, in document order.
func (m *microdata) properties(item *html.Node) (found []*html.Node) {
	pending := slices.Collect(item.ChildNodes())
	for _, id := range words(item, "itemref") {
		if n := m.byID[id]; n != nil {
			pending = append(pending, n)
		}
	}
	for len(pending) > 0 && m.room >= 0 {
		n := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		m.charge(n)
		if isItemProperty(n) {
			found = append(found, n)
		}
		if !page.HasAttr(n, "itemscope") && !page.IsInert(n) {
			pending = slices.AppendSeq(pending, n.ChildNodes())
		}
	}
	slices.SortFunc(found, func(a, b *html.Node) int { return m.span(a).order - m.span(b).order })
	return slices.Compact(found)
}

// charge counts a second visit to a node against the limit: itemref can lead over the same ones again and again.
func (m *microdata) charge(n *html.Node) {
	if !m.visited[n] {
		m.visited[n] = true
		return
	}
	m.spend(0)
	for _, attr := range n.Attr {
		m.spend(len(attr.Val))
	}
}

func (m *microdata) value(n *html.Node, name string) Value {
	if page.HasAttr(n, "itemscope") {
		return Value{Item: m.item(n)}
	}
	// Search engines take content from any element, not from meta alone.
	if content := firstAttr(n, "content"); content != "" {
		return Value{Text: content}
	}
	text := ""
	switch n.DataAtom {
	case atom.A, atom.Area, atom.Link:
		// The standard would make an address of a linked name.
		if name != "name" && name != "headline" {
			text = m.address(page.Attr(n, "href"))
		}
	case atom.Audio, atom.Embed, atom.Iframe, atom.Img, atom.Source, atom.Track, atom.Video:
		return Value{Text: m.address(page.Attr(n, "src"))}
	case atom.Object:
		return Value{Text: m.address(page.Attr(n, "data"))}
	case atom.Data, atom.Meter:
		text = firstAttr(n, "value")
	default:
		text = firstAttr(n, "datetime")
	}
	if text == "" {
		text = m.textOf(n)
	}
	return Value{Text: text}
}
