package main

import (
	"context"
	"fmt"

	"github.com/unscripted-project/unscripted/analyzer"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

type cardCommand struct {
	Domain   string      `arg:"" help:"The site. Given a URL, only its scheme and port are used."`
	Previous string      `input:"" placeholder:"FILE" help:"An earlier card, as JSON. Its title and details are kept while the site cannot be read."`
	Lookups  lookupFlags `embed:"" group:"Lookups"`
	Audit    auditFlags  `embed:""`
}

// lookupFlags say which outside services a card asks.
type lookupFlags struct {
	NoLookups      bool   `help:"Ask no outside service about a card's site: no registration, addresses, archive, reviews or icon service."`
	RDAPBootstrap  string `name:"rdap-bootstrap" placeholder:"URL" help:"The list of RDAP servers, instead of IANA's."`
	WHOISServer    string `name:"whois-server" placeholder:"HOST:PORT" help:"The WHOIS server for domains without RDAP, instead of their registry's."`
	DNSServer      string `name:"dns-server" placeholder:"IP:PORT" help:"The resolver for a card's addresses, instead of the system's."`
	WaybackService string `placeholder:"URL" help:"A CDX server, instead of the Wayback Machine's."`
	IconService    string `placeholder:"URL" help:"The icon service, instead of favicon.yandex.net. {domain} is replaced."`
	ReviewsPage    string `placeholder:"URL" help:"The page of reviews to link to, instead of Yandex Webmaster's. {domain} is replaced."`
}

// apply sets the addresses. NoLookups is an option of each card.
func (l lookupFlags) apply(config *analyzer.Config) {
	config.Lookups = analyzer.Lookups{
		RDAPBootstrap: l.RDAPBootstrap, WHOIS: l.WHOISServer, DNS: l.DNSServer,
		Wayback: l.WaybackService, Icons: l.IconService, Reviews: l.ReviewsPage,
	}
}

func (c *cardCommand) Run(ctx context.Context, out console) error {
	previous, err := c.readPrevious()
	if err != nil {
		return fmt.Errorf("--previous: %w", err)
	}
	addLookups := func(config *analyzer.Config) error {
		c.Lookups.apply(config)
		return nil
	}
	_, err = runAudit(ctx, &c.Audit, out, addLookups, func(a *analyzer.Analyzer, shared analyzer.Options) (*report.Card, error) {
		return a.Card(ctx, c.Domain, analyzer.CardOptions{Options: shared, NoLookups: c.Lookups.NoLookups, Previous: previous})
	})
	return err
}

func (c *cardCommand) readPrevious() (*report.Card, error) {
	if c.Previous == "" {
		return nil, nil
	}
	document, err := readReport(c.Previous)
	card, isCard := document.(*report.Card)
	if err == nil && !isCard {
		err = fmt.Errorf("%s is a report, but not a card", c.Previous)
	}
	return card, err
}
