package crawl

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/audit/walk"
	"github.com/unscripted-project/unscripted/analyzer/internal/judge/engine"
	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/tour"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// Conclude sums up what was gathered. It makes no request. If ctx ends first, the report is marked incomplete.
func Conclude(ctx context.Context, found Found) *report.Crawl {
	result := &report.Crawl{
		Kind: "crawl", Sitemaps: found.Sitemaps, Unread: found.Unread + found.Overflow, Skipped: found.Skipped,
		NotChecked: append(found.leftOut(), found.pagesCaveats()...), IsList: found.isList, Moved: found.Moved, EngineNames: map[string]string{},
	}
	for _, vendor := range engine.Engines() {
		result.EngineNames[vendor.ID] = vendor.Name
	}
	var scores []int
	linkers := found.Linkers(func(p walk.Page[gist]) bool { return p.Kept.Outcome == report.HTTPError })
	result.Pages = make([]report.CrawledPage, 0, len(found.Pages))
	for i, p := range found.Pages {
		entry := p.Kept.CrawledPage
		entry.InSitemap, entry.OnlyByScript = p.InSitemap, p.OnlyByScript
		if p.FoundOn != nil && i > 0 {
			entry.FoundOn = p.FoundOn.URL.String()
		}
		for _, from := range linkers[p.Node] {
			entry.LinkedFrom = append(entry.LinkedFrom, from.URL.String())
		}
		if entry.Survival.Score != nil {
			scores = append(scores, *entry.Survival.Score)
		}
		if i == 0 || entry.Outcome == report.Analyzed {
			result.Outcome, result.Reason = entry.Outcome, entry.Reason
		}
		for _, finding := range p.Kept.PageFindings {
			result.AddFinding(&entry, finding.Finding)
		}
		for _, finding := range found.siteFindingsOf(p) {
			result.AddFinding(&entry, finding)
		}
		result.Pages = append(result.Pages, entry)
	}
	found.settleText(result)
	slices.Sort(scores)
	if len(scores) > 0 {
		result.Survival = report.SiteSurvival{Median: new(scores[(len(scores)-1)/2]), Lowest: new(scores[0])}
	}
	disallowed, err := found.disallowedEntries(ctx)
	if err != nil {
		result.Incomplete, result.IncompleteReason = true, tour.ErrOutOfTime.Error()
		result.NotChecked = append(result.NotChecked, "not all of the sitemaps' entries were checked against robots.txt")
	}
	groups := groupFindings(found.Pages)
	for _, g := range groups {
		result.Findings = append(result.Findings, g.finding(found.Start, linkers))
	}
	result.Findings, result.Templates = append(result.Findings, found.siteFindings(disallowed)...), largestTemplates(groups, found.Start)
	return result
}

// pagesCaveats repeats the caveats that are on the most pages.
func (f Found) pagesCaveats() (notes []string) {
	const most = 8
	var caveats []string
	pages := map[string][]*walk.Node{}
	for _, p := range f.Pages {
		for _, caveat := range p.Kept.Caveats {
			if pages[caveat] == nil {
				caveats = append(caveats, caveat)
			}
			pages[caveat] = append(pages[caveat], p.Node)
		}
	}
	slices.SortStableFunc(caveats, func(a, b string) int { return len(pages[b]) - len(pages[a]) })
	for _, caveat := range caveats[:min(len(caveats), most)] {
		nodes, said := pages[caveat], strings.TrimSuffix(caveat, ".")
		if len(nodes) == 1 {
			notes = append(notes, fmt.Sprintf("on %s: %s", nameOf(nodes[0], f.Start), said))
		} else {
			notes = append(notes, fmt.Sprintf("on %d pages, such as %s: %s", len(nodes), nameOf(nodes[0], f.Start), said))
		}
	}
	if len(caveats) > most {
		notes = append(notes, fmt.Sprintf("further caveats, which stand with their pages: %d", len(caveats)-most))
	}
	return notes
}

// leftOut says what was found and is not among the pages.
func (f Found) leftOut() (notes []string) {
	count := func(n int, what string) {
		if n > 0 {
			notes = append(notes, fmt.Sprintf("%s: %d", what, n))
		}
	}
	name := func(names []string, what string) {
		if len(names) > 0 {
			notes = append(notes, what+": "+strings.Join(phrase.Some(names), ", "))
		}
	}
	if f.IsFull {
		count(f.Unread, fmt.Sprintf("addresses that were not read, because of the limit of %d pages", f.MaxPages))
	} else {
		count(f.Unread, "addresses that had not been read when the crawl ended")
	}
	count(f.Recalled, "pages that were read by an earlier run of this crawl, and not again")
	count(f.Skipped, "links into calendars, filters or other endless series that were not followed")
	count(f.Overflow, "addresses that were left out, because of the limit on their number")
	name(f.HostFiles, "files that look like a host's error page or a proof of ownership were not read")
	count(f.Refused, "further addresses that the bot may not request, which are not listed")
	name(f.Private, "links that look like a sign-in, account, cart or search page were not followed")
	if len(f.Beyond) > 0 {
		notes = append(notes, "links to parts of the site outside this build were not followed: "+strings.Join(phrase.Some(f.Beyond), ", "))
	}
	return append(notes, tour.UnreadSitemaps(f.Sitemaps)...)
}
