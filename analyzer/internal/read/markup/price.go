package markup

import (
	"math"
	"path"
	"regexp"
	"slices"
	"strings"
)

// pricePaths lead from an offer to its prices.
var pricePaths = []string{"price", "lowPrice", "highPrice", "priceSpecification.price", "offers.price"}

// currencySigns holds, folded, what marks an amount of a currency beside its code.
var currencySigns = map[string]string{
	"usd": "$ us$ dollars", "cad": "$ c$ ca$", "aud": "$ a$ au$", "nzd": "$ nz$", "mxn": "$ mx$", "sgd": "$ s$", "hkd": "$ hk$",
	"twd": "$ nt$ 元", "ars": "$", "clp": "$", "cop": "$", "brl": "r$", "eur": "€ euro euros", "gbp": "£", "chf": "fr",
	"sek": "kr", "nok": "kr", "dkk": "kr", "pln": "zł", "czk": "kc", "huf": "ft", "ron": "lei", "try": "₺ tl",
	"rub": "₽ руб рублеи рубля рубль", "uah": "₴ грн", "kzt": "₸", "ils": "₪", "inr": "₹ rs rs.", "idr": "rp", "php": "₱",
	"jpy": "¥ 円", "cny": "¥ 元", "krw": "₩ 원", "thb": "฿ บาท", "vnd": "₫ đ",
}

// sideCosts are folded stems that mark an amount as something else than the price of the goods.
var sideCosts = strings.Fields(`shipping delivery orders coupon voucher versand lieferung gutschein livraison spedizion envio
	frete verzend dostaw доставк 送料 配送 运费 包邮 배송`)

// An asking is all that the markup asks for one thing. A page shows one variant's price, not each.
type asking struct {
	kind, name, currency string
	// property and written are those of the first price.
	property, written string
	prices            []float64
	// ranged reports that any price between the lowest and the highest is on offer.
	ranged bool
	// fromNothing reports that the range begins at 0.
	fromNothing bool
	// available reports that it can be had. Shops often hide the price of what cannot.
	available bool
}

func askings(subjects []*Item) (all []*asking) {
	for _, subject := range subjects {
		name := lettersOf(fold(subject.Text("name")))
		i := slices.IndexFunc(all, func(a *asking) bool { return a.name == name })
		if i < 0 {
			i, all = len(all), append(all, &asking{kind: subject.Types[0], name: name})
		}
		for _, offer := range slices.Concat(subject.at("offers"), subject.at("hasVariant.offers")) {
			if offer.Item != nil {
				all[i].add(offer.Item)
			}
		}
	}
	return slices.DeleteFunc(all, func(a *asking) bool { return len(a.prices) == 0 || !a.available })
}

func (a *asking) add(offer *Item) {
	availability := path.Base(offer.Text("availability"))
	a.available = a.available || !slices.Contains([]string{"OutOfStock", "SoldOut", "Discontinued"}, availability)
	for _, property := range pricePaths {
		for _, value := range offer.at(property) {
			// A price of 0 is shown as a word, or stands for "on request".
			prices := valuesOf(value.Text)
			if len(prices) == 0 || prices[0] <= 0 {
				a.fromNothing = a.fromNothing || property == "lowPrice"
				continue
			}
			if len(a.prices) == 0 {
				a.property, a.written = "offers."+property, value.Text
			}
			a.prices, a.ranged = append(a.prices, prices...), a.ranged || property == "highPrice"
		}
	}
	for _, value := range slices.Concat(offer.at("priceCurrency"), offer.at("priceSpecification.priceCurrency")) {
		a.currency = fold(value.Text)
	}
}

func (v *view) wrongPrices(subjects []*Item) (found []Contradiction) {
	all := askings(subjects)
	if len(all) == 0 {
		return nil
	}
	numbers := make([][]numeral, len(v.passages))
	for i, p := range v.passages {
		numbers[i] = slices.Collect(numerals(p.folded))
	}
	for _, a := range all {
		slices.Sort(a.prices)
		near := v.about(a.name)
		// Of several things, one that the page does not name is a variant or a suggestion that it does not show.
		if near == nil && len(all) > 1 {
			continue
		}
		if shown := a.disagreement(v.passages, numbers, near); shown != "" {
			found = append(found, Contradiction{a.kind, a.property, a.written, shown})
		}
	}
	return found
}

// disagreement quotes the first other price near the name, or returns "" if one that is asked stands anywhere.
func (a *asking) disagreement(passages []passage, numbers [][]numeral, near []bool) (shown string) {
	signs := a.signs()
	for i, p := range passages {
		priced := false
		for _, n := range numbers[i] {
			isAmount := n.isAmount(signs)
			isThreshold := isAmount && p.mentionsSideCosts() && n.isThreshold()
			if !isThreshold && slices.ContainsFunc(n.readings, func(value float64) bool { return a.allows(value, isAmount) }) {
				return ""
			}
			priced = priced || isAmount && !slices.Contains(n.readings, 0) // an empty cart
		}
		if priced && shown == "" && (near == nil || near[i]) && !p.mentionsSideCosts() {
			shown = p.quote()
		}
	}
	return shown
}

// signs returns what marks an amount in the offer's currency. A page in another one has converted its prices.
func (a *asking) signs() []string {
	if a.currency == "" {
		return []string{"$", "€", "£", "¥", "₽", "₹", "₩", "円"}
	}
	return append(strings.Fields(currencySigns[a.currency]), a.currency)
}

func (a *asking) allows(value float64, isAmount bool) bool {
	tolerance := 0.011
	if isAmount && value == math.Trunc(value) {
		tolerance = 0.999 // rounded, or with its cents in another passage
	}
	i, _ := slices.BinarySearch(a.prices, value-tolerance)
	isInRange := a.ranged && isAmount && (i > 0 || a.fromNothing)
	return i < len(a.prices) && (a.prices[i] <= value+tolerance || isInRange)
}

func (n numeral) isAmount(signs []string) bool {
	before, after := strings.TrimSuffix(n.before, " "), strings.TrimPrefix(n.after, " ")
	if dashed := strings.TrimLeft(after, ",.:"); dashed != after && strings.ContainsAny(clip(dashed, 1), "-–") {
		// "1299,-" is an amount, and needs no sign where none follows.
		after = strings.TrimLeft(dashed, "-– ")
		if after == "" && before == "" {
			return true
		}
	}
	return slices.ContainsFunc(signs, func(sign string) bool {
		return endsWithWord(before, sign) || startsWithWord(after, sign) || strings.Contains(n.text, sign)
	})
}

var (
	thresholdBefore = regexp.MustCompile(`(?:^|\s)(?:over|above|from|of|ab|uber|des|oltre|` +
		`sopra|partir de|desde|vanaf|boven|от|свыше) ?\S{0,3} ?$`)
	thresholdAfter = regexp.MustCompile(`^ ?\S{0,3} ?(?:\+|or more|以上|이상)`)
)

// isThreshold recognises the 50 of "free delivery over £50".
func (n numeral) isThreshold() bool {
	const near = 24
	return thresholdBefore.MatchString(n.before[max(0, len(n.before)-near):]) || thresholdAfter.MatchString(n.after)
}

func (p passage) mentionsSideCosts() bool {
	return slices.ContainsFunc(sideCosts, func(stem string) bool { return strings.Contains(p.folded, stem) })
}
