package crawl

import (
	"slices"

	"github.com/unscripted-project/unscripted/analyzer/internal/judge/survival"
	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/message"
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
	book := a.Verdicts.Book
	finding := &report.Finding{
		ID: mobileLacksID, Severity: report.Info, Grade: report.Measured,
		Title: book.Say(message.New("crawl.mobile-lacks", "The mobile page lacks text that the desktop page shows")),
		Consequence: book.Say(message.New("crawl.mobile-lacks-why",
			"Google indexes the mobile page. Text that is not in it is not found, and text that it hides is kept from most visitors.")),
		Fix: book.Say(message.New("crawl.mobile-lacks-fix",
			"Give both screens the same content, in a tab or a fold where space is short.")),
	}
	for _, passage := range survival.Compare(shown, a.Desktop.Passages) {
		if passage.Region != page.Main || passage.Status != survival.Scripted {
			continue
		}
		evidence := phrase.Quoted(passage.Text)
		if isAbsent[passage.Text] {
			finding.Severity = report.Warning
		} else {
			evidence = message.New("crawl.mobile-hidden", "{passage} (in the mobile page, but hidden)").Part("passage", evidence)
		}
		if len(finding.Evidence) < mostEvidence {
			finding.Evidence = append(finding.Evidence, book.Say(evidence))
		}
	}
	if finding.Evidence == nil {
		return nil
	}
	return finding
}
