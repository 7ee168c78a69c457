// Package shop audits whether a shop shows what buyers must be told.
package shop

import (
	"context"
	"net/url"
	"slices"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/internal/audit/links"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/model"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/tour"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// Conduct is what the audit promises every host. The limits on pages and links are kept where they are counted.
var Conduct = tour.Conduct{
	Gap: time.Second, Patience: 20 * time.Second, ShunOverloaded: true,
	MaxPages: links.MaxTurns,
	Limit:    15 * time.Minute,
}

var disclaimer = message.New("shop.disclaimer",
	"This audit is for the shop's owner or their agent. It matches wording, and is not legal advice.")

// Found is what an audit gathered.
type Found struct {
	*message.Book
	// start is where the home page ended.
	start    *url.URL
	outcome  report.Outcome
	reason   string
	sitemaps []report.Sitemap
	// pages begins with the home page.
	pages []*chosen
	// candidates are the links that may still be chosen, on the hosts that the home page links to.
	candidates []page.Link
	// finished reports that every page that was wanted has been tried.
	finished bool

	links     []report.ShopLink
	linkNotes []string
	// review is nil unless one was asked for.
	review *review
}

// Gather returns what it has read, also with an error. The reviewer may be nil.
func Gather(ctx context.Context, t *tour.Tour, reviewer *model.API) (*Found, error) {
	s := &site{Found: &Found{Book: t.Book, start: t.Start}, tour: t, checker: links.New(t)}
	err := s.readPages(ctx)
	if s.outcome != report.Analyzed {
		return s.Found, err
	}
	if reviewer != nil {
		// Before the links, which may use up the time.
		t.Progress("Asking "+reviewer.Model+" for a review", 0, 0)
		s.review = s.askForReview(ctx, reviewer)
	}
	if err == nil {
		err = s.readFurther(ctx)
	}
	if err == nil {
		err = s.checker.Check(ctx)
	}
	s.links, s.linkNotes = s.checker.Links(), s.checker.NotChecked()
	return s.Found, err
}

// Conclude sums up what was gathered. It makes no request.
func Conclude(s *Found) *report.Shop {
	judged := s.judge()
	review, reviewFindings, reviewNotes := s.weighReview(judged.disclosures)
	result := &report.Shop{
		Kind: "shop", Outcome: s.outcome, Reason: s.reason, Disclaimer: s.Say(disclaimer), Rules: judged.rules, Disclosures: judged.disclosures,
		Sitemaps: s.sitemaps, Links: s.links, Review: review,
		Findings:   slices.Concat(judged.findings, reviewFindings, s.linkFindings(s.links), s.sitemapFindings(s.sitemaps)),
		NotChecked: slices.Concat(judged.notChecked, reviewNotes, tour.UnreadSitemaps(s.Book, s.sitemaps), s.linkNotes),
	}
	for _, p := range s.pages {
		result.Pages = append(result.Pages, p.ShopPage)
	}
	return result
}
