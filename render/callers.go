package render

import (
	"context"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/unscripted-project/unscripted/render/snapshot"
)

// A call is one of fetch or XMLHttpRequest, as the watcher saw it.
type call struct {
	URL string `json:"url"`
	// Body is the start of what was sent, if that was a string.
	Body  string `json:"body"`
	Stack string `json:"stack"`
}

// addCallers tells each request for data which code made it. The snapshot stands without that.
func (b *browser) addCallers(ctx context.Context, exchanges []snapshot.Exchange) {
	if !slices.ContainsFunc(exchanges, func(e snapshot.Exchange) bool { return e.Kind == snapshot.Data }) {
		return
	}
	calls, _ := ask[[]call](ctx, b, "callers", nil)
	redirected := map[string][]snapshot.Caller{}
	for i := range exchanges {
		e := &exchanges[i]
		if e.Kind != snapshot.Data {
			continue
		}
		e.Callers = callersOf(e, calls)
		if e.Callers == nil {
			e.Callers = redirected[e.URL]
		}
		if from, err := url.Parse(e.URL); err == nil && e.Header.Get("Location") != "" {
			if to, err := from.Parse(e.Header.Get("Location")); err == nil {
				redirected[to.String()] = e.Callers
			}
		}
	}
}

// callersOf returns nil if different lines sent to one address and cannot be told apart.
func callersOf(e *snapshot.Exchange, calls []call) []snapshot.Caller {
	var stack string
	for _, c := range calls {
		switch {
		case withoutFragment(c.URL) != e.URL || !strings.HasPrefix(string(e.Sent), c.Body):
		case e.Method == http.MethodGet || c.Body != "" && c.Body == string(e.Sent):
			return parseStack(c.Stack)
		case stack != "" && stack != c.Stack:
			return nil
		default:
			stack = c.Stack
		}
	}
	return parseStack(stack)
}

var stackLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)[ (](https?://\S+):(\d+):(\d+)\)?$`) })

func parseStack(stack string) (callers []snapshot.Caller) {
	for _, match := range stackLine().FindAllStringSubmatch(stack, -1) {
		line, _ := strconv.Atoi(match[2])
		column, _ := strconv.Atoi(match[3])
		callers = append(callers, snapshot.Caller{URL: match[1], Line: line, Column: column})
	}
	return callers
}
