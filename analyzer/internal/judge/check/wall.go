package check

import (
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/wall"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// wallOf returns the evidence if the page is a wall of the kind.
func (f *facts) wallOf(kind wall.Kind) []message.Message {
	if f.Wall.Kind != kind {
		return nil
	}
	says := phrase.Quoted(f.Wall.Says)
	if f.Wall.Says == "" {
		says = message.New("check.wall.password-form", "a form that asks only for a password")
	}
	return []message.Message{message.New("check.wall.evidence", "{address} answers {status} with {text}").
		Text("address", f.Short(f.Fullest().URL.String())).Text("status", f.Response.StatusText()).Part("text", says)}
}

var consentWall = Check{
	ID: "consent-wall", Grade: report.Measured,
	Doc: "A short page that asks for consent stands in place of the page. A banner over the page does not count.",
	run: func(f *facts) []draft {
		return withEvidence(f.wallOf(wall.Consent), draft{
			Severity:    report.Critical,
			Title:       message.New("check.consent-wall.title", "A consent wall stands in place of the page"),
			Consequence: message.New("check.consent-wall.why", "No crawler consents. One that gets this wall reads the wall, and never the page."),
			Fix: message.New("check.consent-wall.fix",
				"Serve the page's text at its own address to visitors who have not consented, and show the request over it. "+
					"Hold back only the scripts that need consent."),
		})
	},
}

var botWall = Check{
	ID: "bot-wall", Grade: report.Measured,
	Doc: "A short page that answers 200 refuses the reader, or asks for proof that they are human.",
	run: func(f *facts) []draft {
		return withEvidence(f.wallOf(wall.BotCheck), draft{
			Severity: report.Critical,
			Title:    message.New("check.bot-wall.title", "A check for bots stands in place of the page"),
			Consequence: message.New("check.bot-wall.why",
				"The page was not seen. Since the check answers 200, a crawler that meets it may take it for the page."),
			Fix: message.New("check.bot-wall.fix",
				"In the firewall, let the engines' crawlers through, and have it answer 403 or 429 to those that it refuses. "+
					"To let our bot in, allow the user agent {agent}.").Text("agent", f.Bot.UserAgent),
		})
	},
}

var passwordWall = Check{
	ID: "password-wall", Grade: report.Measured,
	Doc: "A short page that answers 200 asks for a password in place of its text. A sign-in page at its own address does not count.",
	run: func(f *facts) []draft {
		return withEvidence(f.wallOf(wall.Password), draft{
			Severity:    report.Critical,
			Title:       message.New("check.password-wall.title", "A password form stands in place of the page"),
			Consequence: message.New("check.password-wall.why", "No crawler has the password, so no engine reads the page."),
			Fix: message.New("check.password-wall.fix",
				"If the page is meant to be public, remove its password. If it is not, answer 401 or add noindex."),
		})
	},
}

var soft404 = Check{
	ID: "soft-404", Grade: report.VendorRule,
	Doc: "A short page answers 200, and its title or heading says that it was not found.",
	run: func(f *facts) []draft {
		return withEvidence(f.wallOf(wall.NotFound), draft{
			Severity: report.Critical,
			Title:    message.New("check.soft-404.title", "The page says “not found”, but answers 200"),
			Consequence: message.New("check.soft-404.why",
				"There is nothing to cite. Google drops such an address, and other engines may keep the error as its text."),
			Fix: message.New("check.soft-404.fix",
				"If the page is gone, make the server answer 404 or 410, or redirect it with 301. If it should exist, restore it."),
		})
	},
}

var hashRoute = Check{
	ID: "hash-route", Grade: report.VendorRule, needs: servedHTML,
	Doc: "The address is a route behind `#/` or `#!` (critical), or the page links to such routes of its own site.",
	run: func(f *facts) []draft {
		finding := draft{
			Severity: report.Warning,
			Title:    message.New("check.hash-route.title", "The page links to routes behind a #"),
			Consequence: message.New("check.hash-route.why",
				"Crawlers drop the part after the #. To them all these routes are one page, and none can be read or cited."),
			Fix: f.onlyFix(message.New("check.hash-route.fix", "Give each view a path of its own, such as /pricing for #/pricing, "+
				"and have the server answer it with that view's text. In most routers this is called history mode.")),
		}
		var evidence []message.Message
		if f.Route != "" {
			finding.Severity, finding.Title = report.Critical, message.New("check.hash-route.here", "This address is a route behind a #")
			evidence = append(evidence, message.Verbatim(phrase.Excerpt(f.Route)))
		}
		for _, link := range f.Fullest().Links {
			if page.IsRoute(link.URL) && link.URL.Host == f.Response.URL.Host && link.URL.Path == f.Response.URL.Path {
				route, _, _ := strings.Cut(link.URL.Fragment, "?")
				evidence = append(evidence, message.Verbatim(phrase.Excerpt("#"+route)))
			}
		}
		return withEvidence(evidence, finding)
	},
}

var needsCookies = Check{
	ID: "needs-cookies", Grade: report.Measured,
	Doc: "The address sets a cookie and redirects to itself, so only a client that keeps cookies gets the page.",
	run: func(f *facts) []draft {
		if !f.Response.NeedsCookies {
			return nil
		}
		return withLine(message.New("check.needs-cookies.evidence", "{address} redirects in a circle until its cookie is sent back.").
			Text("address", f.Short(f.URL.String())), draft{
			Severity: report.Critical,
			Title:    message.New("check.needs-cookies.title", "The page needs cookies"),
			Consequence: message.New("check.needs-cookies.why",
				"A browser gets the page. A crawler that keeps no cookies is redirected until it gives up."),
			Fix: message.New("check.needs-cookies.fix", "Set the cookie with the page itself, and do not redirect a request that lacks it."),
		})
	},
}
