package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/write"
	"github.com/unscripted-project/unscripted/analyzer/message"
)

func (c *Crawl) outline(words message.Printer) write.Outline {
	standings, pages := c.standings(), c.listPages(words)
	headline, meaning := c.headline(standings)
	o := c.begin(words, words.Say(message.New("crawl.name", "Site crawl")), words.Say(headline), words.Say(meaning))
	if c.count(func(p CrawledPage) bool { return isPartial(p) || p.has(Excluded) || p.has(Limited) }) > 0 {
		o.Tone = cmp.Or(o.Tone, write.Warning)
	}
	o.Site = &write.Site{Specimens: pages.specimens(), Count: len(c.Pages), Page: pages.page}
	// What was not checked is the end of the caveats.
	top := len(o.Caveats) - len(c.NotChecked)
	o.Caveats, o.Site.Gaps = slices.Concat(o.Caveats[:top], c.caveats(words)), o.Caveats[top:]
	for i, finding := range c.Findings {
		o.Findings[i].Anchor, o.Findings[i].Pages = fmt.Sprint("finding-", i+1), pages.links(c.urlsOf(finding))
		o.Findings[i].Line = finding.Source.String()
	}
	if c.Outcome == Analyzed {
		o.Urgent = &write.Urgent{Findings: widestFixes(o.Findings)}
	}
	o.Verdicts, o.Sheet = c.verdicts(words, standings), c.sheet(words)
	o.Tables = []write.Table{c.lowestTable(words), c.sitemapTable(words)}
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

func (c *Crawl) caveats(words message.Printer) (notes []string) {
	if partial := c.count(isPartial); partial > 0 {
		notes = append(notes, words.Say(message.New("crawl.partial",
			"The render of {n|# page|# pages} was partial, so those scores are upper bounds.").Int("n", partial)))
	}
	if unscored := c.count(func(p CrawledPage) bool { return p.IsPage() && !isScored(p) }); unscored > 0 && c.Survival.Median != nil {
		notes = append(notes, words.Say(message.New("crawl.unscored", "No score could be given to {n} of the {total} pages.").
			Int("n", unscored).Int("total", c.count(CrawledPage.IsPage))))
	}
	if len(c.Pages) > 0 && len(c.EngineNames) == 0 {
		notes = append(notes, words.Say(message.New("crawl.earlier-version", "An earlier version saved this crawl without each page's lost "+
			"text, the reasons for its verdicts and the full lists of the findings' pages. Crawl the site again to see them.")))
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
func (c *Crawl) headline(standings []standing) (headline, meaning message.Message) {
	headline, meaning = c.survivalHeadline()
	if broken := c.count(func(p CrawledPage) bool { return p.Outcome == HTTPError }); broken > 0 {
		meaning = message.Sentences(meaning, message.New("crawl.broken", "{n|One address answers|# addresses answer} with an error.").
			Int("n", broken))
	}
	shutOut, withSurvival := c.shutOutHeadline(standings), message.Sentences(message.Sentence(headline), meaning)
	walled, limited := c.count(isWalled), c.count(func(p CrawledPage) bool { return p.has(Limited) })
	switch {
	case !shutOut.IsZero():
		return shutOut, withSurvival
	case walled > 0:
		return message.New("crawl.walled", "Crawlers meet a wall in place of {n} of {total|# page|# pages}").Int("n", walled).
			Int("total", c.count(CrawledPage.IsPage)), withSurvival
	case limited > 0 && c.count(losesMuch) == 0:
		return message.New("crawl.limited", "Some engines are limited in what they can read or quote on {n} of {total|# page|# pages}").
			Int("n", limited).Int("total", c.count(CrawledPage.IsPage)), meaning
	}
	return headline, meaning
}

func (c *Crawl) survivalHeadline() (headline, meaning message.Message) {
	if c.Survival.Median == nil || c.Survival.Lowest == nil {
		read := c.count(func(p CrawledPage) bool { return p.Outcome == Analyzed })
		return message.New("crawl.read-unscored", "{n|# page|# pages} read, with no score").Int("n", read),
			message.New("crawl.not-measured", "How much text is lost without JavaScript was not measured.")
	}
	meaning = message.New("crawl.scores", "A page's score is the percentage of its text that a crawler gets without JavaScript. The "+
		"median is {median}, and the lowest {lowest}.").Int("median", *c.Survival.Median).Int("lowest", *c.Survival.Lowest)
	switch {
	case c.count(losesMuch) > 0:
		headline = message.New("crawl.loses-much",
			"Without JavaScript, more than a tenth of the text is lost on {n} of {total|# page|# pages}").Int("n", c.count(losesMuch))
	case c.count(isPartial) > 0:
		headline = message.New("crawl.little-seen", "Little or no loss was seen on {total|# page|# pages}, but partial renders may hide some")
	default:
		headline = message.New("crawl.little-lost", "Little or nothing is lost without JavaScript, on {total|# page|# pages}")
	}
	return headline.Int("total", c.count(isScored)), meaning
}

func (c *Crawl) lowestTable(words message.Printer) write.Table {
	t := write.NewTable(words, message.New("crawl.lowest", "The lowest scores"), message.New("crawl.score", "Score"),
		message.New("crawl.page", "Page"))
	t.Brief = true
	var lowest []*CrawledPage
	for i, p := range c.Pages {
		if losesText(p) {
			lowest = append(lowest, &c.Pages[i])
		}
	}
	slices.SortStableFunc(lowest, func(a, b *CrawledPage) int { return cmp.Compare(*a.Survival.Score, *b.Survival.Score) })
	for _, p := range lowest[:min(len(lowest), 5)] {
		t.Add(words.Say(p.asPage().scoreLabel()), c.readable(p.FinalURL))
	}
	return t
}

func (c *Crawl) sitemapTable(words message.Printer) write.Table {
	t := write.NewTable(words, message.New("crawl.sitemaps", "Sitemaps"), message.New("crawl.file", "File"),
		message.New("crawl.entries", "Entries"), message.New("crawl.problem", "Problem"))
	for _, s := range c.Sitemaps {
		t.Add(c.short(s.URL), strconv.Itoa(s.Entries), words.Say(orNone(words.Of(s.Problem))))
	}
	return t
}
