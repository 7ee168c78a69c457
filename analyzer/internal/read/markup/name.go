package markup

import (
	"slices"
	"strings"
	"unicode"
)

// strangeName reports a name that the page has next to nothing of. It is silent if any item of the
// kind has a name that the page bears out: the rest are then teasers, or a title for search results.
func (v *view) strangeName(subjects []*Item, kind, property string) (found []Contradiction) {
	for _, subject := range subjects {
		if !subject.Is(kind) {
			continue
		}
		for _, path := range []string{"name", "headline", "alternateName", "alternativeHeadline"} {
			if name := subject.Text(path); name != "" && !v.isStrange(name) {
				return nil
			}
		}
		if name := subject.Text(property); name != "" && found == nil {
			found = []Contradiction{{Type: subject.Types[0], Property: property, Markup: name}}
		}
	}
	return found
}

func (v *view) isStrange(name string) bool {
	const (
		leastText  = 100 // bytes: a page with less has not loaded
		mostPieces = 40
	)
	all := pieces(fold(name))
	all = all[:min(len(all), mostPieces)]
	if len(all) < 2 || len(v.letters) < leastText || strings.Contains(name, "://") || !v.sharesScript(strings.Join(all, "")) {
		return false
	}
	shared := 0
	for _, piece := range all {
		if strings.Contains(v.letters, piece) {
			shared++
		}
	}
	return shared*5 <= len(all)
}

// pieces cuts a name into what is likely to recur: the stems of its longer words or,
// where a script has no spaces or short words, its pairs of characters.
func pieces(folded string) (all []string) {
	const shortestWord, stem = 4, 5
	var word []rune
	previous := rune(0)
	for _, r := range folded + " " {
		dense := isDense(r)
		if dense && previous != 0 {
			all = append(all, string([]rune{previous, r}))
		}
		previous = 0
		if dense {
			previous = r
		}
		if isWordPart(r) && !dense {
			word = append(word, r)
			continue
		}
		if len(word) >= shortestWord {
			all = append(all, clip(string(word), stem))
		}
		word = word[:0]
	}
	return all
}

func isDense(r rune) bool {
	return r == 'ー' || isWordPart(r) &&
		unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
}

// sharesScript reports whether much of the page is written like most of the name. If not, one may translate the other.
func (v *view) sharesScript(name string) bool {
	ofName, ofPage := countScripts(name), countScripts(v.letters)
	script := slices.Index(ofName[:], slices.Max(ofName[:]))
	return ofPage[script]*2 >= slices.Max(ofPage[:])
}

// countScripts counts the letters of dense scripts, of Latin, and of the rest.
func countScripts(text string) (counts [3]int) {
	for _, r := range text {
		switch {
		case unicode.Is(unicode.Latin, r):
			counts[1]++
		case isDense(r):
			counts[0]++
		case unicode.IsLetter(r):
			counts[2]++
		}
	}
	return counts
}
