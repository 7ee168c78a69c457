package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/judge/engine"
	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/topic"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

var directivesDiffer = Check{
	ID: "directives-differ", Grade: report.VendorRule, needs: bothSides,
	Doc: "A script adds or removes `noindex`, `nofollow`, `nosnippet`, `noarchive` or `nocache`.",
	run: func(f *facts) []Finding {
		// A browser that runs scripts does not read noscript, which is no change made by one.
		unchanged := []*page.Document{f.Rendered.Document}
		for _, n := range page.Find(f.Raw.Root, "noscript:has(meta)").Nodes {
			unchanged = append(unchanged, page.Read(n, f.Raw.URL, nil))
		}
		if slices.Equal(restrictions(f.Raw.Document), restrictions(unchanged...)) {
			return nil
		}
		raw, rendered := engine.RobotsRules(f.Raw.Document, f.Response.Header), engine.RobotsRules(f.Rendered.Document, nil)
		return withEvidence(bothValues(strings.Join(raw, "; "), strings.Join(rendered, "; ")), Finding{
			Severity: report.Warning, Title: "A script changes the page's robots rules",
			Consequence: "Crawlers get different rules depending on whether they run JavaScript, and those that do obey the stricter.",
			Fix:         "Serve the rules that you mean, and leave them alone in scripts.",
		})
	},
}

func restrictions(documents ...*page.Document) (rules []string) {
	var directives []engine.Directive
	for _, document := range documents {
		directives = append(directives, engine.MetaDirectives(document)...)
	}
	for _, d := range directives {
		if slices.Contains([]string{"noindex", "nofollow", "nosnippet", "noarchive", "nocache"}, d.Name) {
			rules = append(rules, d.Agent+":"+d.Name)
		}
	}
	slices.Sort(rules)
	return slices.Compact(rules)
}

func bothValues(raw, rendered string) []string {
	return []string{"Served: " + quoteOrNone(raw), "Rendered: " + quoteOrNone(rendered)}
}

func quoteOrNone(value string) string {
	if value == "" {
		return "none"
	}
	return phrase.Quote(value)
}

var scriptedMetadata = Check{
	ID: "scripted-metadata", Grade: report.Measured, needs: samePage,
	Doc: "The title, description, canonical URL, language or `hreflang` links are set by a script. " +
		"A counter put before the title does not count.",
	run: func(f *facts) []Finding {
		raw, rendered := f.Raw, f.Rendered
		finding := Finding{
			Severity:    report.Info,
			Consequence: "A crawler without JavaScript labels the page with what is served.",
			Fix:         "Write the final values into the served HTML, for each page.",
		}
		var names, evidence []string
		note := func(scripted bool, name, raw, rendered string) {
			if scripted && rendered != "" {
				names = append(names, name)
				evidence = append(evidence, fmt.Sprintf("The %s is %s; served: %s", name, phrase.Quote(rendered), quoteOrNone(raw)))
			}
		}
		keepsTitle := raw.Title != "" && strings.HasSuffix(rendered.Title, raw.Title)
		note(!keepsTitle, "title", raw.Title, rendered.Title)
		if len(names) > 0 {
			finding.Severity = report.Warning
		}
		note(raw.Meta("description") != rendered.Meta("description"), "description", raw.Meta("description"), rendered.Meta("description"))
		note(raw.Canonical == "", "canonical URL", raw.Canonical, rendered.Canonical)
		note(languageOf(raw.Lang) != languageOf(rendered.Lang), "language", raw.Lang, rendered.Lang)
		note(len(raw.Alternates) < len(rendered.Alternates), "hreflang list", languagesOf(raw.Alternates), languagesOf(rendered.Alternates))
		finding.Title = "A script sets the " + list(names)
		return withEvidence(evidence, finding)
	},
}

func languageOf(tag string) string {
	language, _, _ := strings.Cut(strings.ReplaceAll(strings.ToLower(tag), "_", "-"), "-")
	return language
}

func languagesOf(alternates []page.Alternate) string {
	var languages []string
	for _, alternate := range alternates {
		languages = append(languages, alternate.Lang)
	}
	return strings.Join(languages, ", ")
}

var scriptedLinks = Check{
	ID: "scripted-links", Grade: report.Measured, needs: samePage,
	Doc: "Three or more of the site's own public pages are linked only after scripts have run. A warning if they are most of its links.",
	run: func(f *facts) []Finding {
		var evidence []string
		for _, link := range f.ScriptedLinks {
			if weburl.Site(link.URL) == weburl.Site(f.Response.URL) && !topic.IsPrivate(link) {
				evidence = append(evidence, f.Short(link.URL.String()))
			}
		}
		if len(evidence) < 3 {
			return nil
		}
		finding := Finding{
			Severity: report.Info, Title: fmt.Sprintf("%d links to the site's own pages need JavaScript", len(evidence)),
			Consequence: "A crawler without JavaScript does not find those pages from here.",
			Fix:         "Serve the links as <a href> in the HTML, and list the pages in a sitemap.",
		}
		if len(evidence) > len(f.Raw.Destinations()) {
			finding.Severity = report.Warning
		}
		return withEvidence(evidence, finding)
	},
}
