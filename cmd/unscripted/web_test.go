package main

import (
	"context"
	"net/http"
	"net/http/httputil"
	"net/url"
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
	ctx, cancel = chromedp.NewExecAllocator(ctx, chromedp.ExecPath(pool.Chromium()), chromedp.Headless,
		chromedp.Flag("no-sandbox", !pool.Sandboxed()),
		chromedp.IgnoreCertErrors, chromedp.WindowSize(390, 720),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	_, err := chromedp.Call(ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	if err != nil {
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
	p.sees(text, `document.readyState == 'complete' ? document.body.innerText : ''`)
}

// sees waits until the expression's value holds the text.
func (p person) sees(text, expression string) {
	p.t.Helper()
	until(p.t, "the page to say "+text, func() bool {
		shown, _ := chromedp.Run(p.ctx, chromedp.Evaluate[string](expression))
		return strings.Contains(shown, text)
	})
}

func click(selector string) chromedp.Action[chromedp.Void] {
	return chromedp.Click(chromedp.CSS(selector))
}

func press(selector, keys string) chromedp.Action[chromedp.Void] {
	return chromedp.SendKeys(chromedp.CSS(selector), keys)
}

func enter(field, text string) chromedp.Action[chromedp.Void] {
	return press("[name="+field+"]:not([type=hidden])", text+"\n")
}

func TestTheWebPageWorksWithoutJavaScriptBehindATLSProxy(t *testing.T) {
	t.Parallel()
	api, site := start(t, "serve", newDatabase(t), "--api-key", "shop:"+keyA), fixtures.Serve(t, fixtures.Site("shop"))
	behind, _ := url.Parse(api.url)
	proxy := fixtures.ServeTLS(t, &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(behind) }})
	p := newPerson(t)

	p.does("API key", chromedp.Navigate(proxy.URL+"/cards?q=kettle"))
	p.does("not a valid API key", enter("key", "wrong"))
	p.does("No domain or title has that text", enter("key", keyA))
	p.does("Signed in as shop", click(".brand"))
	p.does("not the address of a web page", enter("url", "ftp://<b>"))
	p.does("Analyses", click(".brand"))
	p.does("30% of the text comes from GET /api/reviews.json", enter("url", site.URL))
	p.does("Since the last run: score 69 → 69, nothing changed", click(".actions > form button"))
	p.sees("true", `String(document.querySelector('.actions').getBoundingClientRect().bottom < 100 &&
		[...document.querySelectorAll('.bar > a, .bar summary')].every(target => target.offsetHeight >= 44))`)
	p.does("Survival score of each analysis", press(".actions summary", "\n"), press(`a[href^="/history"]`, "\n"))
	p.sees("2", `String(document.querySelectorAll('.chart circle').length)`)
	p.does("Nothing changed", click(`[action="/changes"] button`))
	p.does("30% of the text", click(".actions a"))
	p.does("Delete this analysis?", click(".actions summary"), click(`a[href$="/delete"]`))
	p.does("Recent analyses", click(".danger"))
	p.sees("1", `String(document.querySelectorAll('.rows li').length)`)
	p.does("Watch", click(`.bar > a[href="/watches"]`))
	p.does("GPTBot", enter("url", site.URL))
	p.does("AI モデルによる翻訳", click(".bar summary"), click(`a[lang=ja]`))
	p.does("API キー", click(".bar summary"), click(`[action="/sign-out"] button`))
}

func TestProgressCountsPagesAndKeepsTheFocus(t *testing.T) {
	t.Parallel()
	routes, proceed, links := fixtures.Routes{}, make(chan struct{}), ""
	for _, path := range []string{"/a", "/b", "/c", "/d"} {
		links += `<a href="` + path + `">A page</a>`
		routes[path] = func(w http.ResponseWriter, r *http.Request) {
			select {
			case <-proceed:
				fixtures.File("<p>A page</p>").ServeHTTP(w, r)
			case <-r.Context().Done():
			}
		}
	}
	routes["/"] = fixtures.File(links)
	api, site, p := start(t, "serve", newDatabase(t)), fixtures.Serve(t, routes), newPerson(t)
	p.does("Analyses", chromedp.Navigate(api.url+"/?kind=images"))
	if _, err := chromedp.Run(p.ctx, enter("url", site.URL)); err != nil { // the waiting page is not loaded until the end
		t.Fatal(err)
	}
	p.sees("Analyzing", `document.body.innerText`)
	proceed <- struct{}{}
	const shown = `document.querySelector('iframe').contentDocument.body.innerText`
	p.sees(" of 5", shown)
	p.sees("noted", `document.querySelector('main button').focus(), window.first = `+shown+`, 'noted'`)
	proceed <- struct{}{}
	p.sees("true", `String(window.first != undefined && window.first != `+shown+`)`)
	p.sees("Cancel", `document.activeElement.matches('button') ? document.activeElement.innerText : ''`)
	close(proceed)
	p.sees("Record a licence", `document.body.innerText`)
}
