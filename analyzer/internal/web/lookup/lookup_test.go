package lookup

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"image"
	"image/png"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/net/dns/dnsmessage"

	"github.com/unscripted-project/unscripted/analyzer/internal/web/fetch"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/fixtures"
	"github.com/unscripted-project/unscripted/signer"
)

const rdapRecord = `{"objectClassName": "domain", "port43": "` + "\xe9" + `", "port43": "", "status": ["active"], "nameservers": [{"ldhName": "NS.SHOP.TEST."}],
"events": [{"eventAction": "registration", "eventDate": "2004-02-11T12:00:00.0Z"}, {"eventAction": "expiration", "eventDate": "2031-02-11T12:00:00"}],
"entities": [{"roles": ["registrar"], "vcardArray": ["vcard", [["fn", {}, "text", "Example Registrar"]]]}, {"roles": ["technical"]},
{"roles": ["registrant"], "vcardArray": ["vcard", [["fn", {}, "text", "REDACTED FOR PRIVACY"], ["org", {}, "text", ["Example Ltd", "Sales"]]]]}]}`

const whoisRecord = "% Terms of use:\r\n\r\ndomain:  XN--E1AFMKFD.XN--P1AI\r\nnserver: ns.shop.test.\t192.0.2.1\r\nstate: REGISTERED, DELEGATED\r\norg: Example LLC\r\n" +
	"taxpayer-id: 1234567894\r\nregistrar: EXAMPLE-RF\r\ncreated: 2013-07-19T08:16:15Z\r\npaid-till: 2031-07-19T09:16:15Z\r\n"

// services has every address at a stand-in. The WHOIS and DNS servers are given.
func services(t *testing.T, web, whois, dns string) *Services {
	client := &fetch.Client{Signer: signer.Transport{Key: signer.GenerateKey()}, AllowNets: fixtures.Loopback}
	s, err := New(client, Addresses{web + "/dns.json", whois, dns, web + "/cdx", web + "/icon", web + "/reviews?site="})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// serveWHOIS never answers if the answer is "hang".
func serveWHOIS(t *testing.T, answer string) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			if line, _ := bufio.NewReader(conn).ReadString('\n'); answer == "hang" {
				<-t.Context().Done()
			} else if line == "xn--e1afmkfd.xn--p1ai\r\n" {
				_, _ = io.WriteString(conn, answer)
			}
			conn.Close()
		}
	}()
	return listener.Addr().String()
}

