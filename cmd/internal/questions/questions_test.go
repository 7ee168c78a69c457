package questions

import (
	"fmt"
	"strings"
	"testing"
)

var samples = map[string]struct{ text, want string }{
	"a list":                    {"Do you deliver, and when?\r\n\r\n\"Large, red kettle\"\r\n", "Do you deliver, and when?=0|Large, red kettle=0"},
	"a list with commas":        {"Hello, is it in stock?\nIf so, when?\n", "Hello, is it in stock?=0|If so, when?=0"},
	"one column":                {"Top queries\ncopper kettle\n2024\n", "copper kettle=0|2024=0"},
	"Search Console":            {"Top queries,Clicks,Impressions,CTR,Position\n\"kettle, red\",5,1200,0.4%,3.25\n#1 kettle,0,7,0%,12\n", "kettle, red=1200|#1 kettle=7"},
	"in Japanese":               {"\ufeff上位のクエリ,クリック数,表示回数,CTR,掲載順位\n送料,3,40,7.5%,2\n", "送料=40"},
	"in an unknown language":    {"Najczęstsze zapytania,Kliknięcia,Wyświetlenia,CTR\nczajnik,3,40,7%\nmiedź,1,9,11%\n", "czajnik=40|miedź=9"},
	"with a row of sums":        {"Query,Impressions\nkettle,30\npan,12\nTotal,42\n", "kettle=30|pan=12"},
	"with a query like one":     {"Query,Impressions\nkettle,30\ntotal,12\n", "kettle=30|total=12"},
	"a list with thousands":     {"tables under 1,000\nsofas under 2,500\n", "tables under 1,000=0|sofas under 2,500=0"},
	"the table of countries":    {"Country,Clicks,Impressions\nGermany,3,40\nFrance,1,9\n", "without a column of queries"},
	"a position of impressions": {"Keyword,Avg. Impression Position,Impressions\nkettle,4,300\n", "kettle=300"},
	"Bing":                      {"\"Keyword\",\"Impressions\",\"Clicks\",\"Avg. Position\"\n\"kettle\",\"1.2K\",\"30\",\"4\"\n", "kettle=1200"},
	"Bing's grounding queries":  {"Grounding Query,Citations\nbest kettle,14\n", "best kettle=14"},
	"from a German Excel":       {"sep=;\r\nQuery;Clicks;Impressions;CTR\r\nKessel;5;1.200;0,4%\r\n;;;\r\n", "Kessel=1200"},
	"with a title":              {"Last 3 months\n\nQuery\tImpressions\nkettle\t1\u00a0200\n", "kettle=1200"},
	"without a heading":         {"kettle,12\ncopper,3\n", "kettle=12|copper=3"},
	"without counts":            {"Page,Question\n/a,Is it safe?\n", "Is it safe?=0"},

	"the pages":           {"Top pages,Clicks,Impressions\nhttps://a.example/,3,40\nhttps://a.example/b,1,4\n", "export the queries"},
	"a stray comma":       {"Query,Impressions\nkettle, red,3\n", "line 2 has more cells"},
	"a stray quote":       {"Query,Impressions\n\"kettle,3\ncopper,4\n", "line 2 opens a quotation mark"},
	"a word for a count":  {"Query,Impressions\nkettle,many\n", "line 2 has \"many\""},
	"an old encoding":     {"kettle\ncaf\xe9\n", "line 2 is not in UTF-8"},
	"a workbook":          {"PK\x03\x04\x14", "workbook"},
	"nothing but a title": {"Top queries,Clicks\n", "no question"},
}

func TestFilesAsPeopleHaveThem(t *testing.T) {
	for name, file := range samples {
		questions, err := Parse(file.text)
		var got []string
		for _, question := range questions {
			got = append(got, fmt.Sprint(question.Text, "=", question.Count))
		}
		if err != nil && !strings.Contains(err.Error(), file.want) || err == nil && strings.Join(got, "|") != file.want {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, file.want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, file := range samples {
		f.Add(file.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		questions, err := Parse(text)
		if err == nil && len(questions) == 0 {
			t.Error("no question and no error")
		}
		for _, question := range questions {
			if question.Text == "" || question.Count < 0 || strings.Contains(question.Text, "\n") {
				t.Errorf("read %+v", question)
			}
		}
	})
}
