package render

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/storage"
	"github.com/chromedp/cdproto/target"

	"github.com/unscripted-project/unscripted/render/snapshot"
)

// reuse is what a browser knows of the pages that its tab has shown.
type reuse struct {
	hasShown bool
	// isWipeable reports that the last page kept to origin, whose storage is then all that it can have changed.
	isWipeable bool
	origin     string
	// expected is the visitor for whom a series keeps the tab.
	expected Visitor
	// wiped is nil for a new tab. It is closed when wipeErr is set.
	wiped   chan struct{}
	wipeErr error
}

func originOf(address string) string {
	u, err := url.Parse(escapeStrayPercents(address))
	if err != nil {
		return address
	}
	return u.Scheme + "://" + u.Host
}

// keptToItself reports that a page ran to its end with no document of another origin, and installed no service worker.
func keptToItself(shown *snapshot.Snapshot, requests *traffic, origin string) bool {
	isForeign := func(e snapshot.Exchange) bool {
		return (e.Kind == snapshot.Frame || e.Kind == snapshot.Document) && originOf(e.URL) != origin
	}
	return len(shown.Limits) == 0 && !slices.ContainsFunc(shown.Exchanges, isForeign) && !requests.hasServiceWorker.Load()
}

// hasDrifted reports that the tab's virtual time, which cannot be set again, is unfit for another page. Far ahead of
// real time, a page could tell by the date. Behind it, performance.now() would stand at zero.
func (b *browser) hasDrifted() bool {
	const furthest = 3 * time.Minute
	lead := time.Duration(b.ticks.now-b.ticks.base)*time.Millisecond - time.Since(b.ticks.began)
	return lead < time.Second || lead > furthest
}

func (b *browser) wipeInBackground() {
	const patience = 2 * time.Second
	b.wiped, b.isWipeable, b.hasShown = make(chan struct{}), false, false
	go func() {
		defer close(b.wiped)
		ctx, cancel := context.WithTimeout(b.life, patience)
		defer cancel()
		b.wipeErr = b.wipe(ctx)
	}()
}

// blankPath is never requested from a site.
const blankPath = "/unscripted-blank"

// wipe first leaves the page, which may store something even as it goes, for an empty one of the same origin.
// Only there can sessionStorage be cleared.
func (b *browser) wipe(ctx context.Context) error {
	requests := newTraffic(newArchive())
	requests.restrict(leaving)
	blank := Page{URL: b.origin + blankPath, Header: http.Header{"Content-Type": {"text/html"}}, Body: []byte("<!doctype html>")}
	b.intercept(ctx, blank, requests)
	v := &visit{browser: b, traffic: requests, clock: newClock(b, requests)}
	if err := v.navigate(ctx, blank.URL); err != nil {
		return err
	}
	for isCleared := false; !isCleared; {
		if err := v.clock.spend(ctx, time.Millisecond); err != nil {
			return err
		}
		reply, err := cdp.Call(ctx, b.tab, runtime.Evaluate, runtime.EvaluateParams{Expression: `document.readyState === 'complete' &&
			location.pathname === '` + blankPath + `' && (sessionStorage.clear(), window.name = '', true)`})
		if err != nil {
			return err
		}
		isCleared = string(reply.Result.Value) == "true"
	}
	return errors.Join(
		b.checkAlone(ctx),
		do(ctx, b.tab, storage.ClearDataForOrigin, storage.ClearDataForOriginParams{Origin: b.origin, StorageTypes: "all"}),
		do(ctx, b.session, storage.ClearCookies, storage.ClearCookiesParams{BrowserContextID: b.context}),
		do(ctx, b.tab, page.ResetNavigationHistory, cdp.Empty{}),
	)
}

// checkAlone fails if anything that the page started, such as a shared worker, has outlived it.
func (b *browser) checkAlone(ctx context.Context) error {
	all, err := cdp.Call(ctx, b.session, target.GetTargets, target.GetTargetsParams{})
	if err != nil {
		return err
	}
	isLeftOver := func(t *target.Info) bool { return t.BrowserContextID == b.context && t.TargetID != b.tab.TargetID }
	if slices.ContainsFunc(all.TargetInfos, isLeftOver) {
		return errors.New("a worker of the last page still runs")
	}
	return nil
}