// serveDNS answers by a name's first label.
func serveDNS(t *testing.T) string {
	conn, err := net.ListenPacket("udp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close() })
	go func() {
		packet := make([]byte, 1500)
		for n, from, err := conn.ReadFrom(packet); err == nil; n, from, err = conn.ReadFrom(packet) {
			var m dnsmessage.Message
			if m.Unpack(packet[:n]) != nil || m.Questions[0].Name.String() == "slow.example.com." {
				continue
			}
			m.Response, m.RecursionAvailable = true, true
			if q := m.Questions[0]; q.Name.String() == "failing.example.com." {
				m.RCode = dnsmessage.RCodeServerFailure
			} else if q.Name.String() == "www.example.com." && q.Type == dnsmessage.TypeA {
				m.Answers = []dnsmessage.Resource{{Header: dnsmessage.ResourceHeader{Name: q.Name, Class: q.Class}, Body: &dnsmessage.AResource{A: [4]byte{192, 0, 2, 7}}}}
			}
			answer, _ := m.Pack()
			_, _ = conn.WriteTo(answer, from)
		}
	}()
	return conn.LocalAddr().String()
}

func square(side int) string {
	var file bytes.Buffer
	_ = png.Encode(&file, image.NewGray(image.Rect(0, 0, side, side)))
	return file.String()
}

func gist(r *report.Registration) string {
	if r == nil {
		return ""
	}
	return fmt.Sprint([]string{r.Domain, r.Source, r.Registrar, r.Registrant, r.TaxpayerID}, r.Created.Year(), r.Expires.Year(), r.Statuses, r.NameServers)
}

func TestAllServicesAnswer(t *testing.T) {
	registry := fixtures.Serve(t, fixtures.Routes{"/v1/domain/example.com": fixtures.File(rdapRecord)})
	web := fixtures.Serve(t, fixtures.Routes{
		"/dns.json": fixtures.File(`{"services": [[["st"], []], [["com"], ["` + registry.URL + `/v1/"]]]}`),
		"/cdx":      fixtures.File(`[["timestamp"], ["20050126045828"]]`), "/icon/www.example.com": fixtures.File(square(16))})
	s := services(t, web.URL, serveWHOIS(t, ""), serveDNS(t))
	s.LookUp(t.Context(), "www.example.com")
	c := s.LookUp(t.Context(), "www.example.com")
	icon, _ := s.Icon(t.Context(), "www.example.com", func() []string { return c.Addresses })
	if icon == nil || !message.Commas(c.WhyNo.Registration, c.WhyNo.Addresses, c.WhyNo.FirstArchived, c.WhyNo.Reviews).IsZero() {
		t.Fatalf("%+v", c.WhyNo)
	}
	got := fmt.Sprint(gist(c.Registration), c.Addresses, *c.FirstArchived, icon.FromService, strings.TrimPrefix(c.Reviews.URL, web.URL))
	if want := "[example.com rdap Example Registrar Example Ltd ] 2004 2031 [active] [ns.shop.test][192.0.2.7] 2005 true/reviews?site=www.example.com"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if len(web.Requests("/dns.json", "/reviews", "/robots.txt")) != 1 || web.Requests("/cdx")[0].Query != "fl=timestamp&limit=1&output=json&url=www.example.com" {
		t.Errorf("asked for %+v", web.Requests())
	}
}

func TestWebServicesFail(t *testing.T) {
	for _, c := range []struct {
		answer              http.HandlerFunc
		rdap, wayback, icon string
	}{
		{fixtures.Hang, "in time", "in time", "in time"},
		{fixtures.Status(503, ""), "503", "503", "503"},
		{fixtures.Status(404, ""), "has no record", "404", "404"},
		{fixtures.File(""), "understood", "understood", "not an image"},
		{fixtures.File("[]"), "understood", "no capture", "not an image"},
		{fixtures.File("{}"), "holds no record", "understood", "not an image"},
		{fixtures.File(square(1)), "understood", "understood", "it has none"},
	} {
		synctest.Test(t, func(t *testing.T) {
			s, began := services(t, "https://service.test", "127.0.0.1:1", "127.0.0.1:1"), time.Now()
			s.client.Wire = fixtures.InMemory(fixtures.Routes{
				"/dns.json":           fixtures.File(`{"services": [[["com"], ["http://service.test/plain/", "https://service.test/"]]]}`),
				"/domain/example.com": c.answer, "/cdx": c.answer, "/icon/example.com": c.answer})
			_, rdap := run(t.Context(), s, "example.com", s.registration)
			_, wayback := run(t.Context(), s, "example.com", s.firstArchived)
			_, icon := run(t.Context(), s, "example.com", s.icon)
			if !strings.Contains(rdap.String(), c.rdap) || !strings.Contains(wayback.String(), c.wayback) || !strings.Contains(icon.String(), c.icon) || time.Since(began) > 3*patience {
				t.Errorf("got %q, %q and %q, want %q, %q and %q", rdap, wayback, icon, c.rdap, c.wayback, c.icon)
			}
		})
	}
}

// within shortens the wait for a stand-in that is meant to hang.
func within(t *testing.T, hangs bool) context.Context {
	if !hangs {
		return t.Context()
	}
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	t.Cleanup(cancel)
	return ctx
}

func TestWHOIS(t *testing.T) {
	const domain = "xn--e1afmkfd.xn--p1ai"
	web, dns := fixtures.Serve(t, fixtures.Routes{}).URL, serveDNS(t)
	for answer, want := range map[string]string{
		whoisRecord: "whois EXAMPLE-RF Example LLC 1234567894] 2013 2031 [delegated registered] [ns.shop.test]",
		"No entries found for the selected source(s).": "has no record", "": "holds no record",
		"% Terms\nToo many queries\n": "no record: “Too many queries”", "No match for it": "has no record", "hang": "in time",
	} {
		s := services(t, web, serveWHOIS(t, answer), dns)
		if r, reason := run(within(t, answer == "hang"), s, domain, s.registration); !strings.Contains(gist(r)+reason.String(), want) {
			t.Errorf("got %s%s, want %s", gist(r), reason, want)
		}
	}
	s := services(t, web, serveWHOIS(t, whoisRecord), dns)
	s.client.AllowNets = nil
	if _, reason := run(t.Context(), s, domain, s.registration); !strings.Contains(reason.String(), "--allow-net") {
		t.Errorf("without leave for loopback: %q", reason)
	}
	s.client.Deny(&url.URL{Host: s.at.WHOIS})
	if _, reason := run(t.Context(), s, domain, s.registration); !strings.Contains(reason.String(), "asked not to be visited") {
		t.Errorf("on the deny list: %q", reason)
	}
}

func TestDNSFails(t *testing.T) {
	s := services(t, fixtures.Serve(t, fixtures.Routes{}).URL, serveWHOIS(t, ""), serveDNS(t))
	for domain, want := range map[string]string{"empty.example.com": "no address", "failing.example.com": "DNS failed", "slow.example.com": "in time", "127.0.0.1": "not a domain"} {
		if found, reason := run(within(t, domain == "slow.example.com"), s, domain, s.addresses); found != nil || !strings.Contains(reason.String(), want) {
			t.Errorf("%s: got %q and %q, want %q", domain, found, reason, want)
		}
	}
}

func TestANameThatIsNotPublicGoesToNoService(t *testing.T) {
	for _, domain := range []string{"payroll.corp.internal", "nas.local", "router.home.arpa", "shop.test", "payroll.example.com"} {
		web := fixtures.Serve(t, fixtures.Routes{"/dns.json": fixtures.File(`{"services": [[["net"], []]]}`)})
		s := services(t, web.URL, "", serveDNS(t))
		c := s.LookUp(t.Context(), domain)
		_, _ = s.Icon(t.Context(), domain, func() []string { return c.Addresses })
		for _, request := range web.Requests() {
			if strings.Contains(request.Path+request.Query, domain) {
				t.Errorf("%s was sent to %s", domain, request.Path)
			}
		}
		if !strings.Contains(c.WhyNo.FirstArchived.String(), "public") {
			t.Errorf("%s: the reason is %q", domain, c.WhyNo.FirstArchived)
		}
	}
}
