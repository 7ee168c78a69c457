package har

import (
	"encoding/base64"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/message"
)

const maxFileBytes = 300_000_000

// IsRecording reports whether a file's name says that it is one.
func IsRecording(name string) bool {
	return slices.Contains([]string{".har", ".json"}, strings.ToLower(filepath.Ext(strings.TrimSuffix(name, ".txt"))))
}

// Open reads a recording.
func Open(name string) (*Recording, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() > maxFileBytes {
		return nil, fmt.Errorf("%s is larger than %d MB", name, maxFileBytes/1_000_000)
	}
	recording, err := read(io.LimitReader(file, maxFileBytes))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return recording, nil
}

func read(file io.Reader) (*Recording, error) {
	var whole archive
	text := transform.NewReader(file, unicode.BOMOverride(transform.Nop))
	if err := json.UnmarshalRead(text, &whole, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true)); err != nil {
		return nil, fmt.Errorf("not a whole HAR file (%w)", err)
	}
	if whole.Log == nil {
		return nil, errors.New("not a HAR file, since it has no log")
	}
	r := &Recording{ByBrowser: whole.Log.Creator.Name != creator, answers: map[string][]*answer{}}
	if !r.ByBrowser && whole.Log.Comment != "" {
		r.Caveats = strings.Split(whole.Log.Comment, "\n")
	}
	for _, e := range whole.Log.Entries {
		r.add(e)
	}
	if pages := whole.Log.Pages; len(pages) > 0 && weburl.HasScheme(pages[0].Title) {
		// Chrome and this program name a page by the address that was asked for.
		if u, err := weburl.Parse(pages[0].Title); err == nil && (r.Has(u) || !r.ByBrowser) {
			r.FirstPage = u
		}
	}
	if r.FirstPage == nil {
		return nil, errors.New("it holds no web page; in the browser's network panel, reload the page and then export all requests")
	}
	return r, nil
}

func (r *Recording) add(e entry) {
	u, err := weburl.Parse(e.Request.URL)
	if err != nil || !weburl.HasScheme(e.Request.URL) {
		return // data:, an extension's file
	}
	a := newAnswer(u, e, r.ByBrowser)
	key := keyOf(e.Request.Method, u)
	r.answers[key] = append(r.answers[key], a)
	isPage := e.Request.Method == http.MethodGet && strings.Contains(a.header.Get("Content-Type"), "html") && u.Path != "/robots.txt"
	if r.FirstPage == nil && isPage && a.status >= http.StatusOK {
		r.FirstPage = u
	}
	if at, err := time.Parse(time.RFC3339, e.Started); err == nil && r.At.IsZero() {
		r.At = at.UTC().Truncate(time.Second)
	}
}

func newAnswer(u *url.URL, e entry, isBrowsers bool) *answer {
	a := &answer{url: u, status: e.Response.Status, header: http.Header{}}
	for _, pair := range e.Response.Headers {
		for value := range strings.SplitSeq(pair.Value, "\n") {
			if httpguts.ValidHeaderFieldName(pair.Name) { // not ":status"
				a.header.Add(pair.Name, value)
			}
		}
	}
	a.header.Del("Content-Encoding")
	a.header.Del("Content-Length")
	if isBrowsers {
		a.undoBrowser(e.Response)
	} else {
		a.failure = message.Verbatim(e.Response.Comment)
	}
	var sentErr, bodyErr error
	a.sent, sentErr = e.Request.PostData.decoded()
	a.body, bodyErr = e.Response.Content.decoded()
	if sentErr != nil || bodyErr != nil {
		a.failure = message.New("fetch.recording-damaged", "its content is damaged in the recording")
	}
	return a
}

func (c content) decoded() (string, error) {
	if c.Encoding != "base64" {
		return c.Text, nil
	}
	data, err := base64.StdEncoding.DecodeString(c.Text)
	return string(data), err
}

// undoBrowser gives back the response as a first visit would have had it. A browser answers from its cache, and decodes text.
func (a *answer) undoBrowser(response response) {
	content := response.Content
	if a.header.Get("Content-Type") == "" && strings.Contains(content.MimeType, "/") {
		a.header.Set("Content-Type", content.MimeType)
	}
	if a.header.Get("Location") == "" && response.RedirectURL != "" {
		a.header.Set("Location", response.RedirectURL)
	}
	isCached, isRedirect := a.status == http.StatusNotModified, a.header.Get("Location") != ""
	switch {
	case a.status < http.StatusContinue || a.status > 999:
		a.failure = message.New("fetch.recording-failed", "it failed or was blocked in the browser")
	case content.Text == "" && (isCached || content.Size > 0 && !isRedirect):
		a.failure = message.New("fetch.recording-empty", "the browser left its content out of the recording")
	case isCached:
		a.status = http.StatusOK
	}
	isDecoded := content.Encoding == "" && strings.ContainsFunc(content.Text, func(r rune) bool { return r > 127 })
	if mediaType, _, err := mime.ParseMediaType(a.header.Get("Content-Type")); err == nil && isDecoded {
		a.header.Set("Content-Type", mediaType+"; charset=utf-8")
	}
}
