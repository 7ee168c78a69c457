package gather

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"sync"

	"github.com/unscripted-project/unscripted/analyzer/internal/evidence"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/challenge"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/outcome"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/render"
	"github.com/unscripted-project/unscripted/render/snapshot"
)

// renderAndRead reads the served side while Chromium works. HTML that is refused ends the render, which could give no score.
func (job Job) renderAndRead(ctx context.Context, tab Tab, p *evidence.Page) error {
	job.announce("Rendering")
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	var rendering sync.WaitGroup
	var shown *snapshot.Snapshot
	var err error
	rendering.Go(func() { shown, err = job.render(ctx, tab, p.Response) })
	readServed(ctx, p)
	if p.Served == nil {
		stop()
	}
	rendering.Wait()

	_, didNotStart := errors.AsType[*render.LaunchError](err)
	switch {
	case didNotStart:
		return err
	case p.Served == nil:
	case err != nil:
		p.RenderFailure = p.Say(explainRender(err))
	case !job.turnedAwayByScript(shown).IsZero():
		p.Outcome, p.Reason, p.Served = report.Blocked, p.Say(job.turnedAwayByScript(shown)), nil
	default:
		p.Snapshot = shown
		p.Shown = readShown(p)
		p.Crawled = readCrawled(p)
	}
	return nil
}

// render gives Chromium the very bytes that were fetched, so content that rotates cannot look like loss.
func (job Job) render(ctx context.Context, tab Tab, resp *evidence.Response) (*snapshot.Snapshot, error) {
	gate := sayingGate{job.Book, job.Transport, job.checkMove}
	return tab.Render(ctx, render.Page{
		URL: resp.URL.String(), Header: headerForBrowser(resp), Body: resp.Body,
		Transport: gate, CheckRedirect: gate.CheckRedirect, Screenshot: job.Screenshot,
		Callers: job.Visit.Owns(resp.URL),
	})
}

// checkMove can refuse a URL to which a script moves the tab.
func (job Job) checkMove(to *url.URL) error {
	return cmp.Or(job.Visit.CheckBounds(to), outcome.RefuseSignIn(job.URL)(to))
}

// RenderAgain shows a response once more, on another device. It returns nil if that fails.
func RenderAgain(ctx context.Context, job Job, resp *evidence.Response, device string) *page.Document {
	tab, err := job.OpenTab(device)
	if err != nil {
		return nil
	}
	defer tab.Close()
	shown, err := job.render(ctx, tab, resp)
	if err != nil {
		return nil
	}
	return readShown(&evidence.Page{Response: resp, Snapshot: shown})
}

func readShown(p *evidence.Page) *page.Document {
	at := p.Response.URL
	if moved, err := weburl.Parse(p.Snapshot.URL); err == nil && p.HasMoved() {
		at = moved
	}
	return page.Read(p.Snapshot.Root, at, page.Rendered(p.Snapshot, p.Response.URL))
}

func readCrawled(p *evidence.Page) *page.Document {
	if crawled := p.Snapshot.Crawled; crawled != nil {
		return page.Read(crawled.Root, p.Shown.URL, page.Rendered(crawled, p.Response.URL))
	}
	if len(p.Snapshot.Panels) == 0 {
		return p.Shown
	}
	unpressed := *p.Snapshot
	unpressed.Panels = nil
	return page.Read(unpressed.Root, p.Shown.URL, page.Rendered(&unpressed, p.Response.URL))
}

// turnedAwayByScript explains a script's redirect to a sign-in page or a challenge, if there was one.
func (job Job) turnedAwayByScript(shown *snapshot.Snapshot) message.Message {
	for _, exchange := range shown.Exchanges {
		if exchange.Kind != snapshot.Document {
			continue
		}
		if exchange.Failure == snapshot.RedirectRefused {
			return job.Said(exchange.Detail)
		}
		if check := challenge.Describe(exchange.Header, exchange.Body); !check.IsZero() {
			return message.New("render.to-challenge", "the page redirects to {challenge}").Part("challenge", check)
		}
	}
	return message.Message{}
}

// headerForBrowser adds the cookies that a visitor would have been given on the way to the page.
func headerForBrowser(resp *evidence.Response) http.Header {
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
