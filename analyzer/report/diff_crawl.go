package report

import (
	"fmt"
	"slices"

	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
)

// compareCrawls compares the pages that both have. Two crawls of a large site need not reach the same ones.
func compareCrawls(before, after *Crawl) *Diff {
	d := &Diff{SchemaVersion: SchemaVersion, Kind: "diff", URL: after.URL}
	d.warnIfDifferent("the program's versions differ", before.Version, after.Version)
	d.warnIfDifferent("the URLs differ", before.URL, after.URL)
	if after.Incomplete && !before.Incomplete {
		d.record(-1, Change{What: "outcome", Text: "The crawl is incomplete: " + after.IncompleteReason})
	}
	earlier := map[string]CrawledPage{}
	for _, p := range before.Pages {
		earlier[p.URL] = p
	}
	// gained and lost count, for each id, the pages that have newly got a finding or are rid of it.
	gained, lost, added := map[string]int{}, map[string]int{}, 0
	for _, now := range after.Pages {
		was, known := earlier[now.URL]
		delete(earlier, now.URL)
		if !known {
			added++
			continue
		}
		d.compareCrawledPage(after.short(now.URL), was, now)
		for _, id := range now.Findings {
			gained[id] += oneIf(!slices.Contains(was.Findings, id))
		}
		for _, id := range was.Findings {
			lost[id] += oneIf(!slices.Contains(now.Findings, id) && (now.Render.Status == Complete || now.Render.Status == was.Render.Status))
		}
	}
	if added+len(earlier) > 0 {
		d.record(0, Change{What: "page", Text: fmt.Sprintf("%s read only now, and %d only before", phrase.Plural(added, "page"), len(earlier))})
	}
	d.compareSiteFindings(before, after, gained, lost)
	d.Regression = len(d.Worse) > 0
	return d
}

func (d *Diff) compareCrawledPage(name string, was, now CrawledPage) {
	var own Diff
	own.compareScores(was.asPage(), now.asPage())
	for gain, changes := range [][]Change{own.Worse, own.Other, own.Better} {
		for _, change := range changes {
			change.URL, change.Text = now.URL, name+": "+change.Text
			d.record(gain-1, change)
		}
	}
}

func (d *Diff) compareSiteFindings(before, after *Crawl, gained, lost map[string]int) {
	has := func(c *Crawl, id string) bool {
		return slices.ContainsFunc(c.Findings, func(f Finding) bool { return f.ID == id })
	}
	told := map[string]bool{}
	for _, f := range after.Findings {
		if (!has(before, f.ID) || gained[f.ID] > 0) && !told[f.ID] {
			told[f.ID] = true
			d.record(-oneIf(f.Severity.AtLeast(Warning)), Change{
				What: "finding", ID: f.ID, Text: fmt.Sprintf("New or on more pages (%s): %s", f.Severity, f.Title),
			})
		}
	}
	sawAll := !after.Incomplete && after.Unread == 0 && after.count(isPartial) == 0
	for _, f := range before.Findings {
		if !has(after, f.ID) && (lost[f.ID] > 0 || sawAll) {
			d.record(1, Change{What: "finding", ID: f.ID, Text: "Fixed: " + f.Title})
		}
	}
}

func isPartial(p CrawledPage) bool { return p.Render.Status == Partial }
