package main

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/unscripted-project/unscripted/fixtures"
)

func TestAStateFileServesOnlyItsOwnCrawl(t *testing.T) {
	t.Parallel()
	var isMended atomic.Bool
	site := fixtures.Serve(t, fixtures.Routes{"/": fixtures.File(`<p>Ferries <a href="/times">Times</a>`), "/times": func(w http.ResponseWriter, r *http.Request) {
		if !isMended.Load() {
			<-r.Context().Done()
		}
		fixtures.File("<p>Hourly")(w, r)
	}})
	state, notes := filepath.Join(t.TempDir(), "crawl.state"), filepath.Join(t.TempDir(), "notes.txt")
	crawl := func(file string, more ...string) string {
		output, _ := program(t, append([]string{"crawl", site.URL, "--owner", "--no-render", "--state", file}, more...)...).CombinedOutput()
		return strings.Join(strings.Fields(string(output)), " ")
	}
	crawl(state, "--timeout", "3s")
	isMended.Store(true)
	kept, err := os.ReadFile(state)
	if err != nil || os.WriteFile(state, append(kept, `{"URL":"ht`...), 0o600) != nil || os.WriteFile(notes, []byte("Keep me"), 0o600) != nil {
		t.Fatal("cannot prepare the files: ", err)
	}
	if got := crawl(state); !strings.Contains(got, "earlier run") || len(site.Requests("/")) != 1 || len(site.Requests("/times")) != 2 {
		t.Errorf("a journal whose last line is cut off led to the requests %q, and to %s", site.Paths(), got)
	}
	if got := crawl(state); strings.Contains(got, "earlier run") || len(site.Requests("/")) != 2 {
		t.Errorf("after a complete crawl, the next led to the requests %q, and to %s", site.Paths(), got)
	}
	if got := crawl(state, "--max-pages", "5"); !strings.Contains(got, "differs in its limit on pages") {
		t.Errorf("with other options: %s", got)
	}
	got := crawl(notes)
	if text, _ := os.ReadFile(notes); string(text) != "Keep me" || !strings.Contains(got, "not the journal of a crawl") {
		t.Errorf("another file now holds %q, after %s", text, got)
	}
}
