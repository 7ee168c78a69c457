package check

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"

	"github.com/unscripted-project/unscripted/analyzer/internal/judge/cause"
	"github.com/unscripted-project/unscripted/analyzer/internal/judge/compare"
	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/platform"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/render/snapshot"
)

var scriptedText = Check{
	ID: "scripted-text", Grade: report.Measured, needs: samePage, readsText: true,
	Doc: "Main text is not in the served HTML. There is one finding for each of the five largest causes, " +
		"from 1% of the text (10% if next to nothing is served). " +
		"The largest is critical when half of the text is lost in all.",
	run: func(f *facts) (findings []Finding) {
		const most = 5
		if f.Survival.Score == nil || *f.Survival.Score >= 99 {
			return nil
		}
		for i, loss := range f.Losses {
			isMinor := loss.Share < 1 || loss.Share < 10 && f.isShell()
			if i == most || i > 0 && isMinor {
				break
			}
			group := cause.Group(loss.Cause)
			var evidence []string
			length, inPanels := 0, 0
			for _, passage := range f.Passages {
				if passage.IsLost() && cause.Group(passage.Cause) == group {
					evidence, length = append(evidence, quoteLoss(passage)), length+passage.Missing
					if passage.Needs == report.NeedsClick {
						inPanels += passage.Missing
					}
				}
			}
			fix := f.fixFor(loss.Cause)
			if 2*inPanels > length && loss.Kind != report.FromAPI {
				fix = f.fixForNeed(report.NeedsClick) // rendering on the server would leave the panels as empty as they are
			}
			findings = append(findings, Finding{
				Subject: f.subjectOf(group), Share: loss.Share, Severity: severityOf(loss, i == 0, *f.Survival.Score),
				Title:       fmt.Sprintf("%d%% of the text comes from %s", compare.Share(length, f.Survival.MainChars), f.Describe(loss.Cause)),
				Consequence: "Crawlers that run no JavaScript, such as those of ChatGPT and Perplexity, do not get this text.",
				Evidence:    evidence, Fix: fix,
			})
		}
		return findings
	},
}

func severityOf(loss report.Loss, largest bool, score int) report.Severity {
	switch {
	case largest && score <= 50:
		return report.Critical
	case largest && score < 90 || loss.Share > 10:
		return report.Warning
	}
	return report.Info
}

// subjectOf leaves out a script's name, which changes with every build.
func (f *facts) subjectOf(source report.Cause) string {
	if source.Kind == report.FromAPI || source.Kind == report.FromFrame {
		return source.Method + " " + f.Short(source.URL)
	}
	return string(source.Kind)
}

func quoteLoss(passage cause.Passage) string {
	if passage.Original == "" {
		return phrase.Quote(passage.Text)
	}
	return phrase.Quote(passage.Text) + " is served as " + phrase.Quote(passage.Original)
}

var fixes = map[report.CauseKind]string{
	report.FromAPI:      "Make this request on the server or at build time, and put its text in the HTML.",
	report.FromScript:   "Put the text in the HTML, by rendering the page on the server or at build time.",
	report.FromEmbedded: "The server already has this text, but sends it as data. Have it write the text as HTML too.",
	report.FromFrame:    "Put the text in the page itself. A crawler reads a frame as another page, if at all.",
	report.FromUnknown:  "Put the text in the HTML, by rendering the page on the server or at build time.",
}

func (f *facts) fixFor(source report.Cause) string {
	fix := fixes[source.Kind]
	if u, err := url.Parse(source.URL); err == nil && source.Kind == report.FromAPI && !weburl.OnSite(f.Response.URL, source.URL) {
		fix += " If a widget of " + u.Hostname() + " adds it, look for that service's server-side or SEO option."
	}
	switch {
	case source.Kind == report.FromFrame:
		return fix
	case len(f.Platforms) > 0 && f.Platforms[0].BrowserOnly:
		return f.Platforms[0].Fix
	}
	return fix + f.platformFix()
}

func (f *facts) platformFix() string {
	return f.advice(func(p platform.Platform) string { return p.Fix })
}

// advice returns a sentence to append, from the most specific platform that has one, or "".
func (f *facts) advice(of func(platform.Platform) string) string {
	for _, p := range f.Platforms {
		if sentence := of(p); sentence != "" {
			return " " + sentence
		}
	}
	return ""
}

var scriptedHeadline = Check{
	ID: "scripted-headline", Grade: report.Measured, needs: samePage, readsText: true,
	Doc: "The first H1 of the main text is not in the served HTML. Left out when next to nothing is served.",
	run: func(f *facts) []Finding {
		headline, lost := f.LostHeadline()
		if !lost || f.isShell() {
			return nil
		}
		return withEvidence([]string{f.withCause(headline)}, Finding{
			Severity: report.Warning, Title: "The headline needs JavaScript",
			Consequence: "A crawler without JavaScript misses the line that says what the page is about.",
			Fix:         "Write the H1 into the served HTML.",
		})
	},
}

