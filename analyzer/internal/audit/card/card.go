// Package card takes from a site the little that its trust card needs.
package card

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"slices"
	"sync"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/internal/read/identity"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/topic"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/fetch"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/lookup"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/outcome"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/tour"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// Conduct is what a card promises a site. Its pages are the home page over each scheme, and one of details.
var Conduct = tour.Conduct{MaxPages: 3, Limit: 2 * time.Minute, Patience: 10 * time.Second, RobotsBytes: 64_000}

const (
	maxPageBytes = 1_000_000
	maxRedirects = 5
)

func capped(request fetch.Request) fetch.Request {
	request.MaxBytes, request.MaxRedirects = maxPageBytes, maxRedirects
	return request
}

// A Plan says what a card is of.
type Plan struct {
	Domain string
	// Homes are the home page's URLs, the preferred first.
	Homes []*url.URL
	// Services is nil if nobody but the site is asked.
	Services *lookup.Services
	// Previous is the domain's last card, or nil.
	Previous *report.Card
}

// Found is what was gathered for a card.
type Found struct {
	*message.Book
	Plan
	// home is nil if the check ended before the site had answered. The other fields of the site are then empty.
	home      *homePage
	handshake handshake
	icon      *report.Icon
	whyNoIcon message.Message
	// details is the second page, and nil if none was needed.
	details *detailsPage
	lookups lookup.Found
}

type detailsPage struct {
	tour.Page
	asked *url.URL
	topic topic.Topic
}

var endedEarly = message.New("card.ended-early", "the check ended early")

// Gather asks the site and the services side by side. It returns what it has, also with an error.
func Gather(ctx context.Context, t *tour.Tour, plan Plan) (Found, error) {
	found := Found{Book: t.Book, Plan: plan, whyNoIcon: endedEarly}
	if plan.Services == nil {
		off, why := message.New("card.lookups-off", "lookups are off"), &found.lookups.WhyNo
		why.Registration, why.Addresses, why.FirstArchived, why.Reviews = off, off, off, off
		err := found.visitSite(ctx, t)
		return found, cmp.Or(err, context.Cause(ctx))
	}
	t.Progress("Looking up "+plan.Domain, 0, 0)
	lookups := sync.OnceValue(func() lookup.Found { return plan.Services.LookUp(ctx, plan.Domain) })
	go lookups()
	err := found.visitSite(ctx, t)
	if found.icon == nil && (found.kept() == nil || found.kept().Icon == nil) {
		var reason message.Message
		found.icon, reason = plan.Services.Icon(ctx, plan.Domain, func() []string { return lookups().Addresses })
		found.whyNoIcon = message.New("card.no-icon", "{site}; from the icon service: {service}").Part("site", found.whyNoIcon).
			Part("service", reason)
	}
	found.lookups = lookups()
	return found, cmp.Or(err, context.Cause(ctx))
}

func (f *Found) visitSite(ctx context.Context, t *tour.Tour) error {
	t.Progress("Reading the home page", 0, 0)
	home, err := findHome(ctx, t, f.Homes)
	if err != nil {
		return err
	}
	f.home = &home
	t.Progress("Reading the certificate and the icon", 0, 0)
	f.handshake = shakeHands(ctx, t, f.Homes[0], home)
	f.icon, err = findIcon(ctx, t, home)
	if err != nil {
		f.whyNoIcon = message.OfError(err)
	}
	if home.Document == nil {
		return nil
	}
	return f.readDetails(ctx, t, home.Document)
}

// readDetails reads a second page only if the first has no tax number.
func (f *Found) readDetails(ctx context.Context, t *tour.Tour, home *page.Document) error {
	link, about, isLinked := topic.Best(home.Links, home.URL, topic.Notice, topic.Contact, topic.About)
	// A footer often gives the number in a commercial register, and leaves the tax number to the imprint.
	isTaxNumber := func(id identity.Identifier) bool {
		return slices.Contains([]string{"vat", "inn", "kpp", "ogrn", "jp_corporate_number"}, id.Kind)
	}
	if !isLinked || slices.ContainsFunc(identityAtHome(home).Identifiers, isTaxNumber) {
		return nil
	}
	u := weburl.WithoutFragment(link.URL)
	t.Progress("Reading "+u.String(), 0, 0)
	p, err := t.Read(ctx, u, capped(outcome.RelatedRequest(u)))
	if err != nil {
		p.Reason = t.SayError(err)
	}
	f.details = &detailsPage{p, u, about}
	if errors.Is(err, tour.ErrOutOfTime) {
		return nil // a long Crawl-delay costs only this page
	}
	return err
}
