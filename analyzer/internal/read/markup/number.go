package markup

import (
	"iter"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

var raisedCents = regexp.MustCompile(`(\d)([⁰¹²³⁴-⁹]{2})`)

// fold gives text one form: lower case, ASCII digits, no accents and no invisible characters.
func fold(text string) string {
	text = raisedCents.ReplaceAllString(text, "$1.$2")
	return norm.NFC.String(strings.Map(func(r rune) rune {
		switch {
		case r < 0x80:
		case r >= 0x300 && r <= 0x36f || unicode.Is(unicode.Cf, r):
			return -1
		case r == '٫':
			return '.'
		case r == '٬' || r == '’':
			return '\''
		case unicode.IsDigit(r):
			// Every script's digits stand in a row, from its zero.
			zero := r
			for unicode.IsDigit(zero - 1) {
				zero--
			}
			return '0' + (r-zero)%10
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(text)))
}

// A numeral is a run of digits and separators in folded text.
type numeral struct {
	before, text, after string
	// readings holds all that it may mean. We do not know the page's conventions, and to accept
	// a reading too many can only hide a contradiction.
	readings []float64
}

// A run may hold several numbers, and cents that stand apart: "2 1 299,00", "19. 99", "19€99".
var numeralPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\d+(?:(?:[.,']| ?[.,]? | ?\p{Sc} ?| [.,])\d+){0,7}|\B[.,]\d\d\b`)
})

// magnitudes follow a number, as in "1.2 million" and "1万2800".
var magnitudes = [...]struct {
	factor float64
	words  string
}{
	{1e3, "k 千 천 тыс rb ribu"}, {1e4, "万 萬 만"}, {1e5, "lakh"}, {1e6, "m mio mln million млн jt juta trieu"}, {1e7, "cr crore"}, {1e8, "億 亿 억"},
}

func numerals(folded string) iter.Seq[numeral] {
	return func(yield func(numeral) bool) {
		carried := 0.0 // the 1万 of 1万2800
		for _, at := range numeralPattern().FindAllStringIndex(folded, -1) {
			n := numeral{folded[:at[0]], folded[at[0]:at[1]], folded[at[1]:], readRun(folded[at[0]:at[1]])}
			if n.isGrouped() {
				n.readings = append(readNumber(n.text), readRun(n.text[strings.IndexByte(n.text, ' '):])...)
			}
			plain, factor := n.readings, n.magnitude()
			if carried > 0 || factor > 1 {
				for _, value := range plain {
					n.readings = append(n.readings, value*factor, carried+value*factor)
				}
			}
			if factor > 1 && len(plain) > 0 {
				carried += plain[0] * factor
			} else {
				carried = 0
			}
			if !yield(n) {
				return
			}
		}
	}
}

var spacedThousands = regexp.MustCompile(`^\d{1,3}(?: \d{3})+(?:[.,]\d\d?)?$`)

// isGrouped recognises "2 499,00 €", whose 2 is no amount. In "£64 100 ml" the sign shows that the first number is one.
func (n numeral) isGrouped() bool {
	sign, _ := utf8.DecodeLastRuneInString(strings.TrimSuffix(n.before, " "))
	return spacedThousands.MatchString(n.text) && (!unicode.Is(unicode.Sc, sign) || strings.ContainsAny(n.text, ".,"))
}

func (n numeral) magnitude() float64 {
	after := strings.TrimPrefix(n.after, " ")
	for _, magnitude := range magnitudes {
		for word := range strings.FieldsSeq(magnitude.words) {
			if startsWithWord(after, word) {
				return magnitude.factor
			}
		}
	}
	return 1
}

// readRun reads every stretch of a run that lies between spaces or currency signs.
func readRun(run string) (readings []float64) {
	parts := strings.FieldsFunc(run, func(r rune) bool { return r == ' ' || unicode.Is(unicode.Sc, r) })
	for i := range parts {
		for j := i + 1; j <= len(parts); j++ {
			readings = append(readings, readNumber(strings.Join(parts[i:j], " "))...)
		}
	}
	return readings
}

// readNumber gives the plainest reading first. Only the last separator can be the decimal one.
func readNumber(text string) []float64 {
	const separators = ".,' "
	text = strings.TrimRight(text, separators)
	digits, err := strconv.ParseFloat(strings.Map(func(r rune) rune {
		if strings.ContainsRune(separators, r) {
			return -1
		}
		return r
	}, text), 64)
	if err != nil {
		return nil
	}
	last := strings.LastIndexAny(text, separators)
	decimals := len(text) - last - 1
	asDecimal := digits / math.Pow10(decimals)
	switch {
	case last < 0:
		return []float64{digits}
	case decimals == 3:
		return []float64{digits, asDecimal}
	}
	return []float64{asDecimal}
}

// valuesOf returns the readings of the first number in a text of the markup, taken whole.
func valuesOf(text string) []float64 {
	text = fold(text)
	// This is how schema.org writes numbers, so 1299 is not 12.99 here.
	if value, err := strconv.ParseFloat(text, 64); err == nil && !strings.Contains(text, ".") {
		return []float64{value}
	}
	return readNumber(numeralPattern().FindString(text))
}

// startsWithWord and endsWithWord see no end of a word in scripts that have no letter case, since some have no spaces.
func startsWithWord(text, word string) bool {
	rest, found := strings.CutPrefix(text, word)
	next, _ := utf8.DecodeRuneInString(rest)
	last, _ := utf8.DecodeLastRuneInString(word)
	return found && (!unicode.IsLower(last) || !unicode.IsLower(next))
}

func endsWithWord(text, word string) bool {
	rest, found := strings.CutSuffix(text, word)
	previous, _ := utf8.DecodeLastRuneInString(rest)
	return found && !unicode.IsLower(previous)
}

// Amount spells "1.299,00 €" and "$1299" alike, by their plainest reading. For zero it returns "".
func Amount(price string) string {
	readings := readNumber(strings.TrimFunc(fold(price), func(r rune) bool { return !unicode.IsDigit(r) }))
	if len(readings) == 0 || readings[0] == 0 {
		return ""
	}
	return strconv.FormatFloat(readings[0], 'f', 2, 64)
}
