package page

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"

	"golang.org/x/net/html/atom"
)

// The names of currencies that have no sign of their own. Codes that are also words or products (ALL, TOP, AMD, PHP) are left out,
// and an abbreviation counts only on the side of the amount where it is written.
const (
	currencyCodes = `AED|ARS|AUD|AZN|BAM|BDT|BGN|BHD|BRL|BYN|CAD|CHF|CLP|CNY|COP|CRC|CZK|DKK|DOP|DZD|EGP|ETB|EUR|GBP|GEL|GHS|GTQ|HKD|HUF|` +
		`IDR|ILS|INR|IQD|IRR|ISK|JOD|JPY|KES|KGS|KRW|KWD|KZT|LKR|MAD|MDL|MKD|MXN|MYR|NGN|NOK|NPR|NZD|OMR|PEN|PKR|PLN|QAR|RMB|RON|RSD|RUB|` +
		`SAR|SEK|SGD|THB|TND|TRY|TWD|TZS|UAH|UGX|USD|UYU|UZS|VND|XAF|XOF|ZAR`
	namesBefore = `\b(?:` + currencyCodes + `|Rp\.?|Rs\.?|RM|KSh|Ksh|Tk|TL|kr\.?|Fr\.|S/\.?|Bs\.?|Gs\.)|руб|грн|zł|Kč|ر\.س|د\.إ|रु\.?`
	namesAfter  = `(?:` + currencyCodes + `|TL|Ft|[Ll]ei|[Kk]r|Rs|din|Lek|DH|Dhs|F ?CFA|[Ee]uros?|so['ʻ‘]m)\b|zł|Kč|đ|VNĐ|Lekë|` +
		`руб|грн|лв|дин|ден|тг|тенге|сом|сум|円|元|원|บาท|ريال|درهم|دينار|جنيه|تومان|ریال|ر\.س|د\.إ|ج\.م|ש["״]ח|रुपये|টাকা`

	amount = `\p{Nd}{1,3}(?:[ \x{a0}\x{202f}.,'’٬，]\p{Nd}{3})+(?:[.,]\d{1,2})?|\p{Nd}+(?:[.,]\d{1,2})?`
	gap    = `[\s\x{a0}\x{202f}]?`
	before = `(?:\p{Sc}|` + namesBefore + `)`
	after  = `(?:[,.:][-–])?` + gap + `(?:\p{Sc}|` + namesAfter + `)`
)

var (
	price          = compileOnce(before + gap + `(?:` + amount + `)|(?:` + amount + `)` + after)
	currencyBefore = compileOnce(before + `$`)
	currencyAfter  = compileOnce(`^` + after)
)

func compileOnce(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// mayHoldPrice looks only beside the numbers, which is many times quicker than looking for a price everywhere.
func mayHoldPrice(text string) bool {
	const longestName = 10 // bytes, of those before an amount
	for {
		start := strings.IndexFunc(text, unicode.IsDigit)
		if start < 0 {
			return false
		}
		word := strings.TrimRightFunc(text[:start], unicode.IsSpace)
		word = word[max(strings.LastIndexByte(word, ' ')+1, len(word)-longestName):]
		text = strings.TrimLeftFunc(text[start:], unicode.IsDigit)
		if currencyBefore().MatchString(word) || currencyAfter().MatchString(text) {
			return true
		}
	}
}

// mentionsMoney looks at one text node, which may hold only the sign of a price. A price tag is short.
func mentionsMoney(text string) bool {
	const longestTag = 80
	text = strings.TrimSpace(text)
	if len(text) > longestTag {
		return false
	}
	return strings.ContainsFunc(text, IsCurrency) || mayHoldPrice(text) && price().MatchString(text)
}

// Prices returns the amounts of money in a text, as written. It passes over running text,
// in which an amount is seldom what something on the page costs.
func Prices(text string) []string {
	const longestLine = 160
	if utf8.RuneCountInString(text) > longestLine || !mayHoldPrice(text) {
		return nil
	}
	return price().FindAllString(text, -1)
}

// Prices returns the different prices in the main text. Code is left out, in which $1 is none.
func (d *Document) Prices() (prices []string) {
	seen := map[string]bool{}
	for _, passage := range d.Passages {
		if passage.Region != Main || passage.IsCode() {
			continue
		}
		for _, price := range Prices(passage.Text) {
			if !seen[price] {
				seen[price], prices = true, append(prices, price)
			}
		}
	}
	return prices
}

// IsCode reports whether the passage is preformatted.
func (p Passage) IsCode() bool { return p.Block.DataAtom == atom.Pre }

var (
	raisedCents = compileOnce(`^\s*\d\d\s?\p{Sc}?\s*$`)
	wholeAmount = compileOnce(`(?:(` + before + gap + `)|^|[^\d.,])\d{1,3}(?:[ .,]?\d{3})*$`)
)

// isRaisedCents recognises the 99 of £64<sup>99</sup>, which without a point would run on from the pounds.
// A style can raise any element, so it is enough that the two digits have one of their own.
func isRaisedCents(text *html.Node, soFar []byte) bool {
	endsInDigit := len(soFar) > 0 && unicode.IsDigit(rune(soFar[len(soFar)-1]))
	if !endsInDigit || text.PrevSibling != nil || !raisedCents().MatchString(text.Data) {
		return false
	}
	const longestAmount = 30
	whole := wholeAmount().FindSubmatch(soFar[max(0, len(soFar)-longestAmount):])
	rest := strings.TrimSpace(text.Data)[2:]
	if next := text.Parent.NextSibling; next != nil && next.Type == html.TextNode {
		rest += next.Data
	} else if next != nil {
		rest += Text(next)
	}
	return whole != nil && (len(whole[1]) > 0 || currencyAfter().MatchString(rest))
}
