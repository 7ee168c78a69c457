package page

import (
	"iter"
	"strings"

	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Find returns the elements below root that match a CSS selector, but none in an inert template.
func Find(root *html.Node, selector string) *goquery.Selection {
	return goquery.NewDocumentFromNode(root).Find(selector).FilterFunction(func(_ int, s *goquery.Selection) bool {
		return Closest(s.Nodes[0], IsInert) == nil
	})
}

// Elements yields the elements below root in document order, but none in an inert template.
func Elements(root *html.Node) iter.Seq[*html.Node] {
	return func(yield func(*html.Node) bool) { yieldElements(root, yield) }
}

func yieldElements(parent *html.Node, yield func(*html.Node) bool) bool {
	for n := range parent.ChildNodes() {
		if n.Type == html.ElementNode && !IsInert(n) && (!yield(n) || !yieldElements(n, yield)) {
			return false
		}
	}
	return true
}

// IsInert reports whether n is a template, other than a declarative shadow root.
func IsInert(n *html.Node) bool { return n.DataAtom == atom.Template && !HasAttr(n, "shadowrootmode") }

// Closest returns n or its nearest ancestor that passes the test, or nil.
func Closest(n *html.Node, test func(*html.Node) bool) *html.Node {
	for n != nil && !test(n) {
		n = n.Parent
	}
	return n
}

// Text returns the text in n, with its white space collapsed and without scripts and styles.
func Text(n *html.Node) string {
	var text strings.Builder
	var add func(*html.Node)
	add = func(parent *html.Node) {
		for child := range parent.ChildNodes() {
			switch {
			case child.Type == html.TextNode:
				text.WriteString(child.Data)
			case child.DataAtom == atom.Br || child.DataAtom == atom.P || child.DataAtom == atom.Div || child.DataAtom == atom.Li:
				text.WriteByte(' ')
				add(child)
				text.WriteByte(' ')
			case child.DataAtom != atom.Script && child.DataAtom != atom.Style && !IsInert(child):
				add(child)
			}
		}
	}
	add(n)
	return Collapse(text.String())
}

// Collapse trims text, and makes one space of each run of white space.
func Collapse(text string) string { return strings.Join(strings.Fields(text), " ") }

// Attr returns the value of n's attribute, or "" if there is none.
func Attr(n *html.Node, name string) string {
	value, _ := lookUp(n, name)
	return value
}

// HasAttr reports whether n has the attribute, with any value.
func HasAttr(n *html.Node, name string) bool {
	_, found := lookUp(n, name)
	return found
}

func lookUp(n *html.Node, name string) (value string, found bool) {
	for _, attr := range n.Attr {
		if attr.Key == name {
			return attr.Val, true
		}
	}
	return "", false
}
