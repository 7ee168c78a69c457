package render

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/chromedp/cdproto/input"

	"github.com/unscripted-project/unscripted/render/snapshot"
)

// Spans of the page's own time.
const (
	frameStep = 16 * time.Millisecond
	// scrollStep outlasts the usual debounce of a scroll handler.
	scrollStep = 250 * time.Millisecond
	idleStep   = time.Second
	// loopStep replaces it while a script animates, since animation libraries stop their clocks over a longer gap.
	loopStep = 250 * time.Millisecond

	// quietFrames without activity are a rest.
	quietFrames = 8
	// A page has settled once it is this old and has been at rest this long.
	minAge, minRest = 6 * time.Second, 2 * time.Second
	// maxBusyFrames ends the wait for a page that never rests.
	maxBusyFrames = 600
	// maxLoadingFrames ends the wait for a load that never finishes, as when an advert writes into a frame and does not close it.
	maxLoadingFrames = 60
)

// Spans of real time. Workers, IndexedDB and the like run on other threads, which virtual time outruns.
const (
	afterWork = 200 * time.Millisecond
	// awaitWork is how long work that has not answered is waited for. Much of it never does.
	awaitWork = 2 * time.Second
)

// pointerMoves is more than one, because pages ignore the first move, which browsers make up.
const pointerMoves = 3

// A visit does to a page what a patient reader would: wait, move the pointer, scroll to the end.
type visit struct {
	browser *browser
	traffic *traffic
	clock   *clock
	// steps lets the watchdog see progress.
	steps atomic.Int64

	age, rest  time.Duration
	busyFrames int
	requests   int
	looping    bool
	// loadingFrames counts those since the last activity in which the page was still loading.
	loadingFrames int
	// greeted reports that the pointer has moved over the current document.
	greeted bool
	// work is the last state of the page's real-time work, which changed at workSeen.
	work     workState
	workSeen time.Time
	// panesMoved reports that something other than the window has been scrolled.
	panesMoved bool
	// views is nil unless the page is being read screen by screen.
	views *views
}

func (v *visit) settle(ctx context.Context) error {
	for v.busyFrames < maxBusyFrames {
		var err error
		switch {
		case v.rest < quietFrames*frameStep:
			// What waits for frames counts as activity, so a quiet page needs fewer of them.
			err = v.step(ctx, max(frameStep, v.rest))
		case !v.greeted:
			v.greeted, v.age = true, 0
			err = v.movePointer(ctx)
			v.clock.hurry()
		default:
			var settled bool
			settled, err = v.readOn(ctx)
			if settled {
				return nil
			}
		}
		if err != nil {
			return err
		}
	}
	v.traffic.noteLimit(snapshot.NeverAtRest)
	return nil
}

// readOn scrolls a page that is at rest one screen on, or at its end waits for late timers.
func (v *visit) readOn(ctx context.Context) (settled bool, _ error) {
	if v.views != nil {
		if err := v.keepView(ctx); err != nil {
			return false, err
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
	switch {
	case err != nil:
		return false, err
	case scroll.Moved:
		return false, v.stepAfterScroll(ctx)
	case v.age < minAge || v.rest < minRest:
		if v.looping {
			return false, v.step(ctx, loopStep)
		}
		return false, v.step(ctx, idleStep)
	case scroll.Lost:
		return v.lookBack(ctx)
	}
	return true, nil
}

func (v *visit) stepAfterScroll(ctx context.Context) error {
	v.rest = quietFrames * frameStep // what scrolling sets off may come late
	return v.step(ctx, scrollStep)
}

// step lets d pass and notes whether the page was active meanwhile.
func (v *visit) step(ctx context.Context, d time.Duration) error {
	defer v.steps.Add(1)
	if err := v.clock.advance(ctx, d); err != nil {
		return err
	}
	state, err := v.browser.poll(ctx)
	if err != nil {
		return err
	}
	if state.Fresh {
		v.greeted, v.views = false, nil
	}
	if state.Transition {
		if err := v.clock.draw(ctx); err != nil {
			return err
		}
	}
	if state.Work != v.work {
		v.work, v.workSeen = state.Work, time.Now()
	}
	requests := v.traffic.news()
	v.age, v.rest, v.looping = v.age+d, v.rest+d, state.Looping
	switch waited := time.Since(v.workSeen); {
	case state.Changed || requests != v.requests:
		v.rest, v.requests, v.loadingFrames = 0, requests, 0
		v.busyFrames++
	case state.Animating:
		v.rest = 0
	case state.Loading && v.loadingFrames < maxLoadingFrames:
		v.rest = 0
		v.loadingFrames++
	case waited < afterWork || v.work.Unanswered > 0 && waited < awaitWork:
		v.rest = 0
		return sleep(ctx, frameStep)
	}
	return nil
}

// movePointer wakes the pages that hold their scripts until a visitor stirs.
// It stays at the screen's edge, where hovering opens nothing.
func (v *visit) movePointer(ctx context.Context) error {
	var active bool
	for i := range pointerMoves {
		// The browser answers once it has drawn a frame, so frames must go on meanwhile.
		delivered := make(chan error, 1)
		go func() {
			delivered <- do(ctx, v.browser.tab, input.DispatchMouseEvent, input.DispatchMouseEventParams{
				Type: input.DispatchMouseEventTypeMouseMoved, X: float64(2 + i), Y: float64(300 + 40*i),
			})
		}()
		for frames := 0; len(delivered) == 0 && frames < quietFrames; frames++ {
			if err := v.step(ctx, frameStep); err != nil {
				return err
			}
			active = active || v.rest == 0
		}
	}
	if active {
		v.rest = 0
	}
	return nil
}
