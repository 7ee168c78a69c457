package verify

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/internal/judge/engine"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/fixtures"
)

// onLoopback points every list at the path on a server of the test's, so that no vendor is ever asked.
func onLoopback(t *testing.T, path string, records map[string]string) (*Verifier, *fixtures.DNS) {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/list":
			fmt.Fprint(w, `{"prefixes": [{"ipv4Prefix": "192.0.2.16/28"}, {"ipv6Prefix": "2001:db8:1::/48"}]}`)
		case "/page":
			fmt.Fprint(w, `<pre>{<b>&quot;ip_prefix&quot;</b>: &quot;192.0.2.17&quot;}</pre>`)
		case "/lines":
			fmt.Fprint(w, "# ours\r\n192.0.2.17\r\n")
		case "/moved":
			http.Redirect(w, r, "/list", http.StatusFound)
		case "/none":
			fmt.Fprint(w, `{"prefixes": []}`)
		case "/cut":
			fmt.Fprint(w, `{"prefixes": [{"ipv4Prefix": "192.0.2.64/28"}, {"ipv4`)
		case "/wall":
			fmt.Fprint(w, "Access denied for\n203.0.113.9\n")
		case "/long":
			fmt.Fprint(w, "192.0.2.17", strings.Repeat(" ", 5_000_001-len("192.0.2.17")))
		case "/slow":
			<-r.Context().Done()
		case "/broken":
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	}))
	t.Cleanup(server.Close)
	dns, ranges := fixtures.ServeDNS(t, records), map[string]string{}
	for _, c := range known().Crawlers {
		if c.Ranges != "" {
			ranges[c.Token] = server.URL + path
		}
	}
	v, err := New(Config{Client: server.Client(), DNS: dns.Addr, Ranges: ranges, MaxLookups: 1000, Proxies: []netip.Prefix{netip.MustParsePrefix("203.0.113.128/25")}})
	if err != nil {
		t.Fatal(err)
	}
	return v, dns
}

var records = map[string]string{
	"198.51.100.1": "Crawl-1.googlebot.com", "crawl-1.googlebot.com": "198.51.100.1",
	"2001:db8::1": "crawl-6.googlebot.com", "crawl-6.googlebot.com": "2001:db8::1",
	"198.51.100.2": "crawl-1.googlebot.com",
	"198.51.100.3": "a.notgooglebot.com", "a.notgooglebot.com": "198.51.100.3",
	"198.51.100.4": "googlebot.com.other.test", "googlebot.com.other.test": "198.51.100.4",
	"198.51.100.5": fixtures.DNSFails, "198.51.100.6": fixtures.DNSSilent, "198.51.100.7": fixtures.DNSEmpty,
	"198.51.100.8": "crawl-8.googlebot.com", "crawl-8.googlebot.com": fixtures.DNSFails,
	"198.51.100.9": "google-proxy-9.google.com", "google-proxy-9.google.com": "198.51.100.9",
}

