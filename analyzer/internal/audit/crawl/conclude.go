package crawl

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/internal/robots"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/tour"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// conclude sums up what has been read. It makes no request.
func (c *crawler) conclude(ctx context.Context) {
	ctx, cancel := tour.WithGrace(ctx)
	defer cancel()
	result := c.result
	if len(c.read) == 0 {
		return
	}
	served, scripted := reachable(c.read[0], false), reachable(c.read[0], true)
	var scores []int
	for i, n := range c.read {
		p := &result.Pages[i]
		p.InSitemap, p.OnlyByScript = n.inSitemap, scripted[n] && !served[n]
		if n.foundOn != nil && i > 0 {
			p.FoundOn = n.foundOn.url.String()
		}
		if p.Survival.Score != nil {
			scores = append(scores, *p.Survival.Score)
		}
		if i == 0 || p.Outcome == report.Analyzed {
			result.Outcome, result.Reason = p.Outcome, p.Reason
		}
	}
	if slices.Sort(scores); len(scores) > 0 {
		result.Survival = report.SiteSurvival{Median: new(scores[(len(scores)-1)/2]), Lowest: new(scores[0])}
	}
	result.Findings = slices.Concat(c.templates.findings(c.Start), c.onlyByScript(), c.sitemapFindings(ctx))
	result.Unread, result.Skipped = c.frontier.waiting()+c.unreadFiles(), c.frontier.skipped
	result.NotChecked = append(result.NotChecked, c.leftOut()...)
	result.Unread += c.frontier.overflow
}

// leftOut says what was found and is not among the pages.
func (c *crawler) leftOut() (notes []string) {
	if unread := c.result.Unread; unread > 0 && c.isFull {
		notes = append(notes, fmt.Sprintf("addresses that were not read, because of the limit of %d pages (--max-pages): %d", c.MaxPages, unread))
	} else if unread > 0 {
		notes = append(notes, fmt.Sprintf("addresses that had not been read when the crawl ended: %d", unread))
	}
	if c.result.Skipped > 0 {
		notes = append(notes, fmt.Sprintf("links into calendars, filters or other endless series that were not followed: %d", c.result.Skipped))
	}
	if c.frontier.overflow > 0 {
		notes = append(notes, fmt.Sprintf("addresses that were left out, because of the limit on their number: %d", c.frontier.overflow))
	}
	if names := slices.DeleteFunc(c.files.ofHost, func(name string) bool { return c.files.read[name] }); len(names) > 0 {
		notes = append(notes, "files that look like a host's error page or a proof of ownership were not read (--urls reads any page): "+
			strings.Join(phrase.Some(names), ", "))
	}
	if c.refused > c.MaxPages {
		notes = append(notes, fmt.Sprintf("further addresses that the bot may not request, which are not listed: %d", c.refused-c.MaxPages))
	}
	maps.DeleteFunc(c.private, func(key, _ string) bool { return c.frontier.nodes[key] != nil })
	maps.DeleteFunc(c.private, func(_, path string) bool {
		u, err := weburl.Resolve(c.Start, path)
		return err == nil && c.Folder() != nil && c.files.read[c.Folder().FileAt(u)]
	})
	if paths := slices.Compact(slices.Sorted(maps.Values(c.private))); len(paths) > 0 {
		notes = append(notes, "links that look like a sign-in, account, cart or search page were not followed (--urls reads any page): "+strings.Join(phrase.Some(paths), ", "))
	}
	for _, file := range c.result.Sitemaps {
		if file.Problem != "" && !file.Broken {
			notes = append(notes, "the sitemap "+file.URL+": "+file.Problem)
		}
	}
	return notes
}

// pagesWith returns a line of evidence for each page for which say has one, and marks those pages with the finding.
func (c *crawler) pagesWith(id string, say func(report.CrawledPage, *node) string) (evidence []string) {
	for i, n := range c.read {
		if line := say(c.result.Pages[i], n); line != "" {
			evidence = append(evidence, nameOf(n, c.Start)+line)
			c.result.Pages[i].Findings = append(c.result.Pages[i].Findings, id)
		}
	}
	return evidence
}

