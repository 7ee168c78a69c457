package markup

import (
	"slices"
	"strings"
	"testing"
)

// checkContradiction expects want, or nothing if want has no type. Passages are set apart by "|".
func checkContradiction(t *testing.T, source, visible string, want Contradiction) {
	t.Helper()
	items, _ := read(t, source)
	got := Contradictions(items, strings.Split(visible, "|"))
	if want.Type == "" && len(got) > 0 || want.Type != "" && !slices.Equal(got, []Contradiction{want}) {
		t.Errorf("%s\non %q:\n got %+v\nwant %+v", source, visible, got, want)
	}
}

func offered(name, offers string) string {
	return `'@type':'Product','name':'` + name + `','offers':` + offers
}

func TestWaysToWriteAPrice(t *testing.T) {
	for _, c := range []struct{ price, currency, shown string }{
		{"1299.00", "USD", "Now $1,299.00"}, {"1299", "EUR", "1.299,00 €"}, {"1299", "RUB", "1\u202f299 руб."}, {"1299", "NOK", "1299,-"},
		{"1299", "EUR", "ab 1.299,– €"}, {"1299", "JPY", "税込１，２９９円です"}, {"1299.5", "CHF", "CHF 1’299.50"}, {"129999", "INR", "₹1,29,999"},
		{"19.99", "USD", "$19⁹⁹"}, {"19.99", "USD", "$ 19 99"}, {"19.99", "USD", "$19. 99"}, {"19.99", "EUR", "19€99"},
		{"19.99", "USD", "$20"}, {"19,90", "EUR", "19,9 EUR"}, {"1.299,00 €", "", "€1299"}, {"0.99", "USD", "$.99"},
		{"12.5", "KWD", "KWD 12.500"}, {"250", "EGP", "٢٥٠ EGP"}, {"12800", "JPY", "1万2800円"}, {"1200000", "USD", "$1.2M"}, {"49", "EUR", "Size 42 49 €"},
	} {
		offer := func(price string) string {
			return ld(offered("Table", `{'price':'`+price+`','priceCurrency':'`+c.currency+`'}`))
		}
		checkContradiction(t, offer(c.price), "Table|"+c.shown+"|Chair 5 "+c.currency, Contradiction{})
		checkContradiction(t, offer("777"), "Table|"+c.shown, Contradiction{"Product", "offers.price", "777", c.shown})
	}
}

func TestPrices(t *testing.T) {
	const eur = `'priceCurrency':'EUR'`
	table := offered("Table", `{'price':1299,`+eur+`}`)
	span := offered("Table", `{'lowPrice':10,'highPrice':30,`+eur+`}`)
	for _, c := range []struct {
		source, visible string
		want            Contradiction
	}{
		{ld(table), "Gifts from 5 €|Table|12,99 €|15 €", Contradiction{"Product", "offers.price", "1299", "12,99 €"}},
		{ld(`'@type':'WebPage','mainEntity':{` + table + `}`), "Table|999 €", Contradiction{"Product", "offers.price", "1299", "999 €"}},
		{ld(table, offered("Chair", `{'price':99,`+eur+`}`)), "Table|999 €|Chair|99 €", Contradiction{"Product", "offers.price", "1299", "999 €"}},
		{ld(span), "Table|45 €", Contradiction{"Product", "offers.lowPrice", "10", "45 €"}},
		{ld(offered("Table", `{'price':19.99,`+eur+`}`)), "Table|1999 €", Contradiction{"Product", "offers.price", "19.99", "1999 €"}},
		{ld(offered("Table", `{'price':2,`+eur+`}`)), "Table|2 499,00 €", Contradiction{"Product", "offers.price", "2", "2 499,00 €"}},
		{ld(offered("Table", `{'price':64,`+eur+`}`)), "Table|€64 100 cm|Chair €5", Contradiction{}},
		{ld(offered("Table", `{'price':50,`+eur+`}`)), "Table|€64|Free delivery over €50", Contradiction{"Product", "offers.price", "50", "€64"}},
		{ld(offered("Table", `{'price':50,`+eur+`}`)), "Table|€50 with delivery|Chair €64", Contradiction{}},
		{ld(offered("Table", `{'lowPrice':0,'highPrice':90,`+eur+`}`)), "Table|Save €30|€0|€10 a month", Contradiction{}},
		{ld(span), "Table|20 €", Contradiction{}},
		{ld(table), "Table|Ask us|180 cm", Contradiction{}},
		{ld(table), "Table|Cart 0,00 €|Free shipping over 50 €", Contradiction{}},
		{ld(table), "Table|$1,410", Contradiction{}},
		{ld(table), "Table|" + strings.Repeat("x|", 30) + "Chair 99 €", Contradiction{}},
		{ld(table, offered("Table in oak", `{'price':1500,`+eur+`}`)), "Table|1299 €", Contradiction{}},
		{ld(offered("Table", `[{'price':10,`+eur+`},{'price':30,`+eur+`}]`)), "Table|30 €", Contradiction{}},
		{ld(offered("Table", `{'price':0,`+eur+`}`)), "Table|30 €", Contradiction{}},
		{ld(offered("Table", `{'price':10,'availability':'https://schema.org/OutOfStock',`+eur+`}`)), "Table|Sold out|Chair 99 €", Contradiction{}},
	} {
		checkContradiction(t, c.source, c.visible, c.want)
	}
}

