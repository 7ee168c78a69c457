package engine

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/render"
)

// checkResources looks for scripts and data that a rendering crawler does not get.
func (a *assessor) checkResources(ctx context.Context) {
	a.checkWithheld(ctx, ResourceDenied, func(exchange render.Exchange, u *url.URL) string {
		if denial := a.denial(a.Search[0], u); denial != "" && a.denial(a.Search[0], a.Response.URL) == "" {
			return fmt.Sprintf("%s for %s", denial, a.Short(exchange.URL))
		}
		return ""
	})
	a.checkWithheld(ctx, ResourceCutOff, func(exchange render.Exchange, _ *url.URL) string {
		if limit := a.readsBytes(); limit > 0 && len(exchange.Body) > limit {
			return fmt.Sprintf("%s reads only the first %d MB of %s", a.Search[0], a.ReadsMB, a.Short(exchange.URL))
		}
		return ""
	})
}

// checkWithheld weighs the requests for which why gives a reason.
func (a *assessor) checkWithheld(ctx context.Context, kind Kind, why func(render.Exchange, *url.URL) string) {
	reasons := map[string]string{}
	for _, exchange := range a.Exchanges {
		if ctx.Err() != nil {
			a.outOfTime("the page's requests")
			return
		}
		u, err := url.Parse(exchange.URL)
		if err != nil || exchange.Kind == render.Stylesheet {
			continue
		}
		if reason := why(exchange, u); reason != "" {
			reasons[exchange.URL] = reason
		}
		// What a withheld request redirects to is never reached.
		if to, err := weburl.Resolve(u, exchange.Header.Get("Location")); err == nil && reasons[exchange.URL] != "" {
			reasons[to.String()] = reasons[exchange.URL]
		}
	}
	if len(reasons) == 0 {
		return
	}
	withheld := a.withholding(executableScripts(a.Raw.Root), func(e render.Exchange) bool { return reasons[e.URL] != "" })
	var culprit string
	lost := a.lossOf(func(passage report.Passage) bool {
		blamed := withheld.blame(*passage.Cause)
		culprit = cmp.Or(culprit, blamed)
		return blamed != ""
	})
	if lost.length > 0 {
		a.add(kind, lost.verdict(), fmt.Sprintf("%s, and so it misses %s.", reasons[culprit], lost))
	}
	for _, exchange := range withheld.requests {
		if exchange.Err == nil || !weburl.OnSite(a.Response.URL, exchange.URL) || isPersonal(exchange.URL) {
			continue
		}
		// Our bot did not get it either, so what it carries is not known.
		if a.Rendered.IsThin() {
			a.add(kind, report.Limited, reasons[exchange.URL]+", and without it the page has next to no text.")
		} else {
			a.add(kind, report.Unknown, reasons[exchange.URL]+". Our bot did not get it either, so what it holds is not known.")
		}
		return
	}
}

// A withholding is the requests that a crawler goes without, and the scripts that it is left with.
type withholding struct {
	site     *url.URL
	requests []render.Exchange
	// hasOwnScript reports that one of the site's script files is left.
	hasOwnScript bool
	inlineCode   string
	html         []byte
	blamed       map[report.Cause]string
}

func (s *shared) withholding(scriptElements []*html.Node, isWithheld func(render.Exchange) bool) *withholding {
	w := &withholding{site: s.Response.URL, html: s.Response.Body, blamed: map[report.Cause]string{}}
	for _, exchange := range s.Exchanges {
		if isWithheld(exchange) {
			w.requests = append(w.requests, exchange)
		} else if exchange.Kind == render.Script && weburl.OnSite(w.site, exchange.URL) {
			w.hasOwnScript = true
		}
	}
	var code strings.Builder
	for _, script := range scriptElements {
		code.WriteString(codeOf(script))
	}
	w.inlineCode = code.String()
	return w
}

// blame returns the withheld request on which a cause depends, or "". That is the response itself, a
// script that names its path, or the site's script if no other is left that could do the work.
func (w *withholding) blame(cause report.Cause) string {
	if _, known := w.blamed[cause]; !known {
		w.blamed[cause] = w.findCulprit(cause)
	}
	return w.blamed[cause]
}

var (
	fetchesData = regexp.MustCompile(`fetch\(|XMLHttpRequest|\.ajax\(|\.getJSON\(|axios`)
	writesText  = regexp.MustCompile(`innerHTML|textContent|innerText|insertAdjacent|\.append\(|\.html\(|document\.write`)
)

func (w *withholding) findCulprit(cause report.Cause) string {
	if slices.ContainsFunc(w.requests, func(e render.Exchange) bool { return e.URL == cause.URL }) {
		return cause.URL
	}
	names := func(body []byte) bool {
		u, err := url.Parse(cause.URL)
		return err == nil && cause.Kind != report.FromEmbedded && len(u.Path) > 4 && bytes.Contains(body, []byte(u.Path[1:]))
	}
	if cause.Kind == report.FromFrame || names(w.html) {
		return ""
	}
	work := writesText
	if cause.Kind == report.FromAPI {
		work = fetchesData
	}
	noOtherIsLeft := !w.hasOwnScript && !work.MatchString(w.inlineCode)
	for _, script := range w.requests {
		if script.Kind == render.Script && script.Err == nil && (names(script.Body) || noOtherIsLeft && weburl.OnSite(w.site, script.URL)) {
			return script.URL
		}
	}
	return ""
}
