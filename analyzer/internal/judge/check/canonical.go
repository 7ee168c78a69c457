package check

import (
	"regexp"
	"slices"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/platform"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

var canonicalDiffers = Check{
	ID: "canonical-differs", Grade: report.VendorRule, needs: samePage,
	Doc: "A script replaces the served canonical URL with another.",
	run: func(f *facts) []draft {
		if raw, rendered := f.Raw.Canonical, f.Rendered.Canonical; raw != "" && rendered != "" && raw != rendered {
			return withEvidence(bothValues(raw, rendered), draft{
				Severity: report.Warning,
				Title:    message.New("check.canonical-differs.title", "A script changes the canonical URL"),
				Consequence: message.New("check.canonical-differs.why",
					"Crawlers get two answers as to which address to cite, and may credit the page to another."),
				Fix: message.New("check.canonical-differs.fix", "Serve this page's own canonical URL, and leave it alone in scripts."),
			})
		}
		return nil
	},
}

var canonicalFix = message.New("check.canonical.fix",
	"Give the page one canonical link, with its own public address, at the start of <head>.")

// canonicals goes by the rendered page where it has any, since a noscript element ends the head only for a reader without scripts.
func (f *facts) canonicals() []page.Canonical {
	if f.seen() >= bothSides && len(f.Rendered.Canonicals) > 0 {
		return f.Rendered.Canonicals
	}
	return f.Raw.Canonicals
}

var canonicalMisplaced = Check{
	ID: "canonical-misplaced", Grade: report.VendorRule, needs: servedHTML,
	Doc: "The canonical link stands outside the head, which ends at the first element that does not belong there.",
	run: func(f *facts) []draft {
		all := f.canonicals()
		if len(all) == 0 || slices.ContainsFunc(all, func(c page.Canonical) bool { return c.IsInHead }) {
			return nil
		}
		return withLine(message.New("check.canonical-misplaced.evidence", "The link to {address} is in the body.").
			Text("address", phrase.Excerpt(all[0].URL.String())), draft{
			Severity:    report.Warning,
			Title:       message.New("check.canonical-misplaced.title", "The canonical link is outside the head"),
			Consequence: message.New("check.canonical-misplaced.why", "Google ignores it there, and chooses for itself which address to cite."),
			Fix: f.withAdvice(platform.Head, message.Sentences(canonicalFix,
				message.New("check.canonical-misplaced.fix", "An <img>, <div> or <iframe> before it ends the head early."))),
		})
	},
}

var canonicalInHeader = regexp.MustCompile(`(?i)<([^>]*)>[^,<]*;\s*rel="?canonical`)

var canonicalConflict = Check{
	ID: "canonical-conflict", Grade: report.VendorRule, needs: servedHTML,
	Doc: "The page's links and its `Link` header give more than one canonical URL.",
	run: func(f *facts) []draft {
		var addresses []string
		for _, canonical := range f.canonicals() {
			addresses = append(addresses, phrase.Printable(page.Destination(canonical.URL)))
		}
		for _, match := range canonicalInHeader.FindAllStringSubmatch(strings.Join(f.Response.Header.Values("Link"), ","), -1) {
			if u, err := weburl.Resolve(f.Response.URL, match[1]); err == nil {
				addresses = append(addresses, phrase.Printable(page.Destination(u)))
			}
		}
		addresses = distinct(addresses)
		if len(addresses) < 2 {
			return nil
		}
		return withEvidence(message.Each(addresses), draft{
			Severity:    report.Warning,
			Title:       message.New("check.canonical-conflict.title", "The page gives different canonical URLs"),
			Consequence: message.New("check.canonical-conflict.why", "Google may then ignore them all, or credit the page to the wrong one."),
			Fix:         message.Sentences(canonicalFix, message.New("check.canonical-conflict.fix", "A theme and a plugin often each write one.")),
		})
	},
}

var canonicalElsewhere = Check{
	ID: "canonical-elsewhere", Grade: report.VendorRule, needs: servedHTML,
	Doc: "The canonical URL is on another site. For a page on a local address it is only a note, and none if the page links to that site.",
	run: func(f *facts) []draft {
		all := f.canonicals()
		if len(all) == 0 || weburl.Site(all[0].URL) == weburl.Site(f.Response.URL) {
			return nil
		}
		to := all[0].URL
		finding := draft{
			Severity: report.Warning,
			Title:    message.New("check.canonical-elsewhere.title", "The canonical URL is on another site"),
			Consequence: message.New("check.canonical-elsewhere.why",
				"Engines credit the text to {host}, and cite that address instead of this one.").Text("host", to.Hostname()),
			Fix: message.New("check.canonical-elsewhere.fix", "Unless this page is a copy or a preview of that one: "+
				"give the page one canonical link, with its own public address, at the start of <head>."),
		}
		// A build that is looked at before it is published names its public address.
		if weburl.IsLocal(f.Response.URL) {
			isThere := func(link page.Link) bool { return link.URL.Host == to.Host }
			if weburl.OnSite(to, f.Raw.Meta("og:url")) || slices.ContainsFunc(f.Raw.Links, isThere) {
				return nil
			}
			finding.Severity = report.Info
		}
		return withLine(message.New("check.canonical-elsewhere.evidence", "The canonical URL is {address}").
			Text("address", phrase.Excerpt(to.String())), finding)
	},
}
