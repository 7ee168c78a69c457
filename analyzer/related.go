package analyzer

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/topic"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/fetch"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/outcome"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// relatedKinds are the pages that say who is behind a site, each with its topics in order of preference.
var relatedKinds = []struct {
	name   string
	topics []topic.Topic
}{
	{"contact", []topic.Topic{topic.Contact}},
	{"legal", []topic.Topic{topic.Notice, topic.Terms, topic.Privacy}},
	{"about", []topic.Topic{topic.About}},
}

type relatedPage struct {
	report.Related
	topic topic.Topic
	// status is the HTTP status.
	status int
	// document is nil unless the page was read.
	document *page.Document
}

// fetchRelated reads one page of each kind, one at a time and Crawl-delay apart. None is rendered.
func (g *gathered) fetchRelated(ctx context.Context, visit *fetch.Visit) {
	if g.raw == nil {
		return
	}
	links, lastPage := g.raw.Links, g.fetchedAt
	if g.rendered != nil {
		links = slices.Concat(links, g.rendered.Links)
	}
	for _, kind := range relatedKinds {
		link, about, found := topic.Best(links, g.page.URL, kind.topics...)
		if !found {
			continue
		}
		u := weburl.WithoutFragment(link.URL)
		links = slices.DeleteFunc(slices.Clone(links), func(l page.Link) bool { return l.URL.Host == u.Host && l.URL.RequestURI() == u.RequestURI() })

		related := relatedPage{Kind: kind.name, URL: u.String(), Status: report.RelatedNotChecked, topic: about}
		if err := g.awaitTurn(ctx, visit, u, lastPage); err != nil {
			related.Reason = err.Error()
		} else {
			g.options.announce(Step{Doing: "Reading " + related.URL})
			related.fetch(ctx, visit, u, g.options.From != "")
			lastPage = time.Now()
		}
		g.related = append(g.related, related)
	}
}

// awaitTurn keeps the Crawl-delay, or says why the page cannot be read.
func (g *gathered) awaitTurn(ctx context.Context, visit *fetch.Visit, u *url.URL, lastPage time.Time) error {
	const timeToFetch = 500 * time.Millisecond
	if ctx.Err() != nil {
		return errors.New("the time limit was used up")
	}
	if slices.ContainsFunc(g.related, func(r relatedPage) bool { return fetch.IsOverloaded(r.status) }) {
		return errors.New("the site asked for fewer requests")
	}
	if err := visit.Permit(ctx, u); err != nil || g.options.From != "" {
		return err
	}
	delay := visit.CrawlDelay(u)
	turn := lastPage.Add(delay)
	if deadline, _ := ctx.Deadline(); delay > 0 && turn.Add(timeToFetch).After(deadline) {
		return fmt.Errorf("the Crawl-delay of %v does not fit the time limit", delay)
	}
	return fetch.SleepUntil(ctx, turn)
}

func (r *relatedPage) fetch(ctx context.Context, visit *fetch.Visit, u *url.URL, fromDisk bool) {
	const patience = 5 * time.Second
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	resp, err := visit.Get(ctx, u, outcome.RelatedRequest(u))
	r.status = resp.Status
	result, reason := outcome.Of(resp, err)
	switch gone := resp.Status == http.StatusNotFound || resp.Status == http.StatusGone; {
	case gone && fromDisk:
		r.Reason = "it is not on disk"
	case gone:
		r.Status, r.Reason = report.RelatedBroken, reason
	case result != report.Analyzed:
		r.Reason = reason
	default:
		r.read(ctx, resp)
	}
}

func (r *relatedPage) read(ctx context.Context, resp *fetch.Response) {
	document, err := page.ReadServed(ctx, resp.Body, resp.Header.Get("Content-Type"), resp.URL)
	switch {
	case err != nil:
		r.Reason = err.Error()
	case document.Garbling().MayHideFacts():
		r.document, r.Reason = document, document.WhyGarbled()
	case document.IsShell():
		r.document, r.Status, r.Reason = document, report.RelatedShell, "its served HTML has scripts and next to no text"
	default:
		r.document, r.Status = document, report.RelatedRead
	}
}
