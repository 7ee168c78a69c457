package search

import (
	"hash/maphash"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
)

// A term is the hash of a few characters in a row. Such pieces match a word in its other forms, in any language and with no dictionary.
type term uint64

// A word is the terms of one word, or of a word's worth of a script that has no spaces.
type word []term

var seed = maphash.MakeSeed()

func termOf(letters []rune) term { return term(maphash.String(seed, string(letters))) }

type script int

const (
	none script = iota
	// spaced has spaces between its words.
	spaced
	// dense has a syllable or a meaning in each character, as Chinese, Japanese and Korean do.
	dense
	// unspaced has letters but no spaces, as Thai does.
	unspaced
)

func scriptOf(r rune) script {
	switch {
	case !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark):
		return none
	case r >= 0x1100 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul)):
		return dense
	case page.IsUnspaced(r):
		return unspaced
	}
	return spaced
}

// fold drops what people leave out or vary when they type: case, width, and the accents and vowel signs that are optional.
func fold(text string) []rune {
	const afterCyrillic = 0x500
	var folded []rune
	for _, r := range cases.Fold().String(norm.NFKC.String(text)) {
		isOptionalMark := unicode.Is(unicode.Mn, r) && r < 0x700 // Latin to Arabic
		switch {
		case isOptionalMark || unicode.Is(unicode.Cf, r) || r == 'ـ':
		case r == 'ı':
			folded = append(folded, 'i')
		case r > unicode.MaxASCII && r < afterCyrillic || strings.ContainsRune("آأإ", r):
			folded = append(folded, []rune(norm.NFD.String(string(r)))[0])
		default:
			folded = append(folded, r)
		}
	}
	return folded
}

func wordsOf(text string) (words []word) {
	var previous []rune
	for letters := fold(text); len(letters) > 0; {
		kind, end := scriptOf(letters[0]), 1
		for end < len(letters) && scriptOf(letters[end]) == kind {
			end++
		}
		run := letters[:end]
		switch kind {
		case spaced:
			words, previous = append(words, spacedWord(run, previous)), run
		case dense:
			words = append(words, denseWords(run)...)
		case unspaced:
			const perWord = 5
			for terms := pieces(run); len(terms) > 0; terms = terms[min(perWord, len(terms)):] {
				words = append(words, terms[:min(perWord, len(terms))])
			}
		case none:
		}
		letters = letters[end:]
	}
	return words
}

// pieces returns every four characters in a row, or all of a shorter run.
func pieces(run []rune) (terms word) {
	const length = 4
	for i := range max(1, len(run)-length+1) {
		terms = append(terms, termOf(run[i:min(i+length, len(run))]))
	}
	return terms
}

// spacedWord marks the word's two ends. Vietnamese puts a space after every syllable, so there a pair of them counts too.
func spacedWord(run, previous []rune) word {
	terms := pieces([]rune(" " + string(run) + " "))
	pair := string(previous) + " " + string(run)
	if previous != nil && strings.ContainsFunc(pair, func(r rune) bool { return r == 'đ' || r >= 'Ạ' && r <= 'ỹ' }) {
		terms = append(terms, termOf([]rune(pair)))
	}
	return terms
}

// denseWords takes each two characters for a word, which each of them matches in part.
func denseWords(run []rune) (words []word) {
	if len(run) == 1 {
		return []word{{termOf(run)}}
	}
	for i := range len(run) - 1 {
		words = append(words, word{termOf(run[i : i+2]), termOf(run[i : i+1]), termOf(run[i+1 : i+2])})
	}
	return words
}
