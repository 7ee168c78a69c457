package analyzer

import (
	"context"
	"fmt"

	"golang.org/x/net/html"

	"github.com/unscripted-project/unscripted/analyzer/internal/judge/check"
	"github.com/unscripted-project/unscripted/analyzer/internal/judge/engine"
	"github.com/unscripted-project/unscripted/analyzer/internal/judge/observed"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/platform"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/tour"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/render"
)

// judge turns what was gathered into a report. It does no I/O.
func judge(ctx context.Context, facts *gathered) *report.Page {
	ctx, cancel := tour.WithGrace(ctx)
	defer cancel()
	result := &report.Page{
		SchemaVersion: report.SchemaVersion, Version: Version(), Kind: "page", Bot: facts.bot,
		URL: facts.url.String(), FinalURL: facts.page.URL.String(), From: facts.options.From,
		HTTPStatus: facts.page.Status, Outcome: facts.outcome, Reason: facts.reason,
	}
	for _, hop := range facts.page.Redirects {
		result.Redirects = append(result.Redirects, report.Redirect{URL: hop.URL.String(), Status: hop.Status})
	}
	if cdn, found := platform.CDNOf(facts.page.Header); found {
		result.CDN = cdn.Name
	}
	seen := &observed.Page{Report: result, Response: facts.page, Robots: facts.robots}
	result.Robots, result.Crawlers = judgeRobots(facts)
	if result.Outcome == report.Analyzed {
		result.Render = judgeRender(facts)
		judgeContent(facts, seen)
	} else {
		const reason = "the page could not be read"
		result.Render, result.Survival.Reason = report.Render{Status: report.Skipped, Reason: reason}, reason
	}

	assessments := engine.Assess(ctx, seen)
	for _, assessment := range assessments {
		result.Engines = append(result.Engines, assessment.Engine)
	}
	findings, notChecked := check.Run(seen, assessments)
	result.Findings, result.NotChecked = findings, append(result.NotChecked, notChecked...)
	return result
}

func judgeRobots(facts *gathered) (report.Robots, []report.Crawler) {
	origin := weburl.Origin(facts.page.URL)
	answer := facts.robots[origin]
	result := report.Robots{URL: origin + "/robots.txt", Status: answer.Status}
	for _, name := range []string{"Content-Signal", "Content-Usage"} {
		for _, value := range facts.page.Header.Values(name) {
			result.Signals = append(result.Signals, name+": "+value)
		}
	}
	if answer.File == nil {
		return result, nil
	}
	result.Signals = append(result.Signals, answer.Signals...)
	crawlers := engine.Crawlers(answer.File, facts.page.URL)
	for _, hop := range facts.page.Redirects {
		for i, atHop := range engine.Crawlers(facts.robots[weburl.Origin(hop.URL)].File, hop.URL) {
			if crawlers[i].Allowed && !atHop.Allowed {
				crawlers[i], crawlers[i].At = atHop, hop.URL.String()
			}
		}
	}
	return result, crawlers
}

// judgeContent fills in all that comes from the page's two sides.
func judgeContent(facts *gathered, seen *observed.Page) {
	result := seen.Report
	if facts.parseErr != nil {
		result.Survival.Reason = facts.parseErr.Error()
		return
	}
	seen.Raw = &observed.Side{Document: facts.raw}
	result.Raw = fieldsOf(facts.raw, facts.page.Header)
	if facts.rendered != nil {
		seen.Rendered, seen.Exchanges = &observed.Side{Document: facts.rendered}, facts.snapshot.Exchanges
		seen.CutShort = len(facts.snapshot.Limits) > 0 || facts.page.Truncated
		result.Rendered, result.ScriptedLinks = fieldsOf(facts.rendered, nil), scriptedLinks(facts.raw, facts.rendered)
	}
	judgeSurvival(facts, seen)
	result.Expected = judgeExpectations(facts)
	seen.Platforms = detectPlatforms(seen)
	for _, p := range seen.Platforms {
		result.Platforms = append(result.Platforms, p.Name)
	}
	attempt(result, "structured data", func() { judgeMarkup(seen) })
	attempt(result, "contact details", func() { judgeIdentity(facts, seen) })
}

// attempt keeps a fault in reading one part of a page from losing the report.
func attempt(result *report.Page, part string, read func()) {
	defer func() {
		if fault := recover(); fault != nil {
			result.NotChecked = append(result.NotChecked, fmt.Sprintf("%s could not be read, by a fault of this program: %v", part, fault))
		}
	}()
	read()
}

func detectPlatforms(seen *observed.Page) []platform.Platform {
	roots := []*html.Node{seen.Raw.Root}
	if seen.Rendered != nil {
		roots = append(roots, seen.Rendered.Root)
	}
	var scripts [][]byte
	for _, exchange := range seen.Exchanges {
		if exchange.Kind == render.Script && weburl.OnSite(seen.Response.URL, exchange.URL) {
			scripts = append(scripts, exchange.Body)
		}
	}
	return platform.Detect(roots, scripts)
}
