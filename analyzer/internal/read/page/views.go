package page

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/unscripted-project/unscripted/render/snapshot"
)

// A reading gathers the passages of a page that does not show them all at once.
type reading struct {
	passages []Passage
	// taken holds the places at which a later view shows text.
	taken map[place]bool
}

type place struct{ x, y float64 }

func placeOf(p Passage, view *snapshot.Snapshot) (place, bool) {
	box, laidOut := view.Boxes[p.Block]
	return place{box.X, box.Y}, laidOut
}

// addEarlier adds what a visitor saw in the view and is gone or hidden since, after the passage that it followed there.
// Text that gave way to other text in the same place was a clock, a slide or a placeholder, and stays out.
func (r *reading) addEarlier(view *snapshot.Snapshot, passages []Passage) {
	known := r.index()
	before, next := map[int][]Passage{}, 0
	for _, p := range passages {
		if p.Region != Main && p.Region != Navigation {
			continue
		}
		if i, found := known[p.Text]; found {
			next = i + 1
			if r.passages[i].Region == Hidden {
				r.passages[i].Region = p.Region
			}
		} else if at, _ := placeOf(p, view); !r.taken[at] {
			before[next] = append(before[next], p)
		}
	}
	r.insert(before)
	r.takePlaces(view, passages)
}

// addPanel adds the main text that a press brought. Where it continues a teaser, it takes the teaser's place.
func (r *reading) addPanel(view *snapshot.Snapshot, passages []Passage) {
	known, places := r.index(), map[int64]int{}
	for i, p := range r.passages {
		if p.Place != 0 && !p.NeedsPress {
			places[p.Place] = i
		}
	}
	isInPanel := panelsOf(view.Root)
	before, next := map[int][]Passage{}, 0
	for _, p := range passages {
		if p.Region != Main {
			continue
		}
		p.NeedsPress = true
		if i, found := known[p.Text]; found {
			next = i + 1
			if r.passages[i].Region == Hidden && isInPanel(p.Block) {
				r.passages[i].Region = Main
			}
			continue
		}
		i, isRewritten := places[p.Place]
		switch {
		case Closest(p.Nodes[0], isDisclosure) != nil:
			// Its label has changed, as from "More" to "Less".
		case isRewritten && strings.HasPrefix(p.Text, strings.TrimRight(r.passages[i].Text, ".… ")):
			r.passages[i] = p
		case !isRewritten || isInPanel(p.Block):
			before[next] = append(before[next], p)
		}
	}
	r.insert(before)
}

func isDisclosure(n *html.Node) bool {
	isButton := n.DataAtom == atom.Button || n.DataAtom == atom.A || roleOf(n) == "button"
	return n.DataAtom == atom.Summary || roleOf(n) == "tab" || isButton && HasAttr(n, "aria-expanded")
}

// panelsOf returns a test for what lies in a declared panel.
func panelsOf(root *html.Node) func(*html.Node) bool {
	controlled := map[string]bool{}
	for n := range Elements(root) {
		for id := range strings.FieldsSeq(Attr(n, "aria-controls")) {
			controlled[id] = true
		}
	}
	isPanel := func(n *html.Node) bool {
		return n.DataAtom == atom.Details || roleOf(n) == "tabpanel" || controlled[Attr(n, "id")]
	}
	return func(n *html.Node) bool { return Closest(n, isPanel) != nil }
}

// index finds a passage by its text, a shown one before a hidden one.
func (r *reading) index() map[string]int {
	known := make(map[string]int, len(r.passages))
	for i, p := range r.passages {
		if _, found := known[p.Text]; !found || p.Region != Hidden {
			known[p.Text] = i
		}
	}
	return known
}

// insert puts passages before those with the given indexes.
func (r *reading) insert(before map[int][]Passage) {
	var merged []Passage
	for i, p := range r.passages {
		merged = append(append(merged, before[i]...), p)
	}
	r.passages = slices.Concat(merged, before[len(r.passages)])
}

func (r *reading) takePlaces(view *snapshot.Snapshot, passages []Passage) {
	for _, p := range passages {
		if at, laidOut := placeOf(p, view); laidOut && (p.Region == Main || p.Region == Navigation) {
			r.taken[at] = true
		}
	}
}

func pathOf(address string) string { return address[:strings.IndexAny(address+"#", "?#")] }
