package verify

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/report"
)

// sampleCrawl is as the first release saved one: its pages hold only the ids of their findings.
func sampleCrawl() *report.Crawl {
	const site = "https://shop.test"
	page := func(path string, chatgpt, google report.Verdict, findings ...string) report.CrawledPage {
		return report.CrawledPage{
			URL: site + path, FinalURL: site + path, HTTPStatus: 200, Outcome: report.Analyzed, Findings: findings,
			Engines: map[string]report.Verdict{"chatgpt": chatgpt, "google": google},
		}
	}
	moved := page("/old", report.Limited, report.Eligible, "scripted-text")
	moved.FinalURL = site + "/new"
	gone := page("/gone", report.Excluded, report.Excluded, "page-error")
	gone.HTTPStatus, gone.Outcome, gone.FoundOn = 404, report.HTTPError, site+"/"
	crawl := &report.Crawl{Pages: []report.CrawledPage{
		page("/", report.Eligible, report.Eligible), page("/quiet", report.Eligible, report.Eligible), moved, gone,
		page("/?p=12", report.Limited, report.Eligible, "title-missing", "scripted-text"), page("/?p=13", report.Eligible, report.Eligible),
		page("/hidden", report.Eligible, report.Excluded, "noindex"), page("/closed", report.Excluded, report.Excluded, "robots-blocks-search"),
	}}
	crawl.URL, crawl.Moved = site+"/", []report.Move{{URL: site + "/older", To: site + "/new"}}
	crawl.Findings = []report.Finding{
		{ID: "title-missing", Severity: report.Critical, Fix: "Add a title."},
		{ID: "scripted-text", Severity: report.Warning, Fix: "Serve the text."}, {ID: "noindex", Severity: report.Critical, Fix: "Remove noindex."},
	}
	return crawl
}

func joinLog(t *testing.T, lines ...string) *report.AccessLog {
	t.Helper()
	v, _ := onLoopback(t, "/list", nil)
	files := map[string]io.Reader{"access.log": strings.NewReader(strings.Join(lines, ""))}
	log, err := v.Logs(t.Context(), maps.All(files), LogOptions{Crawl: sampleCrawl(), LookupTime: time.Minute, Progress: func(int) {}})
	if err != nil {
		t.Fatal(err)
	}
	return log
}

func realVisit(path string, status int, crawler string) string {
	return logLine("192.0.2.17", path, status, crawler)
}

func TestPrioritiesAreJudgedForTheCrawlerThatCame(t *testing.T) {
	log := joinLog(t,
		strings.Repeat(realVisit("/?p=12", 200, "Googlebot"), 9), strings.Repeat(logLine("198.51.100.9", "/?p=12", 200, "GPTBot"), 9),
		realVisit("/?utm_source=chat&p=12", 200, "ChatGPT-User"), realVisit("/index.html?p=12", 304, "GPTBot"),
		"www.shop.test:443 "+realVisit("/?p=12", 200, "OAI-SearchBot"), "other.test:443 "+realVisit("/?p=12", 200, "OAI-SearchBot"),
		realVisit("/?p=13", 200, "GPTBot"), realVisit("/gone", 404, "GPTBot"),
		realVisit("/closed", 200, "GPTBot"), realVisit("/closed", 200, "ChatGPT-User"),
		realVisit("/old", 301, "GPTBot"), realVisit("/older", 301, "GPTBot"), realVisit("/new", 200, "GPTBot"),
		realVisit("/hidden", 200, "Googlebot"), realVisit("/hidden", 200, "GPTBot"))
	var got []string
	for _, p := range log.Priorities {
		got = append(got, fmt.Sprintf("%s %+v %s", p.URL, p.Fetches, p.Fix))
	}
	want := []string{
		"https://shop.test/?p=12 {Visits:3 ForUser:1 Indexing:1 Training:1} Serve the text.",
		"https://shop.test/new {Visits:2 ForUser:0 Indexing:0 Training:2} Serve the text.",
		"https://shop.test/hidden {Visits:1 ForUser:0 Indexing:1 Training:0} Remove noindex.",
	}
	if !slices.Equal(got, want) {
		t.Errorf("priorities = %q", got)
	}
	if !strings.Contains(fmt.Sprint(log.Caveats), "other.test") {
		t.Errorf("caveats = %q", log.Caveats)
	}
}

func TestMissingAndNeverFetchedPages(t *testing.T) {
	log := joinLog(t, realVisit("/", 200, "GPTBot"), realVisit("/gone", 404, "ChatGPT-User"), realVisit("/gone", 404, "GPTBot"),
		realVisit("/typo", 404, "GPTBot"), realVisit("/favicon.ico", 404, "GPTBot"), logLine("198.51.100.9", "/quiet", 200, "GPTBot"),
		logLine("10.0.0.1", "/?p=13", 200, "GPTBot"))
	want := []report.MissingPage{
		{Path: "/gone", Visits: 2, ForUser: 1, Training: 1, LinkedFrom: "https://shop.test/"},
		{Path: "/typo", Visits: 1, Training: 1},
	}
	if !slices.Equal(log.NotFound, want) {
		t.Errorf("not found = %+v", log.NotFound)
	}
	if never := log.Crawl.NeverFetched; !slices.Equal(never, []string{"https://shop.test/quiet"}) {
		t.Errorf("never fetched = %q", never)
	}
	if never := joinLog(t, "other.test "+realVisit("/", 200, "GPTBot")).Crawl.NeverFetched; never != nil {
		t.Errorf("by another site's log, never fetched = %q", never)
	}
}
