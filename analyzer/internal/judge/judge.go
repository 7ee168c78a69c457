// Package judge turns a page's facts into verdicts and findings. Neither it nor the packages below it do any I/O.
package judge

import (
	"context"

	"github.com/unscripted-project/unscripted/analyzer/internal/judge/check"
	"github.com/unscripted-project/unscripted/analyzer/internal/judge/compare"
	"github.com/unscripted-project/unscripted/analyzer/internal/judge/engine"
	"github.com/unscripted-project/unscripted/analyzer/internal/judge/survival"
	"github.com/unscripted-project/unscripted/analyzer/internal/read"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// A Result is all that is concluded about a page.
type Result struct {
	*compare.Page
	Engines  []engine.Assessment
	Crawlers []report.Crawler
	Findings []check.Finding
	Expected []report.Expectation
	// Unchecked says which checks were not made, and why.
	Unchecked []string
}

// Page judges a page, whatever its outcome. What is still unchecked when ctx ends is unknown.
func Page(ctx context.Context, compared *compare.Page) *Result {
	r := &Result{Page: compared, Crawlers: engine.CrawlersOf(compared.Page), Expected: expectations(compared.Facts)}
	r.Engines = engine.Assess(ctx, r.Page)
	r.Findings, r.Unchecked = check.Run(r.Page, r.Engines)
	return r
}

func expectations(facts *read.Facts) (expected []report.Expectation) {
	if facts.Raw == nil {
		return nil
	}
	for _, text := range facts.Expect {
		expected = append(expected, report.Expectation{
			Text: text, Served: survival.Holds(facts.Raw.Passages, text),
			Rendered: facts.Rendered != nil && survival.Holds(facts.Rendered.Passages, text),
		})
	}
	return expected
}
