package jobs

import (
	"testing"

	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/cmd/internal/store"
)

func TestADeadLinkIsNoPageClosedToAnEngine(t *testing.T) {
	for outcome, want := range map[report.Outcome]store.Concern{report.HTTPError: "", report.Analyzed: store.PagesExcluded} {
		var analysis store.Analysis
		summarize(&analysis, &report.Crawl{Pages: []report.CrawledPage{
			{Outcome: outcome, Engines: map[string]report.Verdict{"google": report.Excluded}},
		}})
		if got := analysis.Summary.Concern; got != want {
			t.Errorf("%s: the concern is %q, want %q", outcome, got, want)
		}
	}
}

func TestAClosedPageShowsBesideAGraverConcern(t *testing.T) {
	lost := report.CrawledPage{Outcome: report.Analyzed}
	lost.Survival.Score = new(10)
	closed := report.CrawledPage{Outcome: report.Analyzed, Engines: map[string]report.Verdict{"google": report.Excluded}}
	if isClosed(&report.Crawl{Pages: []report.CrawledPage{lost}}) {
		t.Error("a low score counts as a closed page")
	}
	if !isClosed(&report.Crawl{Pages: []report.CrawledPage{lost, closed}}) {
		t.Error("a low score hides another page that is closed")
	}
}
