package verify

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/fixtures"
)

func logLine(address, path string, status int, userAgent string) string {
	return fmt.Sprintf(`%s - - [01/Dec/2026:10:00:00 +0100] "GET %s HTTP/1.1" %d 512 "-" "%s"`+"\n", address, path, status, userAgent)
}

func readLog(t *testing.T, v *Verifier, text string, forwardedFor bool) (*report.AccessLog, error) {
	files := map[string]io.Reader{"access.log": strings.NewReader(text)}
	return v.Logs(t.Context(), maps.All(files), LogOptions{ForwardedFor: forwardedFor, LookupTime: time.Minute, Progress: func(int) {}})
}

func TestLinesAsServersAndToolsWriteThem(t *testing.T) {
	const rest = ` [01/Dec/2026:10:00:00 +0100] "GET /a?b=\"c\" HTTP/1.1" 200 - "https://x.test/\"GPTBot" "Googlebot"`
	for _, head := range []string{
		"192.0.2.1 - -", "site.test:443 192.0.2.1 - -", "web-1  | 192.0.2.1 - -", "access.log:12:192.0.2.1 - -", "192.0.2.1:51234 - -",
		"::ffff:192.0.2.1 - ann", "192.0.2.1 - 192.0.2.99 - -", "192.0.2.99, 192.0.2.1 - -", "Dec  1 10:00:00 web nginx[7]: 192.0.2.1 - -",
		"192.0.2.1 site.test -", "192.0.2.1 site.test:8080 ann",
	} {
		e, err := parseLine(head + rest)
		if err != nil || e.addr.String() != "192.0.2.1" || e.path() != "/a" || e.status != 200 || e.userAgent != "Googlebot" {
			t.Errorf("%s: %+v, %v", head, e, err)
		}
	}
}

func TestALogIsCountedByCrawlerAndEachAddressIsLookedUpOnce(t *testing.T) {
	v, dns := onLoopback(t, "/list", records)
	text := strings.Repeat(logLine("198.51.100.1", "/a?x", 200, "Googlebot")+logLine("198.51.100.1", "/b", 403, "Googlebot"), batchSize/2+1) +
		logLine("198.51.100.99", "/", 403, "Googlebot") + logLine("198.51.100.99", "/", 403, "bingbot") + logLine("10.0.0.1", "/", 200, "Googlebot") +
		logLine("192.0.2.17", "/", 429, "GPTBot") + logLine("198.51.100.50", "/", 200, "Firefox") + "\n" + strings.Repeat("x", 3*maxLineBytes)
	log, err := readLog(t, v, text, false)
	if err != nil {
		t.Fatal(err)
	}
	google := log.Crawlers[0]
	if google.Verified.String() != "200 ×25001, 403 ×25001" || google.Impostor.Visits != 1 || google.Unknown.Visits != 1 || google.Pages != 2 || log.Unparsed != 3 {
		t.Errorf("%+v", log)
	}
	var findings []string
	for _, f := range log.Findings {
		findings = append(findings, fmt.Sprint(f.Severity, " ", f.ID, " ", f.Subject))
	}
	want := []string{"critical crawler-refused Googlebot", "info crawler-impostors Googlebot", "info crawler-refused GPTBot", "info crawler-impostors bingbot"}
	if !slices.Equal(findings, want) {
		t.Errorf("findings = %q", findings)
	}
	if asked := dns.Asked(); len(asked) != 3 {
		t.Errorf("DNS was asked for %q", asked)
	}
}

func TestLookupsEndAtTheCapOrWithADeadServer(t *testing.T) {
	var text string
	for i := range 200 {
		text += logLine(fmt.Sprint("198.51.100.", i+1), "/", 200, "Googlebot")
	}
	text += logLine("192.0.2.17", "/", 200, "Googlebot")

	v, dns := onLoopback(t, "/list", nil)
	v.dns.limit = 5
	log, _ := readLog(t, v, text, false)
	if verified, impostor, unknown := log.Visits(); verified != 1 || impostor != 5 || unknown != 195 || len(dns.Asked()) != 5 || !log.Incomplete {
		t.Errorf("at the cap: %d, %d, %d, %q", verified, impostor, unknown, log.Caveats)
	}

	v, _ = onLoopback(t, "/list", map[string]string{"*": fixtures.DNSFails})
	log, _ = readLog(t, v, text, false)
	if _, _, unknown := log.Visits(); unknown != 200 || len(v.dns.hosts) > 100 || !log.Incomplete {
		t.Errorf("with a dead server: %d unknown after %d lookups", unknown, len(v.dns.hosts))
	}
}

