package page

import (
	"slices"

	"github.com/unscripted-project/unscripted/render/snapshot"
)

// A reading gathers the passages of a page that shows only what is near the screen, from its last view to its first.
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
	known := make(map[string]int, len(r.passages))
	for i, p := range r.passages {
		if _, found := known[p.Text]; !found || p.Region != Hidden {
			known[p.Text] = i
		}
	}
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
	var merged []Passage
	for i, p := range r.passages {
		merged = append(append(merged, before[i]...), p)
	}
	r.passages = slices.Concat(merged, before[len(r.passages)])
	r.takePlaces(view, passages)
}

func (r *reading) takePlaces(view *snapshot.Snapshot, passages []Passage) {
	for _, p := range passages {
		if at, laidOut := placeOf(p, view); laidOut && (p.Region == Main || p.Region == Navigation) {
			r.taken[at] = true
		}
	}
}
