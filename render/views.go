package render

import (
	"context"

	"golang.org/x/net/html"

	"github.com/unscripted-project/unscripted/render/snapshot"
)

// maxViewNodes bounds the memory that the views of one page take.
const maxViewNodes = 400_000

// views are the states of a page that shows only what is near the screen, as virtual lists do.
type views struct {
	kept  []*snapshot.Snapshot
	texts map[string]bool
	nodes int
}

// lookBack finds out whether text that was passed on the way down is gone only because of the scrolling.
// If so, it has the page read again from the top, this time keeping each view. Other pages never pay for that.
func (v *visit) lookBack(ctx context.Context) (done bool, _ error) {
	if v.views != nil {
		return true, nil
	}
	result, err := v.browser.lookBack(ctx)
	if err != nil || !result.Moved {
		return true, err
	}
	if result.Again {
		v.views, v.busyFrames = &views{texts: map[string]bool{}}, 0
	}
	return false, v.awaitReaction(ctx)
}

// keepView keeps the page as it stands, if it shows text that no view so far does.
func (v *visit) keepView(ctx context.Context) error {
	if v.views.nodes > maxViewNodes {
		v.traffic.noteLimit(snapshot.TooManyViews)
		return nil
	}
	view, size, err := v.keep(ctx)
	if err != nil {
		return err
	}
	known := len(v.views.texts)
	for node, box := range view.Boxes {
		if node.Type == html.TextNode && box.Visibility == "visible" {
			v.views.texts[node.Data] = true
		}
	}
	if len(v.views.texts) > known {
		v.views.kept, v.views.nodes = append(v.views.kept, view), v.views.nodes+size
	}
	return nil
}
