package render

import (
	"context"
	"time"

	"github.com/chromedp/cdproto/headlessexperimental"
	"github.com/chromedp/cdproto/runtime"
)

// rehearsal has what most pages do. Its frame runs the watcher once more.
const rehearsal = `document.body.innerHTML =
	'<nav><a href="#">a</a></nav><main><h1>a</h1><h2>a</h2><p>a <b>a</b></p><ul><li>a</ul><iframe></iframe></main>';
	for (const name of ['poll', 'outlook', 'senses', 'panelCount', 'census']) __unscripted[name]();`

// rehearse takes a tab that has time to spare through the code that a page needs, which a new process runs slowly the first time.
// It reports no fault, since the page will meet that again.
func (b *browser) rehearse() {
	ctx, cancel := context.WithTimeout(b.life, time.Second)
	defer cancel()
	_ = do(ctx, b.tab, runtime.Evaluate, runtime.EvaluateParams{Expression: rehearsal})
	if b.pace == driven {
		_ = do(ctx, b.tab, headlessexperimental.BeginFrame, headlessexperimental.BeginFrameParams{NoDisplayUpdates: new(true)})
	}
	_, _ = b.snapshot(ctx, false)
}

// awaitWanted reports whether the tab is wanted within that time.
func (b *browser) awaitWanted(patience time.Duration) bool {
	select {
	case <-b.wanted:
		return true
	case <-time.After(patience):
		return false
	}
}
