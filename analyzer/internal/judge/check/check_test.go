package check

import (
	"fmt"
	"strings"
	"testing"

	"github.com/unscripted-project/unscripted/analyzer/internal/judge/compare"
	"github.com/unscripted-project/unscripted/analyzer/internal/read"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/fixtures"
)

func TestGeneratedListOfChecks(t *testing.T) {
	doc := []byte(`# Checks

<!-- Generated from analyzer/internal/judge/check by make docs. -->

Each finding has the id of its check, which ` + "`--ignore`" + ` takes and which never changes. Its grade says what it rests on:

| Grade | Basis | Effect |
|---|---|---|
| vendor_rule | What an engine's vendor documents | Decides that engine's verdict |
| measured | What our bot saw, mostly a difference between the served and the rendered page | Lost text lowers the score |
| advice | Helps a machine understand the page; no effect on citations has been measured | None |

There is no check for llms.txt, FAQ markup, passage length, or added quotations and statistics, since none has a measured effect.

| Id | Grade | Reported when |
|---|---|---|
`)
	for _, c := range All {
		doc = fmt.Appendf(doc, "| `%s` | %s | %s |\n", c.ID, c.Grade, c.Doc)
	}
	fixtures.Generated(t, "../../../../docs/checks.md", doc)
}

func TestAFailingCheckIsAnErrorAndNoFinding(t *testing.T) {
	failing := Check{ID: "failing", run: func(*facts) []draft { panic("a slip") }}
	findings, err := failing.apply(&facts{Page: &compare.Page{Facts: &read.Facts{}}})
	if findings != nil || err == nil || !strings.Contains(err.Error(), "the check failing failed") {
		t.Errorf("findings = %+v, error = %v", findings, err)
	}
}

func TestADiffKnowsWhichChecksNeedARender(t *testing.T) {
	served := &report.Page{Outcome: report.Analyzed, Render: report.Render{Status: report.Skipped}}
	for _, c := range All {
		rendered := &report.Page{
			Outcome: report.Analyzed, Render: report.Render{Status: report.Complete},
			Findings: []report.Finding{{ID: c.ID, Severity: report.Warning}},
		}
		diff, err := report.Compare(served, rendered)
		if err != nil || c.needs >= rendering && diff.Regression {
			t.Errorf("%s is called new, though the older run could not have seen it (%v)", c.ID, err)
		}
	}
}
