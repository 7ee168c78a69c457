package assistant

import (
	"context"
	"errors"
	"slices"

	"github.com/unscripted-project/unscripted/analyzer"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

type pageQuestion struct {
	subject
	Expect []string `json:"expect,omitempty" jsonschema:"texts that should be in the served HTML; the answer says of each whether it is"`
}

type pageAnswer struct {
	Report   string          `json:"report" jsonschema:"this report's id, for diff_reports"`
	URL      string          `json:"url"`
	Outcome  report.Outcome  `json:"outcome"`
	Reason   string          `json:"reason,omitempty"`
	Survival survival        `json:"survival"`
	Render   report.Rendered `json:"render" jsonschema:"a partial render makes the score an upper bound"`

	Verdicts   map[string]report.Verdict `json:"verdicts"`
	Reasons    []report.SharedReasons    `json:"reasons,omitempty" jsonschema:"why some engines are not eligible"`
	Findings   []finding                 `json:"findings"`
	Lost       []report.Passage          `json:"lost,omitempty" jsonschema:"the largest passages that need JavaScript"`
	Expected   []report.Expectation      `json:"expected,omitempty"`
	Gates      *gateResult               `json:"gates,omitempty"`
	NotChecked []string                  `json:"not_checked,omitempty"`
	abridged
}

type survival struct {
	Score       *int   `json:"score" jsonschema:"the percentage of the main text that is in the served HTML, or null"`
	Reason      string `json:"reason,omitempty"`
	ServedChars int    `json:"served_chars"`
	MainChars   int    `json:"main_chars"`
}

func (s *assistant) analyzePage(ctx context.Context, question pageQuestion) (*pageAnswer, error) {
	options, gates, err := s.optionsFor(question.subject)
	if err != nil {
		return nil, err
	}
	options.Expect = question.Expect
	ctx, cancel := context.WithTimeout(ctx, 2*analyzer.DefaultTimeout)
	defer cancel()
	page, err := s.Analyze(ctx, question.URL, options)
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, errors.New("the site's Crawl-delay has not passed since its last page was read; try again later")
	}
	if err != nil {
		return nil, err
	}
	result := pageAnswerOf(page)
	result.Report = s.reports.add(page)
	if question.Gates != "" && page.Outcome == report.Analyzed {
		result.Gates = wordingOf(page).gateResult(gates.Page(page))
	}
	return result, nil
}

func pageAnswerOf(page *report.Page) *pageAnswer {
	const mostLost = 8
	words := wordingOf(page)
	gist := page.Gist()
	a := &pageAnswer{
		URL: excerpt(page.FinalURL, 500), Outcome: page.Outcome, Reason: words.of(page.Reason), Survival: survival(page.Survival),
		Render:   gist.Render,
		Verdicts: gist.Engines, Findings: words.findings(page.Findings), Expected: page.Expected, NotChecked: words.all(page.NotChecked),
	}
	a.Survival.Reason, a.Render.Reason = words.of(a.Survival.Reason), words.of(a.Render.Reason)
	for _, shared := range gist.Reasons {
		if gist.Engines[shared.Engines[0]] != report.Eligible {
			a.Reasons = append(a.Reasons, report.SharedReasons{Engines: shared.Engines, Sentences: words.all(shared.Sentences)})
		}
	}
	slices.SortStableFunc(gist.Lost, func(a, b report.Passage) int { return b.MissingChars - a.MissingChars })
	for _, lost := range gist.Lost[:min(len(gist.Lost), mostLost)] {
		cause := *lost.Cause
		cause.URL = excerpt(cause.URL, 200)
		lost.Cause, lost.Text, lost.Heading = &cause, excerpt(lost.Text, 140), excerpt(lost.Heading, 100)
		a.Lost = append(a.Lost, lost)
	}
	if more := gist.LostCount - len(a.Lost); more > 0 {
		a.LeftOut = map[string]int{"lost": more}
	}
	return a
}

func (a *pageAnswer) hasFailed() bool {
	return a.Outcome != report.Analyzed || a.Render.Status == report.Failed
}

func (a *pageAnswer) shorten() bool {
	return cut(&a.abridged, "lost", &a.Lost, 3) || cut(&a.abridged, "findings", &a.Findings, 3) ||
		cut(&a.abridged, "reasons", &a.Reasons, 0) || cut(&a.abridged, "lost", &a.Lost, 0) || cut(&a.abridged, "findings", &a.Findings, 1) ||
		cut(&a.abridged, "not_checked", &a.NotChecked, 1) || cut(&a.abridged, "expected", &a.Expected, 0)
}
