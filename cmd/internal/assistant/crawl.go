package assistant

import (
	"cmp"
	"context"
	"slices"

	"github.com/unscripted-project/unscripted/analyzer"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/cmd/internal/gate"
)

type crawlQuestion struct {
	subject
	MaxPages int `json:"max_pages,omitempty" jsonschema:"how many pages to read at most; without it 10 of someone else's site, and else 50"`
}

type crawlAnswer struct {
	Report     string              `json:"report" jsonschema:"this report's id, for diff_reports"`
	URL        string              `json:"url"`
	Outcome    report.Outcome      `json:"outcome"`
	Reason     string              `json:"reason,omitempty"`
	Incomplete string              `json:"incomplete,omitempty" jsonschema:"why the crawl ended early"`
	PagesRead  int                 `json:"pages_read"`
	Survival   report.SiteSurvival `json:"survival"`

	Verdicts   map[string]map[report.Verdict]int `json:"verdicts" jsonschema:"for each engine, the pages with each verdict"`
	Findings   []finding                         `json:"findings"`
	Pages      []crawledPage                     `json:"pages,omitempty" jsonschema:"those with a finding or a loss, the lowest score first"`
	Gates      *gateResult                       `json:"gates,omitempty"`
	NotChecked []string                          `json:"not_checked,omitempty"`
	abridged
}

type crawledPage struct {
	URL      string          `json:"url"`
	Outcome  report.Outcome  `json:"outcome"`
	Score    *int            `json:"score"`
	Findings []string        `json:"findings,omitempty"`
	Sources  []report.Source `json:"sources,omitempty"`
}

func (s *assistant) crawl(ctx context.Context, question crawlQuestion) (*report.Crawl, gate.Set, error) {
	const strangersPages, ownPages = 10, 50
	shared, gates, err := s.optionsFor(question.subject)
	if err != nil {
		return nil, gates, err
	}
	options := analyzer.CrawlOptions{Options: shared, MaxPages: cmp.Or(question.MaxPages, strangersPages), KeepText: true}
	if shared.Owner || shared.From != "" {
		options.MaxPages = cmp.Or(question.MaxPages, ownPages)
	}
	crawl, err := s.Crawl(ctx, question.URL, options)
	return crawl, gates, err
}

func (s *assistant) crawlSite(ctx context.Context, question crawlQuestion) (*crawlAnswer, error) {
	crawl, gates, err := s.crawl(ctx, question)
	if err != nil {
		return nil, err
	}
	result := crawlAnswerOf(crawl)
	result.Report = s.reports.add(crawl)
	if question.Gates != "" && crawl.Outcome == report.Analyzed {
		result.Gates = wordingOf(crawl).gateResult(gates.Crawl(crawl, gate.Scope{HasOwnLimit: question.MaxPages > 0}))
	}
	return result, nil
}

func crawlAnswerOf(c *report.Crawl) *crawlAnswer {
	words := wordingOf(c)
	a := &crawlAnswer{
		URL: excerpt(c.URL, 500), Outcome: c.Outcome, Reason: words.of(c.Reason), Incomplete: words.of(c.IncompleteReason),
		PagesRead: len(c.Pages),
		Survival:  c.Survival, Verdicts: map[string]map[report.Verdict]int{}, Findings: words.findings(c.Findings),
		NotChecked: words.all(c.NotChecked),
	}
	for _, p := range c.Pages {
		for engine, verdict := range p.Engines {
			if a.Verdicts[engine] == nil {
				a.Verdicts[engine] = map[report.Verdict]int{}
			}
			a.Verdicts[engine][verdict]++
		}
		page := crawledPage{URL: excerpt(p.URL, 300), Outcome: p.Outcome, Score: p.Survival.Score, Findings: p.Findings}
		for _, own := range p.OwnFindings {
			if own.Source.File != "" && !slices.Contains(page.Sources, own.Source) {
				page.Sources = append(page.Sources, own.Source)
			}
		}
		if len(p.Findings) > 0 || p.LostCount > 0 || p.Outcome != report.Analyzed {
			a.Pages = append(a.Pages, page)
		}
	}
	slices.SortStableFunc(a.Pages, func(a, b crawledPage) int { return *cmp.Or(a.Score, new(0)) - *cmp.Or(b.Score, new(0)) })
	return a
}

func (a *crawlAnswer) hasFailed() bool { return a.Outcome != report.Analyzed }

func (a *crawlAnswer) shorten() bool {
	return cut(&a.abridged, "pages", &a.Pages, 10) || cut(&a.abridged, "findings", &a.Findings, 3) ||
		cut(&a.abridged, "pages", &a.Pages, 0) || cut(&a.abridged, "findings", &a.Findings, 1) ||
		cut(&a.abridged, "not_checked", &a.NotChecked, 1)
}
