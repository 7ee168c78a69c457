package report

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
)

func TestACrawlsHeadlineClaimsOnlyWhatWasScored(t *testing.T) {
	full := new(100)
	for status, want := range map[RenderStatus]string{Complete: "lost without JavaScript, on 1 page",
		Partial: "partial renders may hide some"} {
		c := Crawl{Survival: SiteSurvival{full, full}, Pages: []CrawledPage{
			{Outcome: Analyzed, Survival: Survival{Score: full}, Render: Rendered{Status: status}}, {Outcome: Analyzed},
		}}
		if headline, _ := c.headline(nil); !strings.HasSuffix(headline.String(), want) {
			t.Errorf("%s: %s", status, headline)
		}
	}
}

// blockedSite has 30 pages that share a finding, and ChatGPT is shut out of two.
func blockedSite(text string) *Crawl {
	c := &Crawl{URL: "https://example.com/", Outcome: Analyzed, EngineNames: map[string]string{"chatgpt": "ChatGPT", "google": "Google"}}
	wide := Finding{ID: "scripted-text", Severity: Warning, Title: "The wide fault", Fix: "Serve it.", Pages: 30}
	for i := range 30 {
		p := CrawledPage{
			URL: fmt.Sprintf("https://example.com/p/%d.html", i), Outcome: Analyzed, Title: text, Survival: Survival{Score: new(70)},
			Engines: map[string]Verdict{"chatgpt": Limited, "google": Eligible}, Caveats: []string{text},
			Lost: []Passage{{Text: text, Region: Main, Status: Scripted,
				Cause: &Cause{Kind: FromAPI, Method: "GET", URL: "https://a.test/api?1"}}},
		}
		if i < 2 {
			p.Engines["chatgpt"] = Excluded
		}
		c.AddFinding(&p, wide)
		c.Pages, wide.URLs = append(c.Pages, p), append(wide.URLs, p.URL)
	}
	narrow := Finding{ID: "noindex", Severity: Critical, Title: "The narrow fault", Pages: 1, URLs: []string{"javascript:alert(1)"}}
	c.Findings = []Finding{narrow, wide}
	return c
}

func TestACrawlOpensWithEnginesAndTheWidestFixAndListsAllPages(t *testing.T) {
	for _, format := range []Format{Text, Markdown, HTML} {
		rest := inFormat(t, format, blockedSite("lost"))
		for _, want := range []string{"ChatGPT is shut out of 2 of 30 pages", "The wide fault", "The narrow fault", "The wide fault",
			"/p/29.html"} {
			_, after, found := strings.Cut(rest, want)
			if !found {
				t.Errorf("%s: %q is missing or out of order", format, want)
			}
			rest = after
		}
	}
}

func TestEachLinkOfACrawlOpensAPageWhoseTextStaysText(t *testing.T) {
	page := inFormat(t, HTML, blockedSite("<script>\x1b[2J"))
	if n := strings.Count(page, `<li><p dir="auto">&lt;script&gt;`); n != 30 {
		t.Errorf("%d pages show their lost text", n)
	}
	for _, unsafe := range []string{"<script", "\x1b", `href="javascript:`} {
		if strings.Contains(page, unsafe) {
			t.Errorf("the report holds %q", unsafe)
		}
	}
	for _, link := range regexp.MustCompile(`href="#([a-z0-9-]+)"`).FindAllStringSubmatch(page, -1) {
		if strings.Count(page, `id="`+link[1]+`"`) != 1 {
			t.Errorf("%s does not lead to one place", link[0])
		}
	}
}

func TestACrawlsSheetNamesTheCauseAndEachVerdict(t *testing.T) {
	rows := strings.Split(inFormat(t, CSV, blockedSite("=1")), "\n")
	if !strings.HasSuffix(rows[0], ",found_on,cause,verdict_reason,caveats,chatgpt,google") {
		t.Errorf("head = %s", rows[0])
	}
	if !strings.HasSuffix(rows[1], ",GET https://a.test/api,,'=1,excluded,eligible") {
		t.Errorf("row = %s", rows[1])
	}
}
