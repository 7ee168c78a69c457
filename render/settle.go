package render

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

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

	// timerStep leads towards a late timer, and keyStep towards the end of a line that is being typed.
	timerStep, keyStep = 5 * time.Second, 50 * time.Millisecond
	maxKeystrokes      = 200
	// quietFrames without activity are a rest.
	quietFrames = 8
	// A page may redirect until it is minAge old. One with timers has not settled before it has been at rest for minRest.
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

// A visit reads one page, first as a rendering crawler and then as a visitor.
type visit struct {
	browser    *browser
	traffic    *traffic
	clock      *clock
	hasScripts bool
	// steps lets the watchdog see progress.
	steps atomic.Int64

	age, rest         time.Duration
	busyFrames        int
	requests          int
	edits             int
	looping, restless bool
	// loadingFrames counts those since the last activity in which the page was still loading.
	loadingFrames int
	// work is the last state of the page's real-time work, which changed at workSeen.
	work     workState
	workSeen time.Time

	// panesMoved reports that something other than the window has been scrolled.
	panesMoved bool
	// views is nil unless the page is being read screen by screen.
	views *views
	seen  sightings
}

// errRestless ends the reading of a page that never comes to rest.
var errRestless = errors.New("the page never came to rest")

// calm lets frames pass until the page is at rest.
func (v *visit) calm(ctx context.Context) error {
	for v.rest < quietFrames*frameStep {
		if v.busyFrames >= maxBusyFrames {
			return errRestless
		}
		// What waits for frames counts as activity, so a quiet page needs fewer of them.
		d := max(frameStep, v.rest)
		if !v.restless && v.rest >= 2*frameStep {
			d = quietFrames*frameStep - v.rest
		}
		if err := v.step(ctx, d); err != nil {
			return err
		}
	}
	return nil
}

// idle lets time pass until the page is as old as age, and has been at rest for as long as rest.
func (v *visit) idle(ctx context.Context, age, rest time.Duration) error {
	for {
		if err := v.calm(ctx); err != nil || v.age >= age && v.rest >= rest {
			return err
		}
		d := idleStep
		if v.looping {
			d = loopStep
		} else if !v.restless {
			d = max(d, age-v.age) // with no timer, nothing is due on the way
		}
		if err := v.step(ctx, d); err != nil {
			return err
		}
	}
}

// settle waits for all that the page will do by itself: its timers, its animations and its typing.
func (v *visit) settle(ctx context.Context) error {
	for keystrokes := 0; ; {
		next, err := ask(ctx, v.browser, "outlook", outlook{})
		switch {
		case err != nil:
		case next.Finished:
			// The end of one animation may start the next.
			v.rest = min(v.rest, quietFrames*frameStep)
			err = v.step(ctx, frameStep)
		case v.rest < quietFrames*frameStep:
			err = v.calm(ctx)
		case v.rest < minRest && next.Restless:
			err = v.idle(ctx, 0, minRest)
		case next.WaitMS > 0:
			err = v.step(ctx, min(timerStep, time.Duration(next.WaitMS)*time.Millisecond+frameStep))
		case !next.Typing:
			return nil
		case keystrokes < maxKeystrokes:
			keystrokes++
			err = v.step(ctx, keyStep)
		default:
			v.traffic.noteLimit(snapshot.StillTyping)
			return nil
		}
		if err != nil {
			return err
		}
	}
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
		v.age = 0
	}
	if state.Transition {
		if err := v.clock.draw(ctx); err != nil {
			return err
		}
	}
	state.Work.Events += v.traffic.mediaLoads()
	if state.Work != v.work {
		v.work, v.workSeen = state.Work, time.Now()
	}
	requests := v.traffic.news()
	v.age, v.rest, v.looping, v.edits = v.age+d, v.rest+d, state.Looping, state.Edits
	v.restless = state.Restless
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