// isShell reports whether so little is served that single losses are not worth a finding.
func (f *facts) isShell() bool {
	return f.Survival.Score != nil && *f.Survival.Score < 10
}

func (f *facts) withCause(passage cause.Passage) string {
	if passage.Cause.Kind == report.FromUnknown {
		return quoteLoss(passage)
	}
	return quoteLoss(passage) + " (from " + f.Describe(passage.Cause) + ")"
}

var scriptedPrice = Check{
	ID: "scripted-price", Grade: report.Measured, needs: samePage, readsText: true,
	Doc: "A price in a short passage of the main text is nowhere in the served text. Critical if another price is served in its place.",
	run: func(f *facts) []Finding {
		prices := f.LostPrices
		if len(prices) == 0 {
			return nil
		}
		finding := Finding{
			Severity: report.Warning, Title: "The price " + prices[0].Price + " needs JavaScript",
			Consequence: "A crawler without JavaScript cannot tell a buyer what this costs.",
			Fix:         "Write the current price into the served HTML, and let scripts only update it." + f.platformFix(),
		}
		if len(prices) > 1 {
			finding.Title = fmt.Sprintf("%d prices need JavaScript", len(prices))
		}
		var evidence []string
		for _, lost := range prices {
			passage := lost.Passage
			evidence = append(evidence, f.withCause(passage))
			if len(page.Prices(passage.Original)) > 0 {
				finding.Severity, finding.Consequence = report.Critical,
					"A crawler without JavaScript reads another price than a buyer sees, and may quote it."
			}
		}
		return withEvidence(evidence, finding)
	},
}

var scriptRedirect = Check{
	ID: "script-redirect", Grade: report.Measured, needs: servedHTML,
	Doc: "A script or a meta refresh moves the browser to another page, as does a streamed page that redirects after it has answered 200.",
	run: func(f *facts) []Finding {
		to := cmp.Or(f.Render.URL, f.Raw.RefreshesTo())
		if to == "" {
			return nil
		}
		finding := Finding{
			Severity: report.Info, Title: "The page redirects in the browser",
			Consequence: "A crawler without JavaScript stays on the first page, and reads only that.",
			Fix:         "Redirect on the server with 301 or 302, or serve the content at this address." + f.advice(func(p platform.Platform) string { return p.RedirectFix }),
		}
		switch score := f.Survival.Score; {
		case f.IsReplaced && f.HasMoved():
			finding.Severity, finding.Title = report.Warning, "A script sends the browser on to another page"
			finding.Consequence = "Crawlers that run JavaScript, such as Google's, follow it and miss this page's text. Those that run none read it."
			finding.Fix = "If the page should be found, do not redirect by script: offer other languages or versions with links and hreflang. " +
				"If it has moved, redirect on the server with 301."
		case score != nil:
			finding.Severity = severityOf(report.Loss{}, true, *score)
		case f.Raw.IsThin():
			finding.Severity = report.Warning
		}
		return withEvidence([]string{f.Response.URL.String() + " moves on to " + phrase.Excerpt(to)}, finding)
	},
}

var noMainText = Check{
	ID: "no-main-text", Grade: report.Measured, needs: rendering, readsText: true,
	Doc: "The page loaded completely and shows no main text. Its scripts' errors are the evidence, if there are any.",
	run: func(f *facts) []Finding {
		if f.Survival.MainChars > 0 || f.Render.Status != report.Complete || f.IsReplaced {
			return nil
		}
		evidence := append([]string{"No main text is shown once the scripts have run."}, f.Render.ScriptErrors...)
		return withEvidence(evidence, Finding{
			Severity: report.Warning, Title: "The rendered page has no main text",
			Consequence: "An engine that runs JavaScript finds nothing to quote.",
			Fix: "If the page should have text, fix the script that fails or removes it. " +
				"Text in a picture or on a canvas must be in the HTML too.",
		})
	},
}

var requestFailed = Check{
	ID: "request-failed", Grade: report.Measured, needs: rendering,
	Doc: "One of the site's own scripts answered with an error status, or one of its data requests with 5xx.",
	run: func(f *facts) []Finding {
		var evidence []string
		for _, e := range f.Exchanges() {
			failed := e.Kind == snapshot.Script && e.Status >= http.StatusBadRequest ||
				e.Kind == snapshot.Data && e.Status >= http.StatusInternalServerError
			switch {
			case !failed || !weburl.OnSite(f.Response.URL, e.URL):
			case f.From != "":
				evidence = append(evidence, f.Short(e.URL)+" is not on disk")
			default:
				evidence = append(evidence, fmt.Sprintf("%s %s answered %s", e.Method, f.Short(e.URL), phrase.Status(e.Status)))
			}
		}
		return withEvidence(evidence, Finding{
			Severity: report.Warning, Title: "Requests of the page fail",
			Consequence: "Whatever they should bring is missing, also for a crawler that runs JavaScript.",
			Fix:         "Repair or remove these requests. If they work in a browser, a firewall is turning bots away from them.",
		})
	},
}
