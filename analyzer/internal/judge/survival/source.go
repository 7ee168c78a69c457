package survival

import (
	"slices"
	"sort"
	"sync"
	"unicode/utf8"

	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
)

const (
	// runWeight is the shortest run that counts wherever it stands: about five words.
	runWeight = 24
	// maxTries bounds the places tried for one run, which keeps time linear on repetitive pages.
	maxTries = 8
)

// A source is the served text, in which rendered passages are looked up.
type source struct {
	// text is all passages end to end; passage i is text[starts[i]:starts[i+1]].
	text   text
	starts []int
	// claimed marks the characters that some rendered passage has accounted for.
	claimed []bool

	// passages finds whole passages; stretches, short ones between two edges of markup; and runs, those from any word.
	passages        *index
	stretches, runs func() *index
}

func newSource(served []page.Passage) *source {
	length := 0
	for _, passage := range served {
		length += utf8.RuneCountInString(passage.Text)
	}
	s := &source{text: make(text, 0, length)}
	for _, passage := range served {
		s.starts, s.text = append(s.starts, len(s.text)), s.text.normalize(passage.Text, passage.Edges)
	}
	s.starts, s.claimed = append(s.starts, len(s.text)), make([]bool, len(s.text))
	s.passages = newIndex(func(yield func(int, uint64) bool) {
		for i := range served {
			if t := s.passage(i); len(t) > 0 && !yield(s.starts[i], t.hash()) {
				return
			}
		}
	})
	// A page that is served whole needs neither.
	s.stretches = sync.OnceValue(func() *index { return newIndex(s.text.stretches(runWeight)) })
	s.runs = sync.OnceValue(func() *index { return newIndex(s.text.windows(runWeight)) })
	return s
}

// places returns a few places for the hash, the first unclaimed one leading if there is one.
// Claimed places are dropped from the front, so that each copy of a repeated text is claimed in turn.
func (s *source) places(x *index, hash uint64) []int32 {
	places := x.find(hash)
	for places.len() > 1 && s.claimed[x.places[places.from]] {
		places.from++
	}
	return x.places[places.from:min(places.to, places.from+maxTries)]
}

// holdsAt reports whether t stands at the place, as whole words and whole numbers.
func (s *source) holdsAt(t text, at int) bool {
	end := at + len(t)
	return at >= 0 && end <= len(s.text) && s.text.isBoundary(at) && s.text.isBoundary(end) && t.equals(s.text[at:end])
}

// findPassage returns the place of a served passage that equals t.
func (s *source) findPassage(t text) (int, bool) {
	return s.firstHolding(t, s.places(s.passages, t.hash()), 0)
}

// findWithin returns a place where all of t stands, inside a passage or across several. A few words
// count only where markup sets them apart, or where the passage before left off in text that is
// still unclaimed: words that merely recur in some sentence do not.
func (s *source) findWithin(t text, leftOff int) (int, bool) {
	if s.holdsAt(t, leftOff) && s.unclaimed(leftOff, leftOff+len(t)) == len(t) {
		return leftOff, true
	}
	if !t.weighs(runWeight) {
		return s.firstHolding(t, s.places(s.stretches(), t.hash()), 0)
	}
	rarest, offset, fewest := uint64(0), 0, 0
	for at, hash := range t.windows(runWeight) {
		if n := s.runs().find(hash).len(); n > 0 && (fewest == 0 || n < fewest) {
			rarest, offset, fewest = hash, at, n
		}
		if fewest == 1 {
			break
		}
	}
	return s.firstHolding(t, s.places(s.runs(), rarest), offset)
}

func (s *source) firstHolding(t text, places []int32, offset int) (int, bool) {
	i := slices.IndexFunc(places, func(at int32) bool { return s.holdsAt(t, int(at)-offset) })
	if i < 0 {
		return 0, false
	}
	return int(places[i]) - offset, true
}

// claimRuns claims the runs of t that stand in unclaimed text, and returns their length in all.
// Served text is claimed once only, so one served row cannot vouch for fifty that share its wording.
func (s *source) claimRuns(t text) (length int) {
	done := 0
	for at, hash := range t.windows(runWeight) {
		if at < done {
			continue
		}
		from, to, place := 0, 0, 0
		for _, candidate := range s.places(s.runs(), hash) {
			if start, end := s.extend(t, done, at, int(candidate)); end-start > to-from {
				from, to, place = start, end, int(candidate)-(at-start)
			}
		}
		if t[from:to].weighs(runWeight) {
			s.claim(place, place+to-from)
			length, done = length+to-from, to
		}
	}
	return length
}

// extend grows a match of t[at] with the place in both directions, no further back than floor, and trims it to whole words.
func (s *source) extend(t text, floor, at, place int) (start, end int) {
	shift := place - at
	matches := func(i int) bool {
		return i+shift >= 0 && i+shift < len(s.text) && !s.claimed[i+shift] && t[i].equals(s.text[i+shift])
	}
	for end = at; end < len(t) && matches(end); {
		end++
	}
	for start = at; end > at && start > floor && matches(start-1); {
		start--
	}
	for start < end && (!t.isBoundary(start) || !s.text.isBoundary(start+shift)) {
		start++
	}
	for end > start && (!t.isBoundary(end) || !s.text.isBoundary(end+shift)) {
		end--
	}
	return start, end
}

func (s *source) claim(from, to int) {
	for i := from; i < to; i++ {
		s.claimed[i] = true
	}
}

func (s *source) unclaimed(from, to int) (n int) {
	for _, claimed := range s.claimed[from:to] {
		if !claimed {
			n++
		}
	}
	return n
}

// passageAt returns the index of the passage that holds the place.
func (s *source) passageAt(place int) int { return sort.SearchInts(s.starts, place+1) - 1 }

func (s *source) passage(i int) text { return s.text[s.starts[i]:s.starts[i+1]] }
