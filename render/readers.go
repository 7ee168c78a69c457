package render

import (
	"context"
	"errors"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"

	"github.com/unscripted-project/unscripted/render/snapshot"
)

// sightings are the states of the page that have been kept on the way.
type sightings struct {
	crawled, stirred    *snapshot.Snapshot
	restless, unreached bool
	// editsKept is the page's count of edits when the later of those two was kept.
	editsKept int
	// visited is set before the first panel is pressed.
	visited      *capture
	census       pageCensus
	panels       []*snapshot.Snapshot
	unreadPanels int
}

// readAsEach takes the page through its readers, each of whom goes further than the one before.
func (v *visit) readAsEach(ctx context.Context) error {
	var err error
	for _, stage := range []func(context.Context) error{v.load, v.crawl, v.stir, v.scrollToEnd, v.openPanels} {
		if err == nil {
			err = stage(ctx)
		}
	}
	if errors.Is(err, errRestless) {
		v.traffic.noteLimit(snapshot.NeverAtRest)
		return nil
	}
	return err
}

// load follows the page's redirects, and then lets it finish without any.
func (v *visit) load(ctx context.Context) error {
	if err := v.calm(ctx); err != nil {
		return err
	}
	v.clock.hurry()
	if err := v.idle(ctx, minAge, minRest); err != nil {
		return err
	}
	v.traffic.restrict(staying)
	if err := v.browser.tell(ctx, "stay"); err != nil {
		return err
	}
	return v.settle(ctx)
}

// crawl keeps what a rendering crawler gets, if a visitor could get anything else.
func (v *visit) crawl(ctx context.Context) error {
	page, err := ask(ctx, v.browser, "senses", senses{})
	if err != nil || !page.Input && !page.Scrolling {
		return err
	}
	screen := v.browser.visitor.screen()
	isStretched := page.Height
	if isStretched {
		tall := screen
		tall.Height = min(int64(page.Screens*float64(screen.Height))+1, snapshot.MaxCrawlerHeight)
		if err := v.resize(ctx, tall); err != nil {
			return err
		}
		page, err = ask(ctx, v.browser, "senses", page)
		if err != nil {
			return err
		}
	}
	v.seen.restless, v.seen.unreached = page.Restless, page.Unreached
	v.seen.crawled, _, err = v.keep(ctx)
	v.seen.editsKept = v.edits
	if err != nil || !isStretched {
		return err
	}
	return v.resize(ctx, screen)
}

func (v *visit) resize(ctx context.Context, screen emulation.SetDeviceMetricsOverrideParams) error {
	return v.act(ctx, func() error { return do(ctx, v.browser.tab, emulation.SetDeviceMetricsOverride, screen) })
}

// act does something to the page, and waits for what comes of it.
func (v *visit) act(ctx context.Context, action func() error) error {
	if err := v.browser.tell(ctx, "noteAct"); err != nil {
		return err
	}
	if err := action(); err != nil {
		return err
	}
	v.rest = frameStep
	if err := v.calm(ctx); err != nil {
		return err
	}
	return v.settle(ctx)
}

// stir wakes the pages that hold their scripts until a visitor stirs.
func (v *visit) stir(ctx context.Context) error {
	page, err := ask(ctx, v.browser, "senses", senses{})
	if err != nil || !page.Input {
		return err
	}
	err = v.act(ctx, func() error { return errors.Join(v.browser.tell(ctx, "touchAndWheel"), v.pointAndType(ctx)) })
	if err != nil || v.edits == v.seen.editsKept {
		return err
	}
	v.seen.stirred, _, err = v.keep(ctx)
	v.seen.editsKept = v.edits
	return err
}

// pointAndType stays at the screen's edge, where hovering opens nothing, and presses a key that types nothing.
func (v *visit) pointAndType(ctx context.Context) error {
	const moves = 3 // pages ignore the first, which browsers make up
	for i := range moves {
		err := v.whileDrawing(ctx, func() error {
			return do(ctx, v.browser.tab, input.DispatchMouseEvent, input.DispatchMouseEventParams{
				Type: input.DispatchMouseEventTypeMouseMoved, X: float64(2 + i), Y: float64(300 + 40*i),
			})
		})
		if err != nil {
			return err
		}
	}
	return v.whileDrawing(ctx, func() error {
		down := input.DispatchKeyEventParams{Type: input.DispatchKeyEventTypeRawKeyDown, Key: "Shift", Code: "ShiftLeft"}
		up := down
		up.Type = input.DispatchKeyEventTypeKeyUp
		return errors.Join(do(ctx, v.browser.tab, input.DispatchKeyEvent, down), do(ctx, v.browser.tab, input.DispatchKeyEvent, up))
	})
}

// whileDrawing sends input, which the browser delivers only once it has drawn a frame.
func (v *visit) whileDrawing(ctx context.Context, send func() error) error {
	delivered := make(chan error, 1)
	go func() { delivered <- send() }()
	for frames := 0; len(delivered) == 0 && frames < quietFrames; frames++ {
		if err := v.step(ctx, frameStep); err != nil {
			return err
		}
	}
	return nil
}

// scrollToEnd goes down a screen at a time. The page may grow while it is waited for at its end.
func (v *visit) scrollToEnd(ctx context.Context) error {
	for isSettled := true; ; {
		scroll, err := v.scrollOn(ctx)
		switch {
		case err != nil:
		case scroll.Moved:
			isSettled, err = false, v.awaitReaction(ctx)
		case !isSettled:
			v.rest = min(v.rest, quietFrames*frameStep/2) // an observer reports a frame late
			isSettled, err = true, v.settle(ctx)
		case scroll.Lost:
			var isDone bool
			isDone, err = v.lookBack(ctx)
			if isDone {
				return err
			}
			isSettled = false
		default:
			return nil
		}
		if err != nil {
			return err
		}
	}
}

func (v *visit) scrollOn(ctx context.Context) (scrollResult, error) {
	if v.views != nil {
		if err := v.keepView(ctx); err != nil {
			return scrollResult{}, err
		}
	}
	scroll, err := v.browser.scroll(ctx)
	v.panesMoved = v.panesMoved || scroll.Panes
	if scroll.Skipped && v.views != nil {
		v.traffic.noteLimit(snapshot.TooManyViews)
	}
	if scroll.Endless {
		v.traffic.noteLimit(snapshot.EndlessScroll)
	}
	return scroll, err
}

// awaitReaction gives a handler that is debounced the time to run.
func (v *visit) awaitReaction(ctx context.Context) error {
	v.rest = quietFrames * frameStep
	if err := v.step(ctx, scrollStep); err != nil {
		return err
	}
	return v.calm(ctx)
}

// keep returns the page as it stands, and the number of its nodes.
func (v *visit) keep(ctx context.Context) (*snapshot.Snapshot, int, error) {
	if _, err := v.browser.censusWithinLimits(ctx); err != nil {
		return nil, 0, err
	}
	view, err := v.browser.snapshot(ctx, v.panesMoved)
	if err != nil {
		return nil, 0, err
	}
	return view.into, view.size, nil
}
