package cause

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
)

// A word is a run of letters, a number, or one character of a script without spaces. Case does not count.
type word struct {
	hash uint64
	// size is its length in bytes. For a number it counts the digits that matter.
	size   int
	number bool
	// opens marks the first word of a field: a stretch between quotes, tags or punctuation.
	opens bool
}

const (
	emptyHash = 14695981039346656037
	// Apostrophes are among the delimiters whatever their style, so that both sides break alike.
	delimiters = "\"'`<>{}[]()|:,;=*#\n‘’“”"
)

func mix(hash, more uint64) uint64 { return (hash ^ more) * 1099511628211 }

func words(text string) iter.Seq[word] {
	return func(yield func(word) bool) {
		for opens := true; text != ""; {
			var w word
			r, size := utf8.DecodeRuneInString(text)
			switch {
			case isDigit(r):
				w, size = readNumber(text)
			case page.IsUnspaced(r):
				w = word{hash: mix(emptyHash, uint64(r)), size: size}
			case unicode.IsLetter(r):
				w, size = readLetters(text)
			default:
				opens, text = opens || strings.ContainsRune(delimiters, r), text[size:]
				continue
			}
			w.opens = opens
			if !yield(w) {
				return
			}
			opens, text = false, text[size:]
		}
	}
}

func readLetters(text string) (w word, size int) {
	w.hash = emptyHash
	for i, r := range text {
		switch {
		case 'a' <= r|0x20 && r|0x20 <= 'z':
			w.hash = mix(w.hash, uint64(r|0x20))
		case r >= utf8.RuneSelf && !page.IsUnspaced(r) && (unicode.IsLetter(r) || unicode.IsMark(r)):
			w.hash = mix(w.hash, uint64(unicode.ToLower(r)))
		default:
			w.size = i
			return w, i
		}
	}
	w.size = len(text)
	return w, len(text)
}

// readNumber drops separators and final zeros, so that 1,299.00 on a page is 1299 or 129900 in its data.
func readNumber(text string) (w word, size int) {
	w = word{hash: emptyHash, number: true}
	for hash, digits := w.hash, 0; size < len(text); size++ {
		c := rune(text[size])
		if (c == '.' || c == ',') && size+1 < len(text) && isDigit(rune(text[size+1])) {
			continue
		}
		if !isDigit(c) {
			break
		}
		hash, digits = mix(hash, uint64(c)), digits+1
		if c != '0' || digits == 1 {
			w.hash, w.size = hash, digits
		}
	}
	return w, size
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

// A probe is a few words in a row that are worth looking for.
type probe struct {
	hash uint64
	// from and to index the words.
	from, to int
	// bareNumber marks a number by itself, which any large script has somewhere.
	bareNumber bool
}

// probes yields every three words in a row, every shorter field, and every number.
func probes(text iter.Seq[word]) iter.Seq[probe] {
	return func(yield func(probe) bool) {
		var last [2]uint64
		field, i := probe{}, 0
		endField := func() bool { return field.to == field.from || field.to-field.from > 2 || yield(field) }
		for w := range text {
			if w.opens {
				if !endField() {
					return
				}
				field = probe{hash: 1, from: i, bareNumber: true}
			}
			field.hash, field.to, field.bareNumber = mix(field.hash, w.hash), i+1, field.bareNumber && w.number
			if i >= 2 && !yield(probe{hash: mix(mix(mix(2, last[0]), last[1]), w.hash), from: i - 2, to: i + 1}) {
				return
			}
			if w.number && w.size > 1 && !yield(probe{mix(3, w.hash), i, i + 1, true}) {
				return
			}
			last, i = [2]uint64{last[1], w.hash}, i+1
		}
		endField()
	}
}
