package verify

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"
)

func FuzzParseLine(f *testing.F) {
	f.Add(logLine("192.0.2.1", "/a?b", 200, "Googlebot"))
	f.Add(`site.test:443 [2001:db8::1]:80 - ann [2026-12-01T10:00:00Z] "-" 400 0 "-" "\"" "192.0.2.9"`)
	f.Fuzz(func(t *testing.T, line string) {
		e, err := parseLine(line)
		if err == nil && (!e.addr.IsValid() || e.status < 0 || e.status > 999 || !utf8.ValidString(e.path()) || strings.Contains(e.path(), "?")) {
			t.Errorf("%+v", e)
		}
	})
}

// FuzzWhatAVisitorSends checks that no user name, path or user agent changes the address or the status that is read.
func FuzzWhatAVisitorSends(f *testing.F) {
	f.Add("-", "/", "Googlebot")
	f.Add("192.0.2.99 - [x]", `/" 200 1 "`, `\`)
	escape := strings.NewReplacer(`"`, `\"`, `\`, `\\`).Replace
	f.Fuzz(func(t *testing.T, user, path, userAgent string) {
		for _, host := range []string{"-", "site.test"} {
			line := fmt.Sprintf(`192.0.2.1 %s %s [01/Dec/2026:10:00:00 +0100] "GET %s HTTP/1.1" 403 5 "-" "%s"`, host, escape(user), escape(path), escape(userAgent))
			if e, err := parseLine(line); err != nil || e.addr.String() != "192.0.2.1" || e.status != 403 || e.userAgent != escape(userAgent) {
				t.Errorf("%s: %+v, %v", line, e, err)
			}
		}
	})
}
