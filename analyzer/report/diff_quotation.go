package report

import (
	"slices"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/internal/textdiff"
)

// quotationsOf returns the scripted passages of a page that the site's findings quote, as in `/kettle: “Boils fast…”`.
// They are all that a crawl without a record of content knows of the page's words.
func (c *Crawl) quotationsOf(p CrawledPage) (quotations []string) {
	if p.Content != nil {
		return nil
	}
	for _, f := range c.Findings {
		if f.ID != scriptedText {
			continue
		}
		for _, line := range f.Evidence {
			name, rest, _ := strings.Cut(line, ": “")
			if name == phrase.Short(p.URL, p.URL) || name == phrase.Short(p.FinalURL, p.FinalURL) || name == p.URL {
				quotation, _, _ := strings.Cut(rest, "” is served as “")
				quotations = append(quotations, strings.TrimSuffix(quotation, "”"))
			}
		}
	}
	return quotations
}

// weighQuotations settles whether served text that has grown as much as scripted text has shrunk is the same text.
func (p *pageDiff) weighQuotations() {
	t, now := &p.text, p.now.Content
	if now == nil || len(p.was.quotations) == 0 {
		return
	}
	var found []textdiff.Passage
	for _, quotation := range p.was.quotations {
		found = append(found, now.passagesQuoted(quotation)...)
	}
	if slices.ContainsFunc(found, func(passage textdiff.Passage) bool { return !passage.IsScripted() }) {
		t.NowServed, t.Swapped = t.Swapped, 0
	}
	t.MayBeServed = len(found) > 0
}

// passagesQuoted returns the passages that begin as a quotation does, as far as the record tells.
func (c *Content) passagesQuoted(quotation string) []textdiff.Passage {
	quoted := textdiff.Of(quotation)
	return slices.DeleteFunc(slices.Clone(c.Passages.all), func(passage textdiff.Passage) bool {
		opening := strings.TrimSuffix(c.Openings[passage.ID()], "…")
		agrees := strings.HasPrefix(quotation, opening) || strings.HasPrefix(opening, quotation)
		beginsAlike := quoted.Head != 0 && passage.Head == quoted.Head && passage.Chars >= quoted.Chars && agrees
		return passage.Hash != quoted.Hash && !beginsAlike
	})
}
