package analyzer_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/unscripted-project/unscripted/analyzer"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/fixtures"
)

func TestAPreviewIsJudgedAsProduction(t *testing.T) {
	t.Parallel()
	const closed = "User-agent: *\nDisallow: /\n"
	for name, test := range map[string]struct {
		head, tag, robots string
		want              report.Verdict
	}{
		"the host's rules":       {"", "noindex, nofollow", closed, report.Eligible},
		"the page's own noindex": {`<meta name="robots" content="noindex">`, "noindex", "", report.Excluded},
		"a header for a crawler": {"", "googlebot: noindex", "", report.Excluded},
		"a rule for a crawler":   {"", "noindex", closed + "\nUser-agent: Googlebot\nDisallow: /", report.Excluded},
		"a rule for a part":      {"", "noindex", "User-agent: *\nDisallow: /fares", report.Excluded},
		"a rule that names us":   {"", "noindex", "User-agent: UnscriptedBot\n" + closed, report.Excluded},
	} {
		page := variant{head: `<link rel="canonical" href="https://ferry.example/fares">` + test.head}.html()
		site := fixtures.Serve(t, fixtures.Routes{"/fares": fixtures.File(page, "X-Robots-Tag", test.tag), "/robots.txt": fixtures.File(test.robots)})
		result := analyzeWith(t, analyzer.Config{}, site.URL+"/fares", analyzer.Options{Owner: true, PreviewOf: "ferry.example"})
		google := result.Engines[slices.IndexFunc(result.Engines, func(e report.Engine) bool { return e.ID == "google" })]
		if google.Verdict != test.want || result.URL != "https://ferry.example/fares" || !strings.Contains(result.NotChecked[0], site.URL) {
			t.Errorf("%s: %s is %+v, with the notes %q", name, result.URL, google, result.NotChecked)
		}
	}
}

func TestACrawlOfAPreviewStaysOnIt(t *testing.T) {
	t.Parallel()
	site := fixtures.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		links := fmt.Sprintf(`<a href="http://%s/fares">Fares</a> <a href="https://ferry.example/times">Times</a>
			<a href="https://blog.ferry.example/">Blog</a>`, r.Host)
		fixtures.File(variant{footer: links}.html())(w, r)
	}))
	a, err := analyzer.New(analyzer.Config{})
	if err != nil {
		t.Fatal(err)
	}
	options := analyzer.CrawlOptions{Owner: true, PreviewOf: "https://ferry.example/", NoRender: true, Delay: 1}
	result, err := a.Crawl(t.Context(), site.URL, options)
	if err != nil {
		t.Fatal(err)
	}
	var read []string
	for _, page := range result.Pages {
		read = append(read, strings.TrimPrefix(page.URL, "https://ferry.example"))
	}
	if !slices.Equal(read, []string{"/", "/fares", "/times"}) || !strings.Contains(asJSON(result.NotChecked), "blog.ferry.example") {
		t.Errorf("read %q, with the notes %q", read, result.NotChecked)
	}
}

func TestANoindexHeaderOfOnePageCountsOnAPreview(t *testing.T) {
	t.Parallel()
	page := variant{}.html()
	site := fixtures.Serve(t, fixtures.Routes{"/": fixtures.File(page), "/fares": fixtures.File(page, "X-Robots-Tag", "noindex")})
	options := analyzer.Options{Owner: true, PreviewOf: "ferry.example", NoRender: true}
	checkFindings(t, analyzeWith(t, analyzer.Config{}, site.URL+"/fares", options), []string{"noindex"})
}
