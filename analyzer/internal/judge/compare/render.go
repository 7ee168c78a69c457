package compare

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/evidence"
	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/challenge"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/render/snapshot"
)

var limitWords = map[snapshot.Limit]string{
	snapshot.OutOfTime:       "the time limit came before the page had settled",
	snapshot.NeverAtRest:     "the page kept adding text and never came to rest",
	snapshot.LateTimer:       "the page has set a timer of over 15 seconds, which will write into it",
	snapshot.StillTyping:     "a line was still being typed",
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

// render says whether the browser saw all that a visitor would.
func (p *Page) render() report.Render {
	switch {
	case p.Outcome != report.Analyzed:
		return report.Render{Status: report.Skipped, Reason: "the page could not be read"}
	case p.NoRender && p.Served != nil:
		return report.Render{Status: report.Skipped, Reason: "the page was not rendered, because rendering was turned off"}
	case p.Snapshot == nil:
		return report.Render{Status: report.Failed, Reason: cmp.Or(p.ParseFailure, p.RenderFailure), Device: p.Device}
	}
	result := report.Render{Status: report.Complete, Device: p.Device, Clock: p.Snapshot.Clock, ScriptErrors: p.Snapshot.Errors}
	if p.HasMoved() {
		result.URL = p.Snapshot.URL
	}
	result.UnreadPanels = p.Snapshot.UnreadPanels
	for _, exchange := range p.Exchanges() {
		failure := report.NotLoaded{
			URL: exchange.URL, Kind: string(exchange.Kind), SameSite: weburl.OnSite(p.Response.URL, exchange.URL), Reason: p.whyNotLoaded(exchange),
		}
		if failure.Reason != "" && !slices.Contains(result.NotLoaded, failure) {
			result.NotLoaded = append(result.NotLoaded, failure)
		}
	}
	if reasons := p.whyPartial(); len(reasons) > 0 {
		result.Status, result.Reason = report.Partial, strings.Join(reasons, "; ")
	}
	return result
}

func (p *Page) whyPartial() (reasons []string) {
	for _, limit := range p.Snapshot.Limits {
		reasons = append(reasons, limitWords[limit])
	}
	if p.Response.Truncated {
		reasons = append(reasons, fmt.Sprintf("only the first %d MB of the page were read", evidence.MaxPageBytes/1_000_000))
	}
	if p.AwaitsTimer() {
		reasons = append(reasons, "the page still says "+phrase.Quote(p.Rendered.Placeholder())+", and has set a timer of over 15 seconds")
	}
	if n := p.Snapshot.UnreadPanels; n > 0 {
		reasons = append(reasons, phrase.Plural(n, "closed panel")+" could not be read")
	}
	if len(p.Missed) == 0 {
		return reasons
	}
	addresses := map[string]bool{}
	for _, exchange := range p.Missed {
		addresses[exchange.URL] = true
	}
	reason := fmt.Sprintf("%s did not load (%s)", p.Missed[0].URL, p.whyNotLoaded(p.Missed[0]))
	if len(addresses) > 1 {
		reason += ", nor did " + phrase.Plural(len(addresses)-1, "more request")
	}
	if p.Gap != "" {
		reason += ", and " + p.Gap
	}
	return append(reasons, reason)
}

// whyNotLoaded says why a request brought the page nothing, or returns "".
func (p *Page) whyNotLoaded(exchange snapshot.Exchange) string {
	switch {
	case exchange.Failure != "":
		return cmp.Or(exchange.Detail, failureWords[exchange.Failure])
	case exchange.Status == http.StatusNotFound && p.IsOnDisk():
		return "not on disk"
	case exchange.Status >= http.StatusBadRequest:
		return phrase.Status(exchange.Status)
	}
	return challenge.In(exchange.Header, nil)
}
