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

	"github.com/unscripted-project/unscripted/analyzer/internal/read/sourcemap"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/fetch"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/render/snapshot"
)

const (
	maxMapBytes     = 30_000_000
	maxMapsOfAPage  = 20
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
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.size > maxKeptMapBytes {
		s.kept, s.size = map[string]*sourcemap.Map{}, 0
	}
	maps := map[string]*sourcemap.Map{}
	for _, script := range scripts[:min(len(scripts), maxMapsOfAPage)] {
		at, err := weburl.Parse(script.URL)
		if err != nil || !s.visit.Owns(at) {
			continue
		}
		if _, known := s.kept[script.URL]; !known && ctx.Err() == nil && s.size <= maxKeptMapBytes {
			data := s.fetch(ctx, at, script)
			s.kept[script.URL], _ = sourcemap.Parse(data, at.Path) // a broken map costs only its lines
			s.size += len(data)
		}
		if m := s.kept[script.URL]; m != nil {
			maps[script.URL] = m
		}
	}
	return maps
}

// fetch returns nil unless the script names a map that can be read whole.
func (s *SourceMaps) fetch(ctx context.Context, at *url.URL, script snapshot.Exchange) []byte {
	reference := cmp.Or(script.Header.Get("SourceMap"), script.Header.Get("X-SourceMap"), sourcemap.Reference(string(script.Body)))
	if reference == "" && s.visit.Folder() != nil {
		reference = at.EscapedPath() + ".map" // a build may write maps that its scripts do not name
	}
	if _, inline, isInline := strings.Cut(reference, ";base64,"); isInline {
		data, _ := base64.StdEncoding.DecodeString(inline)
		return data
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
