package crawl

import (
	"context"
	"fmt"
	"slices"

	"github.com/unscripted-project/unscripted/analyzer/internal/audit/walk"
	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/internal/robots"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// The findings that a page has only as a part of its site.
const (
	onlyByScript = "reachable-only-by-script"
	entryBroken  = "sitemap-entry-broken"
	entryNoindex = "sitemap-entry-noindex"
)

func siteFindingsOf(p walk.Page[gist]) (ids []string) {
	if p.OnlyByScript && p.Kept.Outcome == report.Analyzed {
		ids = append(ids, onlyByScript)
	}
	if p.InSitemap && p.Kept.Outcome == report.HTTPError {
		ids = append(ids, entryBroken)
	}
	if p.InSitemap && slices.Contains(p.Kept.Findings, "noindex") {
		ids = append(ids, entryNoindex)
	}
	return ids
}

func (f Found) siteFindings(disallowed []string) []report.Finding {
	var unreadable, broken, noindex, scripted []string
	for _, file := range f.Sitemaps {
		if file.Broken {
			unreadable = append(unreadable, file.URL+": "+file.Problem)
		}
	}
	severity := report.Info
	for _, p := range f.Pages {
		name := nameOf(p.Node, f.Start)
		for _, id := range siteFindingsOf(p) {
			switch {
			case id == entryBroken:
				broken = append(broken, name+": "+p.Kept.Reason)
			case id == entryNoindex:
				noindex = append(noindex, name+" says noindex")
			case p.InSitemap:
				scripted = append(scripted, name+", which the sitemap lists")
			default:
				severity = report.Warning
				scripted = append(scripted, name+", linked from "+nameOf(p.FoundOn, f.Start))
			}
		}
	}
	return slices.Concat(
		counting(scripted, report.Finding{
			ID: onlyByScript, Severity: severity, Grade: report.Measured, Title: "Pages that only scripted links lead to",
			Consequence: "Among the pages that were read, no served link leads there. " +
				"A crawler without JavaScript finds them only if a sitemap lists them.",
			Fix: "Serve the links as <a href> in the HTML, and list the pages in a sitemap.",
		}),
		counting(unreadable, report.Finding{
			ID: "sitemap-unreadable", Severity: report.Warning, Grade: report.VendorRule, Title: "Sitemaps that cannot be read whole",
			Consequence: "Crawlers miss the pages that only they list.",
			Fix:         "Repair the file, or stop naming it in robots.txt and in the sitemap index.",
		}),
		counting(broken, badEntries(entryBroken, "answer with an error", "Repair those pages")),
		counting(disallowed, badEntries("sitemap-entry-disallowed", "robots.txt disallows", "Allow them in robots.txt")),
		counting(noindex, badEntries(entryNoindex, "say noindex", "Remove noindex")))
}

func badEntries(id, fault, fix string) report.Finding {
	return report.Finding{
		ID: id, Severity: report.Warning, Grade: report.VendorRule, Title: "Sitemap entries that " + fault,
		Consequence: "The sitemap asks crawlers to index pages that they cannot.", Fix: fix + ", or take them out of the sitemap.",
	}
}

// counting returns the finding for so many pages, each with a line of evidence, or nothing if there are none.
func counting(lines []string, finding report.Finding) []report.Finding {
	if len(lines) == 0 {
		return nil
	}
	finding.Title += fmt.Sprint(": ", len(lines))
	finding.Evidence, finding.Pages = phrase.Some(lines), len(lines)
	return []report.Finding{finding}
}

// disallowedEntries needs no request, so it covers the entries that were not read too.
func (f Found) disallowedEntries(ctx context.Context) (lines []string, _ error) {
	rules := map[string][]binding{}
	for origin, answer := range f.robots {
		rules[origin] = bindingsOf(answer.File)
	}
	for _, n := range f.Listed {
		if ctx.Err() != nil {
			return lines, ctx.Err()
		}
		for _, b := range rules[weburl.Origin(n.URL)] {
			if verdict := b.Check(n.URL); !verdict.Allowed {
				lines = append(lines, fmt.Sprintf("%s: disallowed for %s on line %d (%s)", nameOf(n, f.Start), b.agent, verdict.Line, verdict.Rule))
				break
			}
		}
	}
	return lines, nil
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
