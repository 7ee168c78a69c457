package crawl

import (
	"slices"

	"github.com/unscripted-project/unscripted/analyzer/internal/judge/survival"
	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

const mobileLacksID = "mobile-lacks"

// mobileLacks returns a finding about the desktop page's main text that the mobile page does not show, or nil.
func mobileLacks(a Analysis) *report.Finding {
	const mostEvidence = 5
	if a.Desktop == nil || a.Shown == nil {
		return nil
	}
	shown := slices.DeleteFunc(slices.Clone(a.Shown.Passages), func(p page.Passage) bool { return p.Region == page.Hidden })
	isAbsent := map[string]bool{}
	for _, match := range survival.Compare(a.Shown.Passages, a.Desktop.Passages) {
		isAbsent[match.Text] = isAbsent[match.Text] || match.Status == survival.Scripted
	}
	finding := &report.Finding{
		ID: mobileLacksID, Severity: report.Info, Grade: report.Measured, Title: "The mobile page lacks text that the desktop page shows",
		Consequence: "Google indexes the mobile page. Text that is not in it is not found, and text that it hides is kept from most visitors.",
		Fix:         "Give both screens the same content, in a tab or a fold where space is short.",
	}
	for _, passage := range survival.Compare(shown, a.Desktop.Passages) {
		if passage.Region != page.Main || passage.Status != survival.Scripted {
			continue
		}
		evidence := phrase.Quote(passage.Text)
		if isAbsent[passage.Text] {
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
