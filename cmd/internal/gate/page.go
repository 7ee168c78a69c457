package gate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/report"
)

// A Result is what the gates make of a report. It passes if there are no failures.
type Result struct {
	Failures []Problem
	// Unmatched holds the patterns that match no page, each with its line in the gates file.
	Unmatched []Problem
	// NotAnalyzed counts the pages of a crawl that were not analyzed.
	NotAnalyzed int
}

// A Problem is one reason to fail, or a pattern without a page.
type Problem struct {
	// URLs are the pages of a crawl that have it.
	URLs []string
	Text string
	// Flag is advice that follows the text on a command line.
	Flag string
	// Source is the line to change, if that is known.
	Source report.Source
}

// String returns the text, after the first of its pages.
func (p Problem) String() string {
	text := p.Text + p.Flag
	switch len(p.URLs) {
	case 0:
		return text
	case 1:
		return p.URLs[0] + ": " + text
	}
	return fmt.Sprintf("%s and %d more: %s", p.URLs[0], len(p.URLs)-1, text)
}

// A page is what the gates look at, of a page's report or of a crawl's entry.
type page struct {
	survival report.Survival
	render   report.RenderStatus
	engines  []report.Engine
	findings []report.Finding
	expected []report.Expectation
	// passages holds at least the lost ones.
	passages []report.Passage
	isParsed bool
}

// Page judges the report on a page that was analyzed.
func (s Set) Page(p *report.Page) Result {
	addresses := spellings(p.URL, p.FinalURL)
	failures := s.forPage(addresses).judge(page{p.Survival, p.Render.Status, p.Engines, p.Findings, p.Expected, p.Passages, p.Raw != nil})
	return Result{Failures: failures, Unmatched: s.unmatched(addresses)}
}

func (s Settings) judge(p page) []Problem {
	return slices.Concat(s.judgeScore(p), s.judgeExpected(p), s.judgeEngines(p), s.JudgeFindings(p.findings))
}

func (s Settings) judgeScore(p page) []Problem {
	switch score := p.survival.Score; {
	case !s.needsScore():
	case score == nil:
		return []Problem{{Text: "the gate needs a score, and there is none: " + p.survival.Reason}}
	case *score < *s.FailUnder:
		return []Problem{{Text: fmt.Sprintf("the score, %d, is under %d", *score, *s.FailUnder), Source: p.sourceOfMostLoss()}}
	case p.render == report.Partial && !s.allowsPartial():
		return Unseen("the render was partial, so the score is only an upper bound")
	}
	return nil
}

// sourceOfMostLoss returns the known line to which most of the lost text is due.
func (p page) sourceOfMostLoss() (most report.Source) {
	lost, largest := map[report.Source]int{}, 0
	for _, passage := range p.passages {
		if !passage.Lost() || passage.Cause == nil || passage.Cause.Source.File == "" {
			continue
		}
		source := passage.Cause.Source
		lost[source] += passage.MissingChars
		if lost[source] > largest {
			most, largest = source, lost[source]
		}
	}
	return most
}

func (s Settings) judgeExpected(p page) (failures []Problem) {
	for _, text := range s.Expect {
		i := slices.IndexFunc(p.expected, func(e report.Expectation) bool { return e.Text == text })
		switch {
		case i >= 0 && p.expected[i].Served:
		case i >= 0 && p.expected[i].Rendered:
			failures = append(failures, Problem{Text: fmt.Sprintf("%q appears only after scripts have run", text), Source: p.sourceOf(text)})
		default:
			failures = append(failures, Problem{Text: fmt.Sprintf("%q is not in the served text%s", text, p.whyUnread())})
		}
	}
	return failures
}

func (p page) sourceOf(text string) report.Source {
	for _, passage := range p.passages {
		if passage.Cause != nil && strings.Contains(strings.ToLower(passage.Text), strings.ToLower(text)) {
			return passage.Cause.Source
		}
	}
	return report.Source{}
}

// whyUnread ends a sentence about text that was not found with the reason why it may be there all the same.
func (p page) whyUnread() string {
	switch {
	case !p.isParsed:
		return ", since " + p.survival.Reason
	case slices.ContainsFunc(p.findings, func(f report.Finding) bool { return f.ID == "charset-wrong" }):
		return ", part of which could not be decoded (see the finding charset-wrong)"
	}
	return ""
}

func (s Settings) judgeEngines(p page) (failures []Problem) {
	for _, engine := range p.engines {
		if !Names(s.Require, engine.ID) || engine.Verdict == report.Eligible {
			continue
		}
		failure := Problem{Text: fmt.Sprintf("%s is %s: %s", engine.ID, engine.Verdict, cmp.Or(engine.Reasons...))}
		if engine.Verdict == report.Limited {
			failure.Source = p.sourceOfMostLoss()
		}
		failures = append(failures, failure)
	}
	return failures
}

// JudgeFindings returns a failure for each finding that is grave enough and is not ignored.
func (s Settings) JudgeFindings(findings []report.Finding) (failures []Problem) {
	for _, f := range findings {
		if s.judgesFindings() && f.Severity.AtLeast(*s.FailOn) && !Names(s.Ignore, f.ID) {
			failures = append(failures, Problem{Text: fmt.Sprintf("%s finding %s: %s", f.Severity, f.ID, f.Title), Source: f.Source})
		}
	}
	return failures
}

// Unseen turns what a gate did not see into its failures.
func Unseen(gaps ...string) (failures []Problem) {
	for _, gap := range gaps {
		failures = append(failures, Problem{Text: gap, Flag: "; to accept that, use --allow-partial"})
	}
	return failures
}
