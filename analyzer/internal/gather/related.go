package gather

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/internal/evidence"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/topic"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/fetch"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/outcome"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/message"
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

// fetchRelated reads one page of each kind, one at a time and Crawl-delay apart. None is rendered.
func (job Job) fetchRelated(ctx context.Context, p *evidence.Page, lastFetch time.Time) (all []evidence.Related) {
	links := slices.Clone(p.Served.Links)
	if p.Shown != nil {
		links = append(links, p.Shown.Links...)
	}
	isOverloaded := false
	for _, kind := range relatedKinds {
		link, about, found := topic.Best(links, p.Response.URL, kind.topics...)
		if !found {
			continue
		}
		u := weburl.WithoutFragment(link.URL)
		links = slices.DeleteFunc(links, func(l page.Link) bool { return l.URL.Host == u.Host && l.URL.RequestURI() == u.RequestURI() })
		related := evidence.Related{Kind: kind.name, URL: u.String(), Status: report.RelatedNotChecked, Topic: about}
		if isOverloaded {
			related.Reason = job.Say(message.New("read.related.overloaded", "the site asked for fewer requests"))
		} else if err := job.awaitTurn(ctx, u, lastFetch); err != nil {
			related.Reason = job.SayError(err)
		} else {
			job.announce("Reading " + related.URL)
			isOverloaded = fetch.IsOverloaded(job.readRelated(ctx, u, &related))
			lastFetch = time.Now()
		}
		all = append(all, related)
	}
	return all
}

var errOutOfTime = message.New("read.related.time", "the time limit was used up")

// awaitTurn keeps the Crawl-delay, or says why the page cannot be read.
func (job Job) awaitTurn(ctx context.Context, u *url.URL, lastFetch time.Time) error {
	const timeToFetch = 500 * time.Millisecond
	if ctx.Err() != nil {
		return errOutOfTime
	}
	if err := job.Visit.Permit(ctx, u); err != nil || job.From != "" {
		return err
	}
	delay := job.Visit.CrawlDelay(u)
	turn := lastFetch.Add(delay)
	if deadline, _ := ctx.Deadline(); delay > 0 && turn.Add(timeToFetch).After(deadline) {
		return message.New("read.related.delay", "the Crawl-delay of {n|# second|# seconds} does not fit the time limit").
			Number("n", delay.Seconds())
	}
	if fetch.SleepUntil(ctx, turn) != nil {
		return errOutOfTime
	}
	return nil
}

// readRelated returns the HTTP status.
func (job Job) readRelated(ctx context.Context, u *url.URL, r *evidence.Related) int {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	resp, err := job.Visit.Get(ctx, u, outcome.RelatedRequest(u))
	p := &evidence.Page{Question: job.Question, Response: resp}
	what, reason := outcome.Explain(resp, err)
	p.Outcome, p.Reason = what, p.Say(reason)
	if p.Outcome == report.Analyzed {
		readServed(ctx, p)
	}
	r.Document = p.Served
	isGone := resp.Status == http.StatusNotFound || resp.Status == http.StatusGone
	switch {
	case isGone && job.IsOnDisk():
		r.Reason = job.Say(message.New("read.related.not-on-disk", "it is not on disk"))
	case isGone:
		r.Status, r.Reason = report.RelatedBroken, p.Reason
	case p.Served == nil:
		r.Reason = cmp.Or(p.Reason, p.ParseFailure)
	case p.Served.Garbling().MayHideFacts():
		r.Reason = job.Say(p.Served.GarblingCause())
	case p.Served.IsShell():
		r.Status, r.Reason = report.RelatedShell, job.Say(message.New("read.related.shell", "its served HTML has scripts and next to no text"))
	default:
		r.Status = report.RelatedRead
	}
	return resp.Status
}
