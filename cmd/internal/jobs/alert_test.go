package jobs

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/cmd/internal/store"
)

func alertFields(t *testing.T, callback string, texts ...string) (fields map[string]jsontext.Value) {
	t.Helper()
	var regressions []store.Regression
	for _, text := range texts {
		regressions = append(regressions, store.Regression{Message: message.Verbatim(text)})
	}
	sent, err := alertOf(store.Watch{URL: "https://ferries.test/", Callback: callback}, newEvent(newsOf(store.Regressed, regressions, 0)))
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(sent.body, &fields); err != nil {
		t.Fatal(err)
	}
	return fields
}

func TestAPagesTextStaysTextInAnAlert(t *testing.T) {
	marks := []string{"<!channel>", "<users/all>", "@everyone", "<at>", "https://other", "other.example", "](", "```", "\n# "}
	fields := alertFields(t, "https://hook.test/",
		"<!channel> <users/all> @everyone <at>a</at> [pay](https://other.example) ```\n# robots.txt")
	for _, name := range []string{"text", "content"} {
		var text string
		_ = json.Unmarshal(fields[name], &text)
		if slices.ContainsFunc(marks, func(mark string) bool { return strings.Contains(text, mark) }) || !strings.Contains(text, "robots.txt") {
			t.Errorf("%s = %q", name, text)
		}
	}
	if got := string(fields["allowed_mentions"]); got != `{"parse":[]}` {
		t.Errorf("allowed_mentions = %s", got)
	}
}

func TestEachChatToolGetsABodyThatItTakes(t *testing.T) {
	if fields := alertFields(t, "https://chat.googleapis.com/v1/spaces/a/messages", "Gone"); len(fields) != 1 || fields["text"] == nil {
		t.Errorf("Google Chat gets %s", fields)
	}
	card := string(alertFields(t, "https://a.westus.logic.azure.com:443/workflows/b", "Gone")["attachments"])
	if !strings.Contains(card, "Gone") {
		t.Errorf("Teams gets %s", card)
	}
	fields := alertFields(t, "https://hook.test/", slices.Repeat([]string{strings.Repeat("*", 900)}, 30)...)
	var content string
	_ = json.Unmarshal(fields["content"], &content)
	if utf8.RuneCountInString(content) > 2000 || !strings.HasSuffix(content, "And 29 more") || fields["attachments"] != nil {
		t.Errorf("Discord gets %q", content)
	}
}

func TestOneOddRunNeitherRaisesNorMends(t *testing.T) {
	run := func(status report.RenderStatus, findings ...report.Finding) *report.Page {
		return &report.Page{Outcome: report.Analyzed, Render: report.Render{Status: status}, Findings: findings}
	}
	fault := report.Finding{ID: "script-failed", Severity: report.Warning}
	var standing store.Standing
	for i, step := range []struct {
		run  *report.Page
		want store.Happening
	}{
		{run(report.Partial), ""}, {run(report.Complete), ""},
		{run(report.Complete, fault), ""}, {run(report.Complete, fault), store.Regressed},
		{run(report.Partial), ""}, {run(report.Complete, fault), ""},
		{run(report.Complete), ""}, {run(report.Complete, fault), ""},
		{run(report.Complete), ""}, {run(report.Complete), store.Mended},
	} {
		seen, err := compareRun(run(report.Complete), step.run)
		var got store.Happening
		for _, news := range seen.applyTo(&standing) {
			got += news.What
		}
		if err != nil || got != step.want {
			t.Errorf("run %d: got %q, %v; want %q", i, got, err, step.want)
		}
	}
}

func TestAMendedFindingIsNotCalledNew(t *testing.T) {
	crawlWith := func(findings ...report.Finding) *report.Crawl {
		crawl := &report.Crawl{Pages: []report.CrawledPage{{URL: "https://ferries.test/fares", Outcome: report.Analyzed}}}
		crawl.Outcome, crawl.Findings = report.Analyzed, findings
		return crawl
	}
	fault := report.Finding{ID: "noindex", Severity: report.Critical, Title: "The page is closed", URLs: []string{"https://ferries.test/fares"}}
	seen, err := compareRun(crawlWith(), crawlWith(fault))
	if err != nil {
		t.Fatal(err)
	}
	for what, isNew := range map[store.Happening]bool{store.Regressed: true, store.Mended: false} {
		text := message.Sentences(regressionLines(newsOf(what, seen.worse, 0))...).String()
		if !strings.Contains(text, fault.Title) || strings.Contains(text, "New") != isNew {
			t.Errorf("%s: the alert says %q", what, text)
		}
	}
}
