package compare

import (
	"cmp"
	"net/http"
	"slices"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/internal/evidence"
	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/challenge"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/render/snapshot"
)

var limitWords = map[snapshot.Limit]message.Message{
	snapshot.OutOfTime:     message.New("render.limit.time", "the time limit came before the page had settled"),
	snapshot.NeverAtRest:   message.New("render.limit.restless", "the page kept adding text and never came to rest"),
	snapshot.LateTimer:     message.New("render.limit.timer", "the page has set a timer of over 15 seconds, which will write into it"),
	snapshot.StillTyping:   message.New("render.limit.typing", "a line was still being typed"),
	snapshot.EndlessScroll: message.New("render.limit.scroll", "the page kept growing as it was scrolled, and was not read to its end"),
	snapshot.TooManyViews: message.New("render.limit.views",
		"the page shows only what is near the screen, and is too long to be read screen by screen"),
	snapshot.TooManyMoves: message.New("render.limit.moves", "the page reloaded or redirected itself more than {n} times").
		Int("n", snapshot.MaxMoves),
	snapshot.TooManyRequests: message.New("render.limit.requests", "the page made more than {n} requests").Int("n", snapshot.MaxRequests),
	snapshot.TooManyBytes:    message.New("render.limit.bytes", "the page loaded more than {n} MB").Int("n", snapshot.MaxTotalBytes/1_000_000),
}

var failureWords = map[snapshot.Failure]message.Message{
	snapshot.NoAnswer: message.New("render.request.slow", "no complete answer within {n} seconds").
		Int("n", int(snapshot.RequestTimeout/time.Second)),
	snapshot.StillOpen:   message.New("render.request.open", "still open when the render ended"),
	snapshot.TooLarge:    message.New("render.request.large", "larger than {n} MB").Int("n", snapshot.MaxBodyBytes/1_000_000),
	snapshot.OverBudget:  limitWords[snapshot.TooManyBytes],
	snapshot.IsStream:    message.New("render.request.stream", "streams and sockets are not opened"),
	snapshot.ChangesData: message.New("render.request.changes", "requests that change data are not sent"),
	snapshot.NotAPage:    message.New("render.request.not-a-page", "not a web page"),
}

// render says whether the browser saw all that a visitor would.
func (p *Page) render() report.Render {
	switch {
	case p.Outcome != report.Analyzed:
		return report.Render{Status: report.Skipped, Reason: p.Say(message.New("render.unread", "the page could not be read"))}
	case p.NoRender && p.Served != nil:
		return report.Render{Status: report.Skipped,
			Reason: p.Say(message.New("render.off", "the page was not rendered, because rendering was turned off"))}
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
			URL: exchange.URL, Kind: string(exchange.Kind), SameSite: weburl.OnSite(p.Response.URL, exchange.URL),
			Reason: p.Say(p.whyNotLoaded(exchange)),
		}
		if failure.Reason != "" && !slices.Contains(result.NotLoaded, failure) {
			result.NotLoaded = append(result.NotLoaded, failure)
		}
	}
	if reasons := p.whyPartial(); len(reasons) > 0 {
		result.Status, result.Reason = report.Partial, p.Say(message.Clauses(reasons...))
	}
	return result
}

func (p *Page) whyPartial() (reasons []message.Message) {
	for _, limit := range p.Snapshot.Limits {
		reasons = append(reasons, limitWords[limit])
	}
	if p.Response.Truncated {
		reasons = append(reasons, message.New("render.truncated", "only the first {n} MB of the page were read").
			Int("n", evidence.MaxPageBytes/1_000_000))
	}
	if p.AwaitsTimer() {
		reasons = append(reasons, message.New("render.awaits-timer", "the page still says “{text}”, and has set a timer of over 15 seconds").
			Text("text", phrase.Excerpt(p.Rendered.Placeholder())))
	}
	if n := p.Snapshot.UnreadPanels; n > 0 {
		reasons = append(reasons, message.New("render.panels", "{n|# closed panel|# closed panels} could not be read").Int("n", n))
	}
	if len(p.Missed) == 0 {
		return reasons
	}
	addresses := map[string]bool{}
	for _, exchange := range p.Missed {
		addresses[exchange.URL] = true
	}
	reason := message.New("render.not-loaded", "{address} did not load ({reason})")
	if more := len(addresses) - 1; more > 0 {
		reason = message.New("render.not-loaded-more", "{address} did not load ({reason}), nor did {n|# more request|# more requests}").
			Int("n", more)
	}
	reason = reason.Text("address", p.Missed[0].URL).Part("reason", p.whyNotLoaded(p.Missed[0]))
	if !p.Gap.IsZero() {
		reason = message.New("render.with-gap", "{failure}, and {gap}").Part("failure", reason).Part("gap", p.Gap)
	}
	return append(reasons, reason)
}

// whyNotLoaded says why a request brought the page nothing, if it did.
func (p *Page) whyNotLoaded(exchange snapshot.Exchange) message.Message {
	switch {
	case exchange.Detail != "":
		return p.Said(exchange.Detail)
	case exchange.Failure != "":
		return failureWords[exchange.Failure]
	case exchange.Status == http.StatusNotFound && p.IsOnDisk():
		return message.New("render.request.not-on-disk", "not on disk")
	case exchange.Status >= http.StatusBadRequest:
		return message.Verbatim(phrase.Status(exchange.Status))
	}
	return challenge.Describe(exchange.Header, nil)
}
