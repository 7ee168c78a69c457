// Package cause finds the response that carried the text of each passage that is not served.
package cause

import (
	"cmp"
	"slices"

	"github.com/unscripted-project/unscripted/analyzer/internal/judge/survival"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/render/snapshot"
)

// A Passage is a block of text, with how it compares to the served page and what brought it.
type Passage struct {
	survival.Match
	// Cause is the zero value for a passage that is served or removed.
	Cause report.Cause
	// Uncrawled is how much of it a rendering crawler does not get. Needs says what a visitor does to get that.
	Uncrawled int
	Needs     report.Need
	// Under is the heading above a lost passage, and Selector picks its element.
	Under, Selector string

	// carrier is nil unless the cause is a response.
	carrier *snapshot.Exchange
}

// IsLost reports whether the passage is main content that a crawler without JavaScript does not get in full.
func (p Passage) IsLost() bool { return p.Region == page.Main && p.Cause.Kind != "" }

// Trace gives each match its cause. Each response is read once, however many passages there are.
func Trace(matches []survival.Match, raw *page.Document, shown *snapshot.Snapshot) []Passage {
	passages := make([]Passage, len(matches))
	s := &search{probes: map[uint64]*wanted{}}
	for i, m := range matches {
		passages[i].Match = m
		if m.Status == survival.Scripted || m.Status == survival.Changed {
			passages[i].Cause.Kind = report.FromUnknown
			s.add(&passages[i])
		}
	}
	if len(s.passages) == 0 {
		return passages
	}
	all := carriers(raw, shown)
	slices.SortStableFunc(all, func(a, b carrier) int { return a.size - b.size })
	for i, c := range all {
		// No larger one can beat a carrier that holds every word.
		if s.scan(c, i+1) == s.total && !c.isLinked {
			break
		}
	}
	return passages
}

// A sought passage is one that is being looked for.
type sought struct {
	passage *Passage
	// weights holds the size of each word, or 0 for one that is served.
	weights []int
	total   int
	// seenIn holds, for each word, the number of the last carrier that had it.
	seenIn []int
	// found is the weight of the words in the carrier that is being read.
	found int
	best  claim
}

// A claim is how well a carrier accounts for a passage. Of two that hold the same words, the
// likelier is the one that holds more of the other lost text, and then the smaller.
type claim struct {
	found, foundInAll, size int
	// isLinked marks another page that this one links to, which gets the blame only if nothing else can.
	isLinked bool
}

func (c claim) beats(other claim) bool {
	if other.found > 0 && c.isLinked != other.isLinked {
		return other.isLinked
	}
	return cmp.Or(c.found-other.found, c.foundInAll-other.foundInAll, other.size-c.size) > 0
}

type wanted struct {
	places []place
	seenIn int
}

type place struct {
	*sought
	from, to int
}

type search struct {
	passages []*sought
	// total is the weight of them all.
	total  int
	probes map[uint64]*wanted
	// sieve turns away most probes of a large script more cheaply than the map can.
	sieve [1 << 18]bool
}

func (s *search) add(m *Passage) {
	var all []word
	for i := range m.Edges {
		all = slices.AppendSeq(all, words(m.Piece(i)))
	}
	served := map[uint64]int{}
	for w := range words(m.Original) {
		served[w.hash]++
	}
	p := &sought{passage: m, weights: make([]int, len(all)), seenIn: make([]int, len(all))}
	for i, w := range all {
		served[w.hash]--
		if served[w.hash] < 0 {
			p.weights[i], p.total = w.size, p.total+w.size
		}
	}
	for probe := range probes(slices.Values(all)) {
		if s.probes[probe.hash] == nil {
			s.probes[probe.hash], s.sieve[probe.hash>>46] = &wanted{}, true
		}
		s.probes[probe.hash].places = append(s.probes[probe.hash].places, place{p, probe.from, probe.to})
	}
	s.passages, s.total = append(s.passages, p), s.total+p.total
}

// scan returns the weight of the words that the carrier holds.
func (s *search) scan(c carrier, number int) (foundInAll int) {
	var touched []*sought
	for probe := range probes(words(unescape(c.text()))) {
		if !s.sieve[probe.hash>>46] || probe.bareNumber && c.Kind == report.FromScript {
			continue
		}
		w := s.probes[probe.hash]
		if w == nil || w.seenIn == number {
			continue
		}
		w.seenIn = number
		for _, at := range w.places {
			gained := at.see(number)
			if at.found == 0 && gained > 0 {
				touched = append(touched, at.sought)
			}
			at.found, foundInAll = at.found+gained, foundInAll+gained
		}
	}
	for _, p := range touched {
		if claim := (claim{p.found, foundInAll, c.size, c.isLinked}); 2*p.found >= p.total && claim.beats(p.best) {
			p.best, p.passage.Cause, p.passage.carrier = claim, c.Cause, c.exchange
		}
		p.found = 0
	}
	return foundInAll
}

// see marks the place's words as held by a carrier, and returns the weight of those that were not yet.
func (at place) see(carrier int) (gained int) {
	for i := at.from; i < at.to; i++ {
		if at.seenIn[i] != carrier {
			at.seenIn[i], gained = carrier, gained+at.weights[i]
		}
	}
	return gained
}
