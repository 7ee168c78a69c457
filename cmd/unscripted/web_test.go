package main

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"github.com/unscripted-project/unscripted/fixtures"
	"github.com/unscripted-project/unscripted/render"
)

// A person uses the web page in Chromium, with JavaScript turned off.
type person struct {
	t   *testing.T
	ctx context.Context
}

func newPerson(t *testing.T) person {
	pool := fixtures.Pool(t, render.RealClock)
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, chromedp.ExecPath(pool.Chromium()), chromedp.Headless, chromedp.Flag("no-sandbox", !pool.Sandboxed()),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	if _, err := chromedp.Call(ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true}); err != nil {
		t.Fatal(err)
	}
	return person{t, ctx}
}

// does takes the steps, the last of which leads to another page, and waits until that shows the text.
func (p person) does(text string, steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	if _, err := chromedp.RunResponse(p.ctx, steps...); err != nil {
		p.t.Fatal(err)
	}
	until(p.t, "the page to say "+text, func() bool {
		shown, _ := chromedp.Run(p.ctx, chromedp.Evaluate[string](`document.readyState == 'complete' ? document.body.innerText : ''`))
		return strings.Contains(shown, text)
	})
}

func TestTheWebPageWorksWithoutJavaScript(t *testing.T) {
	t.Parallel()
	api, site := start(t, "serve", newDatabase(t), "--api-key", keyA), fixtures.Serve(t, fixtures.Site("shop"))
	p := newPerson(t)
	click := func(selector string) chromedp.Action[chromedp.Void] { return chromedp.Click(chromedp.CSS(selector)) }
	enter := func(field, text string) chromedp.Action[chromedp.Void] {
		return chromedp.SendKeys(chromedp.CSS("main [name="+field+"]"), text+"\n")
	}

	p.does("API key", chromedp.Navigate(api.url))
	p.does("not a valid API key", enter("key", "wrong"))
	p.does("What can AI engines read", enter("key", keyA))
	p.does("<b>", enter("url", "ftp://<b>"))
	p.does("Analyses", click(".brand"))
	p.does("30% of the text comes from GET /api/reviews.json", enter("url", site.URL))
	p.does("The page as a visitor sees it", click(".actions form button"))
	p.does("Survival score of each analysis", click(`a[href^="/history"]`))
	if points, err := chromedp.Run(p.ctx, chromedp.Evaluate[int](`document.querySelectorAll('.chart circle').length`)); points != 2 {
		t.Errorf("the chart has %d points (%v)", points, err)
	}
	p.does("Nothing changed", click(`a[href^="/changes"]`))
	p.does("A watch tells you", click(`a[href="/watches"]`))
	p.does("some crawlers disallowed", enter("url", site.URL))
	p.does("Delete this watch?", click(`a[href$="/delete"]`))
	p.does("A watch tells you", click("main .danger"))
	api.as(keyA).call("GET /v1/watches", "").want(200, `"watches":[]`)
	p.does("API key", click(`[action="/sign-out"] button`))
}
