package gate

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"

	"github.com/unscripted-project/unscripted/analyzer/report"
)

// A Scope is what a crawl was meant to read, as far as its report does not say.
type Scope struct {
	// HasOwnLimit reports that the user chose the limit on pages, and so meant what it leaves out.
	HasOwnLimit bool
	// MistypedLines are those of the list of pages that could not be read.
	MistypedLines []int
}

// Crawl fails on what the crawl found, and on what it was meant to read and did not.
func (s Set) Crawl(c *report.Crawl, scope Scope) (result Result) {
	site := s.forPage(nil)
	if s.CanFail() && !site.allowsPartial() {
		result.Failures = gapsOf(c, scope)
	}
	result.Failures = append(result.Failures, site.JudgeFindings(c.SiteFindings())...)

	var all []*url.URL
	type cause struct {
		text   string
		source report.Source
	}
	places := map[cause]int{}
	for _, p := range c.Pages {
		addresses := spellings(p.URL, p.FinalURL)
		all = append(all, addresses...)
		if p.Outcome != report.Analyzed {
			result.NotAnalyzed++
		}
		for _, failure := range s.judgeEntry(c, p, addresses) {
			i, isKnown := places[cause{failure.Text, failure.Source}]
			if !isKnown {
				i = len(result.Failures)
				places[cause{failure.Text, failure.Source}], result.Failures = i, append(result.Failures, failure)
			}
			result.Failures[i].URLs = append(result.Failures[i].URLs, p.URL)
		}
	}
	result.Unmatched = s.unmatched(all)
	return result
}

func gapsOf(c *report.Crawl, scope Scope) (gaps []Problem) {
	switch {
	case c.Incomplete:
		gaps = Unseen("the crawl is incomplete")
	case c.Unread > 0 && !scope.HasOwnLimit:
		gaps = Unseen(fmt.Sprintf("the default limit left %d addresses unread", c.Unread))
		gaps[0].Flag = ", and --max-pages sets another" + gaps[0].Flag
	}
	for _, line := range scope.MistypedLines {
		gaps = append(gaps, Unseen(fmt.Sprintf("line %d of the list was not read", line))...)
	}
	return gaps
}

func (s Set) judgeEntry(c *report.Crawl, p report.CrawledPage, addresses []*url.URL) (failures []Problem) {
	settings := s.forPage(addresses)
	if !settings.canFail() {
		return nil
	}
	entry := page{p.Survival, p.Render.Status, c.EnginesOf(p), c.FindingsOf(p), p.Expected, p.Lost, p.Content != nil}
	if !settings.allowsPartial() {
		failures = Unseen(settings.gapsOfEntry(c, p)...)
	}
	if p.Outcome == report.Analyzed {
		return append(failures, settings.judge(entry)...)
	}
	// A rule for crawlers can be seen without the page. A broken link is left to the findings.
	if p.Outcome == report.Disallowed {
		entry.engines = slices.DeleteFunc(entry.engines, func(e report.Engine) bool { return e.Verdict == report.Unknown })
		failures = append(failures, settings.judgeEngines(entry)...)
	}
	expectsByPath := func(g Gate) bool { return len(g.Expect) > 0 && g.names(addresses) }
	if p.Outcome != report.NotHTML && slices.ContainsFunc(s.gates, expectsByPath) {
		entry.survival.Reason = p.Reason
		failures = append(failures, settings.judgeExpected(entry)...)
	}
	return append(failures, settings.JudgeFindings(entry.findings)...)
}

func (s Settings) gapsOfEntry(c *report.Crawl, p report.CrawledPage) []string {
	switch {
	case p.Render.Status == report.Failed && !s.needsScore():
		return []string{"it was not checked in full, since " + p.Render.Reason}
	case !isOwed(c, p):
	case s.needsScore():
		return []string{"there is no score, since " + p.Reason}
	case len(s.Require)+len(s.Expect) > 0 || !s.findingTells(p):
		return []string{"it was not checked, since " + p.Reason}
	}
	return nil
}

// isOwed reports a page that was not analyzed and should have been. A page to which only a link
// led may well be gone, closed to bots or behind a sign-in; a page that the user named may not.
func isOwed(c *report.Crawl, p report.CrawledPage) bool {
	switch {
	case p.Outcome == report.Analyzed || p.Outcome == report.NotHTML:
		return false
	case c.IsList:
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
func (s Settings) findingTells(p report.CrawledPage) bool {
	if slices.Contains(p.Findings, "bot-blocked") {
		return report.Warning.AtLeast(*s.FailOn) || Names(s.Ignore, "bot-blocked")
	}
	return slices.Contains(p.Findings, "page-error") || slices.Contains(p.Findings, "robots-unavailable")
}
