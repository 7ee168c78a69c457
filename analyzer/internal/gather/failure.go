package gather

import (
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/render"
)

// explainRender turns an error of package render, which knows no messages, into one.
func explainRender(err error) message.Message {
	_, detail, _ := strings.Cut(err.Error(), ": ")
	switch {
	case errors.Is(err, render.ErrStalled):
		return message.New("render.failed.stalled",
			"the page stalled, as it does when a script waits in a loop for time to pass; try --clock auto")
	case errors.Is(err, render.ErrHung):
		return message.New("render.failed.hung", "the page keeps the browser busy: a script of it does not end, or this machine is overloaded")
	case errors.Is(err, render.ErrOutOfTime):
		return message.New("render.failed.time",
			"the time limit for a page came before it could be read; a longer limit, or a less busy machine, may help")
	case errors.Is(err, render.ErrNoFrames):
		return message.New("render.failed.frames", "this browser cannot run a page faster than real time; use --clock real")
	case errors.Is(err, render.ErrCrashed):
		return message.New("render.failed.crashed", "the page crashed the browser's tab, most likely by using up its memory")
	case errors.Is(err, render.ErrDied):
		return message.New("render.failed.died", "the browser exited during the render")
	case errors.Is(err, render.ErrTooManyNodes):
		return message.New("render.failed.nodes", "the rendered page has more than {n} elements, texts and comments").Int("n", render.MaxNodes)
	case errors.Is(err, render.ErrTooMuchHTML):
		return message.New("render.failed.html", "the rendered page has more than {n} million characters of HTML").
			Int("n", render.MaxCharacters/1_000_000)
	case errors.Is(err, render.ErrNotShown):
		return message.New("render.failed.not-shown", "the browser would not show the page: {detail}").Text("detail", detail)
	case errors.Is(err, render.ErrNotWatched):
		return message.New("render.failed.not-watched", "the page broke the browser's built-in functions, so it could not be watched: {detail}").
			Text("detail", detail)
	}
	return message.New("render.failed.other", "the browser failed: {detail}").Text("detail", err.Error())
}

// A sayingGate tells the book why the browser's requests fail, since a snapshot keeps only the English.
type sayingGate struct {
	book          *message.Book
	transport     http.RoundTripper
	checkRedirect func(to *url.URL) error
}

func (g sayingGate) RoundTrip(req *http.Request) (*http.Response, error) {
	resp, err := g.transport.RoundTrip(req)
	return resp, g.say(err)
}

func (g sayingGate) CheckRedirect(to *url.URL) error { return g.say(g.checkRedirect(to)) }

func (g sayingGate) say(err error) error {
	if err != nil {
		g.book.SayError(err)
	}
	return err
}
