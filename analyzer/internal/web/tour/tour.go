// Package tour is how an audit goes through a site. The audits differ in their Conduct, not in how they fetch.
package tour

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/internal/evidence"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/fetch"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/outcome"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// A Conduct is what an audit promises a site.
type Conduct struct {
	fetch.Pacing
	// MaxPages bounds the pages that are requested.
	MaxPages int
	// Pause is the least time from the end of one page to the next. Crawl-delay makes it longer.
	Pause time.Duration
	// SlowsDown lengthens the pause when the server is slow, or answers 429 or 503.
	SlowsDown bool
	// MaxRefusals, if set, ends the tour after so many in a row (403, 429, no answer), unless a page has opened.
	MaxRefusals int
	// Limit bounds the whole audit.
	Limit time.Duration
}

// A Gate grants one page at a time per site, among all who ask.
type Gate interface {
	Enter(ctx context.Context, site string) (leave func(pause time.Duration), err error)
}

// Errors that end a tour.
var (
	ErrNoMorePages = errors.New("the limit on pages was reached")
	ErrOutOfTime   = errors.New("the time limit was reached")
	ErrTurnedAway  = errors.New("the site kept asking for fewer requests")
	ErrRefused     = errors.New("the site refused every page")
)

const (
	longestBackOff = 2 * time.Minute
	maxOverloads   = 5 // in a row
)

// A Tour is the requests of one audit. It takes one page at a time; its Visit is safe for concurrent use.
type Tour struct {
	*fetch.Visit
	Conduct
	// Start is the URL that was asked for.
	Start *url.URL
	// Progress is told what the audit is doing, and how far it has come. It is never nil.
	Progress func(doing string, done, total int)

	// gate is nil for a folder, which needs no pause either.
	gate      Gate
	pages     int
	next      time.Time
	backOff   time.Duration
	overloads int
	refusals  int
	opened    bool
}

// New starts a tour, which must be closed.
func New(ctx context.Context, client *fetch.Client, gate Gate, start *url.URL, access fetch.Access, conduct Conduct) *Tour {
	access.Pacing = conduct.Pacing
	t := &Tour{Visit: client.Visit(ctx, access), Conduct: conduct, Start: start, Progress: func(string, int, int) {}, gate: gate}
	if access.Folder != nil {
		t.gate = nil
	}
	return t
}

// OnSite reports whether u is on the site that is toured.
func (t *Tour) OnSite(u *url.URL) bool { return weburl.Site(u) == weburl.Site(t.Start) }

// Turn waits until the site may be asked for u, and calls request, which returns the response and how long that took.
// A URL that robots.txt refuses costs no wait and no page: request is called at once, to get that refusal.
func (t *Tour) Turn(ctx context.Context, u *url.URL, request func() (*evidence.Response, time.Duration)) error {
	if t.Permit(ctx, u) != nil {
		request()
		return context.Cause(ctx)
	}
	if t.pages == t.MaxPages {
		return ErrNoMorePages
	}
	t.pages++
	return t.take(ctx, u, func() (*evidence.Response, time.Duration) {
		resp, took := request()
		if resp != nil && !isRefusal(resp) {
			t.refusals, t.opened = 0, t.opened || resp.Status == http.StatusOK
		}
		return resp, took
	})
}

// Aside is [Tour.Turn] for a list of pages, which does not count as one.
func (t *Tour) Aside(ctx context.Context, u *url.URL, request func() (*evidence.Response, time.Duration)) error {
	if t.Permit(ctx, u) != nil {
		request()
		return context.Cause(ctx)
	}
	return t.take(ctx, u, request)
}

func isRefusal(resp *evidence.Response) bool {
	return resp.Status == 0 || resp.Status == http.StatusForbidden || resp.Status == http.StatusTooManyRequests
}

func (t *Tour) take(ctx context.Context, u *url.URL, request func() (*evidence.Response, time.Duration)) error {
	if t.gate == nil {
		request()
		return context.Cause(ctx)
	}
	if t.overloads == maxOverloads {
		return ErrTurnedAway
	}
	if t.MaxRefusals > 0 && t.refusals >= t.MaxRefusals && !t.opened {
		return ErrRefused
	}
	if deadline, ok := ctx.Deadline(); ok && t.next.After(deadline) {
		return fmt.Errorf("%w, or would be by the pause of %v that the site asks for", ErrOutOfTime, time.Until(t.next).Round(time.Second))
	}
	if fetch.SleepUntil(ctx, t.next) != nil {
		return context.Cause(ctx)
	}
	// The gate is held for one page, so that others get their turns during the pause.
	leave, err := t.gate.Enter(ctx, weburl.Site(u))
	if err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	defer func() { leave(t.CrawlDelay(u)) }()
	resp, took := request()
	if t.SlowsDown && resp != nil {
		t.adjust(resp, took)
	}
	if resp != nil && isRefusal(resp) {
		t.refusals++
	}
	t.next = time.Now().Add(max(t.Pause, t.CrawlDelay(u), t.backOff))
	return context.Cause(ctx)
}

// adjust leaves a server at least twice as long to rest as it took to answer, and comes back to speed by halves.
func (t *Tour) adjust(resp *evidence.Response, took time.Duration) {
	if !fetch.IsOverloaded(resp.Status) {
		t.overloads, t.backOff = 0, min(max(t.backOff/2, 2*took), longestBackOff)
		return
	}
	t.overloads++
	t.backOff = max(min(2*max(t.backOff, t.Pause, time.Second), longestBackOff), fetch.RetryAfter(resp.Header))
}

// A Page is what came of asking for one.
type Page struct {
	*evidence.Response
	Outcome report.Outcome
	// Reason explains any outcome but Analyzed, and a missing Document.
	Reason   string
	Document *page.Document
	// Err is the fetch's error, for callers that tell its kinds apart.
	Err error
}

// Read takes a turn and reads a page's served HTML. Start with [outcome.PageRequest].
// An error ends the tour: whatever else the site does is in the page.
func (t *Tour) Read(ctx context.Context, u *url.URL, request fetch.Request) (p Page, _ error) {
	err := t.Turn(ctx, u, func() (*evidence.Response, time.Duration) {
		began := time.Now()
		p.Response, p.Err = t.Get(ctx, u, request)
		return p.Response, time.Since(began)
	})
	if err != nil {
		return p, err
	}
	if fetch.KindOf(p.Err) == fetch.ProxyFailed {
		return p, p.Err
	}
	p.Outcome, p.Reason = outcome.Of(p.Response, p.Err)
	if p.Outcome == report.Analyzed {
		const longestParse = 30 * time.Second
		ctx, cancel := context.WithTimeout(ctx, longestParse)
		defer cancel()
		p.Document, err = page.ReadServed(ctx, p.Body, p.Header.Get("Content-Type"), p.URL)
		if err != nil {
			p.Reason = err.Error()
		}
	}
	return p, nil
}

// WithGrace returns a context that outlasts ctx by a second, in which to sum up what was gathered.
func WithGrace(ctx context.Context) (context.Context, context.CancelFunc) {
	longer, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(time.Second, cancel) })
	return longer, func() {
		stop()
		cancel()
	}
}
