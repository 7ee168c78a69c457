package check

import (
	"cmp"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/judge/compare"
	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/platform"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/render/snapshot"
)

var scriptRedirect = Check{
	ID: "script-redirect", Grade: report.Measured, needs: servedHTML,
	Doc: "A script or a meta refresh moves the browser to another page, as does a streamed page that redirects after it has answered 200.",
	run: func(f *facts) []draft {
		to := cmp.Or(f.Render.URL, f.Raw.RefreshesTo())
		if to == "" {
			return nil
		}
		finding := draft{
			Severity:    report.Info,
			Title:       message.New("check.script-redirect.title", "The page redirects in the browser"),
			Consequence: message.New("check.script-redirect.why", "A crawler without JavaScript stays on the first page, and reads only that."),
			Fix: f.withAdvice(platform.Redirect, message.New("check.script-redirect.fix",
				"Redirect on the server with 301 or 302, or serve the content at this address.")),
		}
		switch score := f.Survival.Score; {
		case f.IsReplaced && f.HasMoved():
			finding.Severity, finding.Title = report.Warning, message.New("check.sent-on.title", "A script sends the browser on to another page")
			finding.Consequence = message.New("check.sent-on.why",
				"Crawlers that run JavaScript, such as Google's, follow it and miss this page's text. Those that run none read it.")
			finding.Fix = message.New("check.sent-on.fix",
				"If the page should be found, do not redirect by script: offer other languages or versions with links and hreflang. "+
					"If it has moved, redirect on the server with 301.")
		case score != nil:
			finding.Severity = severityOf(report.Loss{}, true, *score)
		case f.Raw.IsThin():
			finding.Severity = report.Warning
		}
		return withLine(message.New("check.script-redirect.evidence", "{from} moves on to {to}").
			Text("from", f.Response.URL.String()).Text("to", phrase.Excerpt(to)), finding)
	},
}

var noMainText = Check{
	ID: "no-main-text", Grade: report.Measured, needs: rendering, readsText: true,
	Doc: "The page loaded completely and shows no main text. Its scripts' errors are the evidence, if there are any.",
	run: func(f *facts) []draft {
		if f.Survival.MainChars > 0 || f.Render.Status != report.Complete || f.IsReplaced {
			return nil
		}
		evidence := []message.Message{message.New("check.no-main-text.evidence", "No main text is shown once the scripts have run.")}
		evidence = append(evidence, message.Each(f.Render.ScriptErrors)...)
		return withEvidence(evidence, draft{
			Severity:    report.Warning,
			Title:       message.New("check.no-main-text.title", "The rendered page has no main text"),
			Consequence: message.New("check.no-main-text.why", "An engine that runs JavaScript finds nothing to quote."),
			Fix: message.New("check.no-main-text.fix", "If the page should have text, fix the script that fails or removes it. "+
				"Text in a picture or on a canvas must be in the HTML too."),
		})
	},
}

var requestFailed = Check{
	ID: "request-failed", Grade: report.Measured, needs: rendering,
	Doc: "One of the site's own scripts answered with an error status or is not on disk, or one of its data requests with 5xx.",
	run: func(f *facts) []draft {
		var evidence []message.Message
		for _, e := range f.Exchanges() {
			failed := e.Kind == snapshot.Script && e.Status >= http.StatusBadRequest ||
				e.Kind == snapshot.Data && e.Status >= http.StatusInternalServerError
			switch {
			case !failed || !weburl.OnSite(f.Response.URL, e.URL):
			case f.IsOnDisk():
				evidence = append(evidence, message.New("check.not-on-disk.evidence", "{address} is not on disk").Text("address", f.Short(e.URL)))
			default:
				evidence = append(evidence, message.New("check.request-failed.evidence", "{request} answered {status}").
					Text("request", e.Method+" "+f.Short(e.URL)).Text("status", phrase.Status(e.Status)))
			}
		}
		finding := draft{
			Severity:    report.Warning,
			Title:       message.New("check.request-failed.title", "Requests of the page fail"),
			Consequence: message.New("check.request-failed.why", "Whatever they should bring is missing, also for a crawler that runs JavaScript."),
			Fix: message.New("check.request-failed.fix",
				"Repair or remove these requests. If they work in a browser, a firewall is turning bots away from them."),
		}
		if f.IsOnDisk() {
			finding.Title = message.New("check.not-on-disk.title", "Scripts of the page are not on disk")
			finding.Fix = message.New("check.not-on-disk.fix", "Add them to the build, or remove their tags.")
		}
		if strings.Contains(path.Ext(f.From), "htm") {
			finding.Severity, finding.Fix = report.Info, message.New("check.not-on-disk.one-file",
				"One file was given. Give the folder that holds its scripts too.")
		}
		return withEvidence(evidence, finding)
	},
}

// followsFromRefusal matches the errors that come of a script or a response that did not load.
var followsFromRefusal = regexp.MustCompile(`is not defined|Failed to fetch|NetworkError|ChunkLoadError|AbortError`)

var scriptFailed = Check{
	ID: "script-failed", Grade: report.Measured, needs: samePage, readsText: true,
	Doc: "A script fails where text was due: a placeholder still shows, or an element for text stayed empty, " +
		"or a script that writes text does not parse. An error that may follow from a request that did not load does not count.",
	run: func(f *facts) []draft {
		thrown := slices.DeleteFunc(slices.Clone(f.Render.ScriptErrors), func(text string) bool {
			return len(f.Render.NotLoaded) > 0 && followsFromRefusal.MatchString(text)
		})
		if len(thrown) == 0 || len(f.Missed) > 0 || f.Survival.MainChars == 0 {
			return nil
		}
		sign := f.Gap
		doesNotParse := slices.ContainsFunc(thrown, func(text string) bool { return strings.HasPrefix(text, "Uncaught SyntaxError") })
		if sign.IsZero() && doesNotParse && len(f.Losses) == 0 && slices.ContainsFunc(f.OwnCode(), compare.WritesText.MatchString) {
			sign = message.New("check.script-failed.no-text", "no script added any text")
		}
		if sign.IsZero() {
			return nil
		}
		evidence := message.Each(thrown)
		evidence[0] = message.New("check.script-failed.evidence", "{error}, and {sign}").Text("error", thrown[0]).Part("sign", sign)
		return withEvidence(evidence, draft{
			Severity: report.Warning,
			Title:    message.New("check.script-failed.title", "A script fails where text was due"),
			Consequence: message.New("check.script-failed.why",
				"Whatever it should write is missing for visitors and crawlers alike, and is not in the score."),
			Fix: message.New("check.script-failed.fix",
				"Mend the error, which a browser's console shows too. Text that is in the served HTML survives such a failure."),
		})
	},
}
