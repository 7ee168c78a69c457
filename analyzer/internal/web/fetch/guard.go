package fetch

import (
	"cmp"
	"context"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"sync/atomic"
	"syscall"

	"code.dny.dev/ssrf"

	"github.com/unscripted-project/unscripted/analyzer/message"
)

var publicOnly = ssrf.New()

// A guard keeps requests away from addresses that are not on the public internet.
type guard struct {
	allowed []netip.Prefix
	// owned is the one host:port that is exempt.
	owned string
}

func newGuard(allowed []netip.Prefix, owned *url.URL) *guard {
	g := &guard{allowed: allowed}
	if owned != nil {
		g.owned = hostPort(owned)
	}
	return g
}

func hostPort(u *url.URL) string {
	port := "80"
	if u.Scheme == "https" {
		port = "443"
	}
	return net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), port))
}

func (g *guard) check(addr netip.Addr) error {
	addr = addr.Unmap().WithZone("")
	if publicOnly.SafeAddr(addr) == nil || slices.ContainsFunc(g.allowed, func(p netip.Prefix) bool { return p.Contains(addr) }) {
		return nil
	}
	return NewError(AddressRefused, message.New("fetch.private",
		"{address} is not a public address; to allow it, use --allow-net {network}, or --owner for a site of your own").
		Text("address", addr.String()).Text("network", netip.PrefixFrom(addr, addr.BitLen()).String()))
}

// dial checks the very address that it connects to, so a name cannot change its answer in between.
func (g *guard) dial(ctx context.Context, network, address string) (net.Conn, error) {
	var dialer net.Dialer
	var tried atomic.Bool
	if address != g.owned {
		dialer.Control = func(_, resolved string, _ syscall.RawConn) error {
			to, err := netip.ParseAddrPort(resolved)
			if err == nil {
				err = g.check(to.Addr())
			}
			tried.CompareAndSwap(false, err == nil)
			return err
		}
	}
	conn, err := dialer.DialContext(ctx, network, address)
	if KindOf(err) == AddressRefused && tried.Load() {
		// A name with several addresses yields the first one's error, but an allowed one failed too.
		return nil, NewError(Unreachable, message.New("fetch.no-connection", "no connection could be made to {host}").Text("host", address))
	}
	return conn, err
}

// checkName is for destinations that a proxy dials for us: every address of the name must be allowed.
func (g *guard) checkName(ctx context.Context, u *url.URL) error {
	if hostPort(u) == g.owned {
		return nil
	}
	addrs, err := net.DefaultResolver.LookupNetIP(ctx, "ip", u.Hostname())
	for _, addr := range addrs {
		err = cmp.Or(err, g.check(addr))
	}
	return err
}
