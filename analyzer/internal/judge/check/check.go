// Package check turns what is known of a page into findings. No check does any I/O.
package check

import (
	"fmt"
	"slices"

	"github.com/unscripted-project/unscripted/analyzer/internal/judge/compare"
	"github.com/unscripted-project/unscripted/analyzer/internal/judge/engine"
	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/internal/rank"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// A Check looks for one kind of fault.
type Check struct {
	// ID is promised to users, who name it in --ignore.
	ID    string
	Grade report.Grade
	// Doc says when the check reports, for docs/reference/checks.md.
	Doc string

	needs need
	// readsText marks a check that would accuse the page of what garbling did to it.
	readsText bool
	run       func(*facts) []draft
}

// A Finding is something to fix.
type Finding struct {
	report.Finding
	// Share is the percentage of the main text that it costs, if it is about one cause of loss.
	Share float64 `json:"share,omitzero"`
	// Carrier tells apart the causes of loss that share a subject: it is a script's address, or the id of the element that is filled.
	Carrier string `json:"carrier,omitempty"`
}

// A draft is a finding whose sentences have not been said yet.
type draft struct {
	Subject, Carrier        string
	Severity                report.Severity
	Title, Consequence, Fix message.Message
	Evidence                []message.Message
	Source                  report.Source
	Share                   float64
}

// A need is how much of the page a check must have seen.
type need int

const (
	nothing need = iota
	servedHTML
	rendering
	// bothSides is a rendering of the same document, to which no script has redirected.
	bothSides
	// samePage is that, and no script has put something else in the page's place.
	samePage
)

// All lists the checks. Findings of equal severity keep this order.
var All = []Check{
	pageError, robotsUnavailable, robotsBlocksSearch, noindex, noarchive, withdrawn, quotingLimited, botBlocked,
	consentWall, botWall, passwordWall, soft404, hashRoute, needsCookies,
	textRemoved, noMainText, scriptRedirect, scriptedText, textNeedsVisitor, scriptedHeadline,
	scriptedPrice, falseFigure, scriptFailed, streamedHidden,
	resourceDenied, resourceTooLarge, pageTooLarge, robotsTooLarge, directivesDiffer, requestFailed,
	canonicalDiffers, canonicalConflict, canonicalMisplaced, canonicalElsewhere, ruleChanges,
	scriptedMetadata, scriptedLinks, charsetWrong, charsetUndeclared,
	markupInvalid, markupContradicts, markupScripted, markupIncomplete,
	relatedShell, relatedBroken, identifierInvalid, phoneLinkWrong, publisherMissing,
	titleMissing, headlineMissing, languageMissing, languageWrong, authorMissing, dateMissing,
}

type facts struct {
	*compare.Page
	assessments []engine.Assessment
}

// Run returns the findings, gravest first, and a sentence for each check that broke down.
func Run(p *compare.Page, assessments []engine.Assessment) (findings []Finding, notChecked []string) {
	f := &facts{p, assessments}
	isGarbled := p.Raw != nil && p.Raw.Garbling().IsUnreadable()
	if isGarbled {
		notChecked = append(notChecked, p.Say(message.New("check.garbled", "what the page says was not checked: {reason}").
			Part("reason", p.Raw.GarblingCause())))
	}
	for _, c := range All {
		if c.readsText && isGarbled {
			continue
		}
		found, err := c.apply(f)
		if err != nil {
			notChecked = append(notChecked, p.SayError(err))
		}
		findings = append(findings, found...)
	}
	slices.SortStableFunc(findings, func(a, b Finding) int { return rank.BySeverity(a.Finding, b.Finding) })
	return findings, notChecked
}

// seen returns the greatest need that the page meets.
func (f *facts) seen() need {
	switch {
	case f.Raw == nil || f.Wall.Kind != 0:
		return nothing
	case f.Rendered == nil:
		return servedHTML
	case f.HasMoved():
		return rendering
	case f.IsReplaced:
		return bothSides
	}
	return samePage
}

func (c Check) apply(f *facts) (findings []Finding, err error) {
	if f.seen() < c.needs {
		return nil, nil
	}
	defer func() {
		if fault := recover(); fault != nil {
			findings, err = nil, message.New("check.failed", "the check {check} failed, by a fault of this program: {fault}").
				Text("check", c.ID).Text("fault", fmt.Sprint(fault))
		}
	}()
	for _, d := range c.run(f) {
		findings = append(findings, Finding{
			ID: c.ID, Grade: c.Grade, Subject: d.Subject, Severity: d.Severity, Source: d.Source, Share: d.Share, Carrier: d.Carrier,
			Title: f.Say(d.Title), Consequence: f.Say(d.Consequence), Evidence: f.sayEvidence(d.Evidence), Fix: f.Say(d.Fix),
		})
	}
	return findings, nil
}

// sayEvidence tells the report's book only of the lines that are shown, since a page may give thousands.
func (f *facts) sayEvidence(evidence []message.Message) (lines []string) {
	all := &message.Book{}
	for _, line := range evidence {
		lines = append(lines, all.Say(line))
	}
	lines = phrase.SomeOf(all, distinct(lines))
	for _, line := range lines {
		f.Say(all.Said(line))
	}
	return lines
}

// withEvidence returns the finding with its evidence, or nothing if there is none.
func withEvidence(evidence []message.Message, finding draft) []draft {
	if len(evidence) == 0 {
		return nil
	}
	finding.Evidence = evidence
	return []draft{finding}
}

// distinct drops the lines that repeat an earlier one.
func distinct(lines []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(lines, func(line string) bool {
		isRepeat := seen[line]
		seen[line] = true
		return isRepeat
	})
}

// withLine returns the finding with one line of evidence.
func withLine(evidence message.Message, finding draft) []draft {
	return withEvidence([]message.Message{evidence}, finding)
}
