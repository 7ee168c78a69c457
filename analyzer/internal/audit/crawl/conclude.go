package crawl

import (
	"context"
	"slices"

	"github.com/unscripted-project/unscripted/analyzer/internal/audit/walk"
	"github.com/unscripted-project/unscripted/analyzer/internal/judge/engine"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/tour"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// Conclude sums up what was gathered. It makes no request. If ctx ends first, the report is marked incomplete.
func Conclude(ctx context.Context, found Found) *report.Crawl {
	result := &report.Crawl{
		Kind: "crawl", Sitemaps: found.Sitemaps, Unread: found.Unread + found.Overflow, Skipped: found.Skipped,
		NotChecked: append(found.leftOut(), found.pagesCaveats()...), IsList: found.isList, Moved: found.Moved,
		EngineNames: map[string]string{},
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
		result.Incomplete, result.IncompleteReason = true, found.book.SayError(tour.ErrOutOfTime)
		result.NotChecked = append(result.NotChecked,
			found.book.Say(message.New("crawl.entries-unchecked", "not all of the sitemaps' entries were checked against robots.txt")))
	}
	groups := groupFindings(found.Pages)
	for _, g := range groups {
		result.Findings = append(result.Findings, g.finding(found.book, found.Start, linkers))
	}
	result.Findings = append(result.Findings, found.siteFindings(disallowed)...)
	result.Templates = largestTemplates(found.book, groups, found.Start)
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
		nodes := pages[caveat]
		note := message.New("crawl.on-page", "on {page}: {caveat}")
		if len(nodes) > 1 {
			note = message.New("crawl.on-pages", "on {n} pages, such as {page}: {caveat}").Int("n", len(nodes))
		}
		clause, _ := f.book.Said(caveat).Clause()
		notes = append(notes, f.book.Say(note.Text("page", nameOf(nodes[0], f.Start)).Part("caveat", clause)))
	}
	if len(caveats) > most {
		notes = append(notes, f.book.Say(message.New("crawl.further-caveats", "further caveats, which stand with their pages: {n}").
			Int("n", len(caveats)-most)))
	}
	return notes
}

// leftOut says what was found and is not among the pages.
func (f Found) leftOut() (notes []string) {
	count := func(n int, note message.Message) {
		if n > 0 {
			notes = append(notes, f.book.Say(note.Int("n", n)))
		}
	}
	name := func(names []string, note message.Message) {
		if len(names) > 0 {
			notes = append(notes, f.book.Say(note.Part("names", someNames(f.book, names))))
		}
	}
	if f.IsFull {
		count(f.Unread, message.New("crawl.unread-limit",
			"addresses that were not read, because of the limit of {limit|# page|# pages}: {n}").Int("limit", f.MaxPages))
	} else {
		count(f.Unread, message.New("crawl.unread", "addresses that had not been read when the crawl ended: {n}"))
	}
	count(f.Recalled, message.New("crawl.recalled", "pages that were read by an earlier run of this crawl, and not again: {n}"))
	count(f.Skipped, message.New("crawl.skipped", "links into calendars, filters or other endless series that were not followed: {n}"))
	count(f.Overflow, message.New("crawl.overflow", "addresses that were left out, because of the limit on their number: {n}"))
	name(f.HostFiles, message.New("crawl.host-files",
		"files that look like a host's error page or a proof of ownership were not read: {names}"))
	count(f.Refused, message.New("crawl.refused", "further addresses that the bot may not request, which are not listed: {n}"))
	name(f.Private, message.New("crawl.private", "links that look like a sign-in, account, cart or search page were not followed: {names}"))
	name(f.Beyond, message.New("crawl.beyond", "links to parts of the site outside this build were not followed: {names}"))
	return append(notes, tour.UnreadSitemaps(f.book, f.Sitemaps)...)
}