func TestForwardedForIsBelievedOnlyFromAProxy(t *testing.T) {
	v, _ := onLoopback(t, "/list", nil)
	forwarded := func(peer, chain string) string {
		return strings.TrimSpace(logLine(peer, "/", 200, "GPTBot")) + ` "` + chain + "\"\n"
	}
	text := forwarded("10.0.0.1", "192.0.2.17, 172.64.0.1") + forwarded("10.0.0.1", "192.0.2.17, 198.51.100.9") + forwarded("198.51.100.9", "192.0.2.17") + forwarded("10.0.0.1", "-")
	for believe, want := range map[bool]string{true: "1 2 1", false: "0 0 4"} {
		if log, _ := readLog(t, v, text, believe); fmt.Sprint(log.Visits()) != want {
			t.Errorf("believed: %v, visits = %s, want %s", believe, fmt.Sprint(log.Visits()), want)
		}
	}
}

func TestEveryLineEndingEndsALine(t *testing.T) {
	v, _ := onLoopback(t, "/list", nil)
	line := strings.TrimSpace(logLine("192.0.2.17", "/", 200, "GPTBot"))
	if log, err := readLog(t, v, "\ufeff"+line+"\r"+line+"\r\n"+line+"\nother", false); err != nil || log.Crawlers[0].Verified.Visits != 3 || !strings.Contains(log.Caveats[0], "line 4 of") {
		t.Errorf("%+v, %v", log, err)
	}
}

func TestPackedAndUnreadableLogs(t *testing.T) {
	v, _ := onLoopback(t, "/list", nil)
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	fmt.Fprint(w, logLine("192.0.2.17", "/", 200, "GPTBot"))
	w.Close()
	for text, incomplete := range map[string]bool{packed.String(): false, packed.String()[:packed.Len()-4]: true} {
		if log, err := readLog(t, v, text, false); err != nil || log.Crawlers[0].Verified.Visits != 1 || log.Incomplete != incomplete {
			t.Errorf("%+v, %v", log, err)
		}
	}
	for text, want := range map[string]string{
		"\n": "empty", "PK\x03\x04": "unpack", `{"ip": "192.0.2.1"}`: "line 1 of access.log",
		`192.0.2.1 - - [01/Dec/2026:10:00:00 +0100] "GET / HTTP/1.1" 200 5`: "no user agent",
		logLine("crawl-1.googlebot.com", "/", 200, "Googlebot"):             "no IP address",
	} {
		if _, err := readLog(t, v, text, false); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: error = %v, want %q", text, err, want)
		}
	}
}

func TestVisitsPastWhatIsKeptAreCountedAndTold(t *testing.T) {
	v, _ := onLoopback(t, "/list", nil)
	for past := range 2 {
		var text strings.Builder
		for i := range 10_000 + past {
			text.WriteString(logLine("192.0.2.17", fmt.Sprint("/", i), 200, "GPTBot"))
		}
		for i := range 5000 + past {
			text.WriteString(logLine(fmt.Sprintf("2001:db8:2::%x", i+1), "/", 200, "GPTBot"))
		}
		log, err := readLog(t, v, text.String(), false)
		if err != nil {
			t.Fatal(err)
		}
		c, told := log.Crawlers[0], strings.Contains(fmt.Sprint(log.Caveats), "addresses of GPTBot are chosen from the first 5000")
		if c.Verified.Visits != 10_000+past || c.Pages != 10_000 || c.MorePages != (past > 0) || len(c.TopPages) != 20 {
			t.Errorf("%d visits to %d pages (more: %t), of which %d are listed", c.Verified.Visits, c.Pages, c.MorePages, len(c.TopPages))
		}
		if c.Impostor.Visits != 5000+past || len(c.TopAddresses) != 1+20 || told != (past > 0) {
			t.Errorf("%d impostors, %d addresses listed, %q", c.Impostor.Visits, len(c.TopAddresses), log.Caveats)
		}
	}
}

func TestNobodyIsAnImpostorBehindAnUndeclaredCDN(t *testing.T) {
	refused, genuine := logLine("198.51.100.99", "/", 403, "Googlebot"), logLine("192.0.2.17", "/", 200, "Googlebot")
	forwarded := strings.TrimSpace(refused) + ` "192.0.2.17"` + "\n"
	for _, test := range []struct {
		name, text           string
		impostors, unsettled int
	}{
		{"no real visit", refused + refused, 0, 2},
		{"most lines are forwarded", genuine + forwarded + forwarded, 0, 2},
		{"an impostor beside the real crawler", genuine + refused, 1, 0},
		{"an impostor who says that it was forwarded", genuine + genuine + forwarded, 1, 0},
	} {
		v, _ := onLoopback(t, "/list", nil)
		log, err := readLog(t, v, test.text, false)
		if err != nil {
			t.Fatal(err)
		}
		if got := log.Crawlers[0]; got.Impostor.Visits != test.impostors || got.UnknownTurnedAway != test.unsettled {
			t.Errorf("%s: %d impostors and %d unsettled, want %d and %d", test.name, got.Impostor.Visits, got.UnknownTurnedAway, test.impostors, test.unsettled)
		}
	}
}
