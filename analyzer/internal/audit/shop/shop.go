// Package shop audits whether a shop shows what buyers must be told.
package shop

import (
	"context"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/internal/audit/links"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/tour"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// Conduct is what the audit promises every host. The limits on pages and links are kept where they are counted.
var Conduct = tour.Conduct{
	Gap: time.Second, Patience: 20 * time.Second, ShunOverloaded: true,
	MaxPages: links.MaxTurns,
	Limit:    15 * time.Minute,
}

const disclaimer = "This audit is for the shop's owner or their agent. It matches wording, and is not legal advice."

// Audit fills in the result, as far as it gets. The reviewer may be nil.
func Audit(ctx context.Context, t *tour.Tour, reviewer *Reviewer, result *report.Shop) error {
	s := &site{tour: t, checker: links.New(t)}
	result.Disclaimer = disclaimer
	err := s.gather(ctx, result)
	s.judge(result)
	for _, p := range s.pages {
		result.Pages = append(result.Pages, p.ShopPage)
	}
	if result.Outcome != report.Analyzed {
		return err
	}
	if reviewer != nil {
		// Before the links, which may use up the time.
		t.Progress("Asking "+reviewer.Model+" for a review", 0, 0)
		reviewer.review(ctx, s, result)
	}
	if err == nil {
		err = s.checker.Check(ctx)
	}
	for _, file := range result.Sitemaps {
		if file.Problem != "" && !file.Broken {
			result.NotChecked = append(result.NotChecked, "the sitemap "+file.URL+": "+file.Problem)
		}
	}
	result.Links = s.checker.Links()
	result.NotChecked = append(result.NotChecked, s.checker.NotChecked()...)
	result.Findings = append(result.Findings, s.linkFindings(result.Links)...)
	result.Findings = append(result.Findings, sitemapFindings(result.Sitemaps)...)
	return err
}
