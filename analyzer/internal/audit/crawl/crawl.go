// Package crawl goes through a site as a search crawler does, and sums up what its pages have in common.
package crawl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/internal/address"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/topic"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/fetch"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/outcome"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/tour"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

const maxSitemaps = 20

// A Plan says what to crawl, and how a page is analyzed.
type Plan struct {
	// Only, if set, are the pages to read. No link or sitemap is then followed.
	Only []*url.URL
	// MaxBeyondFiles, if set, is how many pages of a folder's site may be read besides one for each HTML file.
	MaxBeyondFiles int
	// Analyze fetches a page with the request, and analyzes it. Its error ends the crawl.
	Analyze func(context.Context, *url.URL, fetch.Request) (Analysis, error)
}

// An Analysis is one page. The crawl keeps only its gist.
type Analysis struct {
	Report   *report.Page
	Response *fetch.Response
	// FetchErr is the fetch's error, and Took its time.
	FetchErr error
	Took     time.Duration
	// Raw and Rendered are nil if the page was not read, or not rendered. Desktop is nil unless both screens were asked for.
	Raw, Rendered, Desktop *page.Document
}

// errElsewhere stops a redirect to a page that has been read, or to another site.
var errElsewhere = errors.New("it redirects to a page that is not read here")

type crawler struct {
	*tour.Tour
	plan     Plan
	frontier *frontier
	result   *report.Crawl
	// read holds the node of each of the result's pages.
	read      []*node
	templates templates
	// refused counts the pages that may not be requested, and private holds, by key, the paths of the links that are never followed.
	refused int
	private map[string]string
	// isFull reports that the limit on pages ended the crawl.
	isFull bool
	files  folderFiles
}

// Run fills in the result, also when it returns an error.
func Run(ctx context.Context, t *tour.Tour, plan Plan, result *report.Crawl) error {
	c := &crawler{Tour: t, plan: plan, frontier: newFrontier(t.Start), result: result, private: map[string]string{}}
	defer c.conclude(ctx)
	for _, u := range plan.Only {
		c.frontier.add(u, nil)
	}
	if plan.Only == nil {
		if err := c.listFiles(); err != nil {
			return err
		}
		if err := c.begin(ctx); err != nil {
			return err
		}
	}
	for n := c.next(); n != nil; n = c.next() {
		if c.passOver(ctx, n) {
			n.taken = true
		} else if err := c.visit(ctx, n); errors.Is(err, tour.ErrNoMorePages) {
			c.isFull = true
			break
		} else if err != nil {
			return err
		}
	}
	return nil
}

// passOver counts and leaves out a page of an endless series, and a refused one once the report has enough of those.
func (c *crawler) passOver(ctx context.Context, n *node) bool {
	if c.isUnreadFile(n.url) {
		return false
	}
	if c.frontier.repeats.leadsNowhere(n) {
		c.frontier.skipped++
		return true
	}
	if c.plan.MaxBeyondFiles > 0 && len(c.read)-len(c.files.read) >= c.plan.MaxBeyondFiles {
		c.frontier.overflow++
		return true
	}
	if c.Permit(ctx, n.url) == nil || ctx.Err() != nil {
		return false
	}
	c.refused++
	return c.refused > c.MaxPages
}

// begin reads the first page, which shows where the site is, and then the sitemaps.
func (c *crawler) begin(ctx context.Context) (err error) {
	if err := c.visit(ctx, c.frontier.add(c.Start, nil)); err != nil {
		return err
	}
	if len(c.read) == 0 || !slices.Contains([]report.Outcome{report.Analyzed, report.Disallowed, report.HTTPError, report.NotHTML}, c.result.Pages[0].Outcome) {
		return nil
	}
	c.Progress("Reading the sitemaps", 0, 0)
	c.result.Sitemaps, err = c.Sitemaps(ctx, c.Start, maxSitemaps, func(u *url.URL) bool {
		if len(c.frontier.nodes) >= MaxAddresses/2 {
			return false
		}
		if !topic.IsFile(u) {
			if n := c.frontier.add(u, nil); n != nil {
				n.inSitemap = true
			}
		}
		return true
	})
	return err
}

