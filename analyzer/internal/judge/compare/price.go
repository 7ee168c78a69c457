package compare

import (
	"slices"
	"strings"
	"unicode"

	"github.com/unscripted-project/unscripted/analyzer/internal/judge/cause"
	"github.com/unscripted-project/unscripted/analyzer/internal/judge/survival"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/markup"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
)

// A LostPrice is an amount in the rendered main text that the served text does not state.
type LostPrice struct {
	Price   string
	Passage cause.Passage
}

// lostPrices leaves out a price that a script only formats anew, or repeats from a served price tag.
func lostPrices(passages []cause.Passage, raw *page.Document) (lost []LostPrice) {
	var tagged, mentioned map[string]bool
	for _, m := range passages {
		if !m.IsLost() || m.IsCode() {
			continue
		}
		for _, price := range page.Prices(m.Text) {
			if tagged == nil {
				tagged, mentioned = amountsIn(raw.Passages)
			}
			amount := markup.Amount(price)
			isServed := tagged[amount]
			if strings.ContainsFunc(m.Original, unicode.IsDigit) {
				numbers := append(page.Prices(m.Original), strings.Fields(m.Original)...)
				isServed = slices.ContainsFunc(numbers, func(number string) bool { return markup.Amount(number) == amount })
			} else if m.Status == survival.Changed && m.Original == "" {
				isServed = mentioned[amount] // it may be in the part that is served
			}
			if amount != "" && !isServed {
				lost = append(lost, LostPrice{price, m})
				tagged[amount] = true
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
			mentioned[markup.Amount(price)] = true
			if page.Measure(passage.Text)-page.Measure(strings.Join(prices, "")) <= longestLabel {
				tagged[markup.Amount(price)] = true
			}
		}
	}
	return tagged, mentioned
}
