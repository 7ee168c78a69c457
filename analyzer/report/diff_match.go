package report

import (
	"cmp"

	"github.com/unscripted-project/unscripted/analyzer/internal/textdiff"
)

// A pagePair is one page in two crawls.
type pagePair struct{ was, now *CrawledPage }

// A pageIndex finds the pages of a crawl by address.
type pageIndex struct {
	hosts ownHosts
	// pages holds each page by the keys and the loose keys of its addresses, and moves holds the crawl's moves by loose key.
	pages map[string]*CrawledPage
	moves map[string]string
}

func indexPages(c *Crawl, hosts ownHosts) pageIndex {
	index := pageIndex{hosts, map[string]*CrawledPage{}, map[string]string{}}
	add := func(address string, p *CrawledPage) {
		for _, key := range []string{hosts.key(address), hosts.looseKey(address)} {
			index.pages[key] = cmp.Or(index.pages[key], p)
		}
	}
	// The page that stands at an address goes before one that was reached through it.
	for i, p := range c.Pages {
		add(p.FinalURL, &c.Pages[i])
	}
	for i, p := range c.Pages {
		add(p.URL, &c.Pages[i])
	}
	for _, move := range c.Moved {
		index.moves[hosts.looseKey(move.URL)] = move.To
	}
	return index
}

// at returns the page at which a request for the address ends, or nil.
func (index pageIndex) at(address string) *CrawledPage {
	const mostHops = 5
	for range mostHops {
		if p := cmp.Or(index.pages[index.hosts.key(address)], index.pages[index.hosts.looseKey(address)]); p != nil {
			return p
		}
		address = index.moves[index.hosts.looseKey(address)]
		if address == "" {
			break
		}
	}
	return nil
}

// match pairs the pages by address, sets the arrivals, and returns the older pages that have no partner.
// A page that now redirects to one which the older crawl had too has none.
func (c *crawlDiff) match() (pairs []pagePair, absent []*CrawledPage) {
	isPaired := map[*CrawledPage]bool{}
	for i := range c.before.Pages {
		was := &c.before.Pages[i]
		now := cmp.Or(c.later.at(was.FinalURL), c.later.at(was.URL))
		if now == nil || c.isMerged(was, now) {
			absent = append(absent, was)
		} else {
			pairs, isPaired[now] = append(pairs, pagePair{was, now}), true
		}
	}
	for i := range c.after.Pages {
		if now := &c.after.Pages[i]; !isPaired[now] {
			c.arrivals = append(c.arrivals, now)
		}
	}
	return pairs, absent
}

func (c *crawlDiff) isMerged(was, now *CrawledPage) bool {
	owner := c.earlier.at(now.FinalURL)
	return owner != nil && owner != was && c.hosts.looseKey(was.FinalURL) != c.hosts.looseKey(now.FinalURL)
}

func (p *CrawledPage) passages() []textdiff.Passage {
	if p.Content == nil {
		return nil
	}
	return p.Content.Passages.all
}

// newlyServed returns the fingerprints of the served main passages that a page has and did not have.
func newlyServed(pairs []pagePair, arrivals []*CrawledPage) map[uint32]bool {
	hashes := map[uint32]bool{}
	add := func(earlier, later []textdiff.Passage) {
		isKnown := map[uint32]bool{}
		for _, passage := range earlier {
			isKnown[passage.Hash] = true
		}
		for _, passage := range later {
			if !isKnown[passage.Hash] && !passage.IsAside && !passage.IsScripted() {
				hashes[passage.Hash] = true
			}
		}
	}
	// What stands on several pages is a part of their template, which has not moved to a new page that has it too.
	homes := map[uint32]int{}
	for _, pair := range pairs {
		if pair.was.Content != nil {
			add(pair.was.passages(), pair.now.passages())
		}
		for _, passage := range pair.was.passages() {
			homes[passage.Hash]++
		}
	}
	for _, p := range arrivals {
		add(nil, p.passages())
	}
	for hash, n := range homes {
		if n > 1 {
			delete(hashes, hash)
		}
	}
	return hashes
}
