package lookup

import (
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"

	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/message"
)

// hasPublicEnding reports whether a registry gives out names under the domain's last label.
func hasPublicEnding(domain string) bool {
	ending := domain[strings.LastIndexByte(domain, '.')+1:]
	_, isICANN := publicsuffix.PublicSuffix("name." + ending)
	// Some countries, such as South Africa, are listed only with their second level.
	_, isICANNAtItsLevel := publicsuffix.PublicSuffix(domain)
	return (isICANN || isICANNAtItsLevel) && ending != "arpa" && ending != "onion"
}

var notKnownToBePublic = message.New("card.maybe-internal", "DNS gave this subdomain no public address, so no service was told its name")

// mayBeInternal reports a subdomain that may exist only inside a company, such as payroll.example.com.
// Only for a subdomain does it wait for the addresses.
func mayBeInternal(domain string, addresses func() []string) bool {
	isPublic := func(address string) bool {
		ip, err := netip.ParseAddr(address)
		return err == nil && ip.IsGlobalUnicast() && !ip.IsPrivate() && !sharedAddresses.Contains(ip)
	}
	isSubdomain := weburl.WithoutWWW(domain) != weburl.Site(&url.URL{Host: domain})
	return hasPublicEnding(domain) && isSubdomain && !slices.ContainsFunc(addresses(), isPublic)
}

// sharedAddresses are those of RFC 6598, which company VPNs use.
var sharedAddresses = netip.MustParsePrefix("100.64.0.0/10")
