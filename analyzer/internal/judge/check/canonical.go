package check

import (
	"regexp"
	"slices"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/platform"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

var canonicalDiffers = Check{
	ID: "canonical-differs", Grade: report.VendorRule, needs: samePage,
	Doc: "A script replaces the served canonical URL with another.",
	run: func(f *facts) []Finding {
		if raw, rendered := f.Raw.Canonical, f.Rendered.Canonical; raw != "" && rendered != "" && raw != rendered {
			return withEvidence(bothValues(raw, rendered), Finding{
				Severity: report.Warning, Title: "A script changes the canonical URL",
				Consequence: "Crawlers get two answers as to which address to cite, and may credit the page to another.",
				Fix:         "Serve this page's own canonical URL, and leave it alone in scripts.",
			})
		}
		return nil
	},
}

const canonicalFix = "Give the page one canonical link, with its own public address, at the start of <head>."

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
	run: func(f *facts) []Finding {
		all := f.canonicals()
		if len(all) == 0 || slices.ContainsFunc(all, func(c page.Canonical) bool { return c.IsInHead }) {
			return nil
		}
		return withEvidence([]string{"The link to " + phrase.Excerpt(all[0].URL.String()) + " is in the body."}, Finding{
			Severity: report.Warning, Title: "The canonical link is outside the head",
			Consequence: "Google ignores it there, and chooses for itself which address to cite.",
			Fix: canonicalFix + " An <img>, <div> or <iframe> before it ends the head early." + f.advice(func(p platform.Platform) string {
				return p.HeadFix
			}),
		})
	},
}

var canonicalInHeader = regexp.MustCompile(`(?i)<([^>]*)>[^,<]*;\s*rel="?canonical`)

var canonicalConflict = Check{
	ID: "canonical-conflict", Grade: report.VendorRule, needs: servedHTML,
	Doc: "The page's links and its `Link` header give more than one canonical URL.",
	run: func(f *facts) []Finding {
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
		return withEvidence(addresses, Finding{
			Severity: report.Warning, Title: "The page gives different canonical URLs",
			Consequence: "Google may then ignore them all, or credit the page to the wrong one.",
			Fix:         canonicalFix + " A theme and a plugin often each write one.",
		})
	},
}

var canonicalElsewhere = Check{
	ID: "canonical-elsewhere", Grade: report.VendorRule, needs: servedHTML,
	Doc: "The canonical URL is on another site. For a page on a local address it is only a note, and none if the page links to that site.",
	run: func(f *facts) []Finding {
		all := f.canonicals()
		if len(all) == 0 || weburl.Site(all[0].URL) == weburl.Site(f.Response.URL) {
			return nil
		}
		to := all[0].URL
		finding := Finding{
			Severity: report.Warning, Title: "The canonical URL is on another site",
			Consequence: "Engines credit the text to " + to.Hostname() + ", and cite that address instead of this one.",
			Fix:         "Unless this page is a copy or a preview of that one: " + strings.ToLower(canonicalFix[:1]) + canonicalFix[1:],
		}
		// A build that is looked at before it is published names its public address.
		if weburl.IsLocal(f.Response.URL) {
			isThere := func(link page.Link) bool { return link.URL.Host == to.Host }
			if weburl.OnSite(to, f.Raw.Meta("og:url")) || slices.ContainsFunc(f.Raw.Links, isThere) {
				return nil
			}
			finding.Severity = report.Info
		}
		return withEvidence([]string{"The canonical URL is " + phrase.Excerpt(to.String())}, finding)
	},
}
