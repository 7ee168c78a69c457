package check

import (
	"fmt"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/wall"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// wallOf returns the evidence if the page is a wall of the kind.
func (f *facts) wallOf(kind wall.Kind) []string {
	if f.Wall.Kind != kind {
		return nil
	}
	return []string{fmt.Sprintf("%s answers %s with %s", f.Short(f.Fullest().URL.String()),
		f.Response.StatusText(), phrase.Quote(f.Wall.Says))}
}

var consentWall = Check{
	ID: "consent-wall", Grade: report.Measured,
	Doc: "A short page that asks for consent stands in place of the page. A banner over the page does not count.",
	run: func(f *facts) []Finding {
		return withEvidence(f.wallOf(wall.Consent), Finding{
			Severity: report.Critical, Title: "A consent wall stands in place of the page",
			Consequence: "No crawler consents. One that gets this wall reads the wall, and never the page.",
			Fix: "Serve the page's text at its own address to visitors who have not consented, and show the request over it. " +
				"Hold back only the scripts that need consent.",
		})
	},
}

var botWall = Check{
	ID: "bot-wall", Grade: report.Measured,
	Doc: "A short page that answers 200 refuses the reader, or asks for proof that they are human.",
	run: func(f *facts) []Finding {
		return withEvidence(f.wallOf(wall.BotCheck), Finding{
			Severity: report.Critical, Title: "A check for bots stands in place of the page",
			Consequence: "The page was not seen. Since the check answers 200, a crawler that meets it may take it for the page.",
			Fix: "In the firewall, let the engines' crawlers through, and have it answer 403 or 429 to those that it refuses. " +
				"To let our bot in, allow the user agent " + f.Bot.UserAgent + ".",
		})
	},
}

var passwordWall = Check{
	ID: "password-wall", Grade: report.Measured,
	Doc: "A short page that answers 200 asks for a password in place of its text. A sign-in page at its own address does not count.",
	run: func(f *facts) []Finding {
		return withEvidence(f.wallOf(wall.Password), Finding{
			Severity: report.Critical, Title: "A password form stands in place of the page",
			Consequence: "No crawler has the password, so no engine reads the page.",
			Fix:         "If the page is meant to be public, remove its password. If it is not, answer 401 or add noindex.",
		})
	},
}

var soft404 = Check{
	ID: "soft-404", Grade: report.VendorRule,
	Doc: "A short page answers 200, and its title or heading says that it was not found.",
	run: func(f *facts) []Finding {
		return withEvidence(f.wallOf(wall.NotFound), Finding{
			Severity: report.Critical, Title: "The page says “not found”, but answers 200",
			Consequence: "There is nothing to cite. Google drops such an address, and other engines may keep the error as its text.",
			Fix:         "If the page is gone, make the server answer 404 or 410, or redirect it with 301. If it should exist, restore it.",
		})
	},
}

var hashRoute = Check{
	ID: "hash-route", Grade: report.VendorRule, needs: servedHTML,
	Doc: "The address is a route behind `#/` or `#!` (critical), or the page links to such routes of its own site.",
	run: func(f *facts) []Finding {
		finding := Finding{
			Severity: report.Warning, Title: "The page links to routes behind a #",
			Consequence: "Crawlers drop the part after the #. To them all these routes are one page, and none can be read or cited.",
			Fix: f.onlyFix("Give each view a path of its own, such as /pricing for #/pricing, " +
				"and have the server answer it with that view's text. In most routers this is called history mode."),
		}
		var evidence []string
		if f.Route != "" {
			finding.Severity, finding.Title = report.Critical, "This address is a route behind a #"
			evidence = append(evidence, phrase.Excerpt(f.Route))
		}
		for _, link := range f.Fullest().Links {
			if page.IsRoute(link.URL) && link.URL.Host == f.Response.URL.Host && link.URL.Path == f.Response.URL.Path {
				route, _, _ := strings.Cut(link.URL.Fragment, "?")
				evidence = append(evidence, phrase.Excerpt("#"+route))
			}
		}
		return withEvidence(evidence, finding)
	},
}

var needsCookies = Check{
	ID: "needs-cookies", Grade: report.Measured,
	Doc: "The address sets a cookie and redirects to itself, so only a client that keeps cookies gets the page.",
	run: func(f *facts) []Finding {
		if !f.Response.NeedsCookies {
			return nil
		}
		return withEvidence([]string{f.Short(f.URL.String()) + " redirects in a circle until its cookie is sent back."}, Finding{
			Severity: report.Critical, Title: "The page needs cookies",
			Consequence: "A browser gets the page. A crawler that keeps no cookies is redirected until it gives up.",
			Fix:         "Set the cookie with the page itself, and do not redirect a request that lacks it.",
		})
	},
}
