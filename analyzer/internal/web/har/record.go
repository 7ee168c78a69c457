// Package har writes the exchanges of an analysis as an HTTP Archive (HAR 1.2), and answers requests from one, ours or a browser's.
package har

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
)

const (
	creator = "Unscripted"
	pageID  = "page"
	// unanswered is the comment on a request whose time ran out.
	unanswered = "no complete answer in time"
)

// A Recorder keeps every exchange that passes it, as far as its body was read. It is safe for concurrent use.
type Recorder struct {
	// Secret holds the user's headers, whose values are kept out of the recording.
	Secret http.Header

	mu        sync.Mutex
	exchanges []*exchange
}

type exchange struct {
	request  *http.Request
	sent     []byte
	began    time.Time
	took     time.Duration
	status   int
	header   http.Header
	received bytes.Buffer
	failure  string
}

type transport func(*http.Request) (*http.Response, error)

func (send transport) RoundTrip(req *http.Request) (*http.Response, error) { return send(req) }

// Around returns a transport that records what next does.
func (r *Recorder) Around(next http.RoundTripper) http.RoundTripper {
	return transport(func(req *http.Request) (*http.Response, error) {
		e := &exchange{request: req, sent: bodyOf(req), began: time.Now(), failure: unanswered}
		r.mu.Lock()
		r.exchanges = append(r.exchanges, e)
		r.mu.Unlock()

		resp, err := next.RoundTrip(req)

		r.mu.Lock()
		defer r.mu.Unlock()
		e.took, e.failure = time.Since(e.began), failureOf(req.Context(), err)
		if err == nil {
			e.status, e.header = resp.StatusCode, resp.Header.Clone()
			resp.Body = &recordedBody{resp.Body, r, e}
		}
		return resp, err
	})
}

func bodyOf(req *http.Request) []byte {
	if req.GetBody == nil {
		return nil
	}
	body, err := req.GetBody()
	if err != nil {
		return nil
	}
	defer body.Close()
	sent, _ := io.ReadAll(body)
	return sent
}

func failureOf(ctx context.Context, err error) string {
	switch {
	case err == nil || errors.Is(err, io.EOF):
		return ""
	case ctx.Err() != nil:
		return unanswered
	}
	return err.Error()
}

type recordedBody struct {
	io.ReadCloser
	recorder *Recorder
	exchange *exchange
}

func (b *recordedBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	b.recorder.mu.Lock()
	defer b.recorder.mu.Unlock()
	b.exchange.received.Write(p[:n])
	b.exchange.failure = failureOf(b.exchange.request.Context(), err)
	return n, err
}

// Write writes the recording of the page at the address, with no cookie and no secret. Its report will repeat the caveats.
func (r *Recorder) Write(w io.Writer, address *url.URL, version string, caveats []string) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	hide := r.hider().Replace
	written := &log{Version: "1.2", Creator: program{creator, version}, Pages: []page{{ID: pageID, Title: hide(address.String())}}}
	written.Comment = strings.Join(caveats, "\n")
	for _, e := range r.exchanges {
		written.Entries = append(written.Entries, e.entry(hide, r.isSafeToReceive))
		written.Pages[0].Started = written.Entries[0].Started
	}
	return json.MarshalWrite(w, archive{written}, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
}

func (e *exchange) entry(hide func(string) string, isSafeToReceive func(name string) bool) entry {
	const unknownSize = -1
	messageOf := func(header http.Header, isKept func(string) bool) httpMessage {
		return httpMessage{HTTPVersion: "HTTP/1.1", Headers: pairs(header, isKept, hide), HeadersSize: unknownSize, BodySize: unknownSize}
	}
	asked := request{
		Method: e.request.Method, URL: hide(weburl.WithoutFragment(e.request.URL).String()),
		httpMessage: messageOf(e.request.Header, isSafeToSend),
		Query:       pairs(e.request.URL.Query(), func(string) bool { return true }, hide),
	}
	if len(e.sent) > 0 {
		asked.PostData = contentOf(e.request.Header, hide(string(e.sent)))
	}
	answered := response{
		Status: e.status, StatusText: http.StatusText(e.status),
		httpMessage: messageOf(e.header, isSafeToReceive),
		Content:     contentOf(e.header, hide(e.received.String())), RedirectURL: hide(e.header.Get("Location")), Comment: hide(e.failure),
	}
	milliseconds := float64(e.took.Microseconds()) / 1000
	return entry{
		Page: pageID, Started: e.began.Format(time.RFC3339Nano), Time: milliseconds, Timings: timings{Wait: milliseconds},
		Request: asked, Response: answered,
	}
}

func contentOf(header http.Header, body string) content {
	c := content{Size: len(body), MimeType: cmp.Or(header.Get("Content-Type"), "x-unknown"), Text: body}
	if !utf8.ValidString(body) {
		c.Text, c.Encoding = base64.StdEncoding.EncodeToString([]byte(body)), "base64"
	}
	return c
}

func pairs(values map[string][]string, isKept func(name string) bool, hide func(string) string) (all []pair) {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		for _, value := range values[name] {
			if isKept(name) {
				all = append(all, pair{name, hide(value)})
			}
		}
	}
	return all
}
