package crawl

import (
	"net/url"
	"slices"

	"github.com/unscripted-project/unscripted/analyzer/internal/address"
)

// MaxAddresses bounds the memory of a crawl.
const MaxAddresses = 200_000

// A node is an address that the crawl knows of.
type node struct {
	url       *url.URL
	foundOn   *node
	inSitemap bool
	// taken reports that it has been requested, or reached by a redirect.
	taken bool
	// isRepeat reports that its page has no passage that an earlier one lacks. isVouchedFor, that a page which has links to it.
	isRepeat, isVouchedFor bool
	// served and scripted are its links. A redirect counts as a served one.
	served, scripted []*node
}

// A frontier hands out addresses so that each section of the site gets its share of the pages.
type frontier struct {
	home     string
	nodes    map[string]*node
	sections map[string]*section
	order    []*section

	traps   *address.Traps
	repeats repeats
	// skipped counts the links into traps, and overflow those past MaxAddresses.
	skipped, overflow int
}

type section struct {
	waiting []*node
	// rank grows with each page that is taken. Another host of the site starts far behind.
	rank int
}

func newFrontier(home *url.URL) *frontier {
	return &frontier{
		home: address.Host(home), nodes: map[string]*node{}, sections: map[string]*section{},
		traps: address.NewTraps(), repeats: repeats{passages: map[uint64]bool{}, inARow: map[string]int{}},
	}
}

// add returns the node of an address, which is queued if it is new. It returns nil for one that is passed over.
// from is nil for an address that the user or a sitemap gave.
func (f *frontier) add(u *url.URL, from *node) *node {
	key := address.Key(u)
	if known := f.nodes[key]; known != nil {
		if known.foundOn == nil && known != from {
			known.foundOn = from
		}
		return known
	}
	if len(f.nodes) >= MaxAddresses {
		f.overflow++
		return nil
	}
	if u = address.Cleaned(u); from != nil && f.traps.Catch(u, from.url) {
		f.skipped++
		return nil
	}
	n := &node{url: u, foundOn: from}
	f.nodes[key] = n

	name := sectionOf(u)
	if f.sections[name] == nil {
		f.sections[name] = &section{}
		if address.Host(u) != f.home {
			f.sections[name].rank = MaxAddresses
		}
		f.order = append(f.order, f.sections[name])
	}
	f.sections[name].waiting = append(f.sections[name].waiting, n)
	return n
}

func sectionOf(u *url.URL) string { return address.Host(u) + address.Section(u) }

// next returns the address whose section has had the fewest pages, or nil. It stays in the queue until it is taken.
func (f *frontier) next() *node {
	var neediest *section
	for _, s := range f.order {
		for len(s.waiting) > 0 && s.waiting[0].taken {
			s.waiting, s.rank = s.waiting[1:], s.rank+1
		}
		if len(s.waiting) > 0 && (neediest == nil || s.rank < neediest.rank) {
			neediest = s
		}
	}
	if neediest == nil {
		return nil
	}
	return neediest.waiting[0]
}

func (f *frontier) waiting() (n int) {
	for _, node := range f.nodes {
		if !node.taken {
			n++
		}
	}
	return n
}

// reachable returns the nodes to which links lead from the first.
func reachable(first *node, withScripts bool) map[*node]bool {
	reached := map[*node]bool{first: true}
	for queue := []*node{first}; len(queue) > 0; queue = queue[1:] {
		links := queue[0].served
		if withScripts {
			links = slices.Concat(links, queue[0].scripted)
		}
		for _, to := range links {
			if !reached[to] {
				reached[to], queue = true, append(queue, to)
			}
		}
	}
	return reached
}
