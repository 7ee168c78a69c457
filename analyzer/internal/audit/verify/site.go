package verify

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"

	"github.com/unscripted-project/unscripted/analyzer/internal/address"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// A site is a crawl, with the log's visits to each of its pages.
type site struct {
	crawl *report.Crawl
	// host is for the lines that name none. hosts are the crawl's, without www.
	host  string
	hosts map[string]bool
	pages []*sitePage
	// byKey has each page under its own address, and those that redirect to it.
	byKey map[string]*sitePage
	// uncrawled counts the real visits to pages that the crawl lacks, and elsewhere those to other hosts, such as otherHost.
	uncrawled, elsewhere int
	otherHost            string
	// engines holds the ids of those whose real crawlers came.
	engines map[string]bool
}

type sitePage struct {
	report.CrawledPage
	visits map[*crawler]*pageVisits
	// isAskedFor is by a real crawler, whatever the answer. mayBeAskedFor is by a visitor who could not be checked.
	isAskedFor, mayBeAskedFor bool
	// isClaimed is by a visitor who failed the check, and who is unknown if the whole log then casts doubt on that.
	isClaimed bool
}

type pageVisits struct{ direct, redirected int }

// total counts a redirect and the request that follows it as one visit.
func (p pageVisits) total() int { return max(p.direct, p.redirected) }

func (v visit) wasRedirected() bool { return v.status/100 == 3 && v.status != http.StatusNotModified }

func newSite(crawl *report.Crawl) (*site, error) {
	s := &site{crawl: crawl, hosts: map[string]bool{}, byKey: map[string]*sitePage{}, engines: map[string]bool{}}
	for _, crawled := range crawl.Pages {
		first, firstErr := withoutPort(crawled.URL)
		final, finalErr := withoutPort(cmp.Or(crawled.FinalURL, crawled.URL))
		if err := errors.Join(firstErr, finalErr); err != nil {
			return nil, fmt.Errorf("the crawl is damaged: %w", err)
		}
		s.host = cmp.Or(s.host, final.Host)
		s.hosts[address.Host(first)], s.hosts[weburl.WithoutWWW(s.host)] = true, true
		page := s.byKey[address.Key(final)]
		if page == nil {
			page = &sitePage{CrawledPage: crawled, visits: map[*crawler]*pageVisits{}}
			s.pages, s.byKey[address.Key(final)] = append(s.pages, page), page
		} else if crawled.URL == crawled.FinalURL {
			// The verdicts of an address that redirects here may be about that address.
			page.CrawledPage = crawled
		}
		s.byKey[address.Key(first)] = cmp.Or(s.byKey[address.Key(first)], page)
	}
	for _, move := range crawl.Moved {
		from, fromErr := withoutPort(move.URL)
		to, toErr := withoutPort(move.To)
		if fromErr == nil && toErr == nil {
			s.byKey[address.Key(from)] = cmp.Or(s.byKey[address.Key(from)], s.byKey[address.Key(to)])
		}
	}
	if len(s.pages) == 0 {
		return nil, fmt.Errorf("the crawl has no pages (%s)", cmp.Or(crawl.Reason, "none was read"))
	}
	return s, nil
}

func withoutPort(text string) (*url.URL, error) {
	u, err := url.Parse(text)
	if err == nil {
		u.Host = hostOf(u)
	}
	return u, err
}

func (s *site) isOwn(asked target) bool {
	return asked.url.Host == "" || s.hosts[address.Host(asked.url)]
}

func (s *site) find(asked target) *sitePage {
	u := *asked.url
	u.Host = cmp.Or(u.Host, s.host)
	return s.byKey[address.Key(&u)]
}

// add counts a real visit, and returns its page if the crawl has it.
func (s *site) add(v visit, asked target) *sitePage {
	s.engines[v.crawler.engine] = true
	page := s.find(asked)
	if page == nil {
		if asked.isPage && (v.status == http.StatusOK || v.status == http.StatusNotModified) {
			s.uncrawled++
		}
		return nil
	}
	page.isAskedFor = true
	if !v.isRead || v.status == http.StatusNotFound || v.status == http.StatusGone {
		return page
	}
	if page.visits[v.crawler] == nil {
		page.visits[v.crawler] = &pageVisits{}
	}
	if v.wasRedirected() {
		page.visits[v.crawler].redirected++
	} else {
		page.visits[v.crawler].direct++
	}
	return page
}

func (s *site) addElsewhere(asked target) {
	s.elsewhere++
	s.otherHost = cmp.Or(s.otherHost, asked.url.Host)
}

func (s *site) addUnproved(v visit, answer report.Authenticity) {
	if page := s.find(targetOf(v)); page != nil {
		page.mayBeAskedFor = page.mayBeAskedFor || answer == report.Undecided
		page.isClaimed = page.isClaimed || answer == report.Impostor
	}
}

// conclude adds the join to a report. areImpostorsDoubted says that their visits have become unknown.
func (s *site) conclude(book *message.Book, result *report.AccessLog, areImpostorsDoubted bool) {
	joined := &report.JoinedCrawl{URL: s.crawl.URL, AnalyzedAt: s.crawl.AnalyzedAt, Pages: len(s.pages)}
	result.Crawl, result.Priorities = joined, []report.Priority{}
	unjudged := 0
	for _, page := range s.pages {
		if priority := s.priorityOf(book, page); priority.Visits > 0 {
			result.Priorities = append(result.Priorities, priority)
		}
		unjudged += page.unjudgedVisits()
		mayBeAskedFor := page.mayBeAskedFor || page.isClaimed && areImpostorsDoubted
		if page.isAskedFor {
			joined.Fetched++
		} else if !mayBeAskedFor && s.isGood(page) {
			joined.NeverFetched = append(joined.NeverFetched, page.FinalURL)
		}
	}
	slices.SortFunc(result.Priorities, func(a, b report.Priority) int {
		return cmp.Or(b.Visits-a.Visits, b.ForUser-a.ForUser, cmp.Compare(a.URL, b.URL))
	})
	caveat := func(visits int, note message.Message) {
		if visits > 0 {
			result.Caveats = append(result.Caveats, book.Say(note.Int("n", visits)))
		}
	}
	caveat(s.elsewhere, message.New("verify.elsewhere", "{n} of the real visits went to other hosts than {host}, such as {other}, "+
		"and are not joined to the crawl").Text("host", s.host).Text("other", s.otherHost))
	caveat(s.uncrawled, message.New("verify.uncrawled",
		"{n} of the real visits fetched pages that the crawl does not have, so whether those can be read was not checked"))
	caveat(unjudged, message.New("verify.unjudged", "{n} of the real visits fetched pages for which the crawl has no verdict on "+
		"that crawler's engine, so those may be unreadable too"))
	if joined.Fetched == 0 {
		result.Caveats = append(result.Caveats,
			book.Say(message.New("verify.none-fetched", "no real crawler in this log asked for a page of the crawl")))
	}
}

// isGood reports whether the engines that came would have gained by fetching the page.
func (s *site) isGood(page *sitePage) (isEligible bool) {
	if page.Outcome != report.Analyzed || slices.Contains(page.Findings, "canonical-elsewhere") || slices.Contains(page.Findings, "noindex") {
		return false
	}
	for id := range s.engines {
		if page.Engines[id] == report.Limited {
			return false
		}
		isEligible = isEligible || page.Engines[id] == report.Eligible
	}
	return isEligible
}

func (p *sitePage) unjudgedVisits() (total int) {
	for c, visits := range p.visits {
		if p.Engines[c.engine] == report.Unknown {
			total += visits.total()
		}
	}
	return total
}
