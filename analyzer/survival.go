package analyzer

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/judge/cause"
	"github.com/unscripted-project/unscripted/analyzer/internal/judge/observed"
	"github.com/unscripted-project/unscripted/analyzer/internal/judge/survival"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/render"
)

func judgeSurvival(facts *gathered, seen *observed.Page) {
	result := seen.Report
	if facts.rendered == nil {
		for _, passage := range facts.raw.Passages {
			result.Passages = append(result.Passages, report.Passage{Text: passage.Text, Region: report.Region(passage.Region.String()), Status: report.Served})
		}
		result.Survival.Reason = result.Render.Reason
		return
	}

	seen.Matches = survival.Compare(facts.raw.Passages, facts.rendered.Passages)
	causes := cause.Find(seen.Matches, facts.raw, facts.snapshot)
	for i, m := range seen.Matches {
		result.Passages = append(result.Passages, report.Passage{
			Text: m.Text, Region: report.Region(m.Region.String()), Status: report.PassageStatus(m.Status.String()),
			MissingChars: m.Missing, ServedText: m.Original, Cause: causes[i],
		})
	}
	score := &result.Survival
	score.ServedChars, score.MainChars = survival.Tally(seen.Matches)
	switch {
	case facts.raw.Garbling().IsUnreadable():
		score.Reason = "the page is garbled: " + facts.raw.WhyGarbled()
	case score.MainChars == 0:
		score.Reason = "the rendered page has no main text to compare"
	default:
		score.Score = new(100 * score.ServedChars / score.MainChars)
	}
	result.Causes = lossesByCause(result.Passages, score.MainChars)

	if shot := facts.snapshot.Screenshot; shot != nil {
		result.Screenshot = markLosses(shot, seen)
	} else if facts.options.Screenshot {
		result.NotChecked = append(result.NotChecked, "the browser gave no screenshot in time")
	}
}

func lossesByCause(passages []report.Passage, mainChars int) (losses []report.Loss) {
	index := map[report.Cause]int{}
	for _, passage := range passages {
		if !passage.Lost() {
			continue
		}
		own, group := *passage.Cause, passage.Cause.Group()
		own.URL, _, _ = strings.Cut(own.URL, "?")
		if _, known := index[group]; !known {
			index[group], losses = len(losses), append(losses, report.Loss{Cause: own})
		}
		loss := &losses[index[group]]
		if loss.Cause != own {
			loss.Cause = group
		}
		loss.Passages, loss.Share = loss.Passages+1, loss.Share+100*float64(passage.MissingChars)/float64(mainChars)
	}
	slices.SortStableFunc(losses, func(a, b report.Loss) int { return cmp.Compare(b.Share, a.Share) })
	for i := range losses {
		losses[i].Share = math.Round(10*losses[i].Share) / 10
	}
	return losses
}

func markLosses(shot *render.Screenshot, seen *observed.Page) *report.Screenshot {
	marked := &report.Screenshot{JPEG: shot.JPEG, Width: shot.Size.X, Height: shot.Size.Y}
	for i, m := range seen.Matches {
		if place, shown := shot.Places[m.Block]; shown && seen.Report.Passages[i].Lost() {
			marked.Marks = append(marked.Marks, report.Mark{Passage: i, X: place.Min.X, Y: place.Min.Y, Width: place.Dx(), Height: place.Dy()})
		}
	}
	return marked
}

func judgeExpectations(facts *gathered) (expected []report.Expectation) {
	for _, text := range facts.options.Expect {
		expected = append(expected, report.Expectation{
			Text: text, Served: survival.Holds(facts.raw.Passages, text),
			Rendered: facts.rendered != nil && survival.Holds(facts.rendered.Passages, text),
		})
	}
	return expected
}
