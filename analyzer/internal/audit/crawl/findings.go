package crawl

import (
	"context"
	"fmt"
	"slices"

	"github.com/unscripted-project/unscripted/analyzer/internal/audit/walk"
	"github.com/unscripted-project/unscripted/analyzer/internal/judge/check"
	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/internal/robots"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// The findings that only a site can have. Their titles are about all the pages that share one.
var (
	onlyByScript = report.Finding{
		ID: "reachable-only-by-script", Severity: report.Info, Grade: report.Measured, Title: "Pages that only scripted links lead to",
		Consequence: "Among the pages that were read, no served link leads there. " +
			"A crawler without JavaScript finds them only if a sitemap lists them.",
		Fix: "Serve the links as <a href> in the HTML, and list the pages in a sitemap.",
	}
	sitemapUnreadable = report.Finding{
		ID: "sitemap-unreadable", Severity: report.Warning, Grade: report.VendorRule, Title: "Sitemaps that cannot be read whole",
		Consequence: "Crawlers miss the pages that only they list.",
		Fix:         "Repair the file, or stop naming it in robots.txt and in the sitemap index.",
	}
	entryBroken     = badEntries("sitemap-entry-broken", "answer with an error", "Repair those pages")
	entryDisallowed = badEntries("sitemap-entry-disallowed", "robots.txt disallows", "Allow them in robots.txt")
	entryNoindex    = badEntries("sitemap-entry-noindex", "say noindex", "Remove noindex")
)

// FindingIDs returns the ids of the findings that a crawl has besides those of a page.
func FindingIDs() []string {
	return []string{onlyByScript.ID, mobileLacksID, sitemapUnreadable.ID, entryBroken.ID, entryDisallowed.ID, entryNoindex.ID}
}

// siteFindingsOf returns the findings that a page has only as a part of its site.
func (f Found) siteFindingsOf(p walk.Page[gist]) (findings []report.Finding) {
	add := func(finding report.Finding, title, evidence string) {
		finding.Title, finding.Evidence = title, []string{nameOf(p.Node, f.Start) + evidence}
		findings = append(findings, finding)
	}
	const unlinked = "Only scripted links lead to the page"
	switch {
	case !p.OnlyByScript || p.Kept.Outcome != report.Analyzed:
	case p.InSitemap:
		add(onlyByScript, unlinked, ", which the sitemap lists")
	default:
		unlisted := onlyByScript
		unlisted.Severity = report.Warning
		add(unlisted, unlinked, ", linked from "+nameOf(p.FoundOn, f.Start))
	}
	if p.InSitemap && p.Kept.Outcome == report.HTTPError {
		add(entryBroken, "A sitemap lists the page, which answers with an error", ": "+p.Kept.Reason)
	}
	if p.InSitemap && slices.ContainsFunc(p.Kept.PageFindings, func(own check.Finding) bool { return own.ID == "noindex" }) {
		add(entryNoindex, "A sitemap lists the page, which says noindex", " says noindex")
	}
	return findings
}

// A faultyURL is a page or a sitemap with a line of evidence.
type faultyURL struct{ url, evidence string }

func (f Found) siteFindings(disallowed []faultyURL) (findings []report.Finding) {
	faulty := map[string][]faultyURL{entryDisallowed.ID: disallowed}
	for _, file := range f.Sitemaps {
		if file.Broken {
			faulty[sitemapUnreadable.ID] = append(faulty[sitemapUnreadable.ID], faultyURL{file.URL, file.URL + ": " + file.Problem})
		}
	}
	isWarning := map[string]bool{}
	for _, p := range f.Pages {
		for _, own := range f.siteFindingsOf(p) {
			faulty[own.ID] = append(faulty[own.ID], faultyURL{p.Kept.URL, own.Evidence[0]})
			isWarning[own.ID] = isWarning[own.ID] || own.Severity == report.Warning
		}
	}
	for _, finding := range []report.Finding{onlyByScript, sitemapUnreadable, entryBroken, entryDisallowed, entryNoindex} {
		if isWarning[finding.ID] {
			finding.Severity = report.Warning
		}
		findings = append(findings, counting(faulty[finding.ID], finding)...)
	}
	return findings
}

func badEntries(id, fault, fix string) report.Finding {
	return report.Finding{
		ID: id, Severity: report.Warning, Grade: report.VendorRule, Title: "Sitemap entries that " + fault,
		Consequence: "The sitemap asks crawlers to index pages that they cannot.", Fix: fix + ", or take them out of the sitemap.",
	}
}

// counting returns the finding for so many pages, each with a line of evidence, or nothing if there are none.
func counting(pages []faultyURL, finding report.Finding) []report.Finding {
	if len(pages) == 0 {
		return nil
	}
	var lines []string
	for _, page := range pages {
		lines, finding.URLs = append(lines, page.evidence), append(finding.URLs, page.url)
	}
	finding.Title += fmt.Sprint(": ", len(pages))
	finding.Evidence, finding.Pages = phrase.Some(lines), len(pages)
	return []report.Finding{finding}
}

// disallowedEntries needs no request, so it covers the entries that were not read too.
func (f Found) disallowedEntries(ctx context.Context) (entries []faultyURL, _ error) {
	rules := map[string][]binding{}
	for origin, answer := range f.robots {
		rules[origin] = bindingsOf(answer.File)
	}
	for _, n := range f.Listed {
		if ctx.Err() != nil {
			return entries, ctx.Err()
		}
		for _, b := range rules[weburl.Origin(n.URL)] {
			if verdict := b.Check(n.URL); !verdict.Allowed {
				line := fmt.Sprintf("%s: disallowed for %s on line %d (%s)", nameOf(n, f.Start), b.agent, verdict.Line, verdict.Rule)
				entries = append(entries, faultyURL{n.URL.String(), line})
				break
			}
		}
	}
	return entries, nil
}

type binding struct {
	robots.Rules
	agent string
}

// bindingsOf returns the rules for the crawlers that sitemaps are written for, each set once.
func bindingsOf(file *robots.File) []binding {
	if file == nil {
		return nil
	}
	bindings := []binding{{file.For("*"), "*"}}
	for _, agent := range []string{"Googlebot", "bingbot"} {
		if rules := file.For(agent); rules.Named {
			bindings = append(bindings, binding{rules, agent})
		}
	}
	return bindings
}
