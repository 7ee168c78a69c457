package crawl

import (
	"context"
	"slices"

	"github.com/unscripted-project/unscripted/analyzer/internal/audit/walk"
	"github.com/unscripted-project/unscripted/analyzer/internal/judge/check"
	"github.com/unscripted-project/unscripted/analyzer/internal/robots"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// A siteCheck is a finding that only a site can have. Its title counts the pages that share it.
type siteCheck struct {
	ID                      string
	severity                report.Severity
	grade                   report.Grade
	title, consequence, fix message.Message
}

var cannotIndex = message.New("crawl.entry-why", "The sitemap asks crawlers to index pages that they cannot.")

var (
	onlyByScript = siteCheck{
		ID: "reachable-only-by-script", severity: report.Info, grade: report.Measured,
		title: message.New("crawl.only-by-script", "Pages that only scripted links lead to: {n}"),
		consequence: message.New("crawl.only-by-script-why",
			"Among the pages that were read, no served link leads there. A crawler without JavaScript finds them only if a sitemap lists them."),
		fix: message.New("crawl.only-by-script-fix", "Serve the links as <a href> in the HTML, and list the pages in a sitemap."),
	}
	sitemapUnreadable = siteCheck{
		ID: "sitemap-unreadable", severity: report.Warning, grade: report.VendorRule,
		title:       message.New("crawl.sitemap-unreadable", "Sitemaps that cannot be read whole: {n}"),
		consequence: message.New("crawl.sitemap-unreadable-why", "Crawlers miss the pages that only they list."),
		fix:         message.New("crawl.sitemap-unreadable-fix", "Repair the file, or stop naming it in robots.txt and in the sitemap index."),
	}
	entryBroken = siteCheck{
		ID: "sitemap-entry-broken", severity: report.Warning, grade: report.VendorRule, consequence: cannotIndex,
		title: message.New("crawl.entry-broken", "Sitemap entries that answer with an error: {n}"),
		fix:   message.New("crawl.entry-broken-fix", "Repair those pages, or take them out of the sitemap."),
	}
	entryDisallowed = siteCheck{
		ID: "sitemap-entry-disallowed", severity: report.Warning, grade: report.VendorRule, consequence: cannotIndex,
		title: message.New("crawl.entry-disallowed", "Sitemap entries that robots.txt disallows: {n}"),
		fix:   message.New("crawl.entry-disallowed-fix", "Allow them in robots.txt, or take them out of the sitemap."),
	}
	entryNoindex = siteCheck{
		ID: "sitemap-entry-noindex", severity: report.Warning, grade: report.VendorRule, consequence: cannotIndex,
		title: message.New("crawl.entry-noindex", "Sitemap entries that say noindex: {n}"),
		fix:   message.New("crawl.entry-noindex-fix", "Remove noindex, or take them out of the sitemap."),
	}
)

func (c siteCheck) finding(book *message.Book, title message.Message, evidence ...string) report.Finding {
	return report.Finding{
		ID: c.ID, Severity: c.severity, Grade: c.grade, Evidence: evidence,
		Title: book.Say(title), Consequence: book.Say(c.consequence), Fix: book.Say(c.fix),
	}
}

// FindingIDs returns the ids of the findings that a crawl has besides those of a page.
func FindingIDs() []string {
	return []string{onlyByScript.ID, mobileLacksID, sitemapUnreadable.ID, entryBroken.ID, entryDisallowed.ID, entryNoindex.ID}
}

// siteFindingsOf returns the findings that a page has only as a part of its site.
func (f Found) siteFindingsOf(p walk.Page[gist]) (findings []report.Finding) {
	add := func(c siteCheck, title, evidence message.Message) {
		findings = append(findings, c.finding(f.book, title, f.book.Say(evidence.Text("page", nameOf(p.Node, f.Start)))))
	}
	unlinked := message.New("crawl.page-only-by-script", "Only scripted links lead to the page")
	switch {
	case !p.OnlyByScript || p.Kept.Outcome != report.Analyzed:
	case p.InSitemap:
		add(onlyByScript, unlinked, message.New("crawl.page-listed", "{page}, which the sitemap lists"))
	default:
		unlisted := onlyByScript
		unlisted.severity = report.Warning
		add(unlisted, unlinked, message.New("crawl.page-linked", "{page}, linked from {from}").Text("from", nameOf(p.FoundOn, f.Start)))
	}
	if p.InSitemap && p.Kept.Outcome == report.HTTPError {
		add(entryBroken, message.New("crawl.page-entry-broken", "A sitemap lists the page, which answers with an error"),
			message.New("crawl.page-reason", "{page}: {reason}").Part("reason", f.book.Said(p.Kept.Reason)))
	}
	if p.InSitemap && slices.ContainsFunc(p.Kept.PageFindings, func(own check.Finding) bool { return own.ID == "noindex" }) {
		add(entryNoindex, message.New("crawl.page-entry-noindex", "A sitemap lists the page, which says noindex"),
			message.New("crawl.page-noindex", "{page} says noindex"))
	}
	return findings
}

// A faultyURL is a page or a sitemap with a line of evidence.
type faultyURL struct {
	url      string
	evidence message.Message
}

func (f Found) siteFindings(disallowed []faultyURL) (findings []report.Finding) {
	faulty := map[string][]faultyURL{entryDisallowed.ID: disallowed}
	for _, file := range f.Sitemaps {
		if file.Broken {
			evidence := about(message.Verbatim(file.URL), f.book.Said(file.Problem))
			faulty[sitemapUnreadable.ID] = append(faulty[sitemapUnreadable.ID], faultyURL{file.URL, evidence})
		}
	}
	isWarning := map[string]bool{}
	for _, p := range f.Pages {
		for _, own := range f.siteFindingsOf(p) {
			faulty[own.ID] = append(faulty[own.ID], faultyURL{p.Kept.URL, f.book.Said(own.Evidence[0])})
			isWarning[own.ID] = isWarning[own.ID] || own.Severity == report.Warning
		}
	}
	for _, c := range []siteCheck{onlyByScript, sitemapUnreadable, entryBroken, entryDisallowed, entryNoindex} {
		if isWarning[c.ID] {
			c.severity = report.Warning
		}
		if len(faulty[c.ID]) > 0 {
			findings = append(findings, c.counting(f.book, faulty[c.ID]))
		}
	}
	return findings
}

// counting returns the finding for so many pages, each with a line of evidence.
func (c siteCheck) counting(book *message.Book, pages []faultyURL) report.Finding {
	finding := c.finding(book, c.title.Int("n", len(pages)))
	var lines []message.Message
	for _, page := range pages {
		lines, finding.URLs = append(lines, page.evidence), append(finding.URLs, page.url)
	}
	finding.Evidence, finding.Pages = saySome(book, lines), len(pages)
	return finding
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
				line := message.New("crawl.page-disallowed", "{page}: disallowed for {agent} on line {line} ({rule})").
					Text("page", nameOf(n, f.Start)).Text("agent", b.agent).Int("line", verdict.Line).Text("rule", verdict.Rule)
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
