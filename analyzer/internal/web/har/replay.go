package har

import (
	"cmp"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/unscripted-project/unscripted/analyzer/internal/web/fetch"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// A Recording answers requests as they were answered then. It is safe for concurrent use.
type Recording struct {
	report.Recorded
	FirstPage *url.URL
	// Caveats are those of the analysis that was recorded.
	Caveats []string

	mu sync.Mutex
	// answers are by method and address, without the query.
	answers map[string][]*answer
}

type answer struct {
	url        *url.URL
	sent, body string
	status     int
	header     http.Header
	// failure says why there is no response, if there is none.
	failure message.Message
	isUsed  bool
}

func keyOf(method string, u *url.URL) string { return method + " " + weburl.Origin(u) + u.Path }

// Has reports whether a GET of u was recorded.
func (r *Recording) Has(u *url.URL) bool { return len(r.candidates(http.MethodGet, u, "")) > 0 }

// candidates returns the answers to the same request, or else to one that differs only as a script makes it differ on each visit.
func (r *Recording) candidates(method string, u *url.URL, sent string) []*answer {
	var same, alike []*answer
	for _, a := range r.answers[keyOf(method, u)] {
		if a.url.RawQuery == u.RawQuery && a.sent == sent {
			same = append(same, a)
		} else if isAlike(a.url.RawQuery, u.RawQuery) && isAlike(a.sent, sent) {
			alike = append(alike, a)
		}
	}
	if same != nil {
		return same
	}
	return alike
}

// isAlike reports whether two texts differ only in times, random numbers and keys. Page 2 is not like page 1.
func isAlike(a, b string) bool {
	const shortest = 8
	words := func(text string) []string {
		return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' })
	}
	isPassing := func(word string) bool { return len(word) >= shortest && strings.ContainsFunc(word, unicode.IsDigit) }
	return slices.EqualFunc(words(a), words(b), func(x, y string) bool { return x == y || isPassing(x) && isPassing(y) })
}

// take gives repeated requests their answers in order, and then the last one again. It returns nil if there is none.
func (r *Recording) take(req *http.Request) *answer {
	r.mu.Lock()
	defer r.mu.Unlock()
	var taken *answer
	all := r.candidates(req.Method, req.URL, string(bodyOf(req)))
	if r.ByBrowser && slices.ContainsFunc(all, func(a *answer) bool { return a.failure.IsZero() }) {
		all = slices.DeleteFunc(all, func(a *answer) bool { return !a.failure.IsZero() })
	}
	for _, taken = range all {
		if !taken.isUsed {
			taken.isUsed = true
			break
		}
	}
	return taken
}

// RoundTrip implements [http.RoundTripper].
func (r *Recording) RoundTrip(req *http.Request) (*http.Response, error) {
	a := r.take(req)
	switch {
	case a == nil && req.Method == http.MethodOptions:
		return preflight(req), nil
	case a == nil:
		return nil, fetch.NewError(fetch.NotRecorded, message.New("fetch.not-recorded", "it is not in the recording"))
	case a.failure.String() == unanswered:
		<-req.Context().Done()
		return nil, req.Context().Err()
	case !a.failure.IsZero():
		return nil, fetch.NewError(fetch.Unreachable, a.failure)
	}
	return &http.Response{StatusCode: a.status, Header: a.header.Clone(), Body: io.NopCloser(strings.NewReader(a.body)), Request: req}, nil
}

// preflight stands in for a permission that the browser had in its cache. The request itself must still be in the recording.
func preflight(req *http.Request) *http.Response {
	return &http.Response{StatusCode: http.StatusNoContent, Body: http.NoBody, Request: req, Header: http.Header{
		"Access-Control-Allow-Origin":      {cmp.Or(req.Header.Get("Origin"), "*")},
		"Access-Control-Allow-Headers":     {req.Header.Get("Access-Control-Request-Headers")},
		"Access-Control-Allow-Credentials": {"true"},
	}}
}
