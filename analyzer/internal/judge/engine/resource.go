package engine

import (
	"bytes"
	"cmp"
	"context"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/unscripted-project/unscripted/analyzer/internal/judge/cause"
	"github.com/unscripted-project/unscripted/analyzer/internal/judge/compare"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/render/snapshot"
)

// checkResources looks for scripts and data that a rendering crawler does not get.
func (a *assessor) checkResources(ctx context.Context) {
	a.checkWithheld(ctx, ResourceDenied, func(exchange snapshot.Exchange, u *url.URL) message.Message {
		if denial := a.denial(a.Search[0], u); !denial.IsZero() && a.denial(a.Search[0], a.Response.URL).IsZero() {
			return message.New("engine.denied-for", "{denial} for {address}").Part("denial", denial).Text("address", a.Short(exchange.URL))
		}
		return message.Message{}
	})
	a.checkWithheld(ctx, ResourceCutOff, func(exchange snapshot.Exchange, _ *url.URL) message.Message {
		if limit := a.readsBytes(); limit > 0 && len(exchange.Body) > limit {
			return message.New("engine.file-cut", "{crawler} reads only the first {limit} MB of {address}").
				Text("crawler", a.Search[0]).Int("limit", a.ReadsMB).Text("address", a.Short(exchange.URL))
		}
		return message.Message{}
	})
}

// checkWithheld weighs the requests for which why gives a reason.
func (a *assessor) checkWithheld(ctx context.Context, kind Kind, why func(snapshot.Exchange, *url.URL) message.Message) {
	reasons := map[string]message.Message{}
	for _, exchange := range a.Exchanges() {
		if ctx.Err() != nil {
			a.add(Unseen, report.Unknown, message.New("engine.out-of-time.requests",
				"The time limit was reached before the page's requests could be checked."))
			return
		}
		u, err := url.Parse(exchange.URL)
		if err != nil || exchange.Kind == snapshot.Stylesheet {
			continue
		}
		if reason := why(exchange, u); !reason.IsZero() {
			reasons[exchange.URL] = reason
		}
		// What a withheld request redirects to is never reached.
		if to, err := weburl.Resolve(u, exchange.Header.Get("Location")); err == nil && !reasons[exchange.URL].IsZero() {
			reasons[to.String()] = reasons[exchange.URL]
		}
	}
	if len(reasons) == 0 {
		return
	}
	withheld := a.withholding(a.Raw.Scripts(), func(e snapshot.Exchange) bool { return !reasons[e.URL].IsZero() })
	var culprit string
	lost := a.lossOf(func(passage cause.Passage) bool {
		blamed := withheld.blame(passage.Cause)
		culprit = cmp.Or(culprit, blamed)
		return blamed != ""
	})
	a.miss(kind, lost.texts)
	if lost.length > 0 {
		a.add(kind, lost.verdict(), message.New("engine.withheld", "{reason}, and so it misses {loss}.").
			Part("reason", reasons[culprit]).Part("loss", lost.message()))
	}
	for _, exchange := range withheld.requests {
		if exchange.Failure == "" || !weburl.OnSite(a.Response.URL, exchange.URL) || isPersonal(exchange.URL) {
			continue
		}
		// Our bot did not get it either, so what it carries is not known.
		if a.Rendered.IsThin() {
			a.add(kind, report.Limited, message.New("engine.withheld-all", "{reason}, and without it the page has next to no text.").
				Part("reason", reasons[exchange.URL]))
		} else {
			a.add(kind, report.Unknown, message.New("engine.withheld-unknown",
				"{reason}. Our bot did not get it either, so what it holds is not known.").Part("reason", reasons[exchange.URL]))
		}
		return
	}
}

// A withholding is the requests that a crawler goes without, and the scripts that it is left with.
type withholding struct {
	site     *url.URL
	requests []snapshot.Exchange
	// hasOwnScript reports that one of the site's script files is left.
	hasOwnScript bool
	inlineCode   string
	html         []byte
	blamed       map[report.Cause]string
}

func (s *shared) withholding(scriptElements []*html.Node, isWithheld func(snapshot.Exchange) bool) *withholding {
	w := &withholding{site: s.Response.URL, html: s.Response.Body, blamed: map[report.Cause]string{}}
	for _, exchange := range s.Exchanges() {
		if isWithheld(exchange) {
			w.requests = append(w.requests, exchange)
		} else if exchange.Kind == snapshot.Script && weburl.OnSite(w.site, exchange.URL) {
			w.hasOwnScript = true
		}
	}
	var code strings.Builder
	for _, script := range scriptElements {
		code.WriteString(page.CodeOf(script))
	}
	w.inlineCode = code.String()
	return w
}

// blame returns the withheld request on which a cause depends, or "". That is the response itself, a
// script that names its path, or the site's script if no other is left that could do the work.
func (w *withholding) blame(source report.Cause) string {
	if _, known := w.blamed[source]; !known {
		w.blamed[source] = w.findCulprit(source)
	}
	return w.blamed[source]
}

var fetchesData = regexp.MustCompile(`fetch\(|XMLHttpRequest|\.ajax\(|\.getJSON\(|axios`)

func (w *withholding) findCulprit(source report.Cause) string {
	if slices.ContainsFunc(w.requests, func(e snapshot.Exchange) bool { return e.URL == source.URL }) {
		return source.URL
	}
	names := func(body []byte) bool {
		u, err := url.Parse(source.URL)
		return err == nil && source.Kind != report.FromEmbedded && len(u.Path) > 4 && bytes.Contains(body, []byte(u.Path[1:]))
	}
	if source.Kind == report.FromFrame || names(w.html) {
		return ""
	}
	work := compare.WritesText
	if source.Kind == report.FromAPI {
		work = fetchesData
	}
	noOtherIsLeft := !w.hasOwnScript && !work.MatchString(w.inlineCode)
	for _, script := range w.requests {
		isLoadedScript := script.Kind == snapshot.Script && script.Failure == ""
		isLastOwn := noOtherIsLeft && weburl.OnSite(w.site, script.URL)
		if isLoadedScript && (isLastOwn || names(script.Body)) {
			return script.URL
		}
	}
	return ""
}
