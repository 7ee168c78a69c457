package urllist

import (
	"slices"
	"strings"
	"testing"

	"github.com/unscripted-project/unscripted/analyzer"
)

func TestListsAsPeopleSaveThem(t *testing.T) {
	both := []string{"https://example.com/a,b", "example.org"}
	for _, test := range []struct {
		name, text string
		want       []string
		skipped    []int
	}{
		{"plain", "https://example.com/a,b\nexample.org", both, nil},
		{"heading and comments", "URL\r\n\r\n  https://example.com/a,b \r\n# later\r\nexample.org\r\n", both, nil},
		{"quoted", "Title,Address,Clicks\nFirst,\"https://example.com/a,b\",3\n,,\nX,example.org,", both, nil},
		{"semicolons and CR", "Seite;Klicks\rhttps://example.com/a,b;3\rexample.org;4", both, nil},
		{"title above the headings", "Top pages\nURL;Clicks\nhttps://example.com/a,b;3\nexample.org", both, []int{1}},
		{"names that look like hosts", "Node.js\thttps://example.com/a,b\nindex.html\texample.org", both, nil},
		{"bullets", "- https://example.com/a,b  # first\n- example.org;", both, nil},
		{"Excel's separator", "\"sep=|\"\nFirst|https://example.com/a,b\nSecond|example.org", both, nil},
		{"a cell of several lines", "URL,Note\r\n\"https://example.com/a,b\",\"One\r\n\r\nTwo\"\r\nexample.org,", both, nil},
		{"commas in addresses", "example.com/?ids=1,2\nexample.com/0,15,3.html", []string{"example.com/?ids=1,2", "example.com/0,15,3.html"}, nil},
		{"no headings", "example.com/?id=1,20\nexample.org,3", []string{"example.com/?id=1", "example.org"}, nil},
		{"a mistyped first line", "htp://example.com/\nexample.org", []string{"example.org"}, []int{1}},
		{"a path without its slash", "p/1.html\nexample.org", []string{"example.org"}, []int{1}},
		{"few websites", "Name,Website,LinkedIn\nA,a.com,linkedin.com/a\nB,n/a,linkedin.com/b\nC,-,linkedin.com/c", []string{"a.com"}, []int{3, 4}},
		{"a street address", "Address,Link\n1 Quay Street,a.com", []string{"a.com"}, nil},
		{"two on a line", "example.org\na.test，b.test\nexample.org/港、船", []string{"example.org", "example.org/港、船"}, []int{2}},
		{"a total", "URL,Clicks\nexample.org,3\nTotal,3", []string{"example.org"}, []int{3}},
		{
			"a CRM's export", "Name,Website,LinkedIn\nA,,https://linkedin.com/a\nB,WWW.Example.COM,https://linkedin.com/b",
			[]string{"WWW.Example.COM"}, []int{2},
		},
	} {
		list, err := Parse(test.text, Options{})
		var skipped []int
		for _, row := range list.Skipped {
			skipped = append(skipped, row.Line)
		}
		if err != nil || !slices.Equal(list.Addresses, test.want) || !slices.Equal(skipped, test.skipped) {
			t.Errorf("%s: got %q, skipped %v, error %v; want %q, skipped %v", test.name, list.Addresses, list.Skipped, err, test.want, test.skipped)
		}
	}
}

func TestAListThatIsRefusedNamesTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"Old,New\nexample.com/a,example.com/b":          "column 1 (Old) or 2 (New)",
		"Name,Website,LinkedIn\nA,,linkedin.com/a":      "column 2 (Website) or 3 (LinkedIn)",
		"https://example.com/ https://example.org/":     "more than one address",
		"a.test、b.test":                                 "more than one address",
		"https://a.test/、https://b.test/":               "more than one address",
		"https://a.test、b.test":                         "cannot be part of a domain",
		"https://example.com/ferry Timetable":           "has a space",
		`["https://example.com/"]`:                      "not a list in plain text",
		strings.Repeat("Note\n", 101) + "example.org":   "first 100 lines hold no address",
		"URL,Note\nexample.com,\"open\nexample.org,x\n": "never closed",
		"/about":                      "needs the site's URL",
		"URL\n":                       "holds no address",
		"PK\x03\x04\x00":              "save it as CSV",
		"https://example.com/caf\xe9": "not in UTF-8",
	} {
		if _, err := Parse(text, Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q gave %v, want %s", text, err, want)
		}
	}
}

func TestAColumnCanBeNamed(t *testing.T) {
	for _, column := range []string{"new", "2"} {
		list, err := Parse("Old,New\nexample.com/a,example.com/b", Options{Column: column})
		if err != nil || !slices.Equal(list.Addresses, []string{"example.com/b"}) {
			t.Errorf("column %s gave %q, %v", column, list.Addresses, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"https://example.com/a,b\nexample.org", "Title;URL\r\n\"A;B\";/a\r\n", "# pages\n- localhost:80/a # first"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		list, err := Parse(text, Options{AllowPaths: true})
		if (err == nil) != (len(list.Addresses) > 0) {
			t.Fatalf("%q, %v", list.Addresses, err)
		}
		for _, address := range list.Addresses {
			if _, _, err := analyzer.Locate(address); err != nil && address[0] != '/' {
				t.Errorf("%q cannot be crawled: %v", address, err)
			}
		}
	})
}

func TestASkippedRowThatMayBeAPageIsMistyped(t *testing.T) {
	for row, want := range map[string]bool{
		"B,p2.html": true, "B,/caf\xe9": true, "B, Inc,/p2.html": true, "/p2.html": true, "B,": false, "B,n/a": false, "Total,12": false,
	} {
		list, err := Parse("Name,URL\nA,/p1.html\n"+row, Options{AllowPaths: true})
		if err != nil || len(list.Skipped) != 1 || list.Skipped[0].IsMistyped != want {
			t.Errorf("%q gave %+v, %v", row, list.Skipped, err)
		}
	}
}
