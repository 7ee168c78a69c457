// Package verify tells whether a visitor is the crawler that it claims to be.
//
// A visitor is an impostor only if every check that its vendor offers was made, and said no.
package verify

import (
	"context"
	"fmt"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"sync"

	"github.com/unscripted-project/unscripted/analyzer/internal/audit/verify/accesslog"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// Config is where a Verifier looks things up.
type Config struct {
	Client *http.Client
	// DNS is the server to ask. The zero value means the system's.
	DNS netip.AddrPort
	// Ranges maps a crawler's token to a URL or a file that replaces its vendor's list.
	Ranges map[string]string
	// Proxies are addresses that pass on other people's requests.
	Proxies []netip.Prefix
	// MaxLookups is how many addresses may be looked up in DNS.
	MaxLookups int
}

// A Verifier serves one run. It reads each list and looks up each address once, when first needed.
type Verifier struct {
	// Book is told of each sentence that is made for the report.
	*message.Book
	client  *http.Client
	proxies []netip.Prefix
	dns     *resolver
	// lists lacks the crawlers that have none.
	lists map[*crawler]*list
}

// New makes no request.
func New(config Config) (*Verifier, error) {
	v := &Verifier{
		Book:   &message.Book{},
		client: config.Client, proxies: config.Proxies, dns: newResolver(config.DNS, config.MaxLookups), lists: map[*crawler]*list{},
	}
	byURL := map[string]*list{}
	for _, c := range known().Crawlers {
		if c.Ranges != "" {
			if byURL[c.Ranges] == nil {
				byURL[c.Ranges] = &list{source: c.Ranges}
			}
			v.lists[c] = byURL[c.Ranges]
		}
	}
	for name, source := range config.Ranges {
		c, err := crawlerNamed(name)
		if err != nil {
			return nil, err
		}
		if v.lists[c] == nil {
			v.lists[c] = &list{}
		}
		// Crawlers that share a list share its replacement.
		v.lists[c].source = source
		if !isURL(source) {
			// A file that is no list is the user's slip, and better told at once.
			if _, err := v.lists[c].load(context.Background(), nil); err != nil {
				return nil, err
			}
		}
	}
	return v, nil
}

// Address checks an address against a crawler, which is named by its token or by a whole user agent.
func (v *Verifier) Address(ctx context.Context, address, name string) (*report.Visitor, error) {
	addr, ok := accesslog.ParseAddress(strings.TrimSpace(address))
	if !ok {
		return nil, fmt.Errorf("%q is not an IP address", address)
	}
	c, err := crawlerNamed(name)
	if err != nil {
		return nil, err
	}
	visitor := &report.Visitor{Address: addr.String(), Claim: c.Token, Proof: v.check(ctx, claim{c, addr})}
	if visitor.Answer == report.Impostor {
		visitor.Caveats = []string{v.Say(message.New("verify.maybe-own-cdn",
			"if this is the address of your own CDN or load balancer, check the one that it forwarded for"))}
	}
	return visitor, nil
}

// A claim is an address that uses a crawler's name.
type claim struct {
	crawler *crawler
	addr    netip.Addr
}

func (v *Verifier) proof(answer report.Authenticity, evidence message.Message) report.Proof {
	return report.Proof{Answer: answer, Evidence: []string{v.Say(evidence)}}
}

func (v *Verifier) check(ctx context.Context, c claim) report.Proof {
	if why := v.proxyAt(c.addr); !why.IsZero() {
		return v.proof(report.Undecided, why)
	}
	var checks []func() report.Proof
	if list := v.lists[c.crawler]; list != nil {
		checks = append(checks, func() report.Proof { return v.proof(list.check(ctx, v.client, c.addr)) })
	}
	if len(c.crawler.Domains)+len(c.crawler.SharedDomains) > 0 {
		checks = append(checks, func() report.Proof { return v.proof(v.dns.check(ctx, c)) })
	}
	if len(checks) == 0 {
		return v.proof(report.Undecided,
			message.New("verify.no-means", "no list of addresses or host names is known for {crawler}").Text("crawler", c.crawler.Token))
	}
	all := report.Proof{Answer: report.Impostor}
	for _, check := range checks {
		one := check()
		if one.Answer == report.Genuine {
			return one
		}
		if one.Answer == report.Undecided {
			all.Answer = report.Undecided
		}
		all.Evidence = append(all.Evidence, one.Evidence...)
	}
	if all.Answer == report.Impostor && looksMasked(c.addr) {
		return v.proof(report.Undecided,
			message.New("verify.masked", "the address ends in zeros, as in a log that is anonymised, and so cannot be matched"))
	}
	return all
}

// checkAll checks several at a time, since most of the time is spent waiting for DNS.
func (v *Verifier) checkAll(ctx context.Context, claims []claim) []report.Proof {
	const atOnce = 16
	proofs, next := make([]report.Proof, len(claims)), make(chan int)
	var workers sync.WaitGroup
	for range atOnce {
		workers.Go(func() {
			for i := range next {
				proofs[i] = v.check(ctx, claims[i])
			}
		})
	}
	for i := range claims {
		next <- i
	}
	close(next)
	workers.Wait()
	return proofs
}

var carrierNAT = netip.MustParsePrefix("100.64.0.0/10")

// proxyAt says why an address cannot be a visitor's own, and nothing of any other.
func (v *Verifier) proxyAt(addr netip.Addr) message.Message {
	if !addr.IsGlobalUnicast() || addr.IsPrivate() || carrierNAT.Contains(addr) {
		return message.New("verify.private-address",
			"the address is a private one, as of a proxy or a load balancer, so the visitor's own is hidden behind it")
	}
	if within(addr, v.proxies) {
		return message.New("verify.own-proxy", "the address is that of your proxy, so the visitor's own is hidden behind it")
	}
	for _, proxy := range known().Proxies {
		if within(addr, proxy.Ranges) {
			return message.New("verify.cdn-address", "the address is {name}'s, so the visitor's own is hidden behind it").Text("name", proxy.Name)
		}
	}
	return message.Message{}
}

func within(addr netip.Addr, ranges []netip.Prefix) bool {
	return slices.ContainsFunc(ranges, func(p netip.Prefix) bool { return p.Contains(addr) })
}

// looksMasked knows the hosts that zero the end of each address for privacy.
func looksMasked(addr netip.Addr) bool {
	bits := 64
	if addr.Is4() {
		bits = 24
	}
	return netip.PrefixFrom(addr, bits).Masked().Addr() == addr
}
