package render

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"

	"github.com/unscripted-project/unscripted/render/snapshot"
)

// maxPrecache is how many requests service workers may make of their own accord. Many download the whole site.
const maxPrecache = 20

// An interceptor answers the requests that Chromium pauses.
type interceptor struct {
	browser *browser
	page    Page
	traffic *traffic

	mu sync.Mutex
	// documents holds what the tab has shown, by URL. Reloads are answered from it.
	documents      map[string]snapshot.Exchange
	moves          int
	serviceWorkers map[string]bool
	precached      int
}

// intercept answers the browser's requests until ctx ends.
func (b *browser) intercept(ctx context.Context, page Page, requests *traffic) {
	in := &interceptor{browser: b, page: page, traffic: requests, documents: map[string]snapshot.Exchange{}, serviceWorkers: map[string]bool{}}
	events, unsubscribe := b.session.Subscribe(fetch.RequestPaused.Method)
	context.AfterFunc(ctx, unsubscribe)
	go func() {
		for event := range events {
			var paused fetch.EventRequestPaused
			if jsonv2.Unmarshal(event, &paused, chromedp.DefaultUnmarshalOptions) != nil {
				continue
			}
			end := requests.begin()
			go func() {
				defer end()
				in.handle(ctx, newRequest(&paused, cdp.FrameID(b.tab.TargetID)))
			}()
		}
	}()
}

func (in *interceptor) handle(ctx context.Context, req *request) {
	var answer snapshot.Exchange
	switch {
	case req.isImage():
		answer = standIn("image/gif", transparentPixel)
	case req.isFont():
		answer = standIn("font/ttf", blankFont)
	case req.isMedia():
		answer = standIn("audio/wav", silence)
	case req.carriesNoText() || in.traffic.forbids(req) || in.isPopupOrForm(ctx, req) || in.isPrecache(req):
		answer.Failure = withheld
	case req.refusal() != "":
		answer = req.exchange(req.refusal())
		in.traffic.note(answer)
	case req.kind == snapshot.Document:
		answer = in.navigate(ctx, req)
	default:
		answer = uncacheable(in.relay(ctx, req))
	}
	in.traffic.count(req, answer)

	switch {
	case answer.Failure == "" && in.fulfil(ctx, req.id, answer) == nil:
	case req.kind == snapshot.Data && answer.Failure == snapshot.NoAnswer:
		// It is left open, because failing a long poll only makes the page poll again.
		in.traffic.abandon()
	default:
		// Any other reason would replace a document with an error page.
		_ = do(ctx, in.browser.session, fetch.FailRequest, fetch.FailRequestParams{RequestID: req.id, ErrorReason: network.ErrorReasonAborted})
	}
}

// uncacheable keeps the renderer from holding a script or a stylesheet for the tab's next page, which would then not ask for it.
func uncacheable(answer snapshot.Exchange) snapshot.Exchange {
	if answer.Header != nil && (answer.Kind == snapshot.Script || answer.Kind == snapshot.Stylesheet) {
		answer.Header = answer.Header.Clone()
		answer.Header.Set("Cache-Control", "no-store")
	}
	return answer
}

// navigate answers a request for the tab's own document: the page itself, a reload, or a move to another page.
func (in *interceptor) navigate(ctx context.Context, req *request) snapshot.Exchange {
	in.mu.Lock()
	if len(in.documents) == 0 {
		in.documents[req.url] = snapshot.Exchange{Status: http.StatusOK, Header: in.page.Header, Body: in.page.Body}
	} else if !req.redirected {
		in.moves++
	}
	document, held := in.documents[req.url]
	moves := in.moves
	in.mu.Unlock()

	if moves > snapshot.MaxMoves {
		in.traffic.noteLimit(snapshot.TooManyMoves)
		return snapshot.Exchange{Failure: withheld}
	}
	if held {
		return document
	}
	if to, err := url.Parse(escapeStrayPercents(req.url)); err == nil && in.page.CheckRedirect != nil {
		if err := in.page.CheckRedirect(to); err != nil {
			refused := req.exchange(snapshot.RedirectRefused)
			refused.Detail = err.Error()
			in.traffic.note(refused)
			return refused
		}
	}
	document = in.relay(ctx, req)
	if document.Failure == "" && document.Status >= http.StatusBadRequest {
		document.Failure = withheld // the page that we have says more than an error page
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	in.documents[req.url] = document
	return document
}

// isPopupOrForm catches what gets past the watcher.
func (in *interceptor) isPopupOrForm(ctx context.Context, req *request) bool {
	if req.kind != snapshot.Document && req.kind != snapshot.Frame {
		return false
	}
	if _, isForm := in.browser.formTargets.LoadAndDelete(req.url); isForm || req.method != http.MethodGet {
		return true
	}
	if req.kind == snapshot.Document {
		return false
	}
	owner, err := cdp.Call(ctx, in.browser.session, target.GetTargetInfo, target.GetTargetInfoParams{TargetID: target.ID(req.frame)})
	return err == nil && owner.TargetInfo.Type == "page"
}

func (in *interceptor) isPrecache(req *request) bool {
	in.mu.Lock()
	defer in.mu.Unlock()
	if req.header.Get("Service-Worker") != "" {
		in.serviceWorkers[req.url] = true
		in.traffic.hasServiceWorker.Store(true)
	} else if in.serviceWorkers[req.header.Get("Referer")] {
		in.precached++
		return in.precached > maxPrecache
	}
	return false
}

func (in *interceptor) fulfil(ctx context.Context, id fetch.RequestID, answer snapshot.Exchange) error {
	params := fetch.FulfillRequestParams{RequestID: id, ResponseCode: int64(answer.Status), ResponsePhrase: "Answered", Body: answer.Body}
	for name, values := range answer.Header {
		// The body may have been cut, and nothing is a download.
		if name == "Content-Length" || name == "Content-Disposition" {
			continue
		}
		for _, value := range values {
			if name == "Refresh" && isDelayed(value) {
				continue
			}
			params.ResponseHeaders = append(params.ResponseHeaders, &fetch.HeaderEntry{Name: name, Value: value})
		}
	}
	const veryLarge = 5_000_000
	if len(answer.Body) > veryLarge {
		in.browser.bloated.Store(true)
	}
	return do(ctx, in.browser.session, fetch.FulfillRequest, params)
}

// isDelayed reports whether a refresh leaves time to read the page, and so is no redirect.
// The watcher has the same rule for the meta tag.
func isDelayed(refresh string) bool {
	const longestRedirect = 2 // seconds
	var delay int
	_, _ = fmt.Sscanf(refresh, "%d", &delay)
	return delay > longestRedirect
}

func withoutFragment(url string) string {
	url, _, _ = strings.Cut(url, "#")
	return url
}
