package assemble

import (
	"slices"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/judge"
	"github.com/unscripted-project/unscripted/analyzer/internal/judge/engine"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// Text returns what questions are asked of: a page's main text and some of the rest, with the engines that do not get each passage.
// It is nil for a page that was not read, or has a wall in its place.
func Text(r *judge.Result) *report.PageText {
	const mostAsides, shortestAside = 30, 20
	if r.Raw == nil || r.Wall.Kind != 0 {
		return nil
	}
	ofWholePage := func(reach engine.Reach) (report.BarrierKind, bool) { return reach.Whole, reach.IsUnknown }
	text := &report.PageText{Reach: reachOf(r.Engines, ofWholePage)}
	asides := 0
	for _, passage := range passagesToKeep(r) {
		isAside := passage.Region == page.Navigation && page.Measure(passage.Text) >= shortestAside && !passage.IsLink()
		if isAside {
			asides++
		}
		if passage.Region != page.Main && (!isAside || asides > mostAsides) {
			continue
		}
		kept := report.TextPassage{Text: strings.Clone(passage.Text), IsAside: isAside}
		_, kept.Level = passage.Heading()
		if passage.IsTableHead() {
			kept.Level = report.TableHead
		}
		kept.Reach = reachOf(r.Engines, func(reach engine.Reach) (report.BarrierKind, bool) {
			if reach.Whole != "" {
				return "", false
			}
			return reach.Passages[passage.Text], reach.Unknown[passage.Text] && !reach.IsUnknown
		})
		text.Passages = append(text.Passages, kept)
	}
	return text
}

// passagesToKeep returns the served ones if the browser showed another page, or none.
func passagesToKeep(r *judge.Result) (passages []page.Passage) {
	if r.Rendered == nil || r.HasMoved() && r.IsReplaced {
		return r.Raw.Passages
	}
	for _, passage := range r.Passages {
		passages = append(passages, passage.Passage)
	}
	return passages
}

func reachOf(engines []engine.Assessment, of func(engine.Reach) (barrier report.BarrierKind, isUnknown bool)) (reach report.Reach) {
	for _, e := range engines {
		kind, isUnknown := of(e.Reach)
		i := slices.IndexFunc(reach.Barriers, func(b report.Barrier) bool { return b.Kind == kind })
		switch {
		case i >= 0:
			reach.Barriers[i].Engines = append(reach.Barriers[i].Engines, e.ID)
		case kind != "":
			reach.Barriers = append(reach.Barriers, report.Barrier{Kind: kind, Engines: []string{e.ID}})
		case isUnknown:
			reach.UnknownFor = append(reach.UnknownFor, e.ID)
		}
	}
	return reach
}
