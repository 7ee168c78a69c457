package analyzer

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/fetch"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/outcome"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/render"
)

// folderURL is what Options.From is served as when no URL is given.
const folderURL = "http://localhost/"

// gathered is all that an analysis learns from outside. The report is a function of it.
type gathered struct {
	url     *url.URL
	options Options

	page      *fetch.Response
	fetchErr  error
	fetchedAt time.Time
	fetchTook time.Duration
	outcome   report.Outcome
	reason    string

	// snapshot is nil if the page was not rendered, or if renderErr says that it could not be.
	snapshot  *render.Snapshot
	renderErr error

	// raw is nil if the page was not read, or if parseErr says that it could not be.
	raw, rendered *page.Document
	parseErr      error

	related []relatedPage
	robots  map[string]fetch.Robots
	bot     report.Bot
}

// Analyze fetches a page, renders it, and reports what AI engines can read of it and what to fix.
// The URL may be as a person would type it.
//
// Whatever the site does ends in a report. An error means a bad URL or option, a browser or
// proxy that does not work, an error of the Gate, or the end of ctx.
func (a *Analyzer) Analyze(ctx context.Context, address string, options Options) (*report.Page, error) {
	u, access, err := options.open(address)
	if err != nil {
		return nil, err
	}
	visit := a.client.Visit(ctx, access)
	defer visit.Close()

	request := outcome.PageRequest(u)
	if options.From == "" {
		held := &turn{gate: a.gate, visit: visit}
		if err := held.take(ctx, u); err != nil {
			return nil, err
		}
		defer held.leave()
		request.CheckRedirect = held.following(ctx, cmp.Or(options.Timeout, DefaultTimeout)/2, request.CheckRedirect)
	}

	began := time.Now()
	facts := &gathered{url: u, options: options, bot: a.Bot()}
	limited, cancel := context.WithTimeout(ctx, cmp.Or(options.Timeout, DefaultTimeout))
	defer cancel()
	if err := cmp.Or(a.gather(limited, visit, request, facts), ctx.Err()); err != nil {
		return nil, err
	}
	facts.robots = visit.KnownRobots()
	result := judge(limited, facts)
	result.AnalyzedAt, result.DurationMS = began.UTC().Truncate(time.Second), time.Since(began).Milliseconds()
	return result, nil
}

// gather does all the I/O of an analysis.
func (a *Analyzer) gather(ctx context.Context, visit *fetch.Visit, request fetch.Request, facts *gathered) error {

	if err := a.gatherPage(ctx, visit, visit, request, facts); err != nil {
		return err
	}
	facts.fetchRelated(ctx, visit)
	return nil
}

// gatherPage fetches the page, renders it with what transport gives, and reads both sides.
func (a *Analyzer) gatherPage(ctx context.Context, visit *fetch.Visit, transport http.RoundTripper, request fetch.Request, facts *gathered) (err error) {
	// The browser starts while the page is being fetched.
	var tab *render.Tab
	if !facts.options.NoRender {
		if tab, err = a.openTab(facts.options.Device); err != nil {
			return err
		}
		defer tab.Close()
	}
	if err := facts.fetch(ctx, visit, request); err != nil || facts.outcome != report.Analyzed {
		return err
	}
	if tab == nil {
		facts.raw, facts.parseErr = facts.readRaw(ctx)
		return nil
	}
	return facts.renderAndRead(ctx, transport, tab)
}

func (a *Analyzer) openTab(device render.Device) (*render.Tab, error) {
	pool, err := a.pool()
	if err != nil {
		return nil, err
	}
	return pool.Open(render.Visitor{Device: device, UserAgent: a.client.UserAgent}), nil
}

func (g *gathered) fetch(ctx context.Context, visit *fetch.Visit, request fetch.Request) error {
	g.options.announce(Step{Doing: "Fetching " + g.url.String()})
	began := time.Now()
	if g.page, g.fetchErr = visit.Get(ctx, g.url, request); fetch.KindOf(g.fetchErr) == fetch.ProxyFailed {
		return g.fetchErr
	}
	g.fetchedAt, g.fetchTook = time.Now(), time.Since(began)
	g.outcome, g.reason = outcome.Of(g.page, g.fetchErr)
	return nil
}

// renderAndRead reads the raw side while Chromium works. HTML that is refused ends the render, which could give no score.
func (g *gathered) renderAndRead(ctx context.Context, transport http.RoundTripper, tab *render.Tab) error {
	g.options.announce(Step{Doing: "Rendering"})
	var rendering sync.WaitGroup
	defer rendering.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	rendering.Go(func() { g.render(ctx, transport, tab) })
	raw, err := g.readRaw(ctx)
	if err != nil {
		stop()
	}
	rendering.Wait()

	_, didNotStart := errors.AsType[*render.LaunchError](g.renderErr)
	switch turnedAway := turnedAwayByScript(g.snapshot); {
	case didNotStart:
		return g.renderErr
	case err != nil:
		g.snapshot, g.renderErr, g.parseErr = nil, err, err
	case turnedAway != "":
		g.outcome, g.reason = report.Blocked, turnedAway
	default:
		g.raw = raw
		g.readRendered()
	}
	return nil
}

// render gives Chromium the very bytes that were fetched, so content that rotates cannot look like loss.
func (g *gathered) render(ctx context.Context, transport http.RoundTripper, tab *render.Tab) {
	g.snapshot, g.renderErr = tab.Render(ctx, render.Page{
		URL: g.page.URL.String(), Header: headerForBrowser(g.page), Body: g.page.Body,
		Transport: transport, CheckRedirect: outcome.RefuseSignIn(g.url), Screenshot: g.options.Screenshot,
	})
}

func (g *gathered) readRaw(ctx context.Context) (*page.Document, error) {
	return page.ReadServed(ctx, g.page.Body, g.page.Header.Get("Content-Type"), g.page.URL)
}

func (g *gathered) readRendered() {
	if g.rendered = nil; g.raw == nil || g.snapshot == nil {
		return
	}
	at := g.page.URL
	if moved, err := weburl.Parse(g.snapshot.URL); err == nil && g.moved() {
		at = moved
	}
	g.rendered = page.Read(g.snapshot.Root, at, page.Rendered(g.snapshot, g.page.URL))
}

// headerForBrowser adds the cookies that a visitor would have been given on the way to the page.
func headerForBrowser(resp *fetch.Response) http.Header {
	header := resp.Header.Clone()
	var cookies []string
	for _, hop := range resp.Redirects {
		if hop.URL.Hostname() == resp.URL.Hostname() {
			cookies = append(cookies, hop.Header.Values("Set-Cookie")...)
		}
	}
	header["Set-Cookie"] = append(cookies, header["Set-Cookie"]...)
	// Left to guess, Chromium may take the page for plain text, or read other text than we do.
	encoding := page.EncodingOf(resp.Body, header.Get("Content-Type"))
	header.Set("Content-Type", cmp.Or(outcome.MediaType(header), "text/html")+"; charset="+encoding)
	return header
}
