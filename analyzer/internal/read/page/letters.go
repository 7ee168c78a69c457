package page

import (
	"unicode"
	"unicode/utf8"
)

// Measure counts the letters and digits of a text.
func Measure(text string) (length int) {
	for _, r := range text {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			length++
		}
	}
	return length
}

// IsUnspaced reports whether r belongs to a script that puts no spaces between words.
func IsUnspaced(r rune) bool {
	return r >= 0x0e00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai,
		unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Tibetan)
}

// IsCurrency reports whether r is a currency's sign.
func IsCurrency(r rune) bool { return r == '$' || r >= utf8.RuneSelf && unicode.Is(unicode.Sc, r) }
