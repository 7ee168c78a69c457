package analyzer_test

import (
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/unscripted-project/unscripted/analyzer"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/fixtures"
	"github.com/unscripted-project/unscripted/signer"
)

const article = `<!doctype html><html lang="en"><meta charset="utf-8"><title>Ferry times</title><h1>Ferry times</h1><p>The first boat leaves at twenty to seven.</p>`

var (
	file   = fixtures.File
	status = fixtures.Status
)

func analyze(t *testing.T, routes fixtures.Routes) (*report.Page, *fixtures.Server) {
	t.Helper()
	site := fixtures.Serve(t, routes)
	return analyzeWith(t, analyzer.Config{}, site.URL, analyzer.Options{}), site
}

func TestAPageThatCannotBeReadGetsAReasonAndNoScore(t *testing.T) {
	for name, test := range map[string]struct {
		page    http.HandlerFunc
		outcome report.Outcome
		reason  string
	}{
		"404":                 {status(404, article), report.HTTPError, "404"},
		"403":                 {status(403, article), report.Blocked, "our bot"},
		"challenge with 202":  {status(202, article, "X-Amzn-Waf-Action", "challenge"), report.Blocked, "AWS"},
		"challenge with 200":  {file("<script>window._cf_chl_opt = {}</script>One moment"), report.Blocked, "Cloudflare"},
		"sign-in":             {fixtures.Redirect("/login?next=/"), report.Blocked, "sign-in"},
		"sign-in by script":   {file("<script>location = '/login'</script>"), report.Blocked, "sign-in"},
		"PDF":                 {file("%PDF-1.7", "Content-Type", "application/pdf"), report.NotHTML, "application/pdf"},
		"PDF without a type":  {file("%PDF-1.7", "Content-Type", ""), report.NotHTML, "application/pdf"},
		"nested past a limit": {file(strings.Repeat("<div>", 600) + "deep"), report.Analyzed, "512"},
		"empty":               {file(""), report.Analyzed, "no main text"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			result, site := analyze(t, fixtures.Routes{"/": test.page})
			if reason := result.Reason + result.Survival.Reason; result.Outcome != test.outcome || !strings.Contains(reason, test.reason) || result.Survival.Score != nil {
				t.Errorf("outcome %s (%s), score %s; want %s (%s), null", result.Outcome, reason, asJSON(result.Survival.Score), test.outcome, test.reason)
			}
			for _, sentence := range []string{result.Reason, result.Survival.Reason} {
				if _, found := result.Messages[sentence]; sentence != "" && !found {
					t.Errorf("%q has no message", sentence)
				}
			}
			if len(site.Requests("/login")) > 0 {
				t.Error("the sign-in page was read")
			}
		})
	}
}

func TestTheTimeLimitStillGivesAReport(t *testing.T) {
	site := fixtures.Serve(t, fixtures.Routes{"/": fixtures.Hang})
	if result := analyzeWith(t, analyzer.Config{}, site.URL, analyzer.Options{Timeout: time.Second}); result.Outcome != report.Unreachable {
		t.Errorf("outcome = %s (%s)", result.Outcome, result.Reason)
	}
}

func TestTheBrowserGetsTheSameBytesAndTheSameIdentity(t *testing.T) {
	site := fixtures.Serve(t, fixtures.Routes{"/": file(article + `<script src="/app.js"></script>`), "/app.js": file(`fetch('/data')`), "/data": file("")})
	key := signer.GenerateKey()
	result := analyzeWith(t, analyzer.Config{Key: key, PublicURL: "https://bot.example"}, site.URL, analyzer.Options{})
	if got := strings.Join(site.Paths(), " "); got != "/robots.txt / /app.js /data" || !result.Bot.Verifiable {
		t.Errorf("requests = %s, bot = %+v", got, result.Bot)
	}
	for _, request := range site.Requests() {
		if h := request.Header; h.Get("User-Agent") != "UnscriptedBot/1.0 (+https://bot.example/bot)" || h.Get("Sec-Ch-Ua") != "" ||
			h.Get("Signature-Agent") != `"https://bot.example"` || !strings.Contains(h.Get("Signature-Input"), key.ID()) {
			t.Errorf("%s came with %v", request.Path, h)
		}
	}
}

func TestWhatMakesARenderPartial(t *testing.T) {
	for name, test := range map[string]struct {
		script string
		want   report.RenderStatus
	}{
		"our own script is disallowed": {`<script src="/private/app.js"></script>`, report.Partial},
		"our own data fails":           {`<script>fetch('/broken')</script>`, report.Partial},
		"a visitor is not signed in":   {`<script>fetch('/me')</script>`, report.Complete},
		"another site's script fails":  {`<script src="OTHER/broken"></script>`, report.Complete},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			routes := fixtures.Routes{"/robots.txt": file("User-agent: *\nDisallow: /private/"), "/broken": status(500, ""), "/me": status(401, "")}
			routes["/"] = file(article + strings.ReplaceAll(test.script, "OTHER", fixtures.Serve(t, status(500, "")).OtherSite()))
			result, site := analyze(t, routes)
			if result.Render.Status != test.want || len(result.Render.NotLoaded) != 1 || len(site.Requests("/private/app.js")) > 0 {
				t.Errorf("render = %+v after %q, want %s with one request named", result.Render, site.Paths(), test.want)
			}
		})
	}
}

func TestAScriptsRedirectIsComparedWithTheFirstResponse(t *testing.T) {
	result, site := analyze(t, fixtures.Routes{"/": file(`<script>location = '/en/'</script>`), "/en/": file(article)})
	if asJSON(result.Survival.Score) != "0" || result.Render.URL != site.URL+"/en/" {
		t.Errorf("score %s at %q", asJSON(result.Survival.Score), result.Render.URL)
	}
}

func TestALateCharsetIsReadAlikeOnBothSides(t *testing.T) {
	source := "<head><!--" + strings.Repeat("x", 2000) + `--><meta charset="utf-8"></head><p>Größe und Gewicht der Fähre</p>`
	if result, _ := analyze(t, fixtures.Routes{"/": file(source, "Content-Type", "text/html")}); asJSON(result.Survival.Score) != "100" {
		t.Errorf("score %s: %+v", asJSON(result.Survival.Score), result.Passages)
	}
}

func TestAnalysesOfOneSiteKeepItsCrawlDelay(t *testing.T) {
	site := fixtures.Serve(t, fixtures.Routes{"/robots.txt": file("User-agent: *\nCrawl-delay: 0.3"), "/": file(article)})
	a, err := analyzer.New(analyzer.Config{AllowNets: fixtures.Loopback})
	if err != nil {
		t.Fatal(err)
	}
	var group sync.WaitGroup
	for range 2 {
		group.Go(func() {
			if _, err := a.Analyze(t.Context(), site.URL, analyzer.Options{NoRender: true}); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	if pages := site.Requests("/"); len(pages) != 2 || pages[1].At.Sub(pages[0].At) < 300*time.Millisecond {
		t.Errorf("the page was read at %+v", pages)
	}
}
