package accesslog

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
)

const (
	combinedLine = `site.test:443 192.0.2.1 - - [10/Dec/2026:14:55:00 +0100] "GET /a%20b?c=1 HTTP/1.1" 403 5 "-" "Some Bot"`
	caddyLine    = `{"level":"error","ts":1796910900.5,"logger":"http.log.access.log0","msg":"handled request","request":{"remote_ip":"10.0.0.1",` +
		`"client_ip":"192.0.2.1","method":"GET","host":"site.test","uri":"/a%20b?c=1","headers":{"User-Agent":["Some Bot"]}},"status":403}`
	nginxLine = `{"time_local":"10/Dec/2026:14:55:00 +0100","remote_addr":"192.0.2.1","request":"GET /a%20b?c=1 HTTP/1.1","status":"403",` +
		`"host":"site.test","http_user_agent":"Some Bot"}`
	cloudflareLine = `{"ClientIP":"192.0.2.1","ClientRequestHost":"site.test","ClientRequestMethod":"GET","ClientRequestURI":"/a%20b?c=1",` +
		`"ClientRequestUserAgent":"Some Bot","EdgeResponseStatus":403,"EdgeStartTimestamp":1796910900000000123,"ParentRayID":"00"}`
	vercelLine = `{"deploymentId":"d","source":"lambda","host":"x.vercel.test","path":"/[page]","requestId":"r1","proxy":{"method":"GET",` +
		`"timestamp":1796910900123,"host":"site.test","path":"/a%20b?c=1","userAgent":["Some Bot"],"statusCode":403,"clientIp":"192.0.2.1"}}`
	cloudFrontNames = "date time x-edge-location c-ip cs-method cs-uri-stem sc-status cs(User-Agent) cs-uri-query x-host-header"
	cloudFrontRow   = "2026-12-10\t13:55:00\tFRA1\t192.0.2.1\tGET\t/a%2520b\t403\tSome%20Bot\tc=1\tsite.test"
	cloudFrontLog   = "#Version: 1.0\n#Fields: " + cloudFrontNames + "\n" + cloudFrontRow

	theVisit = "192.0.2.1 2026-12-10 13:55:00 GET site.test /a%20b?c=1 403 Some Bot"
)

func quoted(cell string) string { return `"` + strings.ReplaceAll(cell, `"`, `""`) + `"` }

// samples each hold theVisit, and no other.
var samples = map[string]string{
	"combined": combinedLine, "Caddy": caddyLine, "nginx": nginxLine, "Cloudflare": cloudflareLine, "Vercel": vercelLine, "CloudFront": cloudFrontLog,

	"Caddy with its messages": `{"level":"info","ts":1796910800.1,"msg":"serving"}` + "\n" +
		strings.Replace(caddyLine, "access.log0", "error.log0", 1) + "\n" + caddyLine,
	"Caddy in a container": "web-1  | " + caddyLine,
	"nginx with the query apart": `{"msec":"1796910900.001","remote_addr":"192.0.2.1","request_method":"GET","uri":"/a%20b","args":"c=1",` +
		`"status":403,"http_host":"site.test","user_agent":"Some Bot"}`,
	"Cloudflare with a Worker's request": cloudflareLine + "\n" + strings.Replace(cloudflareLine, `"00"`, `"8f1"`, 1),
	"Vercel with a build and a repeat":   `{"deploymentId":"d","source":"build","timestamp":1}` + "\n" + vercelLine + "\n" + vercelLine,
	"Vercel with a long message":         `{"message":"` + strings.Repeat("x", 256<<10) + `",` + vercelLine[1:],
	"Vercel with batches joined":         `{"deploymentId":"d","source":"build"}` + vercelLine,
	"Vercel in arrays":                   "[" + vercelLine + "," + vercelLine + "]\n[]\n[\n  " + vercelLine + "\n]",
	"JSON spread over lines":             strings.NewReplacer("{", "{\n  ", `,"`, ",\n  \"").Replace(caddyLine),
	"CloudFront without its header": "2026-12-10\t13:55:00\tFRA1\t5\t192.0.2.1\tGET\td.cloudfront.test\t/a%2520b\t403\t-\tSome%20Bot\tc=1\t-\tError\tid\t" +
		"site.test\thttps\t9\t0.1\t-\tTLSv1.3",
	"CloudFront from a spreadsheet": "#Version: 1.0;;;\n" + quoted("#Fields: "+cloudFrontNames) + ";;;\n;;;\n" +
		`"` + strings.ReplaceAll(cloudFrontRow, "\t", `";"`) + `"`,
	"CloudFront as CSV":           strings.ReplaceAll(cloudFrontNames, " ", ",") + "\n" + strings.ReplaceAll(cloudFrontRow, "\t", ","),
	"combined from a spreadsheet": quoted(combinedLine),
}