func (c *crawler) visit(ctx context.Context, n *node) error {
	c.Progress(n.url.String(), len(c.read), min(c.MaxPages, max(len(c.frontier.nodes), len(c.files.waiting))))
	var a Analysis
	var analyzeErr error
	err := c.Turn(ctx, n.url, func() (*fetch.Response, time.Duration) {
		a, analyzeErr = c.plan.Analyze(ctx, n.url, c.requestFor(n))
		return a.Response, a.Took
	})
	if err := errors.Join(err, analyzeErr); err != nil {
		return err
	}
	if n.taken = true; len(c.read) == 0 && c.plan.Only == nil && a.Report.Outcome == report.Analyzed {
		c.Start, c.frontier.home = a.Response.URL, address.Host(a.Response.URL)
	}

	// After a redirect, the page is that at which it ended.
	if end := a.Response.URL; address.Key(end) != address.Key(n.url) && c.OnSite(end) {
		if to := c.frontier.add(end, nil); to != nil {
			to.taken, to.foundOn, to.inSitemap = true, cmp.Or(to.foundOn, n.foundOn), to.inSitemap || n.inSitemap
			n.served, n = []*node{to}, to
		}
	}
	if errors.Is(a.FetchErr, errElsewhere) {
		return nil
	}
	c.read, c.result.Pages = append(c.read, n), append(c.result.Pages, gistOf(a))
	c.markFileRead(n.url)
	c.templates.add(a.Report, n)
	if lacks := mobileLacks(a); lacks != nil {
		c.templates.addFinding(*lacks, n, 0)
		last := &c.result.Pages[len(c.result.Pages)-1]
		last.MobileLacks, last.Findings = lacks.Evidence, append(last.Findings, lacks.ID)
	}
	if a.Raw != nil && c.plan.Only == nil {
		c.followLinks(n, a)
	}
	return nil
}

// requestFor keeps a redirect from fetching a page again, or from leaving the site. The first page may move anywhere.
func (c *crawler) requestFor(n *node) fetch.Request {
	request := outcome.PageRequest(n.url)
	refuseSignIn := request.CheckRedirect
	request.CheckRedirect = func(to *url.URL) error {
		known := c.frontier.nodes[address.Key(to)]
		if known != nil && known.taken || c.plan.Only == nil && len(c.read) > 0 && !c.OnSite(to) {
			return errElsewhere
		}
		return refuseSignIn(to)
	}
	return request
}

var refreshTarget = regexp.MustCompile(`(?i)^[\d. ]*[;, ] *(?:url *= *)?['"]?([^'"]+)`)

func (c *crawler) followLinks(n *node, a Analysis) {
	served, scripted := a.Raw.Links, []page.Link(nil)
	for _, content := range a.Raw.Metas["refresh"] {
		if match := refreshTarget.FindStringSubmatch(content); match != nil {
			if to, err := weburl.Resolve(a.Raw.URL, match[1]); err == nil {
				served = append(served, page.Link{URL: to})
			}
		}
	}
	shown := a.Raw
	if to, err := weburl.Resolve(a.Raw.URL, a.Report.Render.URL); err == nil && address.Key(to) != address.Key(a.Raw.URL) {
		// The browser moved on, so what it showed is another page, with links of its own.
		scripted = []page.Link{{URL: to}}
	} else if a.Rendered != nil {
		shown, scripted = a.Rendered, a.Rendered.Links
	}
	c.frontier.repeats.note(n, shown)
	n.served, n.scripted = c.follow(served, n), c.follow(scripted, n)
}

func (c *crawler) follow(links []page.Link, from *node) (nodes []*node) {
	const mostPrivate = 1000
	seen := map[*node]bool{nil: true}
	for _, link := range links {
		if !c.OnSite(link.URL) || topic.IsFile(link.URL) {
			continue
		}
		if key := address.Key(link.URL); c.frontier.nodes[key] == nil && topic.IsPrivate(link) {
			if len(c.private) < mostPrivate {
				c.private[key] = link.URL.EscapedPath()
			}
		} else if to := c.frontier.add(link.URL, from); !seen[to] {
			seen[to], nodes, to.isVouchedFor = true, append(nodes, to), to.isVouchedFor || !from.isRepeat
		}
	}
	return nodes
}

func gistOf(a Analysis) report.CrawledPage {
	p := a.Report
	gist := report.CrawledPage{
		URL: p.URL, FinalURL: p.FinalURL, HTTPStatus: p.HTTPStatus, Outcome: p.Outcome, Reason: p.Reason, Survival: p.Survival,
		Render: report.Rendered{Status: p.Render.Status, Reason: p.Render.Reason}, Engines: map[string]report.Verdict{},
	}
	if fields := cmp.Or(p.Rendered, p.Raw); fields != nil {
		gist.Title = fmt.Sprintf("%.200s", fields.Title)
	}
	for _, engine := range p.Engines {
		gist.Engines[engine.ID] = engine.Verdict
	}
	for _, finding := range p.Findings {
		if !slices.Contains(gist.Findings, finding.ID) {
			gist.Findings = append(gist.Findings, finding.ID)
		}
	}
	return gist
}
