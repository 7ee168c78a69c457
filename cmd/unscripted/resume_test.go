package main

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/cmd/internal/store"
	"github.com/unscripted-project/unscripted/fixtures"
)

// A chain is a site whose pages each link to the next, from / by way of /1 and /2 to the last.
type chain struct {
	*fixtures.Server
	// heldFrom is the number of the first page that does not answer.
	heldFrom atomic.Int32
}

func serveChain(t *testing.T, pages int) *chain {
	c, routes := &chain{}, fixtures.Routes{}
	for i := range pages {
		page := fmt.Sprintf(`<!doctype html><title>Quay %d</title><p>%s`, i, strings.Repeat("The ferry leaves on the hour. ", 1+i))
		if i+1 < pages {
			page += fmt.Sprintf(`<a href="/%d">Next</a>`, i+1)
		}
		routes[strings.TrimSuffix(fmt.Sprint("/", i), "0")] = func(w http.ResponseWriter, r *http.Request) {
			if i >= int(c.heldFrom.Load()) {
				fixtures.Hang(w, r)
			} else {
				fixtures.File(page)(w, r)
			}
		}
	}
	c.heldFrom.Store(1)
	c.Server = fixtures.Serve(t, routes)
	return c
}

func (p *process) wantWholeCrawl(id string, pages int) report.Crawl {
	p.t.Helper()
	p.await(id)
	crawl := decode[report.Crawl](p.call("GET /v1/analyses/"+id+"/report?format=json", "").want(http.StatusOK))
	if crawl.Incomplete || len(crawl.Pages) != pages {
		p.t.Errorf("the crawl has %d of %d pages: %s", len(crawl.Pages), pages, crawl.IncompleteReason)
	}
	return crawl
}

func openStore(t *testing.T, database string) *store.Store {
	t.Helper()
	s, err := store.Open(t.Context(), database)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s
}

func crawlBody(url string) string {
	return fmt.Sprintf(`{"url": %q, "kind": "crawl", "no_render": true}`, url)
}

func TestACrawlGoesOnHoweverOftenItsWorkerEnds(t *testing.T) {
	t.Parallel()
	fixtures.OnBothDatabases(t, func(t *testing.T, database string) {
		signals := []syscall.Signal{syscall.SIGKILL, syscall.SIGKILL, syscall.SIGKILL, syscall.SIGTERM}
		api, site := start(t, "serve", database, "--workers", "0"), serveChain(t, len(signals)+1)
		id := api.submit(crawlBody(site.URL))
		for _, signal := range signals {
			worker := start(t, "worker", database, "--workers", "1")
			untilAsked(t, site.Server, fmt.Sprint("/", site.heldFrom.Load()))
			_ = worker.stop(signal)
			site.heldFrom.Add(1)
		}
		start(t, "worker", database, "--workers", "1")
		api.wantWholeCrawl(id, len(signals)+1)
		for path, want := range map[string]int{"/": 1, "/1": 2, "/2": 2, "/3": 2, "/4": 2} {
			if len(site.Requests(path)) != want {
				t.Errorf("want %s fetched %d times: %q", path, want, site.Paths())
			}
		}
		if left, err := openStore(t, database).JournalEntries(t.Context(), id); len(left) > 0 || err != nil {
			t.Errorf("%d entries of the journal are left (%v)", len(left), err)
		}
	})
}

func TestAWorkerThatWasThoughtDeadLeavesTheCrawlToItsSuccessor(t *testing.T) {
	t.Parallel()
	database := fixtures.StartPostgres(t).URL
	api, site := start(t, "serve", database, "--workers", "0"), serveChain(t, 3)
	frozen := start(t, "worker", database, "--workers", "1")
	id := api.submit(crawlBody(site.URL))
	untilAsked(t, site.Server, "/1")
	_ = frozen.Process.Signal(syscall.SIGSTOP)
	defer frozen.Process.Signal(syscall.SIGCONT) //nolint:errcheck // it may have ended
	site.heldFrom.Store(2)
	successor := start(t, "worker", database, "--workers", "1")
	untilAsked(t, site.Server, "/2")

	// The first wakes and gives up its job. Had that ended the successor's job too, nobody would take it over now.
	_ = frozen.Process.Signal(syscall.SIGCONT)
	_ = frozen.stop(syscall.SIGTERM)
	_ = successor.stop(syscall.SIGKILL)
	site.heldFrom.Store(3)
	start(t, "worker", database, "--workers", "1")
	api.wantWholeCrawl(id, 3)
	if len(site.Requests("/", "/1", "/2")) != 5 {
		t.Errorf("requests = %q", site.Paths())
	}
}

func TestACrawlStartsOverFromAnotherVersionsJournal(t *testing.T) {
	t.Parallel()
	database := newDatabase(t)
	api, site := start(t, "serve", database, "--workers", "0"), serveChain(t, 1)
	id := api.submit(crawlBody(site.URL))
	s, earlier := openStore(t, database), store.JournalWriter{AnalysisID: id}
	if _, err := s.OpenJournal(t.Context(), earlier); err != nil {
		t.Fatal(err)
	}
	if err := s.AddToJournal(t.Context(), earlier, 0, fmt.Appendf(nil, `{"Journal": "unscripted 0", "URL": "%s/"}`, site.URL)); err != nil {
		t.Fatal(err)
	}
	start(t, "worker", database, "--workers", "1")
	api.wantWholeCrawl(id, 1)
}
