package render

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"time"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/headlessexperimental"
)

// A pace is a way to let a page's time pass. Each is slower than the one before, and safer.
type pace int

const (
	// driven is virtual time from the start, with frames drawn on command.
	driven pace = iota
	// skipping is real time until the page has loaded, then virtual time with the browser's own frames.
	skipping
	// unhurried is real time throughout, for a page that waits in a loop for Date.now() to move.
	unhurried
)

// starvationLimit is how many tasks may run before virtual time moves on regardless,
// which a page that keeps posting messages to itself needs.
const starvationLimit = 1000

// ticks is the virtual time of a tab, which goes on from one of its pages to the next.
type ticks struct {
	// base and now are the renderer's, in milliseconds.
	base, now float64
	// began is when it left real time.
	began time.Time
}

type clock struct {
	browser *browser
	traffic *traffic
	// virtual reports that the page's time has left real time. There is no way back.
	virtual atomic.Bool

	// requests is the traffic's news when time was last granted.
	requests int
}

func newClock(b *browser, requests *traffic) *clock { return &clock{browser: b, traffic: requests} }

// start is called before the page is opened.
func (c *clock) start(ctx context.Context) error {
	if c.browser.pace != driven {
		return nil
	}
	c.virtual.Store(true)
	return do(ctx, c.browser.tab, emulation.SetVirtualTimePolicy,
		emulation.SetVirtualTimePolicyParams{Policy: emulation.VirtualTimePolicyPause})
}

// hurry is called once the page has loaded.
func (c *clock) hurry() { c.virtual.Store(c.browser.pace != unhurried) }

// advance lets d of the page's time pass, and a frame be drawn. Responses are waited for, however long they take.
func (c *clock) advance(ctx context.Context, d time.Duration) error {
	if !c.virtual.Load() {
		if err := sleep(ctx, d); err != nil {
			return err
		}
	} else if err := c.spend(ctx, d); err != nil {
		return err
	}
	if err := c.traffic.awaitIdle(ctx); err != nil {
		return err
	}
	if c.browser.pace != driven {
		return c.browser.tell(ctx, "frame")
	}
	err := do(ctx, c.browser.tab, headlessexperimental.BeginFrame, headlessexperimental.BeginFrameParams{
		FrameTimeTicks: c.browser.ticks.now, NoDisplayUpdates: new(true),
	})
	if refusal, isRefused := errors.AsType[*cdproto.Error](err); isRefused && isUnsupported(refusal) {
		return ErrNoFrames
	}
	return err
}

func isUnsupported(refusal *cdproto.Error) bool {
	const methodNotFound = -32601
	return refusal.Code == methodNotFound || strings.Contains(refusal.Message, "supported")
}

// draw lets a frame be drawn to the screen, which advance does not need.
func (c *clock) draw(ctx context.Context) error {
	if !c.virtual.Load() {
		return nil
	}
	if err := c.spend(ctx, frameStep); err != nil || c.browser.pace != driven {
		return err
	}
	return do(ctx, c.browser.tab, headlessexperimental.BeginFrame, headlessexperimental.BeginFrameParams{FrameTimeTicks: c.browser.ticks.now})
}

// spend grants d of virtual time, and waits until the page has used it.
func (c *clock) spend(ctx context.Context, d time.Duration) error {
	params := emulation.SetVirtualTimePolicyParams{
		Policy: emulation.VirtualTimePolicyPauseIfNetworkFetchesPending,
		Budget: new(float64(d.Milliseconds())), MaxVirtualTimeTaskStarvationCount: starvationLimit,
	}
	// A request that is left open would hold that policy for ever.
	abandoned := c.traffic.abandoned
	select {
	case <-abandoned:
		params.Policy, abandoned = emulation.VirtualTimePolicyAdvance, nil
	default:
	}
	mayMissRequests := abandoned == nil
	// Under that policy each request also stops the scripts that would make the next, so that they go out one by one.
	// While requests keep coming, a frame's time therefore passes freely. The frame after the last of them waits again.
	requests := c.traffic.news()
	if requests != c.requests && d <= frameStep {
		params.Policy, abandoned = emulation.VirtualTimePolicyAdvance, nil
	}
	c.requests = requests
	granted, err := cdp.Call(ctx, c.browser.tab, emulation.SetVirtualTimePolicy, params)
	if err != nil {
		return err
	}
	ticks := &c.browser.ticks
	if granted.VirtualTimeTicksBase != ticks.base {
		ticks.base, ticks.now, ticks.began = granted.VirtualTimeTicksBase, max(ticks.now, granted.VirtualTimeTicksBase), time.Now()
	}
	ticks.now += *params.Budget
	for {
		select {
		case <-c.browser.budgetSpent:
			if mayMissRequests {
				// Chromium no longer waits for requests, so give new ones time to reach us.
				return sleep(ctx, 10*time.Millisecond)
			}
			return nil
		case <-abandoned:
			params.Policy, params.Budget, abandoned, mayMissRequests = emulation.VirtualTimePolicyAdvance, nil, nil, true
			if err := do(ctx, c.browser.tab, emulation.SetVirtualTimePolicy, params); err != nil {
				return err
			}
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
