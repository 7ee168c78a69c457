package page

import "testing"

func FuzzTheQuickLookMissesNoPrice(f *testing.F) {
	for _, text := range []string{"from $5", "Rp. 12.000", "1 299,– €", "12 or 13 рублей", "税込1,200円", "ر.س\u00a050", "रु.500", "Gs. 7", "10:- kr", "2 of 3"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if price().MatchString(text) && !mayHoldPrice(text) {
			t.Errorf("the price in %q is missed", text)
		}
	})
}
