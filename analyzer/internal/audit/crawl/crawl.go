// Package crawl goes through a site as a search crawler does, and sums up what its pages have in common.
package crawl

import (
	"context"
	"errors"
	"net/url"
	"slices"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/internal/address"
	"github.com/unscripted-project/unscripted/analyzer/internal/assemble"
	"github.com/unscripted-project/unscripted/analyzer/internal/audit/walk"
	"github.com/unscripted-project/unscripted/analyzer/internal/evidence"
	"github.com/unscripted-project/unscripted/analyzer/internal/gather"
	"github.com/unscripted-project/unscripted/analyzer/internal/judge"
	"github.com/unscripted-project/unscripted/analyzer/internal/judge/check"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/fetch"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/tour"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// A Plan says what to crawl, and how a page is analyzed.
type Plan struct {
	// Only and MaxBeyondFiles are those of [walk.Plan].
	Only           []*url.URL
	MaxBeyondFiles int
	// Parallel is how many calls of Analyze may run at once.
	Parallel int
	// KeepText keeps the pages' text however much it is.
	KeepText bool
	// Journal may be nil.
	Journal *Journal
	// Analyze fetches a page with the request, and analyzes it. Its error ends the crawl.
	Analyze func(context.Context, *url.URL, fetch.Request) (Analysis, error)
}

// A Journal keeps a crawl's pages as they come.
type Journal = walk.Journal[gist]

// NewJournal is [walk.NewJournal].
func NewJournal(entries [][]byte, write func(context.Context, []byte) error) (*Journal, error) {
	return walk.NewJournal[gist](entries, write)
}

// An Analysis is one page. The crawl keeps only its gist.
type Analysis struct {
	gather.Result
	Verdicts *judge.Result
	// Desktop is nil unless both screens were asked for.
	Desktop *page.Document
}

// A gist is what is kept of a page.
type gist struct {
	report.CrawledPage
	// PageFindings have only their first line of evidence.
	PageFindings []check.Finding
	// LacksText reports that there was no room for its text.
	LacksText bool
	// Picture is set if one was taken and shows lost text.
	Picture *report.Picture
}

// Found is what a crawl gathered.
type Found struct {
	walk.Result[gist]
	robots map[string]evidence.Robots
	isList bool
	// book has said the sentences that were kept of the pages.
	book *message.Book
}

// Gather returns what it has read, also with an error.
func Gather(ctx context.Context, t *tour.Tour, plan Plan) (Found, error) {
	text := &textBudget{isUnlimited: plan.KeepText}
	visit := func(ctx context.Context, u *url.URL, request fetch.Request) (walk.Visit[gist], error) {
		var a Analysis
		var analyzeErr error
		err := t.Turn(ctx, u, func() (*evidence.Response, time.Duration) {
			a, analyzeErr = plan.Analyze(ctx, u, request)
			if analyzeErr != nil {
				return nil, 0
			}
			return a.Response, a.FetchTook
		})
		if err := errors.Join(err, analyzeErr); err != nil {
			return walk.Visit[gist]{}, err
		}
		v := visitOf(a)
		text.keep(&v.Kept, a)
		return v, nil
	}
	lists := func(ctx context.Context, first gist, add func(*url.URL) bool) ([]report.Sitemap, error) {
		if !slices.Contains([]report.Outcome{report.Analyzed, report.Disallowed, report.HTTPError, report.NotHTML}, first.Outcome) {
			return nil, nil
		}
		t.Progress("Reading the sitemaps", 0, 0)
		return t.Sitemaps(ctx, t.Start, walk.MaxSitemaps, add)
	}
	result, err := walk.Run(ctx, t, walk.Plan[gist]{
		Only: plan.Only, MaxBeyondFiles: plan.MaxBeyondFiles, Parallel: plan.Parallel, Journal: plan.Journal, Visit: visit, Lists: lists,
	})
	return Found{result, t.KnownRobots(), plan.Only != nil, t.Book}, err
}

func visitOf(a Analysis) walk.Visit[gist] {
	v := walk.Visit[gist]{Kept: gistOf(a), Response: a.Response, Outcome: a.Outcome, FetchErr: a.FetchErr, Served: a.Served, Text: a.Served}
	v.Messages = message.UsedIn(a.Verdicts.Book, &v.Kept)
	switch {
	case a.Shown == nil:
	case address.Key(a.Shown.URL) != address.Key(a.Served.URL):
		// The browser moved on, so what it showed is another page, with links of its own.
		v.ScriptedLinks = []page.Link{{URL: a.Shown.URL}}
	default:
		v.Text, v.ScriptedLinks = a.Shown, a.Shown.Links
	}
	return v
}

func gistOf(a Analysis) gist {
	a.Verdicts.Screenshot = false // a picture that failed is no caveat of the page, since another can stand in
	whole := assemble.Page(a.Verdicts)
	g := gist{CrawledPage: whole.GistIn(a.Verdicts.Book), PageFindings: slices.Clone(a.Verdicts.Findings), Picture: cropped(whole.Screenshot)}
	if lacks := mobileLacks(a); lacks != nil {
		g.MobileLacks = lacks.Evidence
		g.PageFindings = append(g.PageFindings, check.Finding{Finding: *lacks})
	}
	for i, finding := range g.PageFindings {
		g.PageFindings[i].Evidence = []string{finding.Evidence[0]}
	}
	return g
}
