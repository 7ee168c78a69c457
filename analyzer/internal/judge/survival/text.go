package survival

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
)

// A char is a character that counts, with marks in its upper bits for what stood before it.
type char uint32

const (
	runeBits char = 1<<21 - 1

	// A run may begin here: after a space, punctuation or markup, and anywhere in scripts without spaces.
	wordStart char = 1 << (20 + iota)
	nodeStart
	// These two keep 49.90 apart from 4990. A digit with neither matches both.
	afterDigit
	afterPoint
	// These two keep -5 apart from 5. After a dash that may be a hyphen or a range, a number has neither and matches both.
	negative
	unsigned
)

func (c char) rune() rune { return rune(c & runeBits) }

func (c char) equals(other char) bool {
	const points, signs = afterDigit | afterPoint, negative | unsigned
	return (c^other)&runeBits == 0 && (c|other)&points != points && (c|other)&signs != signs
}

// weight measures how much a character says, in Latin letters.
func (c char) weight() int {
	if r := c.rune(); r >= 0x2e80 && (unicode.Is(unicode.Han, r) || unicode.Is(unicode.Hangul, r)) {
		return 3
	} else if r >= 0x3040 && r <= 0x30ff {
		return 2 // kana
	}
	return 1
}

// A text is a passage with all that does not matter taken out: case, spacing, punctuation, symbols.
type text []char

var folder = cases.Fold()

// normalize appends the characters of s to t. Edges are the offsets at which s's text nodes begin.
func (t text) normalize(s string, edges []int) text {
	n := normalizer{text: slices.Grow(t, utf8.RuneCountInString(s)), marks: wordStart | nodeStart}
	from := 0
	for _, edge := range edges {
		n.addNode(s[from:edge])
		from = edge
	}
	n.addNode(s[from:])
	return n.text
}

type normalizer struct {
	text text
	// marks go on the next character.
	marks char
	// last and beforeLast are the runes just read, whichever node they were in.
	last, beforeLast rune
	// dashed reports a dash since the last character.
	dashed bool
}

func (n *normalizer) addNode(s string) {
	if strings.ContainsFunc(s, func(r rune) bool { return r >= utf8.RuneSelf }) {
		s = folder.String(norm.NFKC.String(strings.Map(dropDecoration, s)))
	}
	var previous rune
	for i, r := range s {
		// Most of most pages: a small letter after a Latin one.
		if 'a' <= r && r <= 'z' && 'A' <= previous && previous <= 'z' {
			n.add(r)
			n.beforeLast, n.last, previous = n.last, r, r
			continue
		}
		n.markSign(r)
		switch {
		case unicode.IsDigit(r):
			if unicode.IsDigit(previous) {
				n.marks |= afterDigit
			} else if previous != '.' {
				n.marks |= wordStart
			}
			n.add(r)
		case (r == '.' || r == ',') && unicode.IsDigit(previous) && leadingDigits(s[i+1:]) > 0:
			if leadingDigits(s[i+1:]) != 3 { // 1,299 is 1299
				n.marks |= afterPoint
			}
			previous = '.'
			continue
		case unicode.IsLetter(r) && r != 'ʼ':
			if unicode.IsDigit(previous) || page.IsUnspaced(r) || page.IsUnspaced(previous) {
				n.marks |= wordStart
			}
			n.add(unicode.ToLower(r))
		case unicode.IsMark(r):
			n.add(r)
		case r == '%' || page.IsCurrency(r):
			n.marks |= wordStart
			n.add(r)
			n.marks, r = wordStart, ' '
		default:
			n.marks, r = n.marks|wordStart, ' '
		}
		previous = r
	}
	n.marks |= wordStart | nodeStart
}

func (n *normalizer) add(r rune) {
	n.text, n.marks, n.dashed = append(n.text, char(r)|n.marks), 0, false
}

// markSign notes the sign of the amount that r begins, if any. A minus touches its amount and nothing before it.
func (n *normalizer) markSign(r rune) {
	switch before := n.beforeLast; {
	case !unicode.IsDigit(r) && !page.IsCurrency(r):
		n.dashed = n.dashed || isDash(r)
	case !n.dashed:
		n.marks |= unsigned
	case isDash(n.last) && (before == 0 || before == ':' ||
		unicode.In(before, unicode.White_Space, unicode.Ps, unicode.Sc, unicode.Han, unicode.Hiragana)):
		n.marks |= negative
	}
	n.beforeLast, n.last = n.last, r
}

func isDash(r rune) bool {
	return r == '-' || r == '−' || r >= utf8.RuneSelf && unicode.Is(unicode.Pd, r)
}

func leadingDigits(s string) int {
	n := 0
	for n < len(s) && n < 4 && '0' <= s[n] && s[n] <= '9' {
		n++
	}
	return n
}

// dropDecoration removes soft hyphens, joiners and variation selectors, which stand inside words,
// and the symbols that normalisation would spell out, such as ™.
func dropDecoration(r rune) rune {
	switch {
	case r < utf8.RuneSelf || unicode.IsLetter(r):
		return r
	case unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Me):
		return -1
	case unicode.In(r, unicode.So, unicode.Sk):
		return ' '
	}
	return r
}

// isBoundary reports whether a run may begin or end at i.
func (t text) isBoundary(i int) bool { return i == len(t) || t[i]&wordStart != 0 }

func (t text) isEdge(i int) bool { return i == len(t) || t[i]&nodeStart != 0 }

func (t text) equals(other text) bool {
	return len(t) == len(other) && t.commonPrefix(other) == len(t)
}

func (t text) commonPrefix(other text) int {
	n := 0
	for n < len(t) && n < len(other) && t[n].equals(other[n]) {
		n++
	}
	return n
}

func (t text) commonSuffix(other text) int {
	n := 0
	for n < len(t) && n < len(other) && t[len(t)-1-n].equals(other[len(other)-1-n]) {
		n++
	}
	return n
}

// The hash is FNV-1a over runes. Every hit is compared in full, so a collision costs only time.
const emptyHash = 14695981039346656037

func extendHash(hash uint64, c char) uint64 { return (hash ^ uint64(c&runeBits)) * 1099511628211 }

func (t text) hash() uint64 {
	hash := uint64(emptyHash)
	for _, c := range t {
		hash = extendHash(hash, c)
	}
	return hash
}

// window hashes the shortest run from i that has the weight. It reports false if the text ends first.
func (t text) window(i, weight int) (uint64, bool) {
	hash := uint64(emptyHash)
	for ; weight > 0 && i < len(t); i++ {
		hash, weight = extendHash(hash, t[i]), weight-t[i].weight()
	}
	return hash, weight <= 0
}

// windows yields the window that begins at each word.
func (t text) windows(weight int) iter.Seq2[int, uint64] {
	return func(yield func(int, uint64) bool) {
		for i := range t {
			if !t.isBoundary(i) {
				continue
			}
			if hash, whole := t.window(i, weight); !whole || !yield(i, hash) {
				return
			}
		}
	}
}

// stretches yields the start and hash of all that lies between two edges of markup, up to a length.
func (t text) stretches(longest int) iter.Seq2[int, uint64] {
	return func(yield func(int, uint64) bool) {
		for start := range t {
			if !t.isEdge(start) {
				continue
			}
			hash := uint64(emptyHash)
			for end := start + 1; end <= min(len(t), start+longest); end++ {
				hash = extendHash(hash, t[end-1])
				if t.isEdge(end) && !yield(start, hash) {
					return
				}
			}
		}
	}
}

func (t text) weighs(weight int) bool {
	_, whole := t.window(0, weight)
	return whole
}