// provenBy returns the finding with its evidence, and its count in place of the %d in its title, or nothing if there is none.
func provenBy(evidence []string, finding report.Finding) []report.Finding {
	if len(evidence) == 0 {
		return nil
	}
	finding.Title, finding.Evidence, finding.Pages = fmt.Sprintf(finding.Title, len(evidence)), phrase.Some(evidence), len(evidence)
	return []report.Finding{finding}
}

func (c *crawler) onlyByScript() []report.Finding {
	const id = "reachable-only-by-script"
	severity := report.Info
	evidence := c.pagesWith(id, func(p report.CrawledPage, n *node) string {
		switch {
		case !p.OnlyByScript || p.Outcome != report.Analyzed:
			return ""
		case p.InSitemap:
			return ", which the sitemap lists"
		}
		severity = report.Warning
		return ", linked from " + nameOf(n.foundOn, c.Start)
	})
	return provenBy(evidence, report.Finding{
		ID: id, Severity: severity, Grade: report.Measured, Title: "Pages that only scripted links lead to: %d",
		Consequence: "Among the pages that were read, no served link leads there. A crawler without JavaScript finds them only if a sitemap lists them.",
		Fix:         "Serve the links as <a href> in the HTML, and list the pages in a sitemap.",
	})
}

func (c *crawler) sitemapFindings(ctx context.Context) []report.Finding {
	var unreadable []string
	for _, file := range c.result.Sitemaps {
		if file.Broken {
			unreadable = append(unreadable, file.URL+": "+file.Problem)
		}
	}
	broken := c.pagesWith("sitemap-entry-broken", func(p report.CrawledPage, _ *node) string {
		if p.InSitemap && p.Outcome == report.HTTPError {
			return ": " + p.Reason
		}
		return ""
	})
	noindex := c.pagesWith("sitemap-entry-noindex", func(p report.CrawledPage, _ *node) string {
		if p.InSitemap && slices.Contains(p.Findings, "noindex") {
			return " says noindex"
		}
		return ""
	})
	entries := func(id, title, fix string) report.Finding {
		return report.Finding{
			ID: id, Severity: report.Warning, Grade: report.VendorRule, Title: title, Fix: fix,
			Consequence: "The sitemap asks crawlers to index pages that they cannot.",
		}
	}
	return slices.Concat(
		provenBy(unreadable, report.Finding{
			ID: "sitemap-unreadable", Severity: report.Warning, Grade: report.VendorRule, Title: "Sitemaps that cannot be read whole: %d",
			Consequence: "Crawlers miss the pages that only they list.", Fix: "Repair the file, or stop naming it in robots.txt and in the sitemap index.",
		}),
		provenBy(broken, entries("sitemap-entry-broken", "Sitemap entries that answer with an error: %d", "Repair those pages, or take them out of the sitemap.")),
		provenBy(c.disallowedEntries(ctx), entries("sitemap-entry-disallowed", "Sitemap entries that robots.txt disallows: %d", "Allow them in robots.txt, or take them out of the sitemap.")),
		provenBy(noindex, entries("sitemap-entry-noindex", "Sitemap entries that say noindex: %d", "Remove noindex, or take them out of the sitemap.")))
}

// disallowedEntries needs no request, so it covers the entries that were not read too. If ctx ends first, the crawl is incomplete.
func (c *crawler) disallowedEntries(ctx context.Context) (evidence []string) {
	rules := map[string][]binding{}
	for origin, answer := range c.KnownRobots() {
		rules[origin] = bindingsOf(answer.File)
	}
	for _, key := range slices.Sorted(maps.Keys(c.frontier.nodes)) {
		n := c.frontier.nodes[key]
		if !n.inSitemap {
			continue
		}
		if ctx.Err() != nil {
			c.result.Incomplete, c.result.IncompleteReason = true, tour.ErrOutOfTime.Error()
			c.result.NotChecked = append(c.result.NotChecked, "not all of the sitemaps' entries were checked against robots.txt")
			break
		}
		for _, b := range rules[weburl.Origin(n.url)] {
			if verdict := b.Check(n.url); !verdict.Allowed {
				line := fmt.Sprintf("%s: disallowed for %s on line %d (%s)", nameOf(n, c.Start), b.agent, verdict.Line, verdict.Rule)
				evidence = append(evidence, line)
				break
			}
		}
	}
	return evidence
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
