package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/internal/write"
	"github.com/unscripted-project/unscripted/analyzer/message"
)

func (c *Crawl) outline(words message.Printer) write.Outline {
	standings, pages := c.standings(), c.listPages()
	headline, meaning := c.headline(standings)
	o := c.begin(words, "Site crawl", headline, meaning)
	if c.count(func(p CrawledPage) bool { return isPartial(p) || p.has(Excluded) || p.has(Limited) }) > 0 {
		o.Tone = cmp.Or(o.Tone, write.Warning)
	}
	o.Site = &write.Site{Specimens: pages.specimens(), Count: len(c.Pages), Page: pages.page}
	// What was not checked is the end of the caveats.
	top := len(o.Caveats) - len(c.NotChecked)
	o.Caveats, o.Site.Gaps = slices.Concat(o.Caveats[:top], c.caveats()), o.Caveats[top:]
	for i, finding := range c.Findings {
		o.Findings[i].Anchor, o.Findings[i].Pages = fmt.Sprint("finding-", i+1), pages.links(c.urlsOf(finding))
		o.Findings[i].Line = finding.Source.String()
	}
	if c.Outcome == Analyzed {
		o.Urgent = &write.Urgent{Findings: widestFixes(o.Findings)}
	}
	o.Verdicts, o.Tables, o.Sheet = c.verdicts(standings), []write.Table{c.lowestTable(), c.sitemapTable()}, c.sheet()
	return o
}

// widestFixes returns the few findings that are more than advice and are on the most pages.
func widestFixes(findings []write.Finding) []write.Finding {
	const few = 3
	urgent := slices.DeleteFunc(slices.Clone(findings), func(f write.Finding) bool { return f.Severity == write.Info })
	slices.SortStableFunc(urgent, func(a, b write.Finding) int { return cmp.Compare(b.PageCount, a.PageCount) })
	return urgent[:min(len(urgent), few)]
}

// urlsOf also serves a report that lists no pages with a finding, where the pages' own ids leave no doubt.
func (c *Crawl) urlsOf(f Finding) (urls []string) {
	if len(f.URLs) > 0 {
		return f.URLs
	}
	for _, p := range c.Pages {
		if slices.Contains(p.Findings, f.ID) {
			urls = append(urls, p.URL)
		}
	}
	if len(urls) != f.Pages {
		return nil
	}
	return urls
}

func (c *Crawl) caveats() (notes []string) {
	if partial := c.count(isPartial); partial > 0 {
		notes = append(notes, fmt.Sprintf("The render of %s was partial, so those scores are upper bounds.", phrase.Plural(partial, "page")))
	}
	if unscored := c.count(func(p CrawledPage) bool { return exists(p) && !isScored(p) }); unscored > 0 && c.Survival.Median != nil {
		notes = append(notes, fmt.Sprintf("No score could be given to %d of the %d pages.", unscored, c.count(exists)))
	}
	if len(c.Pages) > 0 && len(c.EngineNames) == 0 {
		notes = append(notes, "An earlier version saved this crawl without each page's lost text, the reasons for its verdicts "+
			"and the full lists of the findings' pages. Crawl the site again to see them.")
	}
	return notes
}

func (c *Crawl) count(test func(CrawledPage) bool) (n int) {
	for _, p := range c.Pages {
		if test(p) {
			n++
		}
	}
	return n
}

func isPartial(p CrawledPage) bool { return p.Render.Status == Partial }

func isScored(p CrawledPage) bool { return p.Survival.Score != nil }

func losesText(p CrawledPage) bool { return isScored(p) && *p.Survival.Score < 100 }

// losesMuch leaves out a page whose score is low because a script takes its text away.
func losesMuch(p CrawledPage) bool {
	isReplaced := slices.Contains(p.Findings, "text-removed") && !slices.Contains(p.Findings, "scripted-text")
	return losesText(p) && *p.Survival.Score < 90 && !isReplaced
}

func isWalled(p CrawledPage) bool {
	return slices.ContainsFunc(p.Findings, func(id string) bool { return strings.HasSuffix(id, "-wall") || id == "needs-cookies" })
}

func (p CrawledPage) has(verdict Verdict) bool {
	for given := range maps.Values(p.Engines) {
		if given == verdict {
			return true
		}
	}
	return false
}

// headline puts the worst news first: pages that engines may not read, then lost text, then other limits.
func (c *Crawl) headline(standings []standing) (headline, meaning string) {
	headline, meaning = c.survivalHeadline()
	if broken := c.count(func(p CrawledPage) bool { return p.Outcome == HTTPError }); broken == 1 {
		meaning += " One address answers with an error."
	} else if broken > 1 {
		meaning += fmt.Sprintf(" %d addresses answer with an error.", broken)
	}
	pages, shutOut := phrase.Plural(c.count(exists), "page"), c.shutOutHeadline(standings)
	walled, limited := c.count(isWalled), c.count(func(p CrawledPage) bool { return p.has(Limited) })
	switch {
	case shutOut != "":
		return shutOut, headline + ". " + meaning
	case walled > 0:
		return fmt.Sprintf("Crawlers meet a wall in place of %d of %s", walled, pages), headline + ". " + meaning
	case limited > 0 && c.count(losesMuch) == 0:
		return fmt.Sprintf("Some engines are limited in what they can read or quote on %d of %s", limited, pages), meaning
	}
	return headline, meaning
}

func (c *Crawl) survivalHeadline() (headline, meaning string) {
	if c.Survival.Median == nil || c.Survival.Lowest == nil {
		read := phrase.Plural(c.count(func(p CrawledPage) bool { return p.Outcome == Analyzed }), "page")
		return read + " read, with no score", "How much text is lost without JavaScript was not measured."
	}
	scored := phrase.Plural(c.count(isScored), "page")
	meaning = fmt.Sprintf("A page's score is the percentage of its text that a crawler gets without JavaScript. "+
		"The median is %d, and the lowest %d.", *c.Survival.Median, *c.Survival.Lowest)
	if n := c.count(losesMuch); n > 0 {
		return fmt.Sprintf("Without JavaScript, more than a tenth of the text is lost on %d of %s", n, scored), meaning
	}
	if c.count(isPartial) > 0 {
		return "Little or no loss was seen on " + scored + ", but partial renders may hide some", meaning
	}
	return "Little or nothing is lost without JavaScript, on " + scored, meaning
}

func (c *Crawl) lowestTable() write.Table {
	t := write.Table{Title: "The lowest scores", Head: []string{"Score", "Page"}, Brief: true}
	var lowest []*CrawledPage
	for i, p := range c.Pages {
		if losesText(p) {
			lowest = append(lowest, &c.Pages[i])
		}
	}
	slices.SortStableFunc(lowest, func(a, b *CrawledPage) int { return cmp.Compare(*a.Survival.Score, *b.Survival.Score) })
	for _, p := range lowest[:min(len(lowest), 5)] {
		t.Add(p.asPage().scoreLabel(), c.readable(p.FinalURL))
	}
	return t
}

func (c *Crawl) sitemapTable() write.Table {
	t := write.Table{Title: "Sitemaps", Head: []string{"File", "Entries", "Problem"}}
	for _, s := range c.Sitemaps {
		t.Add(c.short(s.URL), strconv.Itoa(s.Entries), cmp.Or(s.Problem, "none"))
	}
	return t
}
