package analyzer_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/unscripted-project/unscripted/analyzer"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/fixtures"
)

func replay(t *testing.T, recording string) *report.Page {
	t.Helper()
	file := filepath.Join(t.TempDir(), "page.har")
	if err := os.WriteFile(file, []byte(recording), 0o600); err != nil {
		t.Fatal(err)
	}
	return analyzeWith(t, analyzer.Config{}, "", analyzer.Options{From: file})
}

func TestARecordingGivesTheSameReportAndHoldsNoSecret(t *testing.T) {
	t.Parallel()
	const session = "0123456789abcdef0123"
	site := variant{
		headers: []string{"Set-Cookie", "id=" + session},
		script:  `fetch('/reviews?at=' + Date.now(), {headers: {'X-Key': 'scriptsecret'}}).then(r => r.text()).then(add); fetch('/echo')`,
		routes: fixtures.Routes{
			"/old": fixtures.Redirect("/"), "/reviews": fixtures.File(review), "/robots.txt": fixtures.File("User-agent: PerplexityBot\nDisallow: /"),
			"/echo": func(w http.ResponseWriter, r *http.Request) {
				fmt.Fprint(w, r.Header.Get("Authorization")[7:], r.Header.Get("Cookie"))
			},
		},
	}.serve(t)
	var recording strings.Builder
	live := analyzeWith(t, analyzer.Config{}, site.URL+"/old",
		analyzer.Options{Owner: true, Header: http.Header{"Authorization": {"Bearer opensesame"}}, Record: &recording})
	for _, secret := range []string{"opensesame", session} {
		if strings.Contains(recording.String(), secret) {
			t.Errorf("the recording holds %s", secret)
		}
	}
	requests := len(site.Paths())
	again := replay(t, recording.String())
	if len(site.Paths()) != requests {
		t.Errorf("the replay made requests: %q", site.Paths()[requests:])
	}
	gist := func(p *report.Page) string {
		return p.URL + asJSON(p.Survival) + asJSON(p.Engines) + asJSON(p.Findings)
	}
	if gist(again) != gist(live) || again.Recorded.ByBrowser {
		t.Errorf("the replay gives\n%s\nand the site gave\n%s", gist(again), gist(live))
	}
}

func TestABrowsersRecordingSaysSoAndLeavesTheVerdictsOpen(t *testing.T) {
	t.Parallel()
	entry := func(url string, status int, mediaType, text string) string {
		return fmt.Sprintf(`{"request": {"method": "GET", "url": %q}, "response": {"status": %d, "headersSize": null,
			"headers": [{"name": ":status", "value": "200"}, {"name": "content-encoding", "value": "br"}, {"name": "content-type", "value": %q}],
			"content": {"size": 9, "text": %s}}}`, url, status, mediaType, asJSON(text))
	}
	page := variant{head: `<script defer src="/app.js"></script>`, main: "<h1>島のフェリー</h1>" + story}.html()
	result := replay(t, "\ufeff"+`{"log": {"creator": {"name": "Firefox"}, "pages": [{"title": "Island ferry"}], "entries": [`+strings.Join([]string{
		entry("moz-extension://abc/page.html", http.StatusOK, "text/html", "<p>"),
		entry("https://ferry.example/", http.StatusOK, "text/html; charset=shift_jis", page),
		entry("https://ferry.example/app.js", http.StatusNotModified, "text/javascript", "add('"+review+"')"),
	}, ",")+`]}}`)
	lostPassage(t, result, review)
	if result.Raw.H1 != "島のフェリー" || result.Render.Status != report.Complete {
		t.Errorf("the headline is %q, and the render %+v", result.Raw.H1, result.Render)
	}
	if !result.Recorded.ByBrowser || !strings.Contains(asJSON(result.NotChecked), "a browser fetched") {
		t.Errorf("the report does not say who fetched the page: %q", result.NotChecked)
	}
	if slices.ContainsFunc(result.Engines, func(e report.Engine) bool { return e.Verdict == report.Eligible }) {
		t.Errorf("an engine is eligible, though robots.txt was not seen: %+v", result.Engines)
	}
}
