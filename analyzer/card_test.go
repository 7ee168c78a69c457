package analyzer_test

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/unscripted-project/unscripted/analyzer"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/fixtures"
)

var cardSite = fixtures.Routes{
	"/":            fixtures.File(`<title>Сад &lt;b></title><meta name=description content=Seeds><p>ИНН 1234567894</p>`),
	"/favicon.ico": fixtures.File(`<svg xmlns="http://www.w3.org/2000/svg"><script>alert(1)</script></svg>`),
}

func cardOf(t *testing.T, config analyzer.Config, address string, previous *report.Card) *report.Card {
	t.Helper()
	a, err := analyzer.New(config)
	if err != nil {
		t.Fatal(err)
	}
	card, err := a.Card(t.Context(), address, analyzer.CardOptions{NoLookups: true, Previous: previous})
	if err != nil {
		t.Fatal(err)
	}
	return card
}

// serveCounted returns an HTTPS site, its authority, and how many handshakes it has had without a wish to speak HTTP.
func serveCounted(t *testing.T) (*fixtures.Server, *x509.CertPool, *atomic.Int32) {
	site, roots, handshakes := fixtures.ServeTLS(t, cardSite), x509.NewCertPool(), new(atomic.Int32)
	roots.AddCert(site.Certificate())
	site.TLS.GetConfigForClient = func(hello *tls.ClientHelloInfo) (*tls.Config, error) {
		if len(hello.SupportedProtos) == 0 {
			handshakes.Add(1)
		}
		return nil, nil
	}
	return site, roots, handshakes
}

func TestCardCertificate(t *testing.T) {
	site, roots, handshakes := serveCounted(t)
	trusting := analyzer.Config{AllowNets: fixtures.Loopback, RootCAs: roots}
	if c := cardOf(t, trusting, site.Listener.Addr().String(), nil); !*c.HTTPS || !c.Certificate.Valid || c.Title == "" || handshakes.Load() != 1 {
		t.Errorf("after %d handshakes: %+v", handshakes.Load(), c)
	}
	if c := cardOf(t, trusting, site.OtherSite(), nil); *c.HTTPS || !strings.Contains(c.Certificate.Problem, "another host") {
		t.Errorf("under another name: %+v", c.Certificate)
	}
	if c := cardOf(t, analyzer.Config{AllowNets: fixtures.Loopback}, site.URL, nil); *c.HTTPS || c.Certificate.Issuer == "" || !strings.Contains(c.Certificate.Problem, "not trusted") {
		t.Errorf("untrusted: %+v", c.Certificate)
	}
	handshakes.Store(0)
	for _, config := range []analyzer.Config{{}, {AllowNets: fixtures.Loopback, DeniedSites: []string{"127.0.0.1"}}} {
		if c := cardOf(t, config, site.URL, nil); c.HTTPS != nil || c.Unknown.Certificate == "" || handshakes.Load() != 0 {
			t.Errorf("a site that is out of bounds: %+v", c)
		}
	}
}

func TestCardThroughProxy(t *testing.T) {
	site, roots, _ := serveCounted(t)
	proxy := fixtures.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		far, _ := net.Dial("tcp", site.Listener.Addr().String())
		near, _, _ := http.NewResponseController(w).Hijack()
		defer far.Close()
		defer near.Close()
		fmt.Fprint(near, "HTTP/1.1 200 OK\r\n\r\n")
		go func() { _, _ = io.Copy(near, far) }()
		_, _ = io.Copy(far, near)
	}))
	through, _ := url.Parse(proxy.URL)
	c := cardOf(t, analyzer.Config{AllowNets: fixtures.Loopback, RootCAs: roots, Proxy: through}, site.URL, nil)
	if c.Certificate == nil || len(proxy.Requests()) != 2 {
		t.Errorf("after %d tunnels: %+v", len(proxy.Requests()), c)
	}
}

func TestCardOverTime(t *testing.T) {
	var down, dropped atomic.Bool
	site := fixtures.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case down.Load():
			w.WriteHeader(http.StatusBadGateway)
		case r.URL.Path == "/" && !dropped.Swap(true):
			panic(http.ErrAbortHandler)
		default:
			cardSite.ServeHTTP(w, r)
		}
	}))
	config := analyzer.Config{AllowNets: fixtures.Loopback}
	first := cardOf(t, config, site.Listener.Addr().String()+"/deep?page", nil)
	if got := fmt.Sprint(site.Paths()); got != "[/robots.txt / / /favicon.ico]" || *first.HTTPS || first.Description != "Seeds" {
		t.Errorf("after %s: %+v", got, first)
	}

	var saved, page bytes.Buffer
	if err := report.JSON.Write(&saved, first); err != nil {
		t.Fatal(err)
	}
	previous, err := report.Read(&saved)
	if err != nil {
		t.Fatal(err)
	}
	down.Store(true)
	second := cardOf(t, config, site.URL, previous.(*report.Card))
	if diff, _ := report.Compare(first, second); second.Title != first.Title || len(second.Identity.Identifiers) != 1 || len(diff.Worse) != 2 || len(diff.Other) != 0 {
		t.Errorf("%+v\n%+v", second, diff)
	}
	err = report.HTML.Write(&page, second)
	if html := page.String(); err != nil || !strings.Contains(html, `<img src="data:image/svg`) || strings.Contains(html, "<script") || strings.Contains(html, "<b>") {
		t.Errorf("%v: %s", err, html)
	}

	second.Title, second.Identity = "New", report.Identity{}
	if diff, _ := report.Compare(first, second); len(diff.Other) != 2 || diff.Other[1].Text != "INN removed: 1234567894" {
		t.Errorf("%+v", diff.Other)
	}
}

func TestCardKeepsTheLookupsThatAnswered(t *testing.T) {
	web := fixtures.Serve(t, fixtures.Routes{"/cdx": fixtures.File(`[["timestamp"], ["20050126045828"]]`), "/icon/example.com": cardSite["/favicon.ico"]})
	silent, err := net.ListenPacket("udp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer silent.Close()
	// The site is denied, so that its name is never resolved.
	a, err := analyzer.New(analyzer.Config{AllowNets: fixtures.Loopback, DeniedSites: []string{"example.com"}, Lookups: analyzer.Lookups{
		RDAPBootstrap: web.URL, WHOIS: web.Listener.Addr().String(), DNS: silent.LocalAddr().String(), Wayback: web.URL + "/cdx", Icons: web.URL + "/icon", Reviews: web.URL,
	}})
	if err != nil {
		t.Fatal(err)
	}
	c, err := a.Card(t.Context(), "example.com", analyzer.CardOptions{Timeout: time.Second})
	if err != nil || c.FirstArchived == nil || c.Icon == nil || c.Unknown.Registration == "" || c.Unknown.Addresses == "" {
		t.Errorf("%+v (%v)", c, err)
	}
}
