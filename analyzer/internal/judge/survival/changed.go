package survival

import (
	"slices"
	"unicode"
)

// phraseWeight is the shortest run that counts between two versions of one passage: about two words.
const phraseWeight = 12

// findOriginal returns the unclaimed served passage that t nearly equals, and the stretches of t that it lacks.
// It looks where the passage before left off, and wherever t's runs lead.
func (s *source) findOriginal(t text, leftOff int) (original int, gaps []text, found bool) {
	next := s.passageAt(leftOff)
	candidates := []int{next, next + 1, next + 2}
	for _, hash := range t.windows(runWeight) {
		if places := s.places(s.runs(), hash); len(places) > 0 {
			if i := s.passageAt(int(places[0])); !slices.Contains(candidates, i) {
				candidates = append(candidates, i)
			}
		}
		if len(candidates) == maxTries {
			break
		}
	}
	for _, i := range candidates {
		if i >= len(s.starts)-1 {
			continue
		}
		served := s.passage(i)
		if len(served) > 2*len(t)+runWeight || len(t) > 2*len(served)+runWeight || s.unclaimed(s.starts[i], s.starts[i+1]) < len(served) {
			continue
		}
		lacking := difference(t, served)
		nearlySame := 2*(len(t)-totalLength(lacking)) >= max(len(t), len(served)) || i == next && onlyNumbersDiffer(t, served)
		if nearlySame && (!found || totalLength(lacking) < totalLength(gaps)) {
			original, gaps, found = i, lacking, true
		}
	}
	return original, gaps, found
}

func totalLength(texts []text) (n int) {
	for _, t := range texts {
		n += len(t)
	}
	return n
}

// difference returns what is left of t without the start, the end and the phrases that it shares with its other version.
func difference(t, other text) (gaps []text) {
	prefix := t.commonPrefix(other)
	for prefix > 0 && (!t.isBoundary(prefix) || !other.isBoundary(prefix)) {
		prefix--
	}
	t, other = t[prefix:], other[prefix:]
	suffix := t.commonSuffix(other)
	for suffix > 0 && (!t.isBoundary(len(t)-suffix) || !other.isBoundary(len(other)-suffix)) {
		suffix--
	}
	t, other = t[:len(t)-suffix], other[:len(other)-suffix]

	phrases := map[uint64]int{}
	for at, hash := range other.windows(phraseWeight) {
		if _, seen := phrases[hash]; !seen {
			phrases[hash] = at
		}
	}
	done := 0
	for at, hash := range t.windows(phraseWeight) {
		place, found := phrases[hash]
		if !found || at < done {
			continue
		}
		n := t[at:].commonPrefix(other[place:])
		for n > 0 && (!t.isBoundary(at+n) || !other.isBoundary(place+n)) {
			n--
		}
		gaps, done = append(gaps, t[done:at]), at+n
	}
	return append(gaps, t[done:])
}

// onlyNumbersDiffer recognises a filled-in figure that has too few words around it to be known by them.
func onlyNumbersDiffer(a, b text) bool {
	words := func(t text) text {
		return slices.DeleteFunc(slices.Clone(t), func(c char) bool { return unicode.IsDigit(c.rune()) })
	}
	return words(a).equals(words(b))
}
