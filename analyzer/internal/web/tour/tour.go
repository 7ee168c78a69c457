// Package tour is how an audit goes through a site. The audits differ in their Conduct, not in how they fetch.
package tour

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/internal/evidence"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/fetch"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/outcome"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/message"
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
	// OwnParallel, if set, is how many pages of the user's own site are read at once. OwnPause then takes the place of Pause there.
	OwnParallel int
	OwnPause    time.Duration
	// MaxRefusals, if set, ends the tour after so many in a row (403, 429, no answer), unless a page has opened.
	MaxRefusals int
	// Limit bounds the whole audit.
	Limit time.Duration
}

// A Gate grants one page at a time per site, among all who ask.
type Gate interface {
	Enter(ctx context.Context, site string) (leave func(pause time.Duration), err error)
}

// A Tour is the requests of one audit. It takes one page at a time from a stranger's site, and is safe for concurrent use.
type Tour struct {
	*fetch.Visit
	Conduct
	// Book is told of each sentence that is made for the report.
	*message.Book
	// Start is the URL that was asked for.
	Start *url.URL
	// Progress is told what the audit is doing, and how far it has come. It is never nil.
	Progress func(doing string, done, total int)

	// gate is nil for a folder, which needs no pause either.
	gate Gate
	// own is nil if the user's site is treated as any other.
	guest, own *lane

	mu       sync.Mutex
	pages    int
	refusals int
	opened   bool
}

// New starts a tour, which must be closed.
func New(ctx context.Context, client *fetch.Client, gate Gate, start *url.URL, access fetch.Access, conduct Conduct) *Tour {
	access.Pacing = conduct.Pacing
	t := &Tour{Visit: client.Visit(ctx, access), Conduct: conduct, Start: start, Progress: func(string, int, int) {}, gate: gate}
	t.Book, t.guest = &message.Book{}, newLane(1, conduct.Pause, true)
	if conduct.OwnParallel > 0 {
		t.own = newLane(conduct.OwnParallel, conduct.OwnPause, false)
	}
	if access.Folder != nil {
		t.gate = nil
	}
	return t
}

// OnSite reports whether u is on the site that is toured.
func (t *Tour) OnSite(u *url.URL) bool { return weburl.Site(u) == weburl.Site(t.Start) }

// Count takes one of the tour's pages for u. A URL that robots.txt refuses costs none.
func (t *Tour) Count(ctx context.Context, u *url.URL) error {
	if t.Permit(ctx, u) != nil {
		return context.Cause(ctx)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.pages == t.MaxPages {
		return ErrNoMorePages
	}
	t.pages++
	return nil
}

// A Request asks the site for something, and returns the response and how long that took.
type Request func() (*evidence.Response, time.Duration)

// Turn waits until the site may be asked for u, and calls request. A URL that robots.txt refuses costs no wait:
// request is called at once, to get that refusal.
func (t *Tour) Turn(ctx context.Context, u *url.URL, request Request) error {
	if t.Permit(ctx, u) != nil {
		request()
		return context.Cause(ctx)
	}
	return t.take(ctx, u, request)
}

func isRefusal(resp *evidence.Response) bool {
	return resp.Status == 0 || resp.Status == http.StatusForbidden || resp.Status == http.StatusTooManyRequests
}

// errCrowded is an overload that may be our own doing.
var errCrowded = errors.New("the server was overloaded while other pages were open")

// take asks again for a page that met an overload in company. The lane has narrowed by then.
func (t *Tour) take(ctx context.Context, u *url.URL, request Request) error {
	const tries = 3
	for range tries {
		if err := t.try(ctx, u, request); !errors.Is(err, errCrowded) {
			return err
		}
	}
	return context.Cause(ctx)
}

func (t *Tour) try(ctx context.Context, u *url.URL, request Request) error {
	if t.gate == nil {
		request()
		return context.Cause(ctx)
	}
	if t.isRefused() {
		return ErrRefused
	}
	l := t.guest
	if t.own != nil && t.Owns(u) {
		l = t.own
	}
	isShared, err := l.enter(ctx, t.CrawlDelay(u))
	if err != nil {
		return err
	}
	resp, took, err := t.atGate(ctx, u, isShared, request)
	if t.SlowsDown && resp != nil {
		l.adjust(resp, took, isShared)
	}
	l.leave(t.CrawlDelay(u))
	if err != nil || resp == nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	t.noteAnswer(resp)
	if isShared && fetch.IsOverloaded(resp.Status) {
		return errCrowded
	}
	return context.Cause(ctx)
}

// atGate holds the gate for one page, so that others get their turns during the pause. Pages that are read side by side need none.
func (t *Tour) atGate(ctx context.Context, u *url.URL, isShared bool, request Request) (*evidence.Response, time.Duration, error) {
	if !isShared {
		leave, err := t.gate.Enter(ctx, weburl.Site(u))
		if err != nil {
			return nil, 0, err
		}
		defer func() { leave(t.CrawlDelay(u)) }()
	}
	resp, took := request()
	return resp, took, nil
}

func (t *Tour) isRefused() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.MaxRefusals > 0 && t.refusals >= t.MaxRefusals && !t.opened
}

func (t *Tour) noteAnswer(resp *evidence.Response) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if isRefusal(resp) {
		t.refusals++
	}
}

// noteRead is for a page. A list that opens does not show that pages do.
func (t *Tour) noteRead(resp *evidence.Response) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !isRefusal(resp) {
		t.refusals, t.opened = 0, t.opened || resp.Status == http.StatusOK
	}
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

// Read counts a page, takes a turn and reads a page's served HTML. Start with [outcome.PageRequest].
// An error ends the tour: whatever else the site does is in the page.
func (t *Tour) Read(ctx context.Context, u *url.URL, request fetch.Request) (Page, error) {
	if err := t.Count(ctx, u); err != nil {
		return Page{}, err
	}
	return t.ReadCounted(ctx, u, request)
}

// ReadCounted is [Tour.Read] for a page that has been counted.
func (t *Tour) ReadCounted(ctx context.Context, u *url.URL, request fetch.Request) (p Page, _ error) {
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
	t.noteRead(p.Response)
	what, reason := outcome.Explain(p.Response, p.Err)
	p.Outcome, p.Reason = what, t.Say(reason)
	if p.Outcome == report.Analyzed {
		const longestParse = 30 * time.Second
		ctx, cancel := context.WithTimeout(ctx, longestParse)
		defer cancel()
		p.Document, err = page.ReadServed(ctx, p.Body, p.Header.Get("Content-Type"), p.URL)
		if err != nil {
			p.Reason = t.SayError(err)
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
