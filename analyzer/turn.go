package analyzer

import (
	"context"
	"net/url"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/internal/gather"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/fetch"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/message"
)

// A turn is an analysis's hold on one site at a time.
type turn struct {
	gate  Gate
	visit *fetch.Visit

	at *url.URL
	// release is nil while no site is held.
	release func(pause time.Duration)
}

// awaitTurn waits for the job's site, and makes a redirect to another site wait for that one. A folder needs no turn.
func (a *Analyzer) awaitTurn(ctx context.Context, job *gather.Job, timeout time.Duration) (leave func(), _ error) {
	held := &turn{gate: a.gate, visit: job.Visit}
	if job.From != "" {
		return held.leave, nil
	}
	job.Request.CheckRedirect = held.following(ctx, timeout/2, job.Request.CheckRedirect)
	return held.leave, held.take(ctx, job.URL)
}

func (t *turn) take(ctx context.Context, u *url.URL) (err error) {
	t.at = u
	t.release, err = t.gate.Enter(ctx, weburl.Site(u))
	return err
}

// leave keeps the site's Crawl-delay, unless robots.txt kept the page from being requested.
func (t *turn) leave() {
	if t.release == nil {
		return
	}
	pause := t.visit.CrawlDelay(t.at)
	if t.visit.HasRefused(t.at) {
		pause = 0
	}
	t.release(pause)
	t.release = nil
}

// following extends a check of redirects, so that one to another site waits for that site's turn.
func (t *turn) following(ctx context.Context, patience time.Duration, check func(*url.URL) error) func(*url.URL) error {
	return func(to *url.URL) error {
		if err := check(to); err != nil || weburl.Site(to) == weburl.Site(t.at) {
			return err
		}
		t.leave()
		ctx, cancel := context.WithTimeout(ctx, patience)
		defer cancel()
		if t.take(ctx, to) != nil {
			return message.New("fetch.no-turn", "the page redirects to {site}, whose turn did not come within {n|# second|# seconds}").
				Text("site", weburl.Site(to)).Number("n", patience.Seconds())
		}
		return nil
	}
}
