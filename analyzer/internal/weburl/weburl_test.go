package weburl

import (
	"strings"
	"testing"
)

func TestParse(t *testing.T) {
	for typed, want := range map[string]string{
		"shop.example":                    "https://shop.example/",
		"  HTTPS://Shop.Example:443/A \n": "https://shop.example/A",
		"\u00a0//shop.example/a/../b":     "https://shop.example/b",
		"shop.example:8080/a":             "http://shop.example:8080/a",
		"shop.example:443":                "https://shop.example/",
		"localhost:3000":                  "http://localhost:3000/",
		"127.0.0.1/a":                     "http://127.0.0.1/a",
		"[::1]:81":                        "http://[::1]:81/",
		"Сад.рф/груши?сорт=две груши":    "https://xn--80ai1b.xn--p1ai/%D0%B3%D1%80%D1%83%D1%88%D0%B8?%D1%81%D0%BE%D1%80%D1%82=%D0%B4%D0%B2%D0%B5%20%D0%B3%D1%80%D1%83%D1%88%D0%B8",
		"shop.example/50%-off?a=1;b=%":   "https://shop.example/50%25-off?a=1;b=%",
		"shop.example/a%2Fb?x=5%":        "https://shop.example/a%2Fb?x=5%",
		"docs.example/#/guide":           "https://docs.example/#/guide",
		"shop.example/go?to=http://x.y/": "https://shop.example/go?to=http://x.y/",
	} {
		if got, err := Parse(typed); err != nil || got.String() != want {
			t.Errorf("Parse(%q) = %v, %v; want %s", typed, got, err, want)
		}
	}
}

func TestParseNamesTheFault(t *testing.T) {
	for typed, want := range map[string]string{
		"":                                "no host",
		"https://":                        "no host",
		"/about.us":                       "no host",
		"./dist":                          "not a host name",
		"file:///etc/hosts":               `not "file"`,
		"javascript:alert(1)":             `not "javascript"`,
		"htps://shop.example":             `not "htps"`,
		"two words":                       "not a host name",
		"shop..example":                   "not a host name",
		"shop.example:99999":              "not a port",
		"https://ann:secret@shop.example": "--header",
		strings.Repeat("a", maxLength+1):  "longer than",
	} {
		_, err := Parse(typed)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("Parse(%.40q) = %v; want an error with %q", typed, err, want)
		}
	}
}

func TestOnSite(t *testing.T) {
	for _, c := range []struct {
		a, b string
		want bool
	}{
		{"shop.co.uk", "http://www.shop.co.uk:8080/", true},
		{"shop.co.uk", "https://other.co.uk/", false},
		{"a.github.io", "https://b.github.io/", false},
		{"127.0.0.1:1", "ws://127.0.0.1:2/", true},
		{"127.0.0.1", "http://127.1.0.1/", false},
		{"localhost", "http://intranet/", false},
	} {
		u, _ := Parse(c.a)
		if got := OnSite(u, c.b); got != c.want {
			t.Errorf("OnSite(%s, %s) = %v", c.a, c.b, got)
		}
	}
}

func TestResolve(t *testing.T) {
	base, _ := Parse("shop.example/a/b")
	for reference, want := range map[string]string{
		"/caf\xe9":      "https://shop.example/caf%E9",
		"/q?":           "https://shop.example/q?",
		"/ship\n\tping": "https://shop.example/shipping",
		`..\c\d`:        "https://shop.example/c/d",
	} {
		if got, err := Resolve(base, reference); err != nil || got.String() != want {
			t.Errorf("Resolve(%q) = %v, %v; want %s", reference, got, err, want)
		}
	}
}
