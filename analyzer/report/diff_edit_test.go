package report

import (
	"strings"
	"testing"

	"github.com/unscripted-project/unscripted/analyzer/internal/textdiff"
)

// lines returns a served passage for each part of "one|two".
func lines(text string) (passages []Passage) {
	for part := range strings.SplitSeq(text, "|") {
		passages = append(passages, line(part))
	}
	return passages
}

func scriptedLines(text string) []Passage {
	passages := lines(text)
	for i, passage := range passages {
		passages[i].Status, passages[i].MissingChars = Scripted, int(textdiff.Of(passage.Text).Chars)
	}
	return passages
}

func TestALostPriceIsToldFromAnEdit(t *testing.T) {
	const (
		related = "|Pan|£12|Pot|£14|Jug|£19"
		cards   = "|Pan|New|£12|Buy|Pot|New|£14|Buy|Jug|New|£19|Buy"
		menu    = "|Chocolate cake £4|Lemon drizzle £5|Soup £6|Cheese on toast £7"
	)
	for _, c := range []struct{ before, after, worse string }{
		{"Our price today: £64.00 including VAT|3 in stock" + related, "Our price today: including VAT|4 in stock" + related, "price"},
		{"Our price today: £64.00 including VAT", "Our price today: £NaN including VAT", "price"},
		{"Kettle|Our price today: £64.00 including VAT|3 in stock", "Kettle|4 in stock", "price"},
		{"Kettle|£64.00|3 in stock" + related, "Kettle|4 in stock" + related, "price"},
		{"Kettle|£64|Delivery costs from £4", "Kettle|Delivery costs from £4", "price"},
		{"Kettle|£64.00", "Kettle|£0.00", "price"},
		{"Menu|Carrot cake £3" + menu, "Menu|Carrot cake" + menu, "price"},
		{"Kettle|£80|£64", "Kettle|£80", ""},
		{"Kettle|£80|£64|Save £16" + related, "Kettle|£85" + related, ""},
		{"Save £10 this week|Kettle|£64", "Kettle|£64", ""},
		{"Our price today: £64 including VAT", "Our price today: £70 including VAT", ""},
		{"Menu|Tea £2" + menu, "Menu" + menu, ""},
		{"Kettle|New|£64|Buy" + cards, cards[1:], ""},
		{"The fair opens on Monday|The council finds £5 for a bridge", "A new baker has come to town|The fair opens on Monday", ""},
	} {
		t.Run(c.before+" to "+c.after, func(t *testing.T) {
			before, after := pageWith(lines(c.before), served("abcd")), pageWith(lines(c.after), served("abcd"))
			wanted{worse: c.worse}.check(t, before, after)
			wanted{worse: c.worse}.check(t, crawlOf(t, before), crawlOf(t, after))
		})
	}
}

func TestALossIsToldFromAnEdit(t *testing.T) {
	const (
		reviews = "It boils fast, and it looks lovely on our old stove|The handle gets warm, but it pours without a drip"
		hours   = "Opening hours|We are open from nine to five on weekdays"
	)
	short := func(names string) []Passage {
		passages := served(names)
		for i := range passages {
			passages[i].Text = passages[i].Text[:96]
		}
		return passages
	}
	reviewed := func(text string) *Page { return pageWith(served("a"), scriptedLines(text)) }
	fromPage := func(p *Page) { p.Findings[0].Subject = "the page" }
	headed := func(p *Page) { p.Raw.Outline = []Heading{{Level: 2, Text: "Care"}} }
	typed := func(types ...string) *Page {
		return pageWith(served("a")).with(func(p *Page) { p.StructuredData = []Markup{{Served: true, Types: types}} })
	}
	offering := func(price string) *Page {
		offer := &Item{Types: []string{"Offer"}, Properties: map[string][]Value{"price": {{Text: price}}}}
		return typed("Product").with(func(p *Page) { p.StructuredData[0].Properties = map[string][]Value{"offers": {{Item: offer}}} })
	}
	half := pageWith(served("abcd"), scripted("efgh"))
	for name, c := range map[string]struct {
		before, after *Page
		want          wanted
	}{
		"one paragraph of six":    {pageWith(served("abcdef")), pageWith(served("abcde")), wanted{}},
		"one of three":            {pageWith(served("abc")), pageWith(served("ab")), wanted{worse: "text"}},
		"two of ten":              {pageWith(served("abcdefghij")), pageWith(served("abcdefgh")), wanted{worse: "text"}},
		"a section":               {pageWith(served("abcdefg"), lines("Care"), served("h")).with(headed), pageWith(served("abcdefg")), wanted{worse: "text"}},
		"all much shorter":        {pageWith(served("abcdefg")), pageWith(served("a"), short("uvwxyz")), wanted{worse: "text"}},
		"an error":                {pageWith(lines(hours)), pageWith(lines("Application error|A server-side exception has occurred")), wanted{worse: "text"}},
		"a new page on errors":    {pageWith(lines(hours)), pageWith(lines("Server errors explained|We look at nine of the commonest")), wanted{}},
		"a new, empty list":       {pageWith(lines(hours)), pageWith(lines(hours + "|No reviews yet")), wanted{}},
		"an empty list":           {reviewed(reviews), reviewed("There are no reviews of this product yet|Be the first to tell others what you think of it"), wanted{worse: "text"}},
		"a stand-in for a source": {reviewed(reviews), reviewed("Be the first to tell|others what you think of it").with(fromPage), wanted{worse: "text", notChecked: "finding"}},
		"served with stars":       {reviewed(reviews), pageWith(served("a"), lines(strings.ReplaceAll(reviews+"|", "|", " (5 stars)|"))), wanted{notChecked: "finding"}},
		"one more review":         {half, pageWith(served("abcd"), scripted("efghi")), wanted{}},
		"one more source":         {half, pageWith(served("abcd"), scripted("efghi")).with(having(scriptedText)), wanted{worse: "finding score"}},
		"reworded into a script":  {half, pageWith(served("ab"), scripted("efghyz")), wanted{worse: "score"}},

		"a subtype":             {typed("LocalBusiness"), typed("Restaurant"), wanted{}},
		"a subtype of any type": {typed("SoftwareApplication"), typed("WebApplication"), wanted{}},
		"only a subtype stays":  {typed("ItemList", "BreadcrumbList"), typed("BreadcrumbList"), wanted{worse: "structured_data"}},
		"questions are gone":    {typed("FAQPage"), typed("WebPage"), wanted{worse: "structured_data"}},
		"an offer has no price": {offering("64"), offering(""), wanted{worse: "structured_data"}},
		"an offer's new price":  {offering("64"), offering("70"), wanted{}},
	} {
		t.Run(name, func(t *testing.T) {
			c.want.check(t, c.before, c.after)
			c.want.check(t, crawlOf(t, c.before), crawlOf(t, c.after))
		})
	}
}
