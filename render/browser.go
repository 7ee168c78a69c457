package render

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/css"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
)

const launchPatience = 15 * time.Second

var errNoAnswer = fmt.Errorf("no answer within %v", launchPatience)

var screens = map[Device]emulation.SetDeviceMetricsOverrideParams{
	Mobile:  {Width: 412, Height: 915, ScreenWidth: 412, ScreenHeight: 915, DeviceScaleFactor: 1, Mobile: true},
	Desktop: {Width: 1366, Height: 900, ScreenWidth: 1366, ScreenHeight: 900, DeviceScaleFactor: 1},
}

// A browser is a Chromium process with one tab. Two driven tabs at once crash Chromium,
// and with one tab every paused request is known to be its own.
type browser struct {
	pace pace
	// visitor is the one that the tab is set up for. A tab that is opened ahead expects the last one again.
	visitor Visitor

	// life ends when the tab is closed or has failed, with the cause.
	life context.Context
	end  context.CancelCauseFunc

	// ready is closed when the fields below are set. The process is nil if none could be started.
	ready     chan struct{}
	launchErr error
	*process
	tab     *chromedp.Target
	context cdp.BrowserContextID
	detach  func()

	// wanted is closed by want, when a page waits for the tab or it is to be closed.
	wanted chan struct{}
	want   func()

	ticks ticks
	reuse

	budgetSpent chan struct{}
	// formTargets holds the URLs to which a form is being submitted.
	formTargets sync.Map
}

func newBrowser(p pace, visitor Visitor) *browser {
	b := &browser{pace: p, visitor: visitor, expected: visitor, detach: func() {}}
	b.ready, b.wanted, b.budgetSpent = make(chan struct{}), make(chan struct{}), make(chan struct{}, 1)
	b.want = sync.OnceFunc(func() { close(b.wanted) })
	b.life, b.end = context.WithCancelCause(context.Background())
	return b
}

// launch starts a process and opens its tab, in the background.
func (p *Pool) launch(pace pace, visitor Visitor) *browser {
	b := newBrowser(pace, visitor)
	go func() {
		p.prepare(b)
		close(b.ready)
	}()
	return b
}

// succeed closes a used tab and opens the next in the background: in the same process, unless that is old or unwell.
// Until the next is wanted, it first leaves the processor to whoever waits for the last page's report.
func (p *Pool) succeed(used *browser, visitor Visitor) *browser {
	const timeToReport, timeToSpare = 25 * time.Millisecond, 20 * time.Millisecond
	b := newBrowser(used.pace, visitor)
	go func() {
		b.awaitWanted(timeToReport)
		<-used.ready
		if used.wiped != nil {
			<-used.wiped
		}
		if used.launchErr == nil && used.pages < pagesPerProcess && !used.bloated.Load() && used.closeTab() == nil {
			b.process = used.process
		} else {
			used.close()
		}
		p.prepare(b)
		if b.launchErr == nil && !b.awaitWanted(timeToSpare) {
			b.rehearse()
		}
		close(b.ready)
	}()
	return b
}

// prepare opens the browser's tab, in a new process unless it has one.
func (p *Pool) prepare(b *browser) {
	if b.process == nil {
		b.process, b.launchErr = p.startProcess(b.pace)
		if b.launchErr != nil {
			return
		}
	}
	defer context.AfterFunc(b.life, b.kill)()
	tooSlow := time.AfterFunc(launchPatience, b.kill)
	err := b.openTab()
	if !tooSlow.Stop() {
		err = errNoAnswer
	}
	if err != nil {
		b.stop()
		b.launchErr = p.launchError(cmp.Or(string(b.output.text), err.Error()))
	}
}

// close ends the process.
func (b *browser) close() {
	b.end(context.Canceled)
	b.want()
	<-b.ready
	if b.process != nil {
		b.stop()
	}
}

// closeTab leaves the process with nothing of the page: no cookie, cache, storage, worker or open request.
func (b *browser) closeTab() error {
	const patience = 2 * time.Second
	if b.life.Err() != nil {
		return context.Cause(b.life)
	}
	b.end(context.Canceled)
	ctx, cancel := context.WithTimeout(b.root, patience)
	defer cancel()
	err := do(ctx, b.session, target.DisposeBrowserContext, target.DisposeBrowserContextParams{BrowserContextID: b.context})
	if err == nil {
		b.detach()
	}
	return err
}

