package main

import (
	"fmt"
	"net/http"
	"slices"

	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/cmd/internal/urllist"
)

// gate fails on what the crawl found, and on what it was meant to read and did not.
func (c *crawlCommand) gate(result *report.Crawl, list urllist.List, out console) error {
	if c.Gate.FailUnder == nil && c.Findings.FailOn == nil {
		return nil
	}
	var failures []string
	if !c.Gate.AllowPartial {
		failures = toAccept(c.unseen(result, list))
	}
	notAnalyzed := 0
	for _, p := range result.Pages {
		if p.Outcome != report.Analyzed {
			notAnalyzed++
		} else if failure := c.Gate.apply(p.Survival, p.Render.Status); failure != "" {
			failures = append(failures, p.URL+": "+failure)
		}
	}
	failures = append(failures, c.Findings.apply(result.Findings)...)
	if len(failures) == 0 {
		c.Audit.Output.sayLeftOut(result.NotChecked, out)
		if notAnalyzed > 0 {
			out.say(fmt.Sprintf("Not covered by the gate: pages that were not analyzed, each with its reason in the report: %d", notAnalyzed))
		}
	}
	return failGates(failures)
}

func (c *crawlCommand) unseen(result *report.Crawl, list urllist.List) (gaps []string) {
	switch {
	case result.Incomplete:
		gaps = append(gaps, "the crawl is incomplete")
	case result.Unread > 0 && c.MaxPages == nil:
		gaps = append(gaps, fmt.Sprintf("the default limit left %d addresses unread, and --max-pages sets another", result.Unread))
	}
	for _, row := range list.Skipped {
		if row.IsMistyped {
			gaps = append(gaps, fmt.Sprintf("line %d of the list was not read", row.Line))
		}
	}
	for _, p := range result.Pages {
		switch {
		case p.Render.Status == report.Failed && c.Gate.FailUnder == nil:
			gaps = append(gaps, p.URL+": it was not checked in full, since "+p.Render.Reason)
		case !c.isOwed(p):
		case c.Gate.FailUnder != nil:
			gaps = append(gaps, p.URL+": there is no score, since "+p.Reason)
		case !c.findingTells(p):
			gaps = append(gaps, p.URL+": it was not checked, since "+p.Reason)
		}
	}
	return gaps
}

// isOwed reports a page that was not analyzed and should have been. A page to which only a link
// led may well be gone, closed to bots or behind a sign-in; a page that the user named may not.
func (c *crawlCommand) isOwed(p report.CrawledPage) bool {
	switch {
	case p.Outcome == report.Analyzed || p.Outcome == report.NotHTML:
		return false
	case c.URLs != "":
		return true
	case p.Outcome == report.Disallowed:
		return c.From != ""
	case p.Outcome == report.HTTPError:
		return p.HTTPStatus >= http.StatusInternalServerError
	case p.Outcome == report.Blocked:
		isSignIn := p.HTTPStatus == 0 || p.HTTPStatus == http.StatusUnauthorized
		return !isSignIn
	}
	return true
}

// findingTells reports whether the reason why a page was not read is a finding that fails the gate, or that the user ignores.
func (c *crawlCommand) findingTells(p report.CrawledPage) bool {
	if slices.Contains(p.Findings, "bot-blocked") {
		return report.Warning.AtLeast(*c.Findings.FailOn) || names(c.Findings.Ignore, "bot-blocked")
	}
	return slices.Contains(p.Findings, "page-error") || slices.Contains(p.Findings, "robots-unavailable")
}
