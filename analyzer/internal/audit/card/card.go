// Package card takes from a site the little that its trust card needs.
package card

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/internal/read/identity"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/markup"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/topic"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/fetch"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/outcome"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/tour"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// Conduct is what a card promises a site. Its pages are the home page over each scheme, and one of details.
var Conduct = tour.Conduct{MaxPages: 3, Limit: 2 * time.Minute, Patience: 10 * time.Second, RobotsBytes: 64_000}

const (
	maxPageBytes = 1_000_000
	maxRedirects = 5
)

func capped(request fetch.Request) fetch.Request {
	request.MaxBytes, request.MaxRedirects = maxPageBytes, maxRedirects
	return request
}

// Visit fills in what the site itself shows, and returns its company details. homes are the home page's URLs, the preferred first.
func Visit(ctx context.Context, t *tour.Tour, homes []*url.URL, c *report.Card) (identity.Identity, error) {
	t.Progress("Reading the home page", 0, 0)
	home, err := findHome(ctx, t, homes)
	if err != nil {
		const reason = "the check ended early"
		c.Unknown.Identity, c.Unknown.Icon, c.Unknown.Certificate = reason, reason, reason
		return identity.Identity{}, err
	}
	home.describe(c)

	t.Progress("Reading the certificate and the icon", 0, 0)
	fillCertificate(ctx, t, homes[0], home, c)
	if c.Icon, err = findIcon(ctx, t, home); err != nil {
		c.Unknown.Icon = err.Error()
	}
	if home.Document == nil {
		c.Unknown.Identity = "the home page was not read"
		return identity.Identity{}, nil
	}
	return findIdentity(ctx, t, home.Document, c)
}

// findIdentity reads a second page only if the first has no company number.
func findIdentity(ctx context.Context, t *tour.Tour, home *page.Document, c *report.Card) (identity.Identity, error) {
	sources := []identity.Source{source(home, "")}
	found := identity.Extract(sources)
	if len(found.Identifiers) == 0 {
		found.Identifiers = identity.HomeNumbers(sources[0])
	}
	link, about, linked := topic.Best(home.Links, home.URL, topic.Notice, topic.Contact, topic.About)
	if len(found.Identifiers) > 0 || !linked {
		return found, nil
	}
	u := weburl.WithoutFragment(link.URL)
	t.Progress("Reading "+u.String(), 0, 0)
	details, err := t.Read(ctx, u, capped(outcome.RelatedRequest(u)))
	if err != nil {
		details.Reason = err.Error()
	}
	if details.Document == nil {
		c.Unknown.Identity = u.String() + " was not read: " + details.Reason
		if errors.Is(err, tour.ErrOutOfTime) {
			err = nil // a long Crawl-delay costs only this page
		}
		return found, err
	}
	noteLimits(details, c)
	return identity.Extract(append(sources, source(details.Document, about))), nil
}

func source(d *page.Document, about topic.Topic) identity.Source {
	items, _ := markup.Read(d.Root, d.URL)
	return identity.Source{URL: d.URL, Topic: about, Root: d.Root, Passages: d.Passages, Items: items}
}

func noteLimits(p tour.Page, c *report.Card) {
	switch {
	case p.Document.Garbling().MayHideFacts():
		c.Unknown.Identity = p.URL.String() + " was not read in full: " + p.Document.WhyGarbled()
	case p.Truncated:
		c.NotChecked = append(c.NotChecked, "only the first 1 MB of "+p.URL.String()+" was read")
	case len(page.Find(p.Document.Root, `head > meta[http-equiv="refresh" i][content*="url" i]`).Nodes) > 0:
		c.NotChecked = append(c.NotChecked, p.URL.String()+" sends visitors on with a meta refresh, which a card does not follow")
	case p.Document.IsShell():
		c.NotChecked = append(c.NotChecked, p.URL.String()+" leaves its text to scripts, which a card does not run")
	}
}

// Keep gives a card whose home page could not be read what the previous one knew. A site that disallows the bot keeps nothing.
func Keep(previous, c *report.Card) {
	if previous == nil || c.Outcome == report.Analyzed || c.Outcome == report.Disallowed {
		return
	}
	if previous.Outcome != report.Analyzed && previous.KeptFrom.IsZero() {
		return
	}
	c.KeptFrom = cmp.Or(previous.KeptFrom, previous.AnalyzedAt)
	c.Title, c.Description, c.Identity, c.Unknown.Identity = previous.Title, previous.Description, previous.Identity, previous.Unknown.Identity
	if c.Icon == nil && previous.Icon != nil {
		c.Icon, c.Unknown.Icon = previous.Icon, ""
	}
}
