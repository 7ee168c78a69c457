package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

type scoreGate struct {
	FailUnder    *int `placeholder:"N" help:"Fail if the score is under N, if there is none, or if the render was partial."`
	AllowPartial bool `help:"Let a partial render pass --fail-under, although its score is only an upper bound. A crawl that did not read every page then passes too."`
}

type gateFlags struct {
	Score    scoreGate   `embed:""`
	Expect   []string    `sep:"none" placeholder:"TEXT" help:"Fail unless the served HTML has this text. Repeatable."`
	Require  []string    `placeholder:"ENGINE" help:"Fail unless this engine is eligible: ${engines}. Repeatable."`
	Findings findingGate `embed:""`
}

func (g scoreGate) check() error {
	if g.FailUnder != nil && (*g.FailUnder < 0 || *g.FailUnder > 100) {
		return errors.New("--fail-under must be from 0 to 100")
	}
	return nil
}

func (g gateFlags) check() error {
	return errors.Join(g.Score.check(), allAmong("--require", g.Require, analyzer.EngineIDs()),
		allAmong("--ignore", g.Findings.Ignore, analyzer.FindingIDs()))
}

func allAmong(flag string, given, known []string) error {
	for _, id := range given {
		if !names(known, id) {
			return fmt.Errorf("%s %q is none of %s", flag, id, strings.Join(known, ", "))
		}
	}
	return nil
}

func names(ids []string, id string) bool {
	return slices.ContainsFunc(ids, func(other string) bool { return strings.EqualFold(strings.TrimSpace(other), strings.TrimSpace(id)) })
}

// apply says why the report fails each gate that it fails.
func (g gateFlags) apply(result *report.Page) (failures []string) {
	if failure := g.Score.apply(result.Survival, result.Render.Status); failure != "" {
		failures = append(failures, failure)
	}
	for _, text := range g.Expect {
		i := slices.IndexFunc(result.Expected, func(e report.Expectation) bool { return e.Text == text })
		if i >= 0 && result.Expected[i].Rendered && !result.Expected[i].Served {
			failures = append(failures, fmt.Sprintf("%q appears only after scripts have run", text))
		} else if i < 0 || !result.Expected[i].Served {
			failures = append(failures, fmt.Sprintf("%q is not in the served text%s", text, whyUnread(result)))
		}
	}
	for _, engine := range result.Engines {
		if names(g.Require, engine.ID) && engine.Verdict != report.Eligible {
			failures = append(failures, fmt.Sprintf("%s is %s: %s", engine.ID, engine.Verdict, engine.Reasons[0]))
		}
	}
	return append(failures, g.Findings.apply(result.Findings)...)
}

// whyUnread ends a sentence about text that was not found with the reason why it may be there all the same.
func whyUnread(result *report.Page) string {
	switch {
	case result.Raw == nil:
		return ", since " + result.Survival.Reason
	case slices.ContainsFunc(result.Findings, func(f report.Finding) bool { return f.ID == "charset-wrong" }):
		return ", part of which could not be decoded (see the finding charset-wrong)"
	}
	return ""
}

func (g scoreGate) apply(survival report.Survival, render report.RenderStatus) string {
	score := survival.Score
	switch {
	case g.FailUnder == nil:
		return ""
	case score == nil:
		return "--fail-under needs a score, and there is none: " + survival.Reason
	case *score < *g.FailUnder:
		return fmt.Sprintf("the score, %d, is under %d", *score, *g.FailUnder)
	case render == report.Partial && !g.AllowPartial:
		return "the render was partial, so the score is only an upper bound; to accept that, use --allow-partial"
	}
	return ""
}

// A findingGate takes any id to ignore, since only a page's are listed.
// One that is mistyped fails safe, and the failure shows its spelling.
type findingGate struct {
	FailOn *report.Severity `enum:"critical,warning,info" placeholder:"SEVERITY" help:"Fail on a finding this grave or graver: critical, warning or info."`
	Ignore []string         `placeholder:"FINDING" help:"A finding's id that --fail-on passes over. Repeatable."`
}

func (g findingGate) apply(findings []report.Finding) (failures []string) {
	for _, finding := range findings {
		if g.FailOn != nil && finding.Severity.AtLeast(*g.FailOn) && !names(g.Ignore, finding.ID) {
			failures = append(failures, fmt.Sprintf("%s finding %s: %s", finding.Severity, finding.ID, finding.Title))
		}
	}
	return failures
}

// failGates returns nil if there is no failure.
func failGates(failures []string) error {
	const mostNamed = 10
	if len(failures) == 0 {
		return nil
	}
	if len(failures) > mostNamed {
		failures = append(failures[:mostNamed], fmt.Sprintf("and %d more", len(failures)-mostNamed))
	}
	return exit{exitGateFailed, strings.Join(failures, "\n")}
}

// toAccept turns what a gate did not see into its failures.
func toAccept(gaps []string) (failures []string) {
	for _, gap := range gaps {
		failures = append(failures, gap+"; to accept that, use --allow-partial")
	}
	return failures
}
