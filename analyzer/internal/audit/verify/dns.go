package verify

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

const (
	lookupPatience = 5 * time.Second
	// maxSilence is how many lookups may fail, with none answered, before the server is taken to be down.
	maxSilence = 64
)

// A resolver does forward-confirmed reverse DNS.
type resolver struct {
	dns              net.Resolver
	limit            int
	answered, failed atomic.Int32
	// skipped reports that an address was not looked up, because of the limit or a dead server.
	skipped atomic.Pointer[error]

	mu    sync.Mutex
	hosts map[netip.Addr]func() ([]host, error)
}

// A host is a name that an address gives for itself. Whoever holds the address can give any.
type host struct {
	name string
	// confirmed reports that the name leads back to the address. Only vendors' names are tried.
	confirmed bool
}

func newResolver(server netip.AddrPort, limit int) *resolver {
	r := &resolver{limit: limit, hosts: map[netip.Addr]func() ([]host, error){}}
	// The C library's resolver does not tell a missing name from a failure on every system.
	r.dns.PreferGo = true
	if server.IsValid() {
		r.dns.Dial = func(ctx context.Context, network, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, network, server.String())
		}
	}
	return r
}

func (r *resolver) check(ctx context.Context, c claim) (report.Authenticity, message.Message) {
	hosts, err := r.hostsOnce(ctx, c.addr)
	if err != nil {
		return report.Undecided, message.OfError(err)
	}
	if len(hosts) == 0 {
		return report.Impostor, message.New("verify.no-name", "it has no name in reverse DNS")
	}
	answer, evidence := report.Impostor, message.New("verify.other-name", "its name in reverse DNS is {name}, which is not one of "+
		"{crawler}'s").Text("name", hosts[0].name).Text("crawler", c.crawler.Token)
	for _, h := range hosts {
		own, shared := under(h.name, c.crawler.Domains), under(h.name, c.crawler.SharedDomains)
		switch {
		case own && h.confirmed:
			return report.Genuine,
				message.New("verify.confirmed", "its name in reverse DNS is {name}, and that name leads back to it").Text("name", h.name)
		case shared && h.confirmed:
			answer, evidence = report.Undecided, message.New("verify.shared-name",
				"its name, {name}, is that of a host of the vendor's that fetches for other people too").Text("name", h.name)
		case (own || shared) && answer == report.Impostor:
			answer, evidence = report.Impostor, message.New("verify.false-name",
				"it calls itself {name} in reverse DNS, but that name does not lead back to it").Text("name", h.name)
		}
	}
	return answer, evidence
}

func (r *resolver) hostsOnce(ctx context.Context, addr netip.Addr) ([]host, error) {
	r.mu.Lock()
	lookup := r.hosts[addr]
	if lookup == nil {
		if err := r.spent(); err != nil {
			r.mu.Unlock()
			r.skipped.Store(&err)
			return nil, err
		}
		lookup = sync.OnceValues(func() ([]host, error) {
			hosts, err := r.lookUp(ctx, addr)
			if err != nil {
				r.failed.Add(1)
			} else {
				r.answered.Add(1)
			}
			return hosts, err
		})
		r.hosts[addr] = lookup
	}
	r.mu.Unlock()
	return lookup()
}

func (r *resolver) spent() error {
	switch {
	case len(r.hosts) >= r.limit:
		return message.New("verify.lookup-limit", "no more than {n} addresses are looked up in DNS; --max-lookups raises that").
			Int("n", r.limit)
	case r.answered.Load() == 0 && r.failed.Load() >= maxSilence:
		return message.New("verify.dns-down", "the DNS server failed the first {n} lookups and was asked no more; --dns names another").
			Int("n", maxSilence)
	}
	return nil
}

func (r *resolver) lookUp(ctx context.Context, addr netip.Addr) (hosts []host, _ error) {
	const maxNames = 10
	ctx, cancel := context.WithTimeout(ctx, lookupPatience)
	defer cancel()
	names, err := r.dns.LookupAddr(ctx, addr.String())
	if why := failure(err); !why.IsZero() && len(names) == 0 {
		return nil, message.New("verify.reverse-failed", "the reverse DNS lookup failed: {reason}").Part("reason", why)
	}
	family := "ip6"
	if addr.Is4() {
		family = "ip4"
	}
	for _, name := range names[:min(len(names), maxNames)] {
		h := host{name: strings.ToLower(strings.TrimSuffix(name, "."))}
		if slices.ContainsFunc(known().Crawlers, func(c *crawler) bool { return under(h.name, c.Domains) || under(h.name, c.SharedDomains) }) {
			// The final dot keeps the system's search domains off the name.
			addrs, err := r.dns.LookupNetIP(ctx, family, h.name+".")
			if why := failure(err); !why.IsZero() {
				return nil, message.New("verify.forward-failed", "its name is {name}, but the lookup that would confirm that failed: {reason}").
					Text("name", h.name).Part("reason", why)
			}
			h.confirmed = slices.ContainsFunc(addrs, func(a netip.Addr) bool { return a.Unmap() == addr })
		}
		hosts = append(hosts, h)
	}
	return hosts, nil
}

// failure is empty for an answer, also for the answer that there is no such name.
func failure(err error) message.Message {
	lookup, ok := errors.AsType[*net.DNSError](err)
	switch {
	case err == nil || ok && lookup.IsNotFound:
		return message.Message{}
	case ok && lookup.IsTimeout:
		return message.New("verify.no-answer", "no answer came in time")
	case ok:
		// The whole message names the system's server, even when another was asked.
		return message.Verbatim(lookup.Err[strings.LastIndex(": "+lookup.Err, ": "):])
	}
	return message.OfError(err)
}
