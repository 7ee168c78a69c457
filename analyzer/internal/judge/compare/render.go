package compare

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/evidence"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/challenge"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/render/snapshot"
)

var limitWords = map[snapshot.Limit]string{
	snapshot.OutOfTime:       "the time limit came before the page had settled",
	snapshot.NeverAtRest:     "the page kept adding text and never came to rest",
	snapshot.EndlessScroll:   "the page kept growing as it was scrolled, and was not read to its end",
	snapshot.TooManyViews:    "the page shows only what is near the screen, and is too long to be read screen by screen",
	snapshot.TooManyMoves:    fmt.Sprintf("the page reloaded or redirected itself more than %d times", snapshot.MaxMoves),
	snapshot.TooManyRequests: fmt.Sprintf("the page made more than %d requests", snapshot.MaxRequests),
	snapshot.TooManyBytes:    fmt.Sprintf("the page loaded more than %d MB", snapshot.MaxTotalBytes/1_000_000),
}

var failureWords = map[snapshot.Failure]string{
	snapshot.NoAnswer:    fmt.Sprintf("no complete answer within %v", snapshot.RequestTimeout),
	snapshot.StillOpen:   "still open when the render ended",
	snapshot.TooLarge:    fmt.Sprintf("larger than %d MB", snapshot.MaxBodyBytes/1_000_000),
	snapshot.OverBudget:  limitWords[snapshot.TooManyBytes],
	snapshot.IsStream:    "streams and sockets are not opened",
	snapshot.ChangesData: "requests that change data are not sent",
	snapshot.NotAPage:    "not a web page",
}

// renderOf says whether the browser saw all that a visitor would.
func renderOf(p *evidence.Page) report.Render {
	switch {
	case p.Outcome != report.Analyzed:
		return report.Render{Status: report.Skipped, Reason: "the page could not be read"}
	case p.NoRender && p.Served != nil:
		return report.Render{Status: report.Skipped, Reason: "the page was not rendered, because of --no-render"}
	case p.Snapshot == nil:
		return report.Render{Status: report.Failed, Reason: cmp.Or(p.ParseFailure, p.RenderFailure), Device: p.Device}
	}
	result := report.Render{Status: report.Complete, Device: p.Device, Clock: p.Snapshot.Clock, ScriptErrors: p.Snapshot.Errors}
	if p.HasMoved() {
		result.URL = p.Snapshot.URL
	}
	var needed []report.NotLoaded
	for _, exchange := range p.Exchanges() {
		failure := report.NotLoaded{
			URL: exchange.URL, Kind: string(exchange.Kind), SameSite: weburl.OnSite(p.Response.URL, exchange.URL), Reason: whyNotLoaded(p, exchange),
		}
		if failure.Reason == "" || slices.Contains(result.NotLoaded, failure) {
			continue
		}
		result.NotLoaded = append(result.NotLoaded, failure)
		if exchange.Kind == snapshot.Document || failure.SameSite && mayHoldBackText(p, exchange) {
			needed = append(needed, failure)
		}
	}
	if gaps := gapsOf(p, needed); len(gaps) > 0 {
		result.Status, result.Reason = report.Partial, strings.Join(gaps, "; ")
	}
	return result
}

func gapsOf(p *evidence.Page, needed []report.NotLoaded) (gaps []string) {
	for _, limit := range p.Snapshot.Limits {
		gaps = append(gaps, limitWords[limit])
	}
	if p.Response.Truncated {
		gaps = append(gaps, fmt.Sprintf("only the first %d MB of the page were read", evidence.MaxPageBytes/1_000_000))
	}
	if len(needed) == 0 {
		return gaps
	}
	gap := fmt.Sprintf("%s did not load (%s)", needed[0].URL, needed[0].Reason)
	if len(needed) > 1 {
		gap += fmt.Sprintf(", nor did %d more of the site's own requests", len(needed)-1)
	}
	return append(gaps, gap)
}

// whyNotLoaded says why a request brought the page nothing, or returns "".
func whyNotLoaded(p *evidence.Page, exchange snapshot.Exchange) string {
	switch {
	case exchange.Failure != "":
		return cmp.Or(exchange.Detail, failureWords[exchange.Failure])
	case exchange.Status == http.StatusNotFound && p.From != "":
		return "not on disk"
	case exchange.Status >= http.StatusBadRequest:
		return strings.TrimSpace(fmt.Sprint(exchange.Status, " ", http.StatusText(exchange.Status)))
	}
	return challenge.In(exchange.Header, nil)
}

// mayHoldBackText reports whether a failed request may have kept text from us that a visitor gets.
// "Not signed in" and "no such record" are what the site's API tells every visitor.
func mayHoldBackText(p *evidence.Page, failed snapshot.Exchange) bool {
	isOrdinary := failed.Kind == snapshot.Data && p.From == "" &&
		slices.Contains([]int{http.StatusUnauthorized, http.StatusNotFound, http.StatusGone}, failed.Status)
	return failed.Kind != snapshot.Stylesheet && !isOrdinary
}
