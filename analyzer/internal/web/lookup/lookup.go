// Package lookup asks outside services about a domain. One that fails leaves its field unknown, with the reason.
package lookup

import (
	"cmp"
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/internal/web/fetch"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// patience bounds each lookup, with all its requests.
const patience = 15 * time.Second

// Addresses say where the services are. analyzer.Lookups describes them.
type Addresses struct {
	RDAPBootstrap, WHOIS, DNS, Wayback, Icons, Reviews string
}

// Services is safe for concurrent use.
type Services struct {
	at        Addresses
	client    *fetch.Client
	bootstrap atomic.Pointer[bootstrap]
	servers   servers
}

// New checks the addresses, and gives each empty one its default.
func New(client *fetch.Client, at Addresses) (*Services, error) {
	at.RDAPBootstrap = cmp.Or(at.RDAPBootstrap, ianaBootstrap)
	at.Wayback = cmp.Or(at.Wayback, "https://"+internetArchive+"/cdx/search/cdx")
	at.Icons = cmp.Or(at.Icons, "https://favicon.yandex.net/favicon/{domain}")
	at.Reviews = cmp.Or(at.Reviews, "https://webmaster.yandex.ru/siteinfo/?site={domain}")
	for _, address := range []string{at.RDAPBootstrap, at.Wayback, expand(at.Icons, "example.com"), expand(at.Reviews, "example.com")} {
		if _, err := weburl.Parse(address); err != nil {
			return nil, fmt.Errorf("a lookup service: %w", err)
		}
	}
	if host, port, _ := net.SplitHostPort(at.WHOIS); at.WHOIS != "" && (host == "" || port == "") {
		return nil, fmt.Errorf("the WHOIS server %q is not a host and port, such as whois.example:43", at.WHOIS)
	}
	if _, err := netip.ParseAddrPort(at.DNS); at.DNS != "" && err != nil {
		return nil, fmt.Errorf("the DNS server %q is not an IP address and port, such as 192.0.2.1:53", at.DNS)
	}
	return &Services{at: at, client: client}, nil
}

func expand(template, domain string) string {
	if strings.Contains(template, "{domain}") {
		return strings.ReplaceAll(template, "{domain}", domain)
	}
	if !strings.HasSuffix(template, "=") {
		template = strings.TrimSuffix(template, "/") + "/"
	}
	return template + domain
}

// Found is what the services say of a domain.
type Found struct {
	Registration  *report.Registration
	Addresses     []string
	FirstArchived *int
	Reviews       *report.Reviews
	// WhyNo says why each of them is missing.
	WhyNo struct{ Registration, Addresses, FirstArchived, Reviews message.Message }
}

// LookUp asks all services but that for icons, side by side.
func (s *Services) LookUp(ctx context.Context, domain string) (f Found) {
	var all sync.WaitGroup
	resolve := sync.OnceFunc(func() { f.Addresses, f.WhyNo.Addresses = run(ctx, s, domain, s.addresses) })
	all.Go(resolve)
	all.Go(func() { f.Registration, f.WhyNo.Registration = run(ctx, s, domain, s.registration) })
	all.Go(func() {
		resolved := func() []string {
			resolve()
			return f.Addresses
		}
		f.WhyNo.FirstArchived = notKnownToBePublic
		if !mayBeInternal(domain, resolved) {
			f.FirstArchived, f.WhyNo.FirstArchived = run(ctx, s, domain, s.firstArchived)
		}
	})
	f.Reviews, f.WhyNo.Reviews = run(ctx, s, domain, s.reviews)
	all.Wait()
	return f
}

// run gives a lookup a visit of its own, so that nothing an owner granted for the site reaches a service.
func run[T any](
	ctx context.Context, s *Services, domain string, lookUp func(context.Context, *fetch.Visit, string) (T, error),
) (found T, reason message.Message) {
	if _, err := netip.ParseAddr(domain); err == nil || !strings.Contains(domain, ".") {
		return found, message.New("card.no-domain", "{domain} is not a domain name").Text("domain", domain)
	}
	if !hasPublicEnding(domain) {
		return found, message.New("card.not-public", "{domain} is not a public name, so no service was asked").Text("domain", domain)
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	visit := s.client.Visit(ctx, fetch.Access{})
	defer visit.Close()
	value, err := lookUp(ctx, visit, domain)
	if err != nil {
		return found, message.OfError(err)
	}
	return value, message.Message{}
}

var errNotFound = message.New("card.not-found", "{host} answered 404 Not Found")

// lenient keeps a record from being lost to one name in another encoding, or a member that is given twice.
var lenient = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

func getJSON[T any](ctx context.Context, visit *fetch.Visit, from *server, u *url.URL, accept string) (value T, _ error) {
	resp, err := from.get(ctx, visit, u, fetch.Request{Accept: accept, MaxBytes: 1_000_000, MaxRedirects: 5})
	switch {
	case err != nil:
		return value, err
	case resp.Status == http.StatusNotFound:
		return value, errNotFound.Text("host", u.Host)
	case resp.Status != http.StatusOK:
		return value, message.New("card.answered", "{address} answered {status}").Text("address", u.Host).Text("status", resp.StatusText())
	case json.Unmarshal(resp.Body, &value, lenient) != nil:
		return value, message.New("card.not-understood", "the answer of {host} could not be understood").Text("host", u.Host)
	}
	return value, nil
}

// ReviewsNote is the note of every [report.Reviews].
var ReviewsNote = message.New("card.link-only", "a link only: Yandex Webmaster has no documented interface for reviews")

func (s *Services) reviews(_ context.Context, _ *fetch.Visit, domain string) (*report.Reviews, error) {
	u, err := weburl.Parse(expand(s.at.Reviews, domain))
	if err != nil {
		return nil, err
	}
	return &report.Reviews{URL: u.String(), Note: ReviewsNote.String()}, nil
}
