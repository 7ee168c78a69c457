package page

import (
	"iter"
	"slices"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// slots puts the children of a served shadow host where the browser shows them, so that both sides have the same sentences.
type slots struct {
	assigned map[*html.Node][]*html.Node
	moved    map[*html.Node]bool
}

// children yields what stands in n. A host's child that no slot takes stays, since a crawler reads it all the same.
func (s *slots) children(n *html.Node) iter.Seq[*html.Node] {
	if assigned := s.assigned[n]; assigned != nil {
		return slices.Values(assigned)
	}
	for child := range n.ChildNodes() {
		if isShadowRoot(child) {
			s.assign(n, child)
			break
		}
	}
	return func(yield func(*html.Node) bool) {
		for child := range n.ChildNodes() {
			if !s.moved[child] && !yield(child) {
				return
			}
		}
	}
}

func (s *slots) assign(host, shadow *html.Node) {
	if s.assigned == nil {
		s.assigned, s.moved = map[*html.Node][]*html.Node{}, map[*html.Node]bool{}
	}
	named := map[string]*html.Node{}
	findSlots(shadow, named)
	for child := range host.ChildNodes() {
		if slot := named[Attr(child, "slot")]; slot != nil && child != shadow {
			s.assigned[slot], s.moved[child] = append(s.assigned[slot], child), true
		}
	}
}

// findSlots notes the first slot of each name. Those in another template are not this shadow root's.
func findSlots(parent *html.Node, named map[string]*html.Node) {
	for n := range parent.ChildNodes() {
		if name := Attr(n, "name"); n.DataAtom == atom.Slot && named[name] == nil {
			named[name] = n
		}
		if n.DataAtom != atom.Template {
			findSlots(n, named)
		}
	}
}

func isShadowRoot(n *html.Node) bool {
	return n.DataAtom == atom.Template && HasAttr(n, "shadowrootmode")
}
