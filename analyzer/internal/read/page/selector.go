package page

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Selectors names elements by CSS selectors. The zero value is ready, and remembers what it has counted.
type Selectors struct {
	// ids counts each id in each document.
	ids map[*html.Node]map[string]int
	// steps tells each element from its siblings.
	steps map[*html.Node]string
}

// Of returns a selector that picks only the passage's element, or else the frame or shadow host that holds it.
func (s *Selectors) Of(p Passage) string {
	if s.ids == nil {
		s.ids, s.steps = map[*html.Node]map[string]int{}, map[*html.Node]string{}
	}
	var steps []string
	for n := p.reachable; n != nil && n.Type == html.ElementNode; n = n.Parent {
		if id := Attr(n, "id"); isWrittenName(id) && s.idsAround(n)[id] == 1 {
			steps = append(steps, "#"+id)
			break
		}
		steps = append(steps, s.step(n))
		if n.DataAtom == atom.Body {
			break
		}
	}
	slices.Reverse(steps)
	return strings.Join(steps, " > ")
}

var (
	plainName = compileOnce(`^[\pL_][\pL\d_-]{0,39}$`)
	madeUp    = compileOnce(`\d{4}|\d\pL+\d|^_+[rR]_|^(?:radix|headlessui|react-aria|v-\d)`)
)

// isWrittenName leaves out an id or a class that needs escapes, or that a program seems to have made up for one visit or build.
func isWrittenName(name string) bool {
	return plainName().MatchString(name) && !madeUp().MatchString(name)
}

func (s *Selectors) idsAround(n *html.Node) map[string]int {
	root := Closest(n, func(n *html.Node) bool { return n.Parent == nil })
	if s.ids[root] == nil {
		s.ids[root] = map[string]int{}
		for e := range Elements(root) {
			s.ids[root][Attr(e, "id")]++
		}
	}
	return s.ids[root]
}

// step names n and its siblings: by the tag if that is enough, else with a class, else by their order.
func (s *Selectors) step(n *html.Node) string {
	if step, known := s.steps[n]; known {
		return step
	}
	var siblings []*html.Node
	counts := map[string]int{}
	for sibling := range n.Parent.ChildNodes() {
		if sibling.Type == html.ElementNode {
			siblings = append(siblings, sibling)
			counts[sibling.Data]++
			for class := range strings.FieldsSeq(Attr(sibling, "class")) {
				counts[sibling.Data+"."+class]++
			}
		}
	}
	order := map[string]int{}
	for _, sibling := range siblings {
		order[sibling.Data]++
		tag := strings.NewReplacer(":", `\:`, ".", `\.`).Replace(sibling.Data)
		classes := strings.Fields(Attr(sibling, "class"))
		own := slices.IndexFunc(classes, func(class string) bool { return counts[sibling.Data+"."+class] == 1 && isWrittenName(class) })
		switch {
		case counts[sibling.Data] == 1:
			s.steps[sibling] = tag
		case own >= 0:
			s.steps[sibling] = tag + "." + classes[own]
		default:
			s.steps[sibling] = fmt.Sprintf("%s:nth-of-type(%d)", tag, order[sibling.Data])
		}
	}
	return s.steps[n]
}
