// Package links finds a site's broken links. No address is requested twice, so the pages
// that an audit reads for other ends go through the same [Checker].
package links

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"sync"

	"github.com/unscripted-project/unscripted/analyzer/internal/evidence"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/fetch"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/tour"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

const (
	// maxReads counts the caller's pages, those read for their links, and the made-up addresses.
	maxReads     = 80
	maxMorePages = 50
	// maxChecks counts the pages that were read too, since that checks the links to them.
	maxChecks = 300
	maxHosts  = 4

	maxListed = 2000

	// MaxTurns is the most turns that a Checker takes on its tour.
	MaxTurns = maxReads + maxChecks
)

// A Checker collects the links of the pages that it reads, and checks them.
type Checker struct {
	tour    *tour.Tour
	targets map[string]*target
	// linked holds the targets that a page links to, in the order in which they were found.
	linked        []*target
	reads, checks int
	// more counts the reads beyond the caller's own pages.
	more int
	// shunned holds the error for each of the site's hosts that has asked for fewer requests.
	shunned map[string]error
	// unchecked and unlisted report that a limit on links was reached.
	unchecked, unlisted bool
	// probes holds what each directory answered for a made-up address.
	probes map[string]probe

	progress sync.Mutex
	done     int
}

// A target is an address, and what is known of it. Its Status is empty until it is settled.
type target struct {
	report.ShopLink
	url *url.URL
	// opened is set for a page of the site that answered with HTML.
	opened *likeness
}

// New returns a Checker for the tour's site.
func New(t *tour.Tour) *Checker {
	return &Checker{tour: t, targets: map[string]*target{}, shunned: map[string]error{}, probes: map[string]probe{}}
}

// Key is the same for all links to one document.
func Key(u *url.URL) string { return weburl.WithoutFragment(u).String() }

func (c *Checker) target(u *url.URL) *target {
	key := Key(u)
	if c.targets[key] == nil {
		c.targets[key] = &target{URL: key, url: weburl.WithoutFragment(u)}
	}
	return c.targets[key]
}

// Settled reports whether u has been requested, or must not be.
func (c *Checker) Settled(u *url.URL) bool {
	known := c.targets[Key(u)]
	return known != nil && known.Status != ""
}

// Read reads a page of the site and collects its links. The first page decides which site that is, wherever it redirects.
// An error ends the tour.
func (c *Checker) Read(ctx context.Context, u *url.URL) (tour.Page, error) {
	isFirst := c.checks == 0
	c.reads++
	c.checks++
	to := c.target(u)
	p, err := c.get(ctx, to.url, evidence.MaxPageBytes)
	if err != nil {
		return p, err
	}
	if isFirst && p.Document != nil {
		c.tour.Start = p.URL
	}
	c.settle(to, p)
	if p.Document == nil || !c.tour.OnSite(p.URL) {
		return p, nil
	}
	if final := c.target(p.URL); final.Status == "" {
		p := p
		p.Response = &evidence.Response{URL: p.URL, Status: p.Status}
		c.settle(final, p)
	}
	c.collect(p.Document)
	return p, nil
}

// ReadMore is like Read, for one of the pages that the check would read for their links.
func (c *Checker) ReadMore(ctx context.Context, u *url.URL) (tour.Page, error) {
	c.more++
	return c.Read(ctx, u)
}

func (c *Checker) collect(document *page.Document) {
	from := Key(document.URL)
	for _, link := range document.Links {
		if key := Key(link.URL); key == from {
			continue
		} else if c.targets[key] == nil && len(c.linked) >= maxListed {
			c.unlisted = true
			continue
		}
		to := c.target(link.URL)
		if to.FoundOn == nil {
			to.Text, c.linked = fmt.Sprintf("%.100s", link.Text), append(c.linked, to)
		}
		if !slices.Contains(to.FoundOn, from) {
			to.FoundOn = append(to.FoundOn, from)
		}
		if reason := reasonToSkip(link); !reason.IsZero() && to.Status == "" {
			to.Status, to.Reason = report.LinkSkipped, c.tour.Say(reason)
		}
	}
}

// get takes a turn on the site. A host that is shunned is not worth the wait for one.
func (c *Checker) get(ctx context.Context, u *url.URL, maxBytes int64) (tour.Page, error) {
	if refusal, found := c.shunned[u.Hostname()]; found {
		return tour.Page{Response: &evidence.Response{URL: u}, Outcome: report.Blocked, Reason: c.tour.SayError(refusal), Err: refusal}, nil
	}
	p, err := c.tour.Read(ctx, u, request(u, maxBytes))
	if fetch.KindOf(p.Err) == fetch.Overloaded && c.tour.OnSite(p.URL) {
		c.shunned[p.URL.Hostname()] = p.Err
	}
	if p.Outcome == "" {
		p.Outcome = report.Blocked // by a redirect to a private page
	}
	return p, err
}

func (c *Checker) settle(to *target, p tour.Page) {
	onSite := c.tour.OnSite(p.URL)
	c.record(to, p.Response, p.Err, onSite)
	if onSite && p.Document != nil {
		to.opened = likenessOf(to.url, p.Document)
	}
}

func (c *Checker) record(to *target, resp *evidence.Response, err error, onSite bool) {
	status, reason := judge(resp, err, onSite)
	to.Status, to.Reason = status, c.tour.Say(reason)
}

// Links returns the links in the order in which they were found.
func (c *Checker) Links() (links []report.ShopLink) {
	for _, to := range c.linked {
		link := to.ShopLink
		if link.Status == "" {
			link.Status, link.Reason = report.LinkUnverified, c.tour.Say(message.New("links.ended", "the audit ended before its turn"))
		} else if status, reason := c.unmask(to); status != "" {
			link.Status, link.Reason = status, c.tour.Say(reason)
		}
		links = append(links, link)
	}
	return links
}

// NotChecked says which limits were hit.
func (c *Checker) NotChecked() (notes []string) {
	if c.unchecked {
		notes = append(notes, c.tour.Say(message.New("links.only-checked", "only the first {n} links were checked").Int("n", maxChecks)))
	}
	if c.unlisted {
		notes = append(notes, c.tour.Say(message.New("links.only-listed", "only the first {n} links are listed").Int("n", maxListed)))
	}
	untried := slices.DeleteFunc(c.directories(), func(directory *url.URL) bool { return c.probes[directory.String()].answered })
	if len(untried) > 0 {
		names := make([]string, min(len(untried), 3))
		for i := range names {
			names[i] = untried[i].Path
		}
		notes = append(notes, c.tour.Say(message.New("links.soft-missed", "soft 404s may have been missed in {n} of the directories, "+
			"such as {directories}").Int("n", len(untried)).Part("directories", message.Commas(message.Each(names)...))))
	}
	return notes
}
