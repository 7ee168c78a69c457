package observed

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/unscripted-project/unscripted/analyzer/internal/judge/survival"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
)

// A LostPrice is an amount in the rendered main text that the served text does not state.
type LostPrice struct {
	Price   string
	Passage int
}

// LostPrices leaves out a price that a script only formats anew, or repeats from a served price tag.
func (p *Page) LostPrices() (lost []LostPrice) {
	var tagged, mentioned map[string]bool
	for i, m := range p.Matches {
		if !p.Report.Passages[i].Lost() || m.IsCode() {
			continue
		}
		for _, price := range page.Prices(m.Text) {
			if tagged == nil {
				tagged, mentioned = amountsIn(p.Raw.Passages)
			}
			amount := amountOf(price)
			isServed := tagged[amount]
			if m.Original != "" {
				numbers := append(page.Prices(m.Original), strings.Fields(m.Original)...)
				isServed = slices.ContainsFunc(numbers, func(number string) bool { return amountOf(number) == amount })
			} else if m.Status == survival.Changed {
				isServed = mentioned[amount] // it may be in the part that is served
			}
			if amount != "" && !isServed {
				lost, tagged[amount] = append(lost, LostPrice{price, i}), true
			}
		}
	}
	return lost
}

// amountsIn returns the amounts that stand with at most a word or two, as on a price tag, and all amounts.
func amountsIn(passages []page.Passage) (tagged, mentioned map[string]bool) {
	const longestLabel = 12
	tagged, mentioned = map[string]bool{}, map[string]bool{}
	for _, passage := range passages {
		prices := page.Prices(passage.Text)
		for _, price := range prices {
			mentioned[amountOf(price)] = true
			if page.Measure(passage.Text)-page.Measure(strings.Join(prices, "")) <= longestLabel {
				tagged[amountOf(price)] = true
			}
		}
	}
	return tagged, mentioned
}

// amountOf spells "1.299,00 €" and "$1299" alike. For zero it returns "".
func amountOf(price string) string {
	number := strings.TrimFunc(norm.NFKC.String(price), func(r rune) bool { return !unicode.IsDigit(r) })
	var cents string
	if i := strings.LastIndexAny(number, ".,"); i >= 0 && len(number)-i <= 3 {
		number, cents = number[:i], strings.TrimRight("."+number[i+1:], ".0")
	}
	return strings.TrimLeft(strings.Join(strings.FieldsFunc(number, func(r rune) bool { return !unicode.IsDigit(r) }), ""), "0") + cents
}
