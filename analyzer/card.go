package analyzer

import (
	"context"
	"fmt"
	"net/url"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/audit/card"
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
	plan := card.Plan{Domain: strings.TrimSuffix(u.Hostname(), "."), Homes: homes, Previous: options.Previous}
	if plan.Previous != nil && plan.Previous.Domain != plan.Domain {
		return nil, fmt.Errorf("the previous card is of %s, not of %s", plan.Previous.Domain, plan.Domain)
	}
	if !options.NoLookups && options.From == "" {
		plan.Services = a.services
	}
	return audit(ctx, a, home.String(), options.Options, card.Conduct, func(ctx context.Context, t *tour.Tour) (*report.Card, error) {
		found, err := card.Gather(ctx, t, plan)
		return card.Conclude(found), err
	})
}
