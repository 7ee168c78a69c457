package crawl

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"os"
	"path"
	"slices"
	"strings"
	"sync"
)

const (
	maxAssetBytes = 15_000_000
	maxKeptBytes  = 1 << 30
)

// Assets fetches each script and stylesheet once. It keeps them on disk, so that memory does not grow with the site.
type Assets struct {
	next http.RoundTripper
	// file is nil where nothing can be written, and nothing is then kept.
	file *os.File

	mu   sync.Mutex
	kept map[string]asset
	// fetching has a channel for each asset that a page is waiting for, which is closed when it has come.
	fetching map[string]chan struct{}
	size     int64
}

type asset struct {
	status       int
	header       http.Header
	offset, size int64
}

// NewAssets returns a transport that must be closed.
func NewAssets(next http.RoundTripper) *Assets {
	a := &Assets{next: next, kept: map[string]asset{}, fetching: map[string]chan struct{}{}}
	for _, dir := range []string{"", "/dev/shm"} { // the latter in a read-only container
		if file, err := os.CreateTemp(dir, "unscripted-"); err == nil {
			_ = os.Remove(file.Name()) // it lasts while it is open, and no crash can leave it behind
			a.file = file
			break
		}
	}
	return a
}

// Close frees the disk.
func (a *Assets) Close() { a.file.Close() }

// RoundTrip implements [http.RoundTripper].
func (a *Assets) RoundTrip(req *http.Request) (*http.Response, error) {
	// Servers answer a request with CORS with other headers than one without.
	key := req.Header.Get("Origin") + " " + req.URL.String()
	if req.Method == http.MethodGet && isNamedAsAsset(req) {
		defer a.awaitOthers(req.Context(), key)()
	}
	a.mu.Lock()
	kept, found := a.kept[key]
	a.mu.Unlock()
	if found && req.Method == http.MethodGet {
		return &http.Response{
			StatusCode: kept.status, Header: kept.header.Clone(), Body: io.NopCloser(io.NewSectionReader(a.file, kept.offset, kept.size)),
		}, nil
	}
	resp, err := a.next.RoundTrip(req)
	if err != nil || !isAsset(req, resp) {
		return resp, err
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(io.LimitReader(resp.Body, maxAssetBytes+1))
	if err != nil {
		return nil, err
	}
	a.keep(key, resp, body)
	return &http.Response{StatusCode: resp.StatusCode, Header: resp.Header, Body: io.NopCloser(bytes.NewReader(body))}, nil
}

// awaitOthers lets the first of the pages that want an asset at once fetch it for all.
func (a *Assets) awaitOthers(ctx context.Context, key string) (done func()) {
	a.mu.Lock()
	fetched, isKnown := a.fetching[key]
	if !isKnown {
		fetched = make(chan struct{})
		a.fetching[key] = fetched
	}
	a.mu.Unlock()
	if isKnown {
		select {
		case <-fetched:
		case <-ctx.Done():
		}
		return func() {}
	}
	return func() {
		a.mu.Lock()
		defer a.mu.Unlock()
		delete(a.fetching, key)
		close(fetched)
	}
}

func (a *Assets) keep(key string, resp *http.Response, body []byte) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.size > maxKeptBytes {
		return
	}
	if _, err := a.file.WriteAt(body, a.size); err == nil {
		a.kept[key] = asset{resp.StatusCode, resp.Header.Clone(), a.size, int64(len(body))}
		a.size += int64(len(body))
	}
}

// isAsset leaves out an answer that may be passing, or made for the page that asked.
func isAsset(req *http.Request, resp *http.Response) bool {
	if req.Method != http.MethodGet || resp.StatusCode >= http.StatusInternalServerError || resp.StatusCode == http.StatusTooManyRequests {
		return false
	}
	header := func(name string) string { return strings.ToLower(strings.Join(resp.Header.Values(name), ",")) }
	variesByPage := strings.Contains(header("Vary"), "referer") || strings.Contains(header("Vary"), "cookie")
	if variesByPage || header("Vary") == "*" || header("Set-Cookie") != "" || strings.Contains(header("Cache-Control"), "no-store") {
		return false
	}
	return strings.Contains(header("Content-Type"), "script") || strings.HasPrefix(header("Content-Type"), "text/css") || isNamedAsAsset(req)
}

func isNamedAsAsset(req *http.Request) bool {
	return slices.Contains([]string{".js", ".mjs", ".css"}, path.Ext(req.URL.Path))
}
