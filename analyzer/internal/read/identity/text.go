package identity

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// pattern compiles on first use, which most commands never reach.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// normalize gives full-width characters and all dashes their plain form.
func normalize(text string) string {
	var previous rune
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\u00ad' || r == '\ufe0f' || r >= '\u200b' && r <= '\u200f' || r >= '\u202a' && r <= '\u202e':
			return -1
		case r >= '‐' && r <= '―' || r == '−' || r == 'ー' && isDigit(previous):
			r = '-'
		}
		previous = r
		return r
	}, norm.NFKC.String(text))
}

// fold keeps the letters and digits, in lower case and without accents.
func fold(text string) string { return strings.ToLower(only(norm.NFD.String(text), isAlphanumeric)) }

func only(text string, keep func(rune) bool) string {
	return strings.Map(func(r rune) rune {
		if keep(r) {
			return r
		}
		return -1
	}, text)
}

// head returns the whole characters in the first size bytes.
func head(text string, size int) string {
	if len(text) <= size {
		return text
	}
	for size > 0 && !utf8.RuneStart(text[size]) {
		size--
	}
	return text[:size]
}

func firstRune(text string) rune {
	r, _ := utf8.DecodeRuneInString(text)
	return r
}

func lastRune(text string) rune {
	r, _ := utf8.DecodeLastRuneInString(text)
	return r
}

func hasDigit(text string) bool { return strings.ContainsFunc(text, isDigit) }

func isDigit(r rune) bool        { return r >= '0' && r <= '9' }
func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || isDigit(r) }

// isUnspaced reports whether r is a letter of a script that puts no spaces between words.
func isUnspaced(r rune) bool { return r >= 0x3040 && r <= 0x9fff && unicode.IsLetter(r) }

// isBlank reports whether text is only spaces and punctuation.
func isBlank(text string) bool { return !strings.ContainsFunc(text, isAlphanumeric) }
