package render

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

//go:embed watcher
var watcherFiles embed.FS

var watcherSource = sync.OnceValue(func() string {
	var source []byte
	for name := range strings.FieldsSeq("builtins activity later conduct callers scrolling senses panels methods") {
		text, _ := watcherFiles.ReadFile("watcher/" + name + ".js")
		source = append(source, text...)
	}
	return "(() => {'use strict';\nif (location.pathname === '" + blankPath + "') return;\n" + string(source) + "})();"
})

// The types below are what the watcher's methods return.

type pageState struct {
	// Fresh is set in the first answer from each document.
	Fresh   bool      `json:"fresh"`
	Loading bool      `json:"loading"`
	Changed bool      `json:"changed"`
	Work    workState `json:"work"`
	// Edits counts the changes to the document so far that may have changed its text.
	Edits int `json:"edits"`
	// Animating reports a script that waits for the next frame, and has not been doing so for too long.
	Animating bool `json:"animating"`
	// Looping reports a script that asks for frame after frame, however long it has done so.
	Looping bool `json:"looping"`
	// Restless reports a timer of any kind, or such a script.
	Restless bool `json:"restless"`
	// Transition reports a view transition that holds back its update until the old state has been drawn.
	Transition bool `json:"transition"`
}

type workState struct {
	Events     int `json:"events"`
	Unanswered int `json:"unanswered"`
}

// An outlook is what a page at rest has yet to do.
type outlook struct {
	// WaitMS is the time until the last timer that is followed.
	WaitMS float64 `json:"wait"`
	// Finished reports that animations have just been taken to their end.
	Finished bool `json:"finished"`
	Typing   bool `json:"typing"`
	// Restless reports a timer of any kind, or a script that asks for frame after frame.
	Restless bool `json:"restless"`
}

// senses are what a page can notice of its reader.
type senses struct {
	Input bool `json:"input"`
	// Scrolling reports that the page can be scrolled, and may notice what is in view.
	Scrolling bool `json:"scrolling"`
	// Height reports that the page is taller than its window, and may notice if that grows.
	Height bool `json:"height"`
	// Screens is the page's height, in heights of its window.
	Screens   float64 `json:"screens"`
	Restless  bool    `json:"restless"`
	Unreached bool    `json:"unreached"`
}

type panelCount struct {
	// Closed may be pressed. Unread look empty, whether or not they may be.
	Closed int `json:"closed"`
	Unread int `json:"unread"`
}

type scrollResult struct {
	Moved   bool `json:"moved"`
	Endless bool `json:"endless"`
	// Skipped reports that some stride has been longer than the screen.
	Skipped bool `json:"skipped"`
	// Panes reports that a pane has been scrolled.
	Panes bool `json:"panes"`
	// Lost reports, at the end, that some text is gone which was on the screen on the way.
	Lost bool `json:"lost"`
}

type lookBackResult struct {
	Moved bool `json:"moved"`
	// Again reports that lost text came back, and that scrolling starts over.
	Again bool `json:"again"`
}

type pageCensus struct {
	Nodes int `json:"nodes"`
	// Characters is the length of the page written as HTML.
	Characters int      `json:"characters"`
	Sockets    []string `json:"sockets"`
	Errors     []string `json:"errors"`
	LateTimer  bool     `json:"lateTimer"`
	LateText   bool     `json:"lateText"`
}

func (b *browser) poll(ctx context.Context) (pageState, error) {
	return ask(ctx, b, "poll", pageState{Loading: true})
}

func (b *browser) scroll(ctx context.Context) (scrollResult, error) {
	return ask(ctx, b, "scroll", scrollResult{Moved: true})
}

func (b *browser) lookBack(ctx context.Context) (lookBackResult, error) {
	return ask(ctx, b, "lookBack", lookBackResult{})
}

// censusWithinLimits fails for a page that is too large for a snapshot.
func (b *browser) censusWithinLimits(ctx context.Context) (pageCensus, error) {
	census, err := ask(ctx, b, "census", pageCensus{})
	if census.Nodes > MaxNodes {
		err = ErrTooManyNodes
	} else if census.Characters > MaxCharacters {
		err = ErrTooMuchHTML
	}
	return census, err
}

// tell calls a method of the watcher that has no answer.
func (b *browser) tell(ctx context.Context, method string) error {
	_, err := ask(ctx, b, method, false)
	return err
}

// ask calls a method of the watcher. While the tab is between two documents, the answer is meanwhile.
func ask[T any](ctx context.Context, b *browser, method string, meanwhile T) (T, error) {
	var answer T
	reply, err := cdp.Call(ctx, b.tab, runtime.Evaluate, runtime.EvaluateParams{
		Expression: "__unscripted." + method + "()", ReturnByValue: new(true), AwaitPromise: new(method == "frame"),
	})
	if _, refused := errors.AsType[*cdproto.Error](err); refused {
		return meanwhile, nil
	} else if err != nil {
		return answer, err
	}
	if reply.ExceptionDetails != nil {
		return answer, fmt.Errorf("%w: %w", ErrNotWatched, &chromedp.ExceptionError{ExceptionDetails: reply.ExceptionDetails})
	}
	err = jsonv2.Unmarshal(reply.Result.Value, &answer, chromedp.DefaultUnmarshalOptions)
	return answer, err
}
