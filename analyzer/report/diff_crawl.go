package report

import (
	"slices"

	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/message"
)

// A crawlDiff compares two crawls, page by page.
type crawlDiff struct {
	diff          *Diff
	before, after *Crawl
	hosts         ownHosts
	// earlier and later find a page by the keys of its addresses.
	earlier, later pageIndex
	// arrivals are the pages that only the newer crawl has.
	arrivals  []*CrawledPage
	movedText map[uint32]bool
	// notLookedFor and newlyLookedFor are the blind spots of the newer crawl and of the older one.
	notLookedFor, newlyLookedFor []string
}

func (d *Diff) compareCrawls(before, after *Crawl) {
	d.URL = after.URL
	d.warnOfCrawls(before, after)
	c := &crawlDiff{diff: d, before: before, after: after, hosts: slices.Concat(before.hosts(), after.hosts())}
	c.earlier, c.later = indexPages(before, c.hosts), indexPages(after, c.hosts)
	c.notLookedFor, c.newlyLookedFor = after.blindSpots(), before.blindSpots()
	pairs, absent := c.match()
	c.movedText = newlyServed(pairs, c.arrivals)

	compared := 0
	for _, pair := range pairs {
		p := c.pageDiff(pair)
		p.compare()
		if p.now.sight() > sawNothing && !p.was.gotNoAnswer() {
			compared++
		}
	}
	c.explainAbsences(absent)
	c.compareArrivals()
	c.compareSiteFindings()
	switch {
	case compared == 0 && after.Outcome != Analyzed:
		d.Inconclusive = d.book.Say(after.whyNotExhaustive())
	case compared == 0:
		d.Inconclusive = d.book.Say(message.New("diff.no-common-page", "no page was read in both crawls"))
	case after.Incomplete:
		d.Inconclusive = d.book.Say(labelledAs(newerIncomplete, d.said(after.IncompleteReason)))
	}
}

func (d *Diff) warnOfCrawls(before, after *Crawl) {
	d.warnIfDifferent(versionsDiffer, before.Version, after.Version)
	d.warnOfAddresses(before.URL, after.URL)
	if before.Device == "desktop" || after.Device == "desktop" {
		d.warnIfDifferent(devicesDiffer, before.Device, after.Device)
	}
	if after.Unread > 0 {
		d.warn(message.New("diff.left-unread", "the newer crawl left {n} of the site's addresses unread").Int("n", after.Unread))
	}
	lacksContent := func(p CrawledPage) bool { return p.Outcome == Analyzed && p.Content == nil }
	if before.count(lacksContent)+after.count(lacksContent) > 0 {
		d.warn(message.New("diff.no-content", "a crawl holds no record of some pages' content, so their text is compared by its length, and "+
			"their prices, structured data and canonical URLs are not checked"))
	}
}

// hosts returns the one at which the crawl began, and the one to which that led.
func (c *Crawl) hosts() ownHosts {
	if len(c.Pages) == 0 {
		return hostsOf(c.URL)
	}
	return hostsOf(c.URL, c.Pages[0].FinalURL)
}

// isList also knows a report that does not say so, by its pages, to which nothing leads.
func (c *Crawl) isList() bool {
	isFound := func(p CrawledPage) bool { return p.FoundOn != "" || p.InSitemap }
	return c.IsList || c.From == "" && len(c.Pages) > 1 && c.count(isFound) == 0
}

// isExhaustive reports that the crawl read every page to which it found a way.
func (c *Crawl) isExhaustive() bool { return c.whyNotExhaustive().IsZero() }

var newerIncomplete = message.New("diff.incomplete", "the newer crawl is incomplete")

// whyNotExhaustive speaks of the crawl as the newer one.
func (c *Crawl) whyNotExhaustive() message.Message {
	switch {
	case c.Outcome != Analyzed:
		return message.New("diff.site-unread", "the newer crawl could not read the site")
	case c.Incomplete:
		return newerIncomplete
	case c.isList():
		return message.New("diff.only-list", "the newer crawl read only a list of pages")
	case c.Unread > 0:
		return message.New("diff.page-limit", "the newer crawl stopped at its limit of pages")
	case c.Skipped > 0 && c.From == "":
		return message.New("diff.links-skipped", "the newer crawl did not follow every link")
	}
	return message.Message{}
}

// readItsSitemaps reports that the crawl knows all that the site's sitemaps list.
func (c *Crawl) readItsSitemaps() bool {
	hasProblem := slices.ContainsFunc(c.Sitemaps, func(s Sitemap) bool { return s.Problem != "" })
	return c.Outcome == Analyzed && !c.Incomplete && !c.isList() && !hasProblem
}

