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
)

// A Crawl is the report on a site as a search crawler meets it. Each of its findings stands for all the pages that share it.
type Crawl struct {
	Audit
	// Survival is over the pages that have a score.
	Survival SiteSurvival  `json:"survival"`
	Pages    []CrawledPage `json:"pages"`
	Sitemaps []Sitemap     `json:"sitemaps"`
	// Unread counts the addresses that the limit on pages left unread, and Skipped those of endless calendars and mazes.
	Unread  int `json:"unread"`
	Skipped int `json:"skipped"`
	// Device is mobile, desktop or both. It is empty if nothing was rendered.
	Device string `json:"device,omitempty"`
	// IsList reports that the pages were given, and no link or sitemap was followed.
	IsList bool `json:"is_list,omitzero"`
	// Moved holds the addresses that have no entry in Pages, since they redirect to one that has, or off the site.
	Moved []Move `json:"moved,omitempty"`
	// EngineNames holds each engine's name by its id.
	EngineNames map[string]string `json:"engine_names,omitempty"`
	// Remedies holds what the pages' own findings share, by the key that each of them gives.
	Remedies map[string]Remedy `json:"remedies,omitempty"`
}

// A Move is an address, and where it redirects to.
type Move struct {
	URL string `json:"url"`
	To  string `json:"to"`
}

// SiteSurvival sums up the scores. Both are nil if no page has one.
type SiteSurvival struct {
	Median *int `json:"median"`
	Lowest *int `json:"lowest"`
}

