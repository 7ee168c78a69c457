// Package render shows a page in a Chromium that has no network of its own, and returns
// what a visitor would have in front of them. Every request of the page goes through a
// RoundTripper that the caller supplies; images, fonts and video are never requested.
package render

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"time"

	"github.com/unscripted-project/unscripted/render/snapshot"
)

// A Clock is the way in which a page's time passes.
type Clock string

const (
	// AutoClock is the driven clock where the browser has one and the page can run on it, else the real clock.
	AutoClock Clock = "auto"
	// DrivenClock advances time and draws frames on command, so waiting costs nothing.
	// Only the headless shell has it, and not on macOS.
	DrivenClock Clock = "driven"
	// RealClock lets the page load at its own pace, in any Chrome or Chromium.
	RealClock Clock = "real"
)

// A Device is the screen that a page is shown on.
type Device string

// The devices. Mobile is the default, as it is for search crawlers.
const (
	Mobile  Device = "mobile"
	Desktop Device = "desktop"
)

// A Page is a document that the caller has fetched, and the way to all else that it needs.
type Page struct {
	URL    string
	Header http.Header
	Body   []byte
	// Transport must return decompressed bodies and follow no redirect.
	Transport http.RoundTripper
	// CheckRedirect, if set, can refuse a URL to which the page tries to move the tab.
	CheckRedirect func(to *url.URL) error
	// Screenshot asks for a picture. It is taken after the page has been read, so it changes nothing else.
	Screenshot bool
	// Callers asks which code made each request for data.
	Callers bool
}

// A Visitor is what a page learns about its reader.
type Visitor struct {
	Device    Device
	UserAgent string
}

// A Tab renders one page, which finds nothing that another has stored.
type Tab struct {
	pool *Pool
	// series is nil for a tab that is opened by itself.
	series  *Series
	visitor Visitor
	browser *browser
	// spoilt reports that a render failed, so that the process is not to be trusted with another.
	spoilt bool
}

// Close discards all that the page has stored. Unless the pool keeps the browser, its processes and files go too.
func (t *Tab) Close() {
	keep := t.pool.keep
	if t.series != nil {
		keep = t.series.keep
	}
	if t.spoilt || !keep(t.browser, t.visitor) {
		t.browser.close()
	}
}

// Render shows the page until it has settled. When ctx's deadline comes near, it reads the
// page as it stands and says so in the snapshot's Limits. It may be called once.
//
// An error of type [*LaunchError] is a fault of the set-up. Any other is the page's.
func (t *Tab) Render(ctx context.Context, page Page) (*snapshot.Snapshot, error) {
	held, paces := newArchive(), t.pool.paces()
	// A browser that has been kept may have died of something else than this page.
	restartsLeft := 0
	if t.pool.size > 0 || t.series != nil {
		restartsLeft = 2
	}
	t.browser = t.pool.fitFor(t.browser, page, t.visitor)
	for {
		var patience time.Duration
		if len(paces) > 1 {
			patience = stallAfter
		}
		result, err := t.browser.render(ctx, page, t.visitor, held, patience)
		_, didNotStart := errors.AsType[*LaunchError](err)
		switch {
		case errors.Is(err, ErrNoFrames) && len(paces) > 1:
			t.pool.lacksFrames.Store(true)
			paces = t.pool.paces()
		case errors.Is(err, ErrStalled) && len(paces) > 1:
			paces = paces[1:]
		case (didNotStart || errors.Is(err, ErrDied) || errors.Is(err, ErrCrashed)) && restartsLeft > 0:
			restartsLeft--
		default:
			t.spoilt = err != nil
			return result, err
		}
		// The next try is answered from the responses held, so the site answers no request twice.
		t.browser.close()
		t.browser = t.pool.launch(paces[0], t.visitor)
	}
}

// withReserve returns a context that ends early enough to leave time for reading the page.
func withReserve(ctx context.Context) (context.Context, context.CancelFunc) {
	deadline, ok := ctx.Deadline()
	if !ok {
		return context.WithCancel(ctx)
	}
	return context.WithDeadline(ctx, deadline.Add(-min(time.Until(deadline)/5, 3*time.Second)))
}