func readAll(text string) (visits []string, problems []error) {
	err := NewReader().Read(strings.NewReader(text), func(l Line) bool {
		if l.Problem == nil {
			visits = append(visits, fmt.Sprintf("%s %s %s %s %s %d %s", l.Addr, l.At.UTC().Format(time.DateTime), l.Method, l.Host, l.Target, l.Status, l.UserAgent))
		} else if !errors.Is(l.Problem, ErrNoRequest) {
			problems = append(problems, l.Problem)
		}
		return true
	})
	if err != nil {
		problems = append(problems, err)
	}
	return visits, problems
}

func TestEachFormatGivesTheSameVisitHoweverItIsSaved(t *testing.T) {
	for name, text := range samples {
		windows := strings.ReplaceAll(text, "\n", "\r\n") + "\r\n"
		wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
		var packed bytes.Buffer
		w := gzip.NewWriter(&packed)
		fmt.Fprint(w, wide)
		w.Close()
		for form, saved := range map[string]string{"plain": text, "BOM": "\ufeff" + windows, "UTF-16": wide, "gzip": packed.String()} {
			if visits, problems := readAll(saved); len(visits) != 1 || visits[0] != theVisit || problems != nil {
				t.Errorf("%s, %s: %q, %v", name, form, visits, problems)
			}
		}
	}
}

func TestEachFormOfTime(t *testing.T) {
	for _, text := range []string{
		"1796910900", "1796910900.25", "1796910900250", "1796910900250000000", "1.7969109002e+09", "2026-12-10T13:55:00Z",
		"2026-12-10T13:55:00.250Z", "2026-12-10T14:55:00.123456789+01:00", "2026-12-10T14:55:00.250+0100", "2026/12/10 13:55:00.250",
		"10.12.2026 13:55:00",
	} {
		if at, err := parseTime(text); err != nil || at.Unix() != 1796910900 {
			t.Errorf("%s: %v, %v", text, at, err)
		}
	}
}

func TestAnUnreadableLineNamesTheCause(t *testing.T) {
	for _, test := range []struct{ text, want string }{
		{strings.Replace(cloudflareLine, "ClientRequestUserAgent", "Other", 1), "lacks the user agent (ClientRequestUserAgent)"},
		{`{"who":"192.0.2.1","status":200}`, "address (remote_addr), the time (time_iso8601), the path (request_uri), the user agent"},
		{strings.Replace(cloudFrontLog, "c-ip", "other", 1), "lacks the visitor's address (c-ip)"},
		{strings.Replace(cloudFrontLog, "2026-12-10", "12/10/2026", 1), "spreadsheet"},
		{strings.Replace(cloudflareLine, "1796910900000000123", "1.79691E+18", 1), "spreadsheet"},
		{strings.ReplaceAll(cloudFrontLog, "\t", " "), "1 of the header's 10 fields"},
		{caddyLine[:100], "cut short"},
		{"[" + vercelLine + "," + vercelLine[:100], "breaks off at entry 2"},
		{`[{"message":"` + strings.Repeat("x", 2*MaxLineBytes), "larger than 1 MiB"},
	} {
		if _, problems := readAll(test.text); !strings.Contains(fmt.Sprint(problems), test.want) {
			t.Errorf("%.100s: %v, want %q", test.text, problems, test.want)
		}
	}
}

func TestLinesAsServersAndToolsWriteThem(t *testing.T) {
	const rest = ` [01/Dec/2026:10:00:00 +0100] "GET /a?b=\"c\" HTTP/1.1" 200 - "https://x.test/\"GPTBot" "Googlebot"`
	for head, host := range map[string]string{
		"192.0.2.1 - -": "", "web-1  | 192.0.2.1 - -": "", "access.log:12:192.0.2.1 - -": "", "192.0.2.1:51234 - -": "",
		"::ffff:192.0.2.1 - ann": "", "192.0.2.1 - 192.0.2.99 - -": "", "192.0.2.99, 192.0.2.1 - -": "",
		"Dec  1 10:00:00 web nginx[7]: 192.0.2.1 - -": "", "site.test:443 192.0.2.1 - -": "site.test",
		"all.log:site.test:443 192.0.2.1 - -": "site.test", "192.0.2.1 site.test -": "site.test", "192.0.2.1 site.test:8080 ann": "site.test:8080",
	} {
		e, err := parseCombined(head + rest)
		if err != nil || e.Addr.String() != "192.0.2.1" || e.Host != host || e.Status != 200 || e.UserAgent != "Googlebot" {
			t.Errorf("%s: %+v, %v", head, e, err)
		}
	}
}

func BenchmarkRead(b *testing.B) {
	for _, name := range []string{"combined", "Caddy", "nginx", "Cloudflare", "Vercel", "CloudFront"} {
		text := samples[name] + strings.Repeat("\n"+samples[name][strings.LastIndex(samples[name], "\n")+1:], 9999)
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				_ = NewReader().Read(strings.NewReader(text), func(Line) bool { return true })
			}
		})
	}
}
