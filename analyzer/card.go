package analyzer

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"strings"
	"sync"

	"github.com/unscripted-project/unscripted/analyzer/internal/audit/card"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/lookup"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/tour"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// Lookups holds the addresses of the outside services that a card asks. An empty one means the public service.
type Lookups struct {
	// RDAPBootstrap is the URL of the list of each registry's RDAP server.
	RDAPBootstrap string
	// WHOIS is the host and port to ask about any domain without RDAP, in place of its registry's.
	WHOIS string
	// DNS is the IP address and port of a resolver, in place of the system's. It serves only the card's list of addresses.
	DNS string
	// Wayback is the URL of a CDX server.
	Wayback string
	// Icons and Reviews are URLs in which {domain} is replaced, or else added at the end. Reviews is linked to, and never requested.
	Icons, Reviews string
}

// CardOptions adjust a card. The zero value works. Device, NoRender, Screenshot and Expect do not apply.
type CardOptions struct {
	Options
	// NoLookups asks nobody but the site.
	NoLookups bool
	// Previous is the same domain's last card. Its title and details are kept if the home page cannot be read.
	Previous *report.Card
}

// Card tells who stands behind a site. A domain is tried over HTTPS and then HTTP; a URL only with its own scheme and port.
// A card that ctx ends is still returned, marked incomplete.
func (a *Analyzer) Card(ctx context.Context, address string, options CardOptions) (*report.Card, error) {
	u, err := weburl.Parse(address)
	if err != nil {
		return nil, err
	}
	home := &url.URL{Scheme: u.Scheme, Host: u.Host, Path: "/"}
	homes := []*url.URL{home}
	if !weburl.HasScheme(address) {
		homes = []*url.URL{{Scheme: "https", Host: u.Host, Path: "/"}, {Scheme: "http", Host: u.Host, Path: "/"}}
	}
	result := &report.Card{Kind: "card", Domain: strings.TrimSuffix(u.Hostname(), ".")}
	if previous := options.Previous; previous != nil && previous.Domain != result.Domain {
		return nil, fmt.Errorf("the previous card is of %s, not of %s", previous.Domain, result.Domain)
	}
	lookUp := !options.NoLookups && options.From == ""

	err = a.audit(ctx, &result.Audit, home.String(), options.Options, card.Conduct, func(ctx context.Context, t *tour.Tour) error {
		var lookups sync.WaitGroup
		if lookUp {
			t.Progress("Looking up "+result.Domain, 0, 0)
			lookups.Go(func() { a.services.Fill(ctx, result) })
		} else {
			const off = "lookups are off"
			result.Unknown = report.Unknowns{Registration: off, Addresses: off, FirstArchived: off, Reviews: off}
		}
		found, err := card.Visit(ctx, t, homes, result)
		result.Identity = reportIdentity(found)
		card.Keep(options.Previous, result)
		if lookUp && result.Icon == nil {
			if lookup.NeedsAddresses(result.Domain) {
				lookups.Wait()
			}
			a.services.FillIcon(ctx, result)
		}
		lookups.Wait()
		return cmp.Or(err, context.Cause(ctx))
	})
	if err != nil {
		return nil, err
	}
	return result, nil
}
