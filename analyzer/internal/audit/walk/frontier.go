package walk

import (
	"cmp"
	"container/heap"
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
	// taken reports that it has been requested, or reached by a redirect. hasPage reports that it is among the pages.
	taken, hasPage bool
	// extendsSeries reports that it brings links or text that the earlier pages of its series did not.
	extendsSeries bool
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
	queue    sectionQueue

	traps   *address.Traps
	repeats repeats
	// skipped holds the keys of the links into traps. A later page of a series may still get one followed.
	skipped map[string]bool
	// overflow counts the links past MaxAddresses.
	overflow int
}

type section struct {
	waiting []*Node
	// rank grows with each page that is taken. Another host of the site starts far behind.
	rank int
	// number is the order in which it was found.
	number int
}

func newFrontier(home *url.URL) *frontier {
	return &frontier{
		home: address.Host(home), nodes: map[string]*Node{}, sections: map[string]*section{},
		traps: address.NewTraps(), repeats: newRepeats(), skipped: map[string]bool{},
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
	if from != nil && f.traps.Catch(u, from.URL, from.extendsSeries) {
		f.skip(key)
		return nil
	}
	delete(f.skipped, key)
	return f.insert(key, u, from)
}

func (f *frontier) skip(key string) {
	if len(f.skipped) < MaxAddresses {
		f.skipped[key] = true
	}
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
	s := f.sections[name]
	if s == nil {
		s = &section{number: len(f.sections)}
		if address.Host(u) != f.home {
			s.rank = MaxAddresses
		}
		f.sections[name] = s
	}
	s.waiting = append(s.waiting, n)
	if len(s.waiting) == 1 {
		heap.Push(&f.queue, s)
	}
	return n
}

func sectionOf(u *url.URL) string { return address.Host(u) + address.Section(u) }

// next returns the address whose section has had the fewest pages, or nil. It stays in the queue until it is taken.
func (f *frontier) next() *Node {
	for len(f.queue) > 0 {
		s := f.queue[0]
		if !s.waiting[0].taken {
			return s.waiting[0]
		}
		s.waiting, s.rank = s.waiting[1:], s.rank+1
		if len(s.waiting) == 0 {
			heap.Pop(&f.queue)
		} else {
			heap.Fix(&f.queue, 0)
		}
	}
	return nil
}

// A sectionQueue is a heap of the sections that have addresses waiting.
type sectionQueue []*section

func (q *sectionQueue) Len() int      { return len(*q) }
func (q *sectionQueue) Swap(i, j int) { (*q)[i], (*q)[j] = (*q)[j], (*q)[i] }
func (q *sectionQueue) Push(s any)    { *q = append(*q, s.(*section)) }

func (q *sectionQueue) Less(i, j int) bool {
	a, b := (*q)[i], (*q)[j]
	return cmp.Or(a.rank-b.rank, a.number-b.number) < 0
}

func (q *sectionQueue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}

func (f *frontier) waiting() (n int) {
	for _, node := range f.nodes {
		if !node.taken {
			n++
		}
	}
	return n
}
