package verify

import (
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/report"
)

// days counts all real crawlers' visits, by the Unix time at which each day began.
type days map[int64]*report.LoggedDay

// of also notes that the log covers the day.
func (d days) of(at time.Time) *report.LoggedDay {
	start := at.Truncate(24 * time.Hour).Unix()
	if d[start] == nil {
		d[start] = &report.LoggedDay{Day: at.Format(time.DateOnly)}
	}
	return d[start]
}

func (d days) add(v visit) {
	day := d.of(v.at)
	day.Add(v.crawler.purpose, 1)
	if v.wasRefused() {
		day.Refused++
	}
}

func (d days) inOrder() (ordered []report.LoggedDay) {
	for _, start := range slices.Sorted(maps.Keys(d)) {
		ordered = append(ordered, *d[start])
	}
	return ordered
}

// missingPages counts all real crawlers' visits to the pages that answer 404.
type missingPages struct {
	byPath map[string]*report.MissingPage
	// hasMore reports that one found no room.
	hasMore bool
}

// add counts a visit if the log, or else the crawl, says that the page is missing. crawled may be nil.
func (m *missingPages) add(v visit, asked target, crawled *sitePage) {
	isMissingInCrawl := crawled != nil && crawled.HTTPStatus == http.StatusNotFound
	if !asked.isPage || v.status != http.StatusNotFound && (!isMissingInCrawl || v.wasRedirected()) {
		return
	}
	page := m.byPath[asked.shown]
	if page == nil {
		if len(m.byPath) == maxPages {
			m.hasMore = true
			return
		}
		page = &report.MissingPage{Path: asked.shown, IsInCrawl: crawled != nil && crawled.Outcome == report.Analyzed}
		if isMissingInCrawl {
			page.LinkedFrom = crawled.FoundOn
		}
		m.byPath[asked.shown] = page
	}
	page.Add(v.crawler.purpose, 1)
}

func (m *missingPages) busiest() []report.MissingPage {
	const listed = 100
	return top(m.byPath, listed, func(page *report.MissingPage) (int, string) { return page.Visits, page.Path })
}
