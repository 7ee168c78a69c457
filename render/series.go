package render

import (
	"slices"
	"sync"
)

// A Series opens the tabs for the pages of one crawl. Most of a page's cost is a new renderer process, so a series keeps a tab
// for the next page of the same origin, once all that the last one stored is gone. It is safe for concurrent use.
type Series struct {
	pool *Pool
	size int

	mu     sync.Mutex
	idle   []*browser
	closed bool
}

// Series returns one that keeps up to size browsers. It must be closed.
func (p *Pool) Series(size int) *Series { return &Series{pool: p, size: size} }

// Open is [Pool.Open].
func (s *Series) Open(visitor Visitor) *Tab {
	tab := &Tab{pool: s.pool, series: s, visitor: visitor, browser: s.take(visitor)}
	if tab.browser == nil {
		tab.browser = s.pool.Open(visitor).browser
	}
	return tab
}

// take prefers a browser that is set up for the visitor, and returns nil if there is none at all.
func (s *Series) take(visitor Visitor) *browser {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.idle) == 0 {
		return nil
	}
	i := max(0, slices.IndexFunc(s.idle, func(b *browser) bool { return b.expected == visitor }))
	b := s.idle[i]
	s.idle = slices.Delete(s.idle, i, i+1)
	return b
}

// keep readies the browser for another page, and reports false if the series has no room for it.
func (s *Series) keep(used *browser, visitor Visitor) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed || len(s.idle) >= s.size || used.pace != s.pool.paces()[0] {
		return false
	}
	used.expected = visitor
	if used.isWipeable {
		used.wipeInBackground()
	} else if used.hasShown {
		used = s.pool.succeed(used, visitor)
		used.want()
	}
	s.idle = append(s.idle, used)
	return true
}

// Close discards all that the series' pages have stored, and gives the pool the browsers that it has room for.
func (s *Series) Close() {
	s.mu.Lock()
	idle := s.idle
	s.idle, s.closed = nil, true
	s.mu.Unlock()
	var closing sync.WaitGroup
	for _, b := range idle {
		if !s.pool.keep(b, b.expected) {
			closing.Go(b.close)
		}
	}
	closing.Wait()
}

// fitFor returns the browser if its tab can show the page as a new one would, and else its successor.
func (p *Pool) fitFor(b *browser, page Page, visitor Visitor) *browser {
	if b.wiped == nil {
		return b
	}
	<-b.wiped
	if b.wipeErr != nil || b.origin != originOf(page.URL) || b.visitor != visitor || b.hasDrifted() {
		return p.succeed(b, visitor)
	}
	return b
}
