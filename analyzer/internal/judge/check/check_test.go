package check

import (
	"fmt"
	"strings"
	"testing"

	"github.com/unscripted-project/unscripted/analyzer/internal/judge/observed"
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

func TestAFailingCheckLosesOnlyItsOwnFindings(t *testing.T) {
	// Without a response, the check of robots.txt's size breaks down.
	findings, notChecked := Run(&observed.Page{Report: &report.Page{Outcome: report.Blocked, Reason: "403"}}, nil)
	if len(findings) != 1 || findings[0].ID != botBlocked.ID {
		t.Errorf("findings = %+v", findings)
	}
	if len(notChecked) != 1 || !strings.Contains(notChecked[0], robotsTooLarge.ID) {
		t.Errorf("not checked = %q", notChecked)
	}
}