func (c *Crawl) outline() write.Outline {
	headline, meaning := c.headline()
	o := c.begin("Site crawl", headline, meaning)
	if c.count(func(p CrawledPage) bool { return isPartial(p) || p.has(Excluded) || p.has(Limited) }) > 0 {
		o.Tone = cmp.Or(o.Tone, write.Warning)
	}
	if partial := c.count(isPartial); partial > 0 {
		o.Caveats = append(o.Caveats,
			fmt.Sprintf("The render of %s was partial, so those scores are upper bounds.", phrase.Plural(partial, "page")))
	}
	if unscored := c.count(func(p CrawledPage) bool { return p.Survival.Score == nil }); unscored > 0 && c.Survival.Median != nil {
		o.Caveats = append(o.Caveats, fmt.Sprintf("No score could be given to %d of the %d pages.", unscored, len(c.Pages)))
	}
	o.Tables = []write.Table{c.lowestTable(), c.engineTable(), c.pageTable(), c.sitemapTable()}
	o.Sheet = write.Table{Head: strings.Fields("url final_url http_status outcome reason score " +
		"render title findings in_sitemap only_by_script found_on")}
	for _, p := range c.Pages {
		var status, score string
		if p.HTTPStatus != 0 {
			status = strconv.Itoa(p.HTTPStatus)
		}
		if p.Survival.Score != nil {
			score = strconv.Itoa(*p.Survival.Score)
		}
		o.Sheet.Add(p.URL, p.FinalURL, status, string(p.Outcome), p.Reason, score, string(p.Render.Status), p.Title,
			strings.Join(p.Findings, " "), strconv.FormatBool(p.InSitemap), strconv.FormatBool(p.OnlyByScript), p.FoundOn)
	}
	return o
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

func losesText(p CrawledPage) bool { return p.Survival.Score != nil && *p.Survival.Score < 100 }

// losesMuch leaves out a page whose score is low because a script takes its text away.
func losesMuch(p CrawledPage) bool {
	isReplaced := slices.Contains(p.Findings, "text-removed") && !slices.Contains(p.Findings, "scripted-text")
	return losesText(p) && *p.Survival.Score < 90 && !isReplaced
}

func (p CrawledPage) has(verdict Verdict) bool {
	return slices.Contains(slices.Collect(maps.Values(p.Engines)), verdict)
}

// headline puts the worst news first: pages that engines may not read, then lost text, then other limits.
func (c *Crawl) headline() (headline, meaning string) {
	headline, meaning = c.survivalHeadline()
	exists := func(p CrawledPage) bool { return p.Outcome != HTTPError && p.Outcome != NotHTML }
	pages := phrase.Plural(c.count(exists), "page")
	isWalled := func(p CrawledPage) bool {
		return slices.ContainsFunc(p.Findings, func(id string) bool { return strings.HasSuffix(id, "-wall") || id == "needs-cookies" })
	}
	excluded := c.count(func(p CrawledPage) bool { return exists(p) && (p.has(Excluded) || isWalled(p)) })
	limited := c.count(func(p CrawledPage) bool { return p.has(Limited) })
	isScoreGood := c.count(losesMuch) == 0
	switch {
	case excluded > 0:
		return fmt.Sprintf("Some engines are shut out of %d of %s", excluded, pages), strings.TrimSpace(headline + ". " + meaning)
	case limited > 0 && isScoreGood:
		return fmt.Sprintf("Some engines are limited in what they can read or quote on %d of %s", limited, pages), meaning
	}
	return headline, meaning
}

func (c *Crawl) survivalHeadline() (headline, meaning string) {
	if c.Survival.Median == nil || c.Survival.Lowest == nil {
		return phrase.Plural(c.count(func(p CrawledPage) bool { return p.Outcome == Analyzed }), "page") + " read, with no score", ""
	}
	scored := phrase.Plural(c.count(func(p CrawledPage) bool { return p.Survival.Score != nil }), "page")
	meaning = fmt.Sprintf("The median survival score is %d, and the lowest %d. The crawl has %s.",
		*c.Survival.Median, *c.Survival.Lowest, phrase.Plural(len(c.Findings), "finding"))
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
	lowest := slices.DeleteFunc(slices.Clone(c.Pages), func(p CrawledPage) bool { return !losesText(p) })
	slices.SortStableFunc(lowest, func(a, b CrawledPage) int { return cmp.Compare(*a.Survival.Score, *b.Survival.Score) })
	for _, p := range lowest[:min(len(lowest), 5)] {
		t.Add(p.asPage().scoreLabel(), c.short(p.FinalURL))
	}
	return t
}

func (c *Crawl) engineTable() write.Table {
	t := write.Table{Title: "Engines", Note: "Of the pages that were analyzed.", Head: []string{"Pages", "Engines"}, Brief: true}
	tallies := map[string]map[Verdict]int{}
	for _, p := range c.Pages {
		for id, verdict := range p.Engines {
			if p.Outcome != Analyzed {
				break
			}
			if tallies[id] == nil {
				tallies[id] = map[Verdict]int{}
			}
			tallies[id][verdict]++
		}
	}
	for _, id := range slices.Sorted(maps.Keys(tallies)) {
		var parts []string
		for _, verdict := range verdictOrder {
			if n := tallies[id][verdict]; n > 0 {
				parts = append(parts, fmt.Sprint(n, " ", verdict))
			}
		}
		addTo(&t, strings.Join(parts, ", "), id)
	}
	return t
}

// addTo appends a name to the row with the same first cell, or starts that row.
func addTo(t *write.Table, first, name string) {
	if i := slices.IndexFunc(t.Rows, func(row []string) bool { return row[0] == first }); i >= 0 {
		t.Rows[i][1] += ", " + name
	} else {
		t.Add(first, name)
	}
}

func (c *Crawl) pageTable() write.Table {
	t := write.Table{Title: "Pages", Head: []string{"Page", "Result", "Findings"}}
	mostFindingsFirst := func(a, b CrawledPage) int { return len(b.Findings) - len(a.Findings) }
	for _, p := range slices.SortedStableFunc(slices.Values(c.Pages), mostFindingsFirst) {
		result := cmp.Or(p.asPage().scoreLabel(), "no score")
		if p.Outcome != Analyzed {
			result = strings.ReplaceAll(string(p.Outcome), "_", " ")
		}
		t.Add(c.short(p.URL), result, strings.Join(p.Findings, ", "))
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
