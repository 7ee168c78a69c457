package lookup

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"slices"

	"github.com/unscripted-project/unscripted/analyzer/internal/web/fetch"
	"github.com/unscripted-project/unscripted/analyzer/message"
)

func (s *Services) addresses(ctx context.Context, visit *fetch.Visit, domain string) (addresses []string, _ error) {
	// The last dot keeps the system's search domains out of it.
	found, err := visit.Resolver(s.at.DNS).LookupNetIP(ctx, "ip", domain+".")
	if failed, ok := errors.AsType[*net.DNSError](err); ok {
		switch {
		case failed.IsNotFound:
			err = message.New("card.dns-none", "DNS has no address for it")
		case failed.IsTimeout:
			err = message.New("card.dns-slow", "DNS did not answer in time")
		default:
			err = message.New("card.dns-failed", "DNS failed: {detail}").Text("detail", failed.Err)
		}
	}
	for i := range found {
		found[i] = found[i].Unmap()
	}
	slices.SortFunc(found, netip.Addr.Compare)
	for _, addr := range slices.Compact(found) {
		addresses = append(addresses, addr.String())
	}
	return addresses, err
}
