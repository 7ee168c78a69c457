package compare

import (
	"golang.org/x/net/html"

	"github.com/unscripted-project/unscripted/analyzer/internal/judge/cause"
	"github.com/unscripted-project/unscripted/analyzer/internal/judge/survival"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/sourcemap"
	"github.com/unscripted-project/unscripted/render/snapshot"
)

// placeLosses gives each lost passage the heading above it and its selector.
func (p *Page) placeLosses() {
	var selectors page.Selectors
	var above []page.Passage
	for i, passage := range p.Passages {
		if passage.Status == survival.Removed {
			continue
		}
		_, level := passage.Heading()
		if passage.IsLost() {
			p.Passages[i].Under, p.Passages[i].Selector = headingOver(passage.Passage, above), selectors.Of(passage.Passage)
		}
		if level > 0 && (passage.Region == page.Main || passage.Region == page.Navigation) {
			above = append(above, passage.Passage)
		}
	}
}

// headingOver passes over a heading's own equals, and a menu's or a sidebar's heading.
func headingOver(passage page.Passage, above []page.Passage) string {
	const furthest = 100
	_, own := passage.Heading()
	for i := len(above) - 1; i >= max(0, len(above)-furthest); i-- {
		heading, level := above[i].Heading()
		isInItsSection := page.Closest(passage.Block, func(n *html.Node) bool { return n == heading.Parent }) != nil
		if (own == 0 || level < own) && (above[i].Region == page.Main || isInItsSection) {
			return above[i].Text
		}
	}
	return ""
}

// ScriptsToMap returns the scripts whose source maps [Page.Locate] can use.
func (p *Page) ScriptsToMap() []snapshot.Exchange {
	if len(p.Losses) == 0 {
		return nil
	}
	return cause.Scripts(p.Passages, p.Snapshot)
}

// Locate gives the losses their lines of source. The maps are by their scripts' URLs.
func (p *Page) Locate(maps map[string]*sourcemap.Map) {
	if len(maps) == 0 {
		return
	}
	cause.Locate(p.Passages, maps, p.Snapshot.Encoding)
	p.Losses, p.LostPrices = cause.Losses(p.Passages, p.Survival.MainChars), lostPrices(p.Passages, p.Raw.Document)
}
