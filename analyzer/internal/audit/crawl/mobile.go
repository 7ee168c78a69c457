package crawl

import (
	"slices"

	"github.com/unscripted-project/unscripted/analyzer/internal/judge/survival"
	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// mobileLacks returns a finding about the desktop page's main text that the mobile page does not show, or nil.
func mobileLacks(a Analysis) *report.Finding {
	const mostEvidence = 5
	if a.Desktop == nil || a.Rendered == nil {
		return nil
	}
	shown := slices.DeleteFunc(slices.Clone(a.Rendered.Passages), func(p page.Passage) bool { return p.Region == page.Hidden })
	unseen, absent := survival.Compare(shown, a.Desktop.Passages), survival.Compare(a.Rendered.Passages, a.Desktop.Passages)
	finding := &report.Finding{
		ID: "mobile-lacks", Severity: report.Info, Grade: report.Measured, Title: "The mobile page lacks text that the desktop page shows",
		Consequence: "Google indexes the mobile page. Text that is not in it is not found, and text that it hides is kept from most visitors.",
		Fix:         "Give both screens the same content, in a tab or a fold where space is short.",
	}
	for i, passage := range a.Desktop.Passages {
		if passage.Region != page.Main || unseen[i].Status != survival.Scripted {
			continue
		}
		evidence := phrase.Quote(passage.Text)
		if absent[i].Status == survival.Scripted {
			finding.Severity = report.Warning
		} else {
			evidence += " (in the mobile page, but hidden)"
		}
		if len(finding.Evidence) < mostEvidence {
			finding.Evidence = append(finding.Evidence, evidence)
		}
	}
	if finding.Evidence == nil {
		return nil
	}
	return finding
}
