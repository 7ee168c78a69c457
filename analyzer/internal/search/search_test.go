package search

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestAQuestionFindsItsPassageInAnyScript(t *testing.T) {
	texts := []string{
		"Orders are delivered in three to five working days.", "Unused goods may be returned within 30 days.",
		"Заказы доставляются за три рабочих дня.", "Возврат товара возможен в течение месяца.",
		"送料は全国一律六百円です。", "返品は商品の到着から八日以内に承ります。",
		"ค่าจัดส่งสินค้าทั่วประเทศห้าสิบบาท", "สามารถคืนสินค้าได้ภายในเจ็ดวัน", "Le café est torréfié à Nîmes.", "يَتِمُّ التَّوْصِيلُ خِلَالَ ثَلَاثَةِ أَيَّامٍ",
	}
	var passages []Passage
	for _, text := range texts {
		passages = append(passages, Passage{Text: text})
	}
	index := New(passages)
	for question, want := range map[string]int{
		"ORDER delivery": 0, "Can I return goods?": 1, "возврат товаров": 3, "送料": 4, "商品の返品": 5, "ค่าจัดส่ง": 6, "cafe torrefie": 8, "التوصيل": 9,
	} {
		if best, match := index.Search(question, 3); match != Good || best[0] != want {
			t.Errorf("%q finds %v, with the match %d", question, best, match)
		}
	}
	for question, want := range map[string]Match{"Do we sponsor football clubs?": None, "": None, "Is a working replica of the lighthouse for sale?": Weak} {
		if best, match := index.Search(question, 3); match != want {
			t.Errorf("%q finds %v, with the match %d", question, best, match)
		}
	}
}

func TestWordsThatOnlyAskDoNotChooseThePassage(t *testing.T) {
	index := New([]Passage{
		{Text: "How do I care for the lid?"}, {Text: "The kettle takes six minutes."}, {Text: "We spin each kettle by hand."},
	})
	if best, _ := index.Search("How do I spin it?", 3); best[0] != 2 {
		t.Errorf("it finds %v", best)
	}
}

func TestWhatManyPassagesShareIsAWeakMatchOnALargeSite(t *testing.T) {
	passages := slices.Concat(slices.Repeat([]Passage{{Text: "Our shop opens at nine."}}, 5000),
		slices.Repeat([]Passage{{Text: "There is no difference between the two."}}, 15))
	if _, match := New(passages).Search("difference between felt and wool", 3); match != Weak {
		t.Errorf("the match is %d", match)
	}
}

// BenchmarkAThousandQuestions asks them of a thousand pages with 30 passages each.
func BenchmarkAThousandQuestions(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 1))
	vocabulary := make([]string, 20_000)
	for i := range vocabulary {
		for range 1 + random.IntN(4) {
			vocabulary[i] += string("bcdfghklmnprstvw"[random.IntN(16)]) + string("aeiou"[random.IntN(5)])
		}
	}
	zipf := rand.NewZipf(random, 1.05, 2, uint64(len(vocabulary)-1))
	sentence := func(length int) string {
		words := make([]string, length)
		for i := range words {
			words[i] = vocabulary[zipf.Uint64()]
		}
		return strings.Join(words, " ")
	}
	passages := make([]Passage, 30_000)
	for i := range passages {
		passages[i].Text = sentence(40)
	}
	for b.Loop() {
		index := New(passages)
		for range 1000 {
			index.Search(sentence(8), 3)
		}
	}
}
