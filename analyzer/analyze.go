package analyzer

import (
	"cmp"
	"context"
	"net/url"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/internal/assemble"
	"github.com/unscripted-project/unscripted/analyzer/internal/gather"
	"github.com/unscripted-project/unscripted/analyzer/internal/judge"
	"github.com/unscripted-project/unscripted/analyzer/internal/judge/compare"
	"github.com/unscripted-project/unscripted/analyzer/internal/read"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/fetch"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/har"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/outcome"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/tour"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/render"
)

// Analyze fetches a page, renders it, and reports what AI engines can read of it and what to fix.
// The URL may be as a person would type it.
//
// Whatever the site does ends in a report. An error means a bad URL or option, a browser or
// proxy that does not work, an error of the Gate, or the end of ctx.
func (a *Analyzer) Analyze(ctx context.Context, address string, options Options) (*report.Page, error) {
	t, err := options.open(address)
	if err != nil {
		return nil, err
	}
	recorder := &har.Recorder{Secret: t.access.Header}
	if options.Record != nil {
		t.access.Record = recorder.Around
	}
	visit := a.client.Visit(ctx, t.access)
	defer visit.Close()
	job := a.jobFor(t.url, visit, options)
	if t.recording != nil {
		job.Recorded = &t.recording.Recorded
	}
	leave, err := a.awaitTurn(ctx, &job, options.timeout())
	if err != nil {
		return nil, err
	}
	defer leave()

	began := time.Now()
	limited, cancel := context.WithTimeout(ctx, options.timeout())
	defer cancel()
	gathered, err := gather.Page(limited, job)
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}
	gathered.Expect = options.expected(gathered.Page)
	result := assemble.Page(judgePage(limited, job, gathered))

	result.Version, result.AnalyzedAt, result.DurationMS = Version(), stamp(began), time.Since(began).Milliseconds()
	result.NotChecked = append(t.standIn(job.Book), result.NotChecked...)
	result.Messages = message.UsedIn(job.Book, result)
	if options.Record != nil {
		err = recorder.Write(options.Record, t.url, Version(), t.standIn(job.Book))
	}
	return result, err
}

// judgePage asks for source maps in between, since only the comparison shows which of them are needed.
func judgePage(ctx context.Context, job gather.Job, gathered gather.Result) *judge.Result {
	compared := compare.Sides(read.Page(gathered.Page))
	compared.Locate(job.SourceMaps.Of(ctx, compared.ScriptsToMap()))
	concluding, cancel := tour.WithGrace(ctx)
	defer cancel()
	return judge.Page(concluding, compared)
}

func (a *Analyzer) jobFor(u *url.URL, visit *fetch.Visit, options Options) gather.Job {
	job := gather.Job{
		URL: u, From: options.From, NoRender: options.NoRender, Screenshot: options.Screenshot,
		Bot: a.Bot(), At: time.Now(), Book: &message.Book{},
		Visit: visit, Request: outcome.PageRequest(u), Transport: visit, OpenTab: a.openTab, WithRelated: true,
		SourceMaps: gather.NewSourceMaps(visit),
		Progress:   func(doing string) { options.announce(Step{Doing: doing}) },
	}
	if !options.NoRender {
		job.Device = string(cmp.Or(options.Device, render.Mobile))
	}
	return job
}

func (a *Analyzer) openTab(device string) (gather.Tab, error) {
	pool, err := a.pool()
	if err != nil {
		return nil, err
	}
	return pool.Open(render.Visitor{Device: render.Device(device), UserAgent: a.client.UserAgent}), nil
}

// stamp returns a time as a report gives it.
func stamp(t time.Time) time.Time { return t.UTC().Truncate(time.Second) }
