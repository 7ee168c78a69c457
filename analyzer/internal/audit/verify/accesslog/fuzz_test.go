package accesslog

import (
	"fmt"
	"strings"
	"testing"
)

func FuzzRead(f *testing.F) {
	for _, text := range samples {
		f.Add(text[:min(len(text), 2000)])
	}
	f.Add(`site.test:443 [2001:db8::1]:80 - ann [2026-12-01T10:00:00Z] "-" 400 0 "-" "\"" "192.0.2.9"`)
	f.Fuzz(func(t *testing.T, text string) {
		_ = NewReader().Read(strings.NewReader(text), func(l Line) bool {
			if l.Problem == nil && (!l.Addr.IsValid() || l.Status < 0 || l.Status > 999 || l.Format == nil) {
				t.Errorf("%+v", l)
			}
			return true
		})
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
			if e, err := NewReader().parseLine([]byte(line)); err != nil || e.Addr.String() != "192.0.2.1" || e.Status != 403 || e.UserAgent != escape(userAgent) {
				t.Errorf("%s: %+v, %v", line, e, err)
			}
		}
	})
}