// blindSpots returns the ids of the findings that the crawl could not have had.
func (c *Crawl) blindSpots() (ids []string) {
	hasComparedScreens := c.Device == "both" || slices.ContainsFunc(c.Findings, func(f Finding) bool { return f.ID == "mobile-lacks" })
	if !hasComparedScreens {
		ids = append(ids, "mobile-lacks")
	}
	if !c.readItsSitemaps() {
		ids = append(ids, "sitemap-entry-broken", "sitemap-entry-noindex", "sitemap-entry-disallowed")
	}
	if c.isList() {
		ids = append(ids, "reachable-only-by-script")
	}
	if c.isList() || c.Outcome != Analyzed || c.Incomplete {
		ids = append(ids, "sitemap-unreadable")
	}
	return ids
}

func (c *crawlDiff) pageDiff(pair pagePair) *pageDiff {
	return &pageDiff{
		diff: c.diff, was: c.before.sighting(*pair.was), now: c.after.sighting(*pair.now), hosts: c.hosts, name: c.name(pair.was),
		movedText: c.movedText, notLookedFor: c.notLookedFor, newlyLookedFor: c.newlyLookedFor,
	}
}

// name is a page's path, with its host if that is not the site's own.
func (c *crawlDiff) name(p *CrawledPage) string {
	if c.hosts.has(p.URL) {
		return shortened(p.URL, p.URL)
	}
	return phrase.Excerpt(p.URL)
}

func (c *crawlDiff) record(way direction, p *CrawledPage, change Change) {
	change.URL, change.page = p.URL, c.name(p)
	c.diff.record(way, change)
}

// compareArrivals holds a finding against a new page only if the site is known not to have had that fault.
// Otherwise every new article on a faulty template would be a regression.
func (c *crawlDiff) compareArrivals() {
	isKnown := map[string]bool{}
	for _, f := range c.before.Findings {
		isKnown[f.ID] = f.ID != "page-error" && (isKnown[f.ID] || f.Severity.AtLeast(Warning))
	}
	wasRendered := c.before.count(func(p CrawledPage) bool { return p.Render.Status == Complete }) > 0
	isNews := c.before.isExhaustive()
	for _, p := range c.arrivals {
		if isNews {
			c.record(neutral, p, Change{What: pageChange, news: message.New("diff.new-page", "New in the crawl")})
		} else {
			c.record(neutral, p, Change{What: pageChange, news: message.New("diff.only-newer", "Read only by the newer crawl")})
		}
		for _, f := range c.after.FindingsOf(*p) {
			wasUnseen := slices.Contains(c.newlyLookedFor, f.ID) || slices.Contains(renderFindings, f.ID) && !wasRendered
			isDueToHost := f.ID == "canonical-elsewhere" && p.Content != nil && c.hosts.has(p.Content.Canonical)
			if f.Severity.AtLeast(Warning) && !isDueToHost {
				c.record(worse.onlyIf(isNews && !isKnown[f.ID] && !wasUnseen), p, c.diff.newFinding(f))
			}
		}
	}
}

func (c *crawlDiff) compareSiteFindings() {
	find := func(in *Crawl, id string) (Finding, bool) {
		i := slices.IndexFunc(in.Findings, func(f Finding) bool { return f.ID == id })
		if i < 0 {
			return Finding{}, false
		}
		return in.Findings[i], true
	}
	for _, now := range c.after.SiteFindings() {
		was, isKnown := find(c.before, now.ID)
		change := c.diff.newFinding(now)
		if isKnown {
			change.news = message.New("diff.before", "{finding}, and {n} before").Part("finding", c.diff.said(now.Title)).Int("n", was.Pages)
		}
		switch {
		case !isKnown || now.Pages > was.Pages:
			c.diff.record(worse.onlyIf(now.Severity.AtLeast(Warning) && !slices.Contains(c.newlyLookedFor, now.ID)), change)
		case now.Pages < was.Pages:
			c.diff.record(better.onlyIf(!slices.Contains(c.notLookedFor, now.ID)), change)
		}
	}
	for _, was := range c.before.SiteFindings() {
		_, remains := find(c.after, was.ID)
		switch {
		case remains:
		case slices.Contains(c.notLookedFor, was.ID):
			why := or(c.after.whyNotExhaustive(), message.New("diff.sitemaps-unread", "the newer crawl could not read every sitemap"))
			c.diff.record(unchecked, c.diff.unprovenFinding(was, why))
		default:
			c.diff.record(better, c.diff.fixedFinding(was))
		}
	}
}