func TestRatings(t *testing.T) {
	source := ld(`'@type':'Product','name':'Table','aggregateRating':{'ratingValue':4.66},'review':{'reviewRating':{'ratingValue':2.5}}`)
	for shown, wrong := range map[string]bool{
		"3.2 out of 5": true, "3,2/5 (17)": true, "3,2 Sterne": true, "★ 3.2": true, "5つ星のうち3.2": true,
		"4.7 out of 5": false, "4,6/5": false, "4.5 stars": false, "9.3/10": false, "3 out of 5": false, "2.5/5": false,
		"4.7|Chair 3.2/5": false, "Chair 3.2/5|Bench 3.9/5": false, "3.2 kg": false,
	} {
		var want Contradiction
		if wrong {
			want = Contradiction{"Product", "aggregateRating.ratingValue", "4.66", shown}
		}
		checkContradiction(t, source, "Table|"+shown, want)
	}
	checkContradiction(t, ld(`'@type':'OnlineStore','name':'Orchard','aggregateRating':{'ratingValue':4.8}`), "Orchard|Table|3.2/5", Contradiction{})
}

func TestNames(t *testing.T) {
	const (
		english  = "Pruning pear trees in winter|Cut the crossing branches first, while the sap is down, and leave the short spurs that will carry next year's fruit."
		japanese = "冬の梨の剪定|樹液が下がっている間に、まず交差した枝を切り、来年の実をつける短い枝は残しておきましょう。"
	)
	for _, c := range []struct {
		name, visible string
		wrong         bool
	}{
		{"Cheap flights to Lisbon this summer", english, true},
		{"格安航空券で行く夏の沖縄旅行", japanese, true},
		{"How to prune a pear tree: a WINTER guide", english, false},
		{"梨の剪定は冬に", japanese, false},
		{"Pruning pears every winter", japanese, false},
		{"Lisbon", english, false},
		{"Cheap flights to Lisbon", "Loading", false},
	} {
		for kind, property := range map[string]string{"BlogPosting": "headline", "Product": "name"} {
			var want Contradiction
			if c.wrong {
				want = Contradiction{Type: kind, Property: property, Markup: c.name}
			}
			checkContradiction(t, ld(`'@type':'`+kind+`','`+property+`':'`+c.name+`'`), c.visible, want)
		}
	}
	checkContradiction(t, ld(`'@type':'Article','headline':'Cheap flights to Lisbon'`, `'@type':'Article','headline':'Pruning pear trees'`), english, Contradiction{})
}
