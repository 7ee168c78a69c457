package check

import (
	"cmp"
	"fmt"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/judge/compare"
	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/platform"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/render/snapshot"
)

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
			Fix: "Redirect on the server with 301 or 302, or serve the content at this address." +
				f.advice(func(p platform.Platform) string { return p.RedirectFix }),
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
	Doc: "One of the site's own scripts answered with an error status or is not on disk, or one of its data requests with 5xx.",
	run: func(f *facts) []Finding {
		var evidence []string
		for _, e := range f.Exchanges() {
			failed := e.Kind == snapshot.Script && e.Status >= http.StatusBadRequest ||
				e.Kind == snapshot.Data && e.Status >= http.StatusInternalServerError
			switch {
			case !failed || !weburl.OnSite(f.Response.URL, e.URL):
			case f.IsOnDisk():
				evidence = append(evidence, f.Short(e.URL)+" is not on disk")
			default:
				evidence = append(evidence, fmt.Sprintf("%s %s answered %s", e.Method, f.Short(e.URL), phrase.Status(e.Status)))
			}
		}
		finding := Finding{
			Severity: report.Warning, Title: "Requests of the page fail",
			Consequence: "Whatever they should bring is missing, also for a crawler that runs JavaScript.",
			Fix:         "Repair or remove these requests. If they work in a browser, a firewall is turning bots away from them.",
		}
		if f.IsOnDisk() {
			finding.Title, finding.Fix = "Scripts of the page are not on disk", "Add them to the build, or remove their tags."
		}
		if strings.Contains(path.Ext(f.From), "htm") {
			finding.Severity, finding.Fix = report.Info, "One file was given. Give the folder that holds its scripts too."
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
	run: func(f *facts) []Finding {
		messages := slices.DeleteFunc(slices.Clone(f.Render.ScriptErrors), func(message string) bool {
			return len(f.Render.NotLoaded) > 0 && followsFromRefusal.MatchString(message)
		})
		if len(messages) == 0 || len(f.Missed) > 0 || f.Survival.MainChars == 0 {
			return nil
		}
		sign := f.Gap
		doesNotParse := slices.ContainsFunc(messages, func(message string) bool { return strings.HasPrefix(message, "Uncaught SyntaxError") })
		if sign == "" && doesNotParse && len(f.Losses) == 0 && slices.ContainsFunc(f.OwnCode(), compare.WritesText.MatchString) {
			sign = "no script added any text"
		}
		if sign == "" {
			return nil
		}
		return withEvidence(append([]string{messages[0] + ", and " + sign}, messages[1:]...), Finding{
			Severity: report.Warning, Title: "A script fails where text was due",
			Consequence: "Whatever it should write is missing for visitors and crawlers alike, and is not in the score.",
			Fix:         "Mend the error, which a browser's console shows too. Text that is in the served HTML survives such a failure.",
		})
	},
}
