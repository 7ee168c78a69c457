// Package gather does the I/O of one page's analysis: it fetches the page, renders it, and follows the links to who is behind it.
package gather

import (
	"context"
	"net/http"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/internal/evidence"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/fetch"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/outcome"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/render"
	"github.com/unscripted-project/unscripted/render/snapshot"
)

// A Tab renders one page, as [render.Tab] does.
type Tab interface {
	Render(context.Context, render.Page) (*snapshot.Snapshot, error)
	Close()
}

// A Job is one page to gather.
type Job struct {
	evidence.Question
	Visit   *fetch.Visit
	Request fetch.Request
	// Transport answers the browser's requests.
	Transport  http.RoundTripper
	OpenTab    func(device string) (Tab, error)
	SourceMaps *SourceMaps
	// WithRelated also reads the contact, about and legal pages.
	WithRelated bool
	// Progress, if set, is told of each step.
	Progress func(doing string)
}

// A Result is the evidence, with what a crawl needs to know of the fetch.
type Result struct {
	*evidence.Page
	FetchErr  error
	FetchTook time.Duration
	fetchedAt time.Time
}

// Page gathers until ctx ends. Whatever the site does is in the result: an error means a browser or a proxy that does not work.
func Page(ctx context.Context, job Job) (Result, error) {
	result, err := job.fetchAndRender(ctx)
	if err != nil {
		return result, err
	}
	if job.WithRelated && result.Served != nil {
		result.Related = job.fetchRelated(ctx, result.Page, result.fetchedAt)
	}
	result.Robots = job.Visit.KnownRobots()
	return result, nil
}

func (job Job) fetchAndRender(ctx context.Context) (_ Result, err error) {
	// The browser starts while the page is being fetched.
	var tab Tab
	if !job.NoRender {
		tab, err = job.OpenTab(job.Device)
		if err != nil {
			return Result{}, err
		}
		defer tab.Close()
	}

	job.announce("Fetching " + job.URL.String())
	began := time.Now()
	resp, fetchErr := job.Visit.Get(ctx, job.URL, job.Request)
	p := &evidence.Page{Question: job.Question, Response: resp}
	what, reason := outcome.Explain(resp, fetchErr)
	p.Outcome, p.Reason = what, p.Say(reason)
	result := Result{Page: p, FetchErr: fetchErr, FetchTook: time.Since(began), fetchedAt: time.Now()}
	switch {
	case fetch.KindOf(fetchErr) == fetch.ProxyFailed:
		err = fetchErr
	case p.Outcome != report.Analyzed:
	case tab == nil:
		readServed(ctx, p)
	default:
		err = job.renderAndRead(ctx, tab, p)
	}
	return result, err
}

func (job Job) announce(doing string) {
	if job.Progress != nil {
		job.Progress(doing)
	}
}

func readServed(ctx context.Context, p *evidence.Page) {
	served, err := page.ReadServed(ctx, p.Response.Body, p.Response.Header.Get("Content-Type"), p.Response.URL)
	if err != nil {
		p.ParseFailure = p.SayError(err)
	}
	p.Served = served
}
