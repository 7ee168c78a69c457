package gather

import (
	"cmp"
	"context"
	"encoding/base64"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/unscripted-project/unscripted/analyzer/internal/read/sourcemap"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/fetch"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/render/snapshot"
)

const (
	maxMapBytes     = 30_000_000
	maxMapsOfAPage  = 20
	mapsAtOnce      = 4
	maxKeptMapBytes = 60_000_000
	timeForMaps     = 5 * time.Second
)

// SourceMaps fetches those of an owned site, and keeps them for its other pages. It is safe for concurrent use.
type SourceMaps struct {
	visit *fetch.Visit

	mu sync.Mutex
	// kept is by the script's URL, and holds nil for one without a usable map.
	kept map[string]*sourcemap.Map
	size int
}

// NewSourceMaps fetches through the visit, and only from the site that it owns.
func NewSourceMaps(visit *fetch.Visit) *SourceMaps {
	return &SourceMaps{visit: visit, kept: map[string]*sourcemap.Map{}}
}

// Of returns the maps that could be had in half of the time that is left, by their scripts' URLs.
func (s *SourceMaps) Of(ctx context.Context, scripts []snapshot.Exchange) map[string]*sourcemap.Map {
	patience := timeForMaps
	if deadline, ok := ctx.Deadline(); ok {
		patience = min(patience, time.Until(deadline)/2)
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	scripts = scripts[:min(len(scripts), maxMapsOfAPage)]
	found := make([]*sourcemap.Map, len(scripts))
	var fetching errgroup.Group
	fetching.SetLimit(mapsAtOnce)
	for i, script := range scripts {
		fetching.Go(func() error {
			found[i] = s.of(ctx, script)
			return nil
		})
	}
	_ = fetching.Wait()
	maps := map[string]*sourcemap.Map{}
	for i, m := range found {
		if m != nil {
			maps[scripts[i].URL] = m
		}
	}
	return maps
}

func (s *SourceMaps) of(ctx context.Context, script snapshot.Exchange) *sourcemap.Map {
	at, err := weburl.Parse(script.URL)
	if err != nil || !s.visit.Owns(at) || ctx.Err() != nil {
		return nil
	}
	s.mu.Lock()
	m, isKept := s.kept[script.URL]
	s.mu.Unlock()
	if isKept {
		return m
	}
	data := s.fetch(ctx, at, script)
	m, _ = sourcemap.Parse(data, at.Path) // a broken map costs only its lines
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.size > maxKeptMapBytes {
		s.kept, s.size = map[string]*sourcemap.Map{}, 0
	}
	s.kept[script.URL], s.size = m, s.size+len(data)
	return m
}

// fetch returns nil unless the script names a map that can be read whole.
func (s *SourceMaps) fetch(ctx context.Context, at *url.URL, script snapshot.Exchange) []byte {
	reference := cmp.Or(script.Header.Get("SourceMap"), script.Header.Get("X-SourceMap"), sourcemap.Reference(string(script.Body)))
	if reference == "" && s.visit.Folder() != nil {
		reference = at.EscapedPath() + ".map" // a build may write maps that its scripts do not name
	}
	if mediaType, inline, _ := strings.Cut(reference, ","); strings.HasSuffix(mediaType, ";base64") {
		data, _ := base64.StdEncoding.DecodeString(inline)
		return data
	} else if strings.HasPrefix(mediaType, "data:") {
		text, _ := url.PathUnescape(inline)
		return []byte(text)
	}
	u, err := weburl.Resolve(at, reference)
	if reference == "" || err != nil || !s.visit.Owns(u) {
		return nil
	}
	resp, err := s.visit.Get(ctx, u, fetch.Request{Accept: "application/json,*/*", MaxBytes: maxMapBytes})
	if err != nil || resp.Status != http.StatusOK || resp.Truncated {
		return nil
	}
	return resp.Body
}
