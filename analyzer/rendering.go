package analyzer

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/web/outcome"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/render"
)

// judgeRender says whether the browser saw all that a visitor would.
func judgeRender(facts *gathered) report.Render {
	if facts.parseErr != nil && facts.options.NoRender {
		return report.Render{Status: report.Failed, Reason: facts.parseErr.Error()}
	}
	if facts.options.NoRender {
		return report.Render{Status: report.Skipped, Reason: "the page was not rendered, because of --no-render"}
	}
	result := report.Render{Status: report.Complete, Device: string(cmp.Or(facts.options.Device, render.Mobile))}
	if facts.renderErr != nil {
		result.Status, result.Reason = report.Failed, facts.renderErr.Error()
		return result
	}
	result.Clock, result.ScriptErrors = string(facts.snapshot.Clock), facts.snapshot.Errors
	if facts.moved() {
		result.URL = facts.snapshot.URL
	}

	gaps := slices.Clone(facts.snapshot.Limits)
	if facts.page.Truncated {
		gaps = append(gaps, fmt.Sprintf("only the first %d MB of the page were read", outcome.MaxPageBytes/1_000_000))
	}
	var needed []report.NotLoaded
	for _, exchange := range facts.snapshot.Exchanges {
		failure := report.NotLoaded{URL: exchange.URL, Kind: string(exchange.Kind), SameSite: weburl.OnSite(facts.page.URL, exchange.URL), Reason: facts.failureOf(exchange)}
		if failure.Reason == "" || slices.Contains(result.NotLoaded, failure) {
			continue
		}
		result.NotLoaded = append(result.NotLoaded, failure)
		if exchange.Kind == render.Document || failure.SameSite && facts.mayHoldBackText(exchange) {
			needed = append(needed, failure)
		}
	}
	if len(needed) > 0 {
		gap := fmt.Sprintf("%s did not load (%s)", needed[0].URL, needed[0].Reason)
		if len(needed) > 1 {
			gap += fmt.Sprintf(", nor did %d more of the site's own requests", len(needed)-1)
		}
		gaps = append(gaps, gap)
	}
	if len(gaps) > 0 {
		result.Status, result.Reason = report.Partial, strings.Join(gaps, "; ")
	}
	return result
}

// failureOf says why a request brought the page nothing, or returns "".
func (g *gathered) failureOf(exchange render.Exchange) string {
	switch {
	case exchange.Err != nil:
		return exchange.Err.Error()
	case exchange.Status == http.StatusNotFound && g.options.From != "":
		return "not on disk"
	case exchange.Status >= http.StatusBadRequest:
		return strings.TrimSpace(fmt.Sprint(exchange.Status, " ", http.StatusText(exchange.Status)))
	}
	return outcome.ChallengeIn(exchange.Header, nil)
}

// mayHoldBackText reports whether a failed request may have kept text from us that a visitor gets.
// "Not signed in" and "no such record" are what the site's API tells every visitor.
func (g *gathered) mayHoldBackText(failed render.Exchange) bool {
	ordinary := failed.Kind == render.Data && g.options.From == "" &&
		slices.Contains([]int{http.StatusUnauthorized, http.StatusNotFound, http.StatusGone}, failed.Status)
	return failed.Kind != render.Stylesheet && !ordinary
}

// moved reports whether the browser ended on another document than the one that was fetched.
func (g *gathered) moved() bool {
	return slices.ContainsFunc(g.snapshot.Exchanges, func(e render.Exchange) bool {
		return e.Kind == render.Document && e.Err == nil && e.Status < http.StatusMultipleChoices
	})
}

// turnedAwayByScript explains a script's redirect to a sign-in page or a challenge, or returns "".
func turnedAwayByScript(snapshot *render.Snapshot) string {
	if snapshot == nil {
		return ""
	}
	for _, exchange := range snapshot.Exchanges {
		if exchange.Kind != render.Document {
			continue
		}
		if errors.Is(exchange.Err, outcome.ErrSignIn) {
			return exchange.Err.Error()
		}
		if challenge := outcome.ChallengeIn(exchange.Header, exchange.Body); challenge != "" {
			return "the page redirects to " + challenge
		}
	}
	return ""
}
