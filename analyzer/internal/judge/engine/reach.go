package engine

import (
	"slices"

	"github.com/unscripted-project/unscripted/analyzer/report"
)

var barriers = map[Kind]report.BarrierKind{
	NeedsScripts: report.NeedsJavaScript, NeedsVisitor: report.NeedsVisitor, TextRemoved: report.RemovedByScript,
	SentElsewhere: report.RemovedByScript, PageCutOff: report.Withheld, ResourceDenied: report.Withheld, ResourceCutOff: report.Withheld,
	NoQuote: report.NotQuotable,
}

// A Reach is what an engine does not get of a page, however little that is.
type Reach struct {
	// Whole is the barrier before all of the page, or "". Passages holds those before single ones, by their text.
	Whole    report.BarrierKind
	Passages map[string]report.BarrierKind
	// IsUnknown reports that it was not seen whether the engine gets the page at all, and Unknown the same of single passages.
	IsUnknown bool
	Unknown   map[string]bool
}

// miss notes the passages that an obstacle keeps from the engine.
func (a *assessor) miss(kind Kind, texts []string) {
	for _, text := range texts {
		if a.reach.Passages[text] == "" {
			a.reach.Passages[text] = barriers[kind]
		}
	}
}

// mayMiss notes those of which that is not known.
func (a *assessor) mayMiss(texts []string) {
	for _, text := range texts {
		a.reach.Unknown[text] = true
	}
}

func (a *assessor) concludeReach(verdict report.Verdict) Reach {
	has := func(kind Kind) bool {
		return slices.ContainsFunc(a.obstacles, func(o Obstacle) bool { return o.Kind == kind })
	}
	if verdict == report.Excluded {
		a.reach.Whole = report.PageExcluded
	} else if has(SentElsewhere) {
		a.reach.Whole = barriers[SentElsewhere]
	}
	a.reach.IsUnknown = a.reach.IsUnknown || has(NeedsCookies)
	return a.reach
}
