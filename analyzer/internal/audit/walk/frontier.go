package walk

import (
	"net/url"

	"github.com/unscripted-project/unscripted/analyzer/internal/address"
)

// MaxAddresses bounds the memory of a walk.
const MaxAddresses = 200_000

// A Node is an address that the walk knows of.
type Node struct {
	URL *url.URL
	// FoundOn is the first page that links to it, or nil.
	FoundOn   *Node
	InSitemap bool
	// taken reports that it has been requested, or reached by a redirect.
	taken bool
	// isRepeat reports that earlier pages had all of its text.
	isRepeat bool
	// isLinkedFromNews reports that a page which is no repeat links to it.
	isLinkedFromNews bool
	// served and scripted are its links. A redirect counts as a served one.
	served, scripted []*Node
}

// A frontier hands out addresses so that each section of the site gets its share of the pages.
type frontier struct {
	home     string
	nodes    map[string]*Node
	sections map[string]*section
	order    []*section

	traps   *address.Traps
	repeats repeats
	// skipped counts the links into traps, and overflow those past MaxAddresses.
	skipped, overflow int
}

type section struct {
	waiting []*Node
	// rank grows with each page that is taken. Another host of the site starts far behind.
	rank int
}

func newFrontier(home *url.URL) *frontier {
	return &frontier{
		home: address.Host(home), nodes: map[string]*Node{}, sections: map[string]*section{},
		traps: address.NewTraps(), repeats: repeats{passages: map[uint64]bool{}, inARow: map[string]int{}},
	}
}

// add returns the node of an address, which is queued if it is new. It returns nil for one that is passed over.
// from is nil for an address that the user or a sitemap gave.
func (f *frontier) add(u *url.URL, from *Node) *Node {
	key := address.Key(u)
	if known := f.nodes[key]; known != nil {
		if known.FoundOn == nil && known != from {
			known.FoundOn = from
		}
		return known
	}
	u = address.Cleaned(u)
	if from != nil && f.traps.Catch(u, from.URL) {
		f.skipped++
		return nil
	}
	return f.insert(key, u, from)
}

// addExactly is add for an address that was asked for by name, and so does not count as another's spelling.
func (f *frontier) addExactly(u *url.URL) *Node {
	n, u := f.add(u, nil), address.Cleaned(u)
	if n == nil || n.URL.String() == u.String() {
		return n
	}
	if known := f.nodes[u.String()]; known != nil {
		return known
	}
	return f.insert(u.String(), u, nil)
}

func (f *frontier) insert(key string, u *url.URL, from *Node) *Node {
	if len(f.nodes) >= MaxAddresses {
		f.overflow++
		return nil
	}
	n := &Node{URL: u, FoundOn: from}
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
func (f *frontier) next() *Node {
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
