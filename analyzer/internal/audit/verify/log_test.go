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

	"github.com/unscripted-project/unscripted/analyzer/internal/audit/verify/accesslog"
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

func TestALogIsCountedByCrawlerAndEachAddressIsLookedUpOnce(t *testing.T) {
	v, dns := onLoopback(t, "/list", records)
	text := strings.Repeat(logLine("198.51.100.1", "/a?x", 200, "Googlebot")+logLine("198.51.100.1", "/b", 403, "Googlebot"), batchSize/2+1) +
		logLine("198.51.100.99", "/", 403, "Googlebot") + logLine("198.51.100.99", "/", 403, "bingbot") + logLine("10.0.0.1", "/", 200, "Googlebot") +
		logLine("192.0.2.17", "/", 429, "GPTBot") + logLine("198.51.100.50", "/", 200, "Firefox") + "\n" + strings.Repeat("x", 3*accesslog.MaxLineBytes)
	log, err := readLog(t, v, text, false)
	if err != nil {
		t.Fatal(err)
	}
	google := log.Crawlers[0]
	if google.Verified.String() != "200 ×10001, 403 ×10001" || google.Impostor.Visits != 1 || google.Unknown.Visits != 1 || google.Pages != 2 || log.Unparsed != 3 {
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

func TestAVisitorBeforeABalancerIsNoImpostor(t *testing.T) {
	direct := logLine("192.0.2.18", "/", 200, "GPTBot")
	for head, want := range map[string]report.Authenticity{
		"192.0.2.17 10.0.0.5":               report.Genuine,
		"192.0.2.17, 203.0.113.200":         report.Genuine,
		"192.0.2.17 198.51.100.9":           report.Undecided,
		"192.0.2.17, 198.51.100.9 10.0.0.5": report.Impostor,
		"198.51.100.9 10.0.0.5":             report.Impostor,
		"192.0.2.17:443 198.51.100.9":       report.Impostor,
	} {
		v, _ := onLoopback(t, "/list", nil)
		if want == report.Undecided {
			v.proxies = nil
		}
		log, err := readLog(t, v, direct+direct+logLine(head, "/", 200, "GPTBot"), false)
		if err != nil {
			t.Fatal(err)
		}
		verified, impostor, unknown := log.Visits()
		if got := (map[report.Authenticity]int{report.Genuine: verified - 2, report.Impostor: impostor, report.Undecided: unknown}); got[want] != 1 {
			t.Errorf("%s: %v, want %s", head, got, want)
		}
	}
}

func TestACDNsLogNamesImpostorsAndItsOwnRefusals(t *testing.T) {
	v, _ := onLoopback(t, "/list", nil)
	line := func(address string, origin int) string {
		return fmt.Sprintf(`{"ClientIP":%q,"ClientRequestURI":"/","ClientRequestUserAgent":"OAI-SearchBot","EdgeResponseStatus":403,`+
			`"OriginResponseStatus":%d,"EdgeStartTimestamp":1796910900}`+"\n", address, origin)
	}
	if log, err := readLog(t, v, line("198.51.100.9", 0), false); err != nil || log.Crawlers[0].Impostor.Visits != 1 {
		t.Errorf("an impostor alone: %+v, %v", log, err)
	}
	log, err := readLog(t, v, line("192.0.2.17", 0)+line("192.0.2.17", 403), false)
	if err != nil || log.Crawlers[0].RefusedByCDN != 1 || !log.Formats[0].IsCDN || log.Days[0].Refused != 2 {
		t.Errorf("refusals: %+v, %v", log, err)
	}
}

func TestPagesAreToldApartAsACrawlDoes(t *testing.T) {
	v, _ := onLoopback(t, "/list", nil)
	var text string
	for path := range strings.FieldsSeq(`/?p=12 /?p=13 /?p=12&utm_source=x /robots.txt /a.CSS?v=1 /sitemap.xml /guide.pdf
		/reset?token=abc /caf\xC3\xA9 /caf%c3%a9 /100%`) {
		text += logLine("192.0.2.17", path, 200, "GPTBot")
	}
	log, err := readLog(t, v, text, false)
	if err != nil {
		t.Fatal(err)
	}
	got := map[string]int{}
	for _, page := range log.Crawlers[0].TopPages {
		got[page.Path] = page.Visits
	}
	if want := (map[string]int{"/?p=12": 2, "/?p=13": 1, "/guide.pdf": 1, "/reset?token=…": 1, "/caf%C3%A9": 2, "/100%25": 1}); !maps.Equal(got, want) {
		t.Errorf("pages = %v", got)
	}
}

func TestManyMissingPagesAreAFinding(t *testing.T) {
	for _, test := range []struct {
		address, path  string
		missing, found int
		isFinding      bool
	}{
		{"192.0.2.17", "/gone", 43, 17, true},
		{"192.0.2.17", "/gone", 3, 57, false},
		{"192.0.2.17", "/robots.txt", 43, 17, false},
		{"198.51.100.9", "/gone", 43, 17, false},
	} {
		v, _ := onLoopback(t, "/list", nil)
		text := strings.Repeat(logLine(test.address, test.path, 404, "ChatGPT-User"), test.missing) +
			strings.Repeat(logLine("192.0.2.17", "/", 200, "ChatGPT-User"), test.found)
		log, err := readLog(t, v, text, false)
		if err != nil {
			t.Fatal(err)
		}
		if slices.ContainsFunc(log.Findings, func(f report.Finding) bool { return f.ID == "crawler-not-found" }) != test.isFinding {
			t.Errorf("%+v: %+v", test, log.Findings)
		}
	}
}
