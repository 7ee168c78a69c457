package lookup

import (
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func FuzzReadWHOIS(f *testing.F) {
	const domain = "xn--e1afmkfd.xn--p1ai"
	f.Add(whoisRecord)
	f.Add("Domain Name: " + domain + "\nDomain Status: ok https://icann.example/epp\nCreation Date: 2001-02-03\nRegistrant Organization: REDACTED\n")
	f.Add("No entries found for the selected source(s).\n")
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) {
			t.Skip()
		}
		r, err := readWHOIS(text, domain)
		if (r == nil) == (err == nil) {
			t.Fatalf("got %v and %v", r, err)
		}
		if other, _ := readWHOIS(strings.ReplaceAll(text, "\n", "\r\n"), domain); !reflect.DeepEqual(r, other) {
			t.Errorf("got %+v, but %+v with other line ends", r, other)
		}
		if r == nil {
			return
		}
		for _, value := range []string{r.Registrar, r.Registrant, r.TaxpayerID} {
			if !strings.Contains(text, value) || strings.Contains(value, "\n") {
				t.Errorf("%q is not from one line of the answer", value)
			}
		}
		if !slices.Equal(r.Statuses, tidy(r.Statuses)) || !slices.Equal(r.NameServers, tidy(r.NameServers)) {
			t.Errorf("%q and %q are not tidy", r.Statuses, r.NameServers)
		}
	})
}
