package crawl

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/judge/engine"
	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/tour"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// Conclude sums up what was gathered. It makes no request. If ctx ends first, the report is marked incomplete.
func Conclude(ctx context.Context, found Found) *report.Crawl {
	result := &report.Crawl{
		Kind: "crawl", Sitemaps: found.Sitemaps, Unread: found.Unread + found.Overflow, Skipped: found.Skipped, NotChecked: found.leftOut(),
		IsList: found.isList, Moved: found.Moved, EngineNames: map[string]string{},
	}
	for _, vendor := range engine.Engines() {
		result.EngineNames[vendor.ID] = vendor.Name
	}
	var scores []int
	var shared templates
	for i, p := range found.Pages {
		entry := p.Kept.CrawledPage
		entry.InSitemap, entry.OnlyByScript = p.InSitemap, p.OnlyByScript
		if p.FoundOn != nil && i > 0 {
			entry.FoundOn = p.FoundOn.URL.String()
		}
		if entry.Survival.Score != nil {
			scores = append(scores, *entry.Survival.Score)
		}
		if i == 0 || entry.Outcome == report.Analyzed {
			result.Outcome, result.Reason = entry.Outcome, entry.Reason
		}
		for _, finding := range p.Kept.PageFindings {
			shared.add(finding, p.Node)
			result.AddFinding(&entry, finding.Finding)
		}
		for _, finding := range found.siteFindingsOf(p) {
			result.AddFinding(&entry, finding)
		}
		result.Pages = append(result.Pages, entry)
	}
	slices.Sort(scores)
	if len(scores) > 0 {
		result.Survival = report.SiteSurvival{Median: new(scores[(len(scores)-1)/2]), Lowest: new(scores[0])}
	}
	disallowed, err := found.disallowedEntries(ctx)
	if err != nil {
		result.Incomplete, result.IncompleteReason = true, tour.ErrOutOfTime.Error()
		result.NotChecked = append(result.NotChecked, "not all of the sitemaps' entries were checked against robots.txt")
	}
	result.Findings = append(shared.findings(found.Start), found.siteFindings(disallowed)...)
	return result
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
			notes = append(notes, what+" (--urls reads any page): "+strings.Join(phrase.Some(names), ", "))
		}
	}
	if f.IsFull {
		count(f.Unread, fmt.Sprintf("addresses that were not read, because of the limit of %d pages (--max-pages)", f.MaxPages))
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
