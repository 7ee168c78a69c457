package fetch

import (
	"bytes"
	"compress/gzip"
	"crypto/x509"
	"io"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"

	"github.com/unscripted-project/unscripted/analyzer/internal/evidence"
	"github.com/unscripted-project/unscripted/fixtures"
	"github.com/unscripted-project/unscripted/signer"
)

var (
	file      = fixtures.File
	smallPage = Request{Accept: "*/*", MaxBytes: 1000, MaxRedirects: 3}
)

func testClient() *Client {
	return &Client{Names: []string{"TestBot"}, UserAgent: "TestBot/1.0", Signer: signer.Transport{Key: signer.GenerateKey()}, AllowNets: fixtures.Loopback}
}

func trusting(site *fixtures.Server) *Client {
	client := testClient()
	client.RootCAs = x509.NewCertPool()
	client.RootCAs.AddCert(site.Certificate())
	return client
}

func mustParse(address string) *url.URL {
	u, err := url.Parse(address)
	if err != nil {
		panic(err)
	}
	return u
}

func getAs(t *testing.T, client *Client, access Access, address string) (*evidence.Response, error) {
	visit := client.Visit(t.Context(), access)
	defer visit.Close()
	return visit.Get(t.Context(), mustParse(address), smallPage)
}

func wantBody(t *testing.T, client *Client, address, body string) {
	t.Helper()
	if resp, err := getAs(t, client, Access{}, address); err != nil || string(resp.Body) != body {
		t.Errorf("GET %s = %q, %v; want %q", address, resp.Body, err, body)
	}
}

func wantFailure(t *testing.T, err error, kind Kind, words string) {
	t.Helper()
	if KindOf(err) != kind || !strings.Contains(err.Error(), words) {
		t.Errorf("error = %v (kind %d), want kind %d saying %q", err, KindOf(err), kind, words)
	}
}

func drop(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }

func TestEveryHopIsSignedAfresh(t *testing.T) {
	site := fixtures.Serve(t, fixtures.Routes{"/": fixtures.Redirect("/next"), "/next": file("here")})
	wantBody(t, testClient(), site.URL+"/", "here")
	signatures := map[string]bool{}
	for _, request := range site.Requests() {
		signatures[request.Header.Get("Signature")] = true
		if agent := request.Header.Get("User-Agent"); agent != "TestBot/1.0" {
			t.Errorf("%s came from %q", request.Path, agent)
		}
	}
	if !slices.Equal(site.Paths(), []string{"/robots.txt", "/", "/next"}) || len(signatures) != 3 || signatures[""] {
		t.Errorf("requests %q carried the signatures %v", site.Paths(), signatures)
	}
}

func TestRobotsDecides(t *testing.T) {
	for name, test := range map[string]struct {
		robots http.HandlerFunc
		owner  bool
		want   Kind
	}{
		"403 means no rules":            {robots: fixtures.Status(403, "User-agent: *\nDisallow: /")},
		"an app shell holds no rules":   {robots: file("<!doctype html>\nUser-agent: *\nDisallow: /")},
		"a redirect loop is no rules":   {robots: fixtures.Redirect("/robots.txt")},
		"500 closes the host":           {robots: fixtures.Status(500, ""), want: RobotsUnavailable},
		"429 closes the host":           {robots: fixtures.Status(429, ""), want: RobotsUnavailable},
		"no answer closes the host":     {robots: drop, want: RobotsUnavailable},
		"the group for all binds":       {robots: file("User-agent: *\nDisallow: /"), want: Disallowed},
		"our own group comes first":     {robots: file("User-agent: *\nDisallow: /\nUser-agent: testbot\nAllow: /")},
		"an owner waives that for all":  {robots: file("User-agent: *\nDisallow: /"), owner: true},
		"an owner cannot waive our own": {robots: file("User-agent: TestBot\nDisallow: /"), owner: true, want: Disallowed},
	} {
		t.Run(name, func(t *testing.T) {
			site := fixtures.Serve(t, fixtures.Routes{"/robots.txt": test.robots, "/": file("page")})
			var access Access
			if test.owner {
				access.Owned = mustParse(site.URL)
			}
			_, err := getAs(t, testClient(), access, site.URL+"/")
			if read := len(site.Requests("/")) > 0; KindOf(err) != test.want || read != (test.want == 0) {
				t.Errorf("error = %v, page read = %v; want kind %d", err, read, test.want)
			}
		})
	}
}

func TestARedirectMeetsTheRobotsOfItsTarget(t *testing.T) {
	target := fixtures.Serve(t, fixtures.Routes{"/robots.txt": file("User-agent: *\nDisallow: /x")})
	site := fixtures.Serve(t, fixtures.Routes{"/": fixtures.Redirect(target.URL + "/x")})
	_, err := getAs(t, testClient(), Access{}, site.URL+"/")
	wantFailure(t, err, Disallowed, "line 2")
}