func (b *browser) openTab() error {
	ctx := b.root
	if b.session == nil {
		// On the browser's session this also pauses the requests of workers and popups. On the tab's it does not.
		if _, err := chromedp.CallBrowser(ctx, fetch.Enable, fetch.EnableParams{}); err != nil {
			return err
		}
		b.session = chromedp.FromContext(ctx).Browser
	}
	unwatch := context.AfterFunc(ctx, func() { b.end(ErrDied) })
	context.AfterFunc(b.life, func() { unwatch() })

	private, err := cdp.Call(ctx, b.session, target.CreateBrowserContext, target.CreateBrowserContextParams{})
	if err != nil {
		return err
	}
	b.context = private.BrowserContextID
	created, err := cdp.Call(ctx, b.session, target.CreateTarget, target.CreateTargetParams{
		URL: "about:blank", BrowserContextID: b.context, NewWindow: new(true),
		Width: screens[Mobile].Width, Height: screens[Mobile].Height, EnableBeginFrameControl: new(b.pace == driven),
	})
	if err != nil {
		return err
	}
	ctx, b.detach = chromedp.NewContext(ctx, chromedp.WithTargetID(created.TargetID),
		chromedp.WithRuntimeDisabled(), chromedp.WithListener(b.onEvent))
	if err := chromedp.Do(ctx); err != nil {
		return err
	}
	b.tab = chromedp.FromContext(ctx).Target
	return errors.Join(
		// chromedp turns these on, and each slows the page down.
		do(ctx, b.tab, css.Disable, cdp.Empty{}),
		do(ctx, b.tab, dom.Disable, cdp.Empty{}),
		do(ctx, b.tab, log.Disable, cdp.Empty{}),
		do(ctx, b.tab, network.Disable, cdp.Empty{}),
		do(ctx, b.tab, page.SetLifecycleEventsEnabled, page.SetLifecycleEventsEnabledParams{}),
		do(ctx, b.tab, target.SetAutoAttach, target.SetAutoAttachParams{Flatten: new(true)}),

		do(ctx, b.session, cdpbrowser.SetDownloadBehavior, cdpbrowser.SetDownloadBehaviorParams{
			Behavior: cdpbrowser.SetDownloadBehaviorBehaviorDeny, BrowserContextID: b.context,
		}),
		do(ctx, b.tab, emulation.SetLocaleOverride, emulation.SetLocaleOverrideParams{Locale: "en_US"}),
		do(ctx, b.tab, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true}),
		do(ctx, b.tab, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{
			Source: watcherSource(), RunImmediately: new(true),
		}),
		b.become(ctx, b.visitor),
		// A new renderer's first layout loads its fonts and built-in styles, which the page need not wait for.
		do(ctx, b.tab, runtime.Evaluate,
			runtime.EvaluateParams{Expression: `document.body.innerHTML = "<h1>a</h1>a"; document.body.offsetHeight`}),
	)
}

func (v Visitor) screen() emulation.SetDeviceMetricsOverrideParams {
	return screens[cmp.Or(v.Device, Mobile)]
}

func (b *browser) become(ctx context.Context, visitor Visitor) error {
	b.visitor = visitor
	screen := visitor.screen()
	return errors.Join(
		do(ctx, b.tab, emulation.SetDeviceMetricsOverride, screen),
		do(ctx, b.tab, emulation.SetTouchEmulationEnabled, emulation.SetTouchEmulationEnabledParams{Enabled: screen.Mobile}),
		do(ctx, b.tab, emulation.SetUserAgentOverride, emulation.SetUserAgentOverrideParams{
			UserAgent: visitor.UserAgent, AcceptLanguage: "en-US",
		}),
	)
}

// onEvent runs on the goroutine that delivers replies, so it must not wait for one.
func (b *browser) onEvent(event any) {
	switch event := event.(type) {
	case *emulation.EventVirtualTimeBudgetExpired:
		select {
		case b.budgetSpent <- struct{}{}:
		default:
		}
	case *page.EventJavascriptDialogOpening:
		// A dialog blocks the page until it is answered. The answer is no, so that nothing is agreed to.
		leave := event.Type == page.DialogTypeBeforeunload
		go func() {
			_ = do(b.life, b.tab, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: leave})
		}()
	case *page.EventFrameRequestedNavigation:
		if event.Reason == page.ClientNavigationReasonFormSubmissionGet {
			b.formTargets.Store(withoutFragment(event.URL), true)
		}
	case *inspector.EventTargetCrashed:
		b.end(ErrCrashed)
	}
}

// do sends a command whose result is not needed.
func do[P, R any](ctx context.Context, session cdp.Session, command cdp.Command[P, R], params P) error {
	if _, err := cdp.Call(ctx, session, command, params); err != nil {
		return fmt.Errorf("%s: %w", command.Method, err)
	}
	return nil
}
