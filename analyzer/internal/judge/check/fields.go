package check

import (
	"slices"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/judge/engine"
	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/topic"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

var directivesDiffer = Check{
	ID: "directives-differ", Grade: report.VendorRule, needs: bothSides,
	Doc: "A script adds or removes `noindex`, `nofollow`, `nosnippet`, `noarchive` or `nocache`.",
	run: func(f *facts) []draft {
		// A browser that runs scripts does not read noscript, which is no change made by one.
		unchanged := []*page.Document{f.Rendered.Document}
		for _, n := range page.Find(f.Raw.Root, "noscript:has(meta)").Nodes {
			unchanged = append(unchanged, page.Read(n, f.Raw.URL, nil))
		}
		if slices.Equal(restrictions(f.Raw.Document), restrictions(unchanged...)) {
			return nil
		}
		raw, rendered := engine.RobotsRules(f.Raw.Document, f.Response.Header), engine.RobotsRules(f.Rendered.Document, nil)
		return withEvidence(bothValues(strings.Join(raw, "; "), strings.Join(rendered, "; ")), draft{
			Severity: report.Warning,
			Title:    message.New("check.directives-differ.title", "A script changes the page's robots rules"),
			Consequence: message.New("check.directives-differ.why",
				"Crawlers get different rules depending on whether they run JavaScript, and those that do obey the stricter."),
			Fix: message.New("check.directives-differ.fix", "Serve the rules that you mean, and leave them alone in scripts."),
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

func bothValues(raw, rendered string) []message.Message {
	return []message.Message{
		message.New("check.served", "Served: {value}").Part("value", quoteOrNone(raw)),
		message.New("check.rendered", "Rendered: {value}").Part("value", quoteOrNone(rendered)),
	}
}

func quoteOrNone(value string) message.Message {
	if value == "" {
		return message.New("check.none", "none")
	}
	return phrase.Quoted(value)
}

var scriptedMetadata = Check{
	ID: "scripted-metadata", Grade: report.Measured, needs: samePage,
	Doc: "The title, description, canonical URL, language or `hreflang` links are set by a script. " +
		"A counter put before the title does not count.",
	run: func(f *facts) []draft {
		raw, rendered := f.Raw, f.Rendered
		finding := draft{
			Severity:    report.Info,
			Consequence: message.New("check.scripted-metadata.why", "A crawler without JavaScript labels the page with what is served."),
			Fix:         message.New("check.scripted-metadata.fix", "Write the final values into the served HTML, for each page."),
		}
		var names, evidence []message.Message
		note := func(scripted bool, name message.Message, raw, rendered string) {
			if scripted && rendered != "" {
				names = append(names, name)
				evidence = append(evidence, message.New("check.scripted-metadata.evidence", "The {field} is “{rendered}”; served: {served}").
					Part("field", name).Text("rendered", phrase.Excerpt(rendered)).Part("served", quoteOrNone(raw)))
			}
		}
		keepsTitle := raw.Title != "" && strings.HasSuffix(rendered.Title, raw.Title)
		note(!keepsTitle, message.New("check.field.title", "title"), raw.Title, rendered.Title)
		if len(names) > 0 {
			finding.Severity = report.Warning
		}
		note(raw.Meta("description") != rendered.Meta("description"), message.New("check.field.description", "description"),
			raw.Meta("description"), rendered.Meta("description"))
		note(raw.Canonical == "", message.New("check.field.canonical", "canonical URL"), raw.Canonical, rendered.Canonical)
		note(languageOf(raw.Lang) != languageOf(rendered.Lang), message.New("check.field.language", "language"), raw.Lang, rendered.Lang)
		note(len(raw.Alternates) < len(rendered.Alternates), message.New("check.field.hreflang", "hreflang list"),
			languagesOf(raw.Alternates), languagesOf(rendered.Alternates))
		finding.Title = message.New("check.scripted-metadata.title", "A script sets the {fields}").Part("fields", message.And(names...))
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
	run: func(f *facts) []draft {
		var evidence []message.Message
		for _, link := range f.ScriptedLinks {
			if weburl.Site(link.URL) == weburl.Site(f.Response.URL) && !topic.IsPrivate(link) {
				evidence = append(evidence, message.Verbatim(f.Short(link.URL.String())))
			}
		}
		if len(evidence) < 3 {
			return nil
		}
		finding := draft{
			Severity:    report.Info,
			Title:       message.New("check.scripted-links.title", "{n} links to the site's own pages need JavaScript").Int("n", len(evidence)),
			Consequence: message.New("check.scripted-links.why", "A crawler without JavaScript does not find those pages from here."),
			Fix:         message.New("check.scripted-links.fix", "Serve the links as <a href> in the HTML, and list the pages in a sitemap."),
		}
		if len(evidence) > len(f.Raw.Destinations()) {
			finding.Severity = report.Warning
		}
		return withEvidence(evidence, finding)
	},
}