func TestAnAddressIsAnImpostorOnlyIfEveryCheckSaysNo(t *testing.T) {
	const yes, no, unknown = report.Genuine, report.Impostor, report.Undecided
	for _, test := range []struct {
		address, crawler, list string
		want                   report.Authenticity
		why                    string
	}{
		{"192.0.2.16", "gptbot", "/list", yes, "192.0.2.16/28"},
		{"::ffff:192.0.2.31", "GPTBot", "/moved", yes, ""},
		{"[2001:db8:1::5]:443", "GPTBot", "/list", yes, ""},
		{"192.0.2.17", "Amzn-User", "/page", yes, ""},
		{"192.0.2.17", "GPTBot", "/lines", yes, ""},
		{"192.0.2.15", "GPTBot", "/list", no, "not listed"},
		{"192.0.2.32", "GPTBot", "/list", no, "not listed"},
		{"192.0.2.17", "GPTBot", "/empty", unknown, "empty"},
		{"192.0.2.17", "GPTBot", "/none", unknown, "empty"},
		{"192.0.2.17", "GPTBot", "/cut", unknown, "damaged"},
		{"192.0.2.17", "GPTBot", "/wall", unknown, "no list"},
		{"192.0.2.17", "GPTBot", "/broken", unknown, "503"},
		{"192.0.2.17", "GPTBot", "/slow", unknown, "could not be read"},
		{"198.51.100.1", "Googlebot", "/broken", yes, "leads back"},
		{"2001:db8::1", "Googlebot", "/list", yes, "leads back"},
		{"198.51.100.1", "bingbot", "/list", no, "not one of"},
		{"198.51.100.2", "Googlebot", "/list", no, "does not lead back"},
		{"198.51.100.3", "Googlebot", "/list", no, "not one of"},
		{"198.51.100.4", "Googlebot", "/list", no, "not one of"},
		{"198.51.100.7", "Googlebot", "/list", no, "no name"},
		{"198.51.100.99", "Googlebot", "/list", no, "no name"},
		{"198.51.100.99", "Googlebot", "/broken", unknown, "503"},
		{"198.51.100.5", "Googlebot", "/list", unknown, "failed: server misbehaving"},
		{"198.51.100.6", "Googlebot", "/list", unknown, "in time"},
		{"198.51.100.8", "Googlebot", "/list", unknown, "would confirm"},
		{"198.51.100.9", "Googlebot", "/list", unknown, "other people"},
		{"198.51.100.0", "Googlebot", "/list", unknown, "anonymised"},
		{"198.51.100.1", "Bytespider", "/list", unknown, "no list of addresses or host names"},
		{"10.0.0.1", "Googlebot", "/list", unknown, "private"},
		{"::1", "Googlebot", "/list", unknown, "private"},
		{"172.64.0.1", "Googlebot", "/list", unknown, "Cloudflare"},
		{"203.0.113.200", "Googlebot", "/list", unknown, "your proxy"},
	} {
		v, _ := onLoopback(t, test.list, records)
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		got, err := v.Address(ctx, test.address, test.crawler)
		cancel()
		if err != nil || got.Answer != test.want || !strings.Contains(strings.Join(got.Evidence, " "), test.why) {
			t.Errorf("%+v: got %+v, %v", test, got, err)
		}
	}
}

func TestAListOneByteTooLongProvesNothing(t *testing.T) {
	v, _ := onLoopback(t, "/long", nil)
	got, err := v.Address(t.Context(), "192.0.2.17", "GPTBot")
	if err != nil || got.Answer != report.Undecided || !strings.Contains(fmt.Sprint(got.Evidence), "larger than 5 MB") {
		t.Errorf("%+v, %v", got, err)
	}
}

func TestWhatAUserAgentClaims(t *testing.T) {
	for userAgent, want := range map[string]string{
		"Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)": "Googlebot",
		"Googlebot-Image/1.0":                                "Googlebot",
		"Mozilla/5.0 (compatible; YandexAdditionalBot/3.0)":  "YandexAdditionalBot",
		"adidxbot/2.0; +http://www.bing.com/bingbot.htm":     "",
		"Reader/1.0 (like Googlebot)":                        "",
		"Claude-User (claude-code/2.1)":                      "",
		"Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36": "",
	} {
		if c := claimedBy(userAgent); (c == nil) != (want == "") || c != nil && c.Token != want {
			t.Errorf("%s claims %+v, want %q", userAgent, c, want)
		}
	}
}

func TestEveryCrawlerOfTheRosterHasARowWithASource(t *testing.T) {
	for _, vendor := range engine.Known().Vendors {
		for _, token := range slices.Concat(vendor.Search, vendor.Training, vendor.User) {
			// The -Extended tokens are for robots.txt alone, and never visit.
			if c := claimedBy(token); !strings.HasSuffix(token, "-Extended") && (c == nil || c.Token != token || c.Source == "") {
				t.Errorf("%s has the row %+v", token, c)
			}
		}
	}
}
