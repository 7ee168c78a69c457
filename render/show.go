package render

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"github.com/unscripted-project/unscripted/render/snapshot"
)

const (
	// stallAfter is how long virtual time may stand still, with no request open, before a slower pace is tried.
	stallAfter = 2 * time.Second
	// hangAfter is how long a page may keep the browser busy before the render is given up, unless a third of its time is longer.
	hangAfter = 10 * time.Second
)

// render makes one try at the page. Under virtual time it gives up with ErrStalled once
// nothing has moved for as long as patience, which is 0 in the last try.
func (b *browser) render(ctx context.Context, p Page, visitor Visitor, held *archive, patience time.Duration) (*snapshot.Snapshot, error) {
	b.want()
	select {
	case <-b.ready:
	case <-ctx.Done():
		return nil, ErrOutOfTime
	}
	if b.launchErr != nil {
		return nil, b.launchErr
	}
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	defer context.AfterFunc(b.life, func() { fail(context.Cause(b.life)) })()

	b.pages++
	b.hasShown, b.origin = true, originOf(p.URL)
	requests := newTraffic(held)
	var result *snapshot.Snapshot
	var err error
	if visitor != b.visitor {
		err = b.become(ctx, visitor)
	}
	if err == nil {
		result, err = b.show(ctx, p, requests, patience)
	}
	switch {
	case err == nil:
		// Virtual time cannot be left again, and only the driven clock is in it from a page's start.
		b.isWipeable = b.pace == driven && b.pages < pagesPerProcess && !b.bloated.Load() && keptToItself(result, requests, b.origin)
		return result, nil
	case b.life.Err() != nil:
		return nil, context.Cause(b.life)
	case errors.Is(err, context.Canceled) && ctx.Err() == nil:
		return nil, ErrDied // chromedp's word for a lost connection
	case errors.Is(err, context.DeadlineExceeded):
		return nil, ErrOutOfTime
	}
	return nil, err
}

func (b *browser) show(ctx context.Context, p Page, requests *traffic, patience time.Duration) (*snapshot.Snapshot, error) {
	b.intercept(ctx, p, requests)
	v := &visit{browser: b, traffic: requests, clock: newClock(b, requests), hasScripts: scripting().Match(p.Body)}

	early, cancel := withReserve(ctx)
	defer cancel()
	settling, giveUp := context.WithCancelCause(early)
	defer giveUp(nil)
	go v.watchdog(settling, patience, giveUp)
	err := v.navigate(settling, p.URL)
	if err == nil {
		err = v.readAsEach(settling)
	}
	if err != nil && settling.Err() != nil {
		err = context.Cause(settling)
	}
	giveUp(nil)
	switch {
	case err == nil:
	case errors.Is(err, context.DeadlineExceeded):
		requests.noteLimit(snapshot.OutOfTime)
	case v.seen.visited == nil:
		return nil, err
	default:
		// Only a press went wrong. The browser may be of no more use, but what it showed before stands.
		b.bloated.Store(true)
		v.seen.unreadPanels++
		p.Screenshot, p.Callers = false, false
	}
	return v.read(ctx, p)
}

func (v *visit) navigate(ctx context.Context, url string) error {
	if err := v.clock.start(ctx); err != nil {
		return err
	}
	result, err := cdp.Call(ctx, v.browser.tab, page.Navigate, page.NavigateParams{URL: url})
	if err == nil && result.ErrorText != "" {
		err = fmt.Errorf("%w: %s", ErrNotShown, result.ErrorText)
	}
	return err
}

var scripting = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)<script|<i?frame|<object|\son[a-z]+ *=`) })

// watchdog gives the page up when it neither finishes a step nor waits for a response. One without scripts is only slow.
func (v *visit) watchdog(ctx context.Context, patience time.Duration, giveUp context.CancelCauseFunc) {
	const tick = 100 * time.Millisecond
	longest := hangAfter
	if deadline, ok := ctx.Deadline(); ok {
		if !v.hasScripts {
			return
		}
		longest = max(longest, time.Until(deadline)/3)
	}
	var still time.Duration
	for steps := v.steps.Load(); sleep(ctx, tick) == nil; {
		still += tick
		if now := v.steps.Load(); now != steps || v.traffic.waiting() {
			steps, still = now, 0
		}
		if v.clock.virtual.Load() && still >= cmp.Or(patience, longest) {
			giveUp(ErrStalled)
		} else if still >= longest {
			giveUp(ErrHung)
		}
	}
}

// keepVisited keeps the page as a visitor has it who has scrolled to its end.
func (v *visit) keepVisited(ctx context.Context) (err error) {
	// A page that does not answer even this is in a loop. One that is only slow does.
	v.seen.census, err = v.browser.censusWithinLimits(ctx)
	if errors.Is(err, context.DeadlineExceeded) && v.hasScripts {
		return ErrHung
	} else if err != nil {
		return err
	}
	if v.edits == v.seen.editsKept && v.seen.stirred == nil {
		v.seen.crawled = nil // the visitor has the same text
	}
	v.seen.visited, err = v.browser.snapshot(ctx, v.panesMoved)
	return err
}

func (v *visit) read(ctx context.Context, p Page) (*snapshot.Snapshot, error) {
	if v.seen.visited == nil {
		if err := v.keepVisited(ctx); err != nil {
			return nil, err
		}
	}
	result, census := v.seen.visited.into, v.seen.census
	result.Crawled, result.Stirred, result.Panels = v.seen.crawled, v.seen.stirred, v.seen.panels
	result.IsRestless, result.HasUnreached, result.UnreadPanels = v.seen.restless, v.seen.unreached, v.seen.unreadPanels
	if v.views != nil {
		result.Earlier = v.views.kept
	}
	result.Errors, result.Clock = census.Errors, string(RealClock)
	if v.browser.pace == driven {
		result.Clock = string(DrivenClock)
	}
	result.HasLateTimer = census.LateTimer
	if census.LateText {
		v.traffic.noteLimit(snapshot.LateTimer)
	}
	result.Exchanges, result.Limits = v.traffic.record()
	for _, url := range census.Sockets {
		result.Exchanges = append(result.Exchanges, snapshot.Exchange{Kind: snapshot.Data, Method: "GET", URL: url, Failure: snapshot.IsStream})
	}
	if p.Callers {
		v.browser.addCallers(ctx, result.Exchanges)
	}
	if p.Screenshot {
		result.Screenshot, _ = v.screenshot(ctx) // the snapshot stands without its picture
	}
	return result, nil
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