func TestBadRedirects(t *testing.T) {
	site := fixtures.Serve(t, fixtures.Routes{"/loop": fixtures.Redirect("/loop"), "/file": fixtures.Redirect("file:///etc/hostname")})
	for path, words := range map[string]string{"/loop": "after 3 hops", "/file": "only http and https"} {
		_, err := getAs(t, testClient(), Access{}, site.URL+path)
		wantFailure(t, err, BadRedirect, words)
	}
}

func TestGuardClassifiesAddresses(t *testing.T) {
	g := newGuard([]netip.Prefix{netip.MustParsePrefix("10.1.0.0/16")}, nil)
	for allowed, addresses := range map[bool]string{
		true:  "9.255.255.255 11.0.0.0 172.15.255.255 172.32.0.0 10.1.0.0 10.1.255.255 ::ffff:10.1.0.1 2606:4700::1",
		false: "0.0.0.0 10.0.255.255 10.2.0.0 100.64.0.1 127.0.0.1 169.254.169.254 172.16.0.0 192.168.1.1 224.0.0.1 :: ::1 ::ffff:127.0.0.1 fc00::1 fe80::1%eth0 64:ff9b::7f00:1",
	} {
		for address := range strings.FieldsSeq(addresses) {
			if err := g.check(netip.MustParseAddr(address)); (err == nil) != allowed {
				t.Errorf("check(%s) = %v", address, err)
			}
		}
	}
}

func TestAnOwnersGrantStaysOnItsOrigin(t *testing.T) {
	other := fixtures.Serve(t, fixtures.Routes{"/": file("other")})
	site := fixtures.Serve(t, fixtures.Routes{"/": fixtures.Redirect(other.URL + "/")})
	access := Access{Owned: mustParse(site.URL), Header: http.Header{"Authorization": {"secret"}}}

	guarded := testClient()
	guarded.AllowNets = nil
	_, err := getAs(t, guarded, access, site.URL+"/")
	wantFailure(t, err, AddressRefused, "--allow-net 127.0.0.1/32")
	if len(site.Requests("/")) != 1 || len(other.Requests()) != 0 {
		t.Errorf("the owned site got %q, the other %q", site.Paths(), other.Paths())
	}

	if _, err := getAs(t, testClient(), access, site.URL+"/"); err != nil {
		t.Fatal(err)
	}
	if own, foreign := site.Requests("/")[0].Header.Get("Authorization"), other.Requests("/")[0].Header.Get("Authorization"); own != "secret" || foreign != "" {
		t.Errorf("the header was %q at home and %q abroad", own, foreign)
	}
}

func TestBodiesAreDecompressedUpToTheLimit(t *testing.T) {
	for coding, compress := range map[string]func(io.Writer) io.WriteCloser{
		"gzip": func(w io.Writer) io.WriteCloser { return gzip.NewWriter(w) },
		"br":   func(w io.Writer) io.WriteCloser { return brotli.NewWriter(w) },
		"zstd": func(w io.Writer) io.WriteCloser { encoder, _ := zstd.NewWriter(w); return encoder },
	} {
		var packed bytes.Buffer
		w := compress(&packed)
		_, _ = w.Write(bytes.Repeat([]byte("a"), 1_000_000))
		w.Close()
		site := fixtures.Serve(t, fixtures.Routes{"/": file(packed.String(), "Content-Encoding", coding)})
		if resp, err := getAs(t, testClient(), Access{}, site.URL+"/"); err != nil || string(resp.Body) != strings.Repeat("a", 1000) || !resp.Truncated {
			t.Errorf("%s: got %d bytes, truncated = %v, error = %v", coding, len(resp.Body), resp.Truncated, err)
		}
	}
}

func TestADroppedConnectionIsRetriedOnce(t *testing.T) {
	var calls atomic.Int32
	site := fixtures.Serve(t, fixtures.Routes{"/always": drop, "/once": func(w http.ResponseWriter, r *http.Request) {
		if calls.Add(1) == 1 {
			drop(w, r)
		}
		file("second try")(w, r)
	}})
	wantBody(t, testClient(), site.URL+"/once", "second try")
	_, err := getAs(t, testClient(), Access{}, site.URL+"/always")
	wantFailure(t, err, Unreachable, "dropped")
	if tries := len(site.Requests("/always")); tries != 2 {
		t.Errorf("%d tries, want 2", tries)
	}
}

func TestTLS(t *testing.T) {
	site := fixtures.ServeTLS(t, fixtures.Routes{
		"/": func(w http.ResponseWriter, r *http.Request) { file(r.Proto)(w, r) },
		"/misdirected": func(w http.ResponseWriter, r *http.Request) {
			fixtures.Status(map[int]int{1: 200, 2: 421}[r.ProtoMajor], r.Proto)(w, r)
		},
	})
	wantBody(t, trusting(site), site.URL+"/", "HTTP/2.0")
	wantBody(t, trusting(site), site.URL+"/misdirected", "HTTP/1.1")
	_, err := getAs(t, testClient(), Access{}, site.URL+"/")
	wantFailure(t, err, Unreachable, "--ca-cert")
}
