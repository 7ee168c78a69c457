package crawl

import (
	"sync/atomic"

	"github.com/unscripted-project/unscripted/analyzer/internal/assemble"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// maxTextBytes is how much text a crawl keeps unasked, so that a large one stays small in memory and on disk.
const maxTextBytes = 10_000_000

// A textBudget is safe for concurrent use.
type textBudget struct {
	isUnlimited bool
	spent       atomic.Int64
}

// keep gives a gist its page's text, or notes that there was no room.
func (b *textBudget) keep(g *gist, a Analysis) {
	const perPassage = 100
	if !b.isUnlimited && b.spent.Load() > maxTextBytes {
		g.LacksText = true
		return
	}
	g.Text = assemble.Text(a.Verdicts)
	if g.Text != nil {
		for _, passage := range g.Text.Passages {
			b.spent.Add(int64(len(passage.Text) + perPassage))
		}
	}
}

// settleText keeps the text of all pages or of none, since a search of some would miss answers without a word.
func (f Found) settleText(result *report.Crawl) {
	result.HasText = true
	for _, p := range f.Pages {
		result.HasText = result.HasText && !p.Kept.LacksText
	}
	for i := range result.Pages {
		if !result.HasText {
			result.Pages[i].Text = nil
		}
	}
}
