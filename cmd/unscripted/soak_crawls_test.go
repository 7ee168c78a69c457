//go:build soak

package main

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/unscripted-project/unscripted/fixtures"
)

var crawlSize = flag.Int("crawled", 40, "how many pages each of the soak's crawls reads")

// scriptedPage adds a paragraph by script, and another if it finds what an earlier page stored. It then stores something itself.
func scriptedPage(number, pages int) string {
	var links strings.Builder
	for i := range pages {
		fmt.Fprintf(&links, `<a href="/quay/%d">%d</a> `, i, i)
	}
	return fmt.Sprintf(`<!doctype html><title>Quay %03d</title><nav>%s</nav>
		<main><p>Ferry %03[1]d leaves the north quay on the hour, and is back before the tide turns.</p></main><script>
		const add = text => document.querySelector('main').insertAdjacentHTML('beforeend', '<p>' + text)
		add('Tickets for ferry %03[1]d are sold on board, and bicycles travel free of charge.')
		if (localStorage.seen || sessionStorage.seen || window.name || document.cookie) add('An earlier page has left something behind in this tab.')
		localStorage.seen = sessionStorage.seen = window.name = document.cookie = 'seen=1'
		</script>`, number, links.String())
}

// serveScripted serves a site of such pages, counts the requests for them, and returns the address of the first.
func serveScripted(t *testing.T, ip string, pages int, fetches *atomic.Int32) string {
	routes := fixtures.Routes{}
	for i := range pages {
		routes[fmt.Sprint("/quay/", i)] = func(w http.ResponseWriter, r *http.Request) {
			fetches.Add(1)
			fixtures.File(scriptedPage(i, pages))(w, r)
		}
	}
	return serveAt(t, ip, routes) + "/quay/0"
}

func TestSoakRenderedCrawlsGoOnWhenWorkersAreKilled(t *testing.T) {
	const crawls, pagesBetweenKills = 4, 3
	database, pages, began := fixtures.StartPostgres(t).URL, *crawlSize, time.Now()
	api := start(t, "serve", database, "--workers", "0", "--api-key", "a:"+keyA+",b:"+keyB)
	startWorker := func() *process { return start(t, "worker", database, "--workers", "2", "--allow-net", "127.0.0.0/8") }
	workers := []*process{startWorker(), startWorker()}
	everyWorker := slices.Clone(workers)

	// Every page of these sites must score as the first does alone.
	var fetches [crawls]atomic.Int32
	alone := api.as(keyA).await(api.as(keyA).submit(urlBody(serveScripted(t, "127.0.2.100", pages, new(atomic.Int32)))))
	if alone.Score == nil || *alone.Score == 100 {
		t.Fatalf("the page alone is %+v, want a score under 100", alone)
	}
	var ids [crawls]string
	clientOf := func(crawl int) *process { return api.as([]string{keyA, keyB}[crawl%2]) }
	for i := range crawls {
		first := serveScripted(t, fmt.Sprint("127.0.2.", 1+i), pages, &fetches[i])
		ids[i] = clientOf(i).submit(fmt.Sprintf(`{"url": %q, "kind": "crawl", "max_pages": %d}`, first, pages))
	}

	kills := 0
	for next := 2; next < pages; next += pagesBetweenKills {
		until(t, fmt.Sprint("page ", next, " of each crawl"), func() bool {
			for i := range fetches {
				if int(fetches[i].Load()) < next {
					return false
				}
			}
			return true
		})
		time.Sleep(rand.N(500 * time.Millisecond))
		victim := kills % len(workers)
		_ = workers[victim].stop(syscall.SIGKILL)
		workers[victim] = startWorker()
		everyWorker = append(everyWorker, workers[victim])
		kills++
	}

	again := 0
	for i, id := range ids {
		for _, page := range clientOf(i).wantWholeCrawl(id, pages).Pages {
			if page.Survival.Score == nil || *page.Survival.Score != *alone.Score {
				t.Errorf("want the score %d: %+v", *alone.Score, page)
			}
		}
		repeated := int(fetches[i].Load()) - pages
		if repeated > kills {
			t.Errorf("crawl %d fetched %d pages again after %d kills", i, repeated, kills)
		}
		again += repeated
		if left, err := openStore(t, database).JournalEntries(t.Context(), id); len(left) > 0 || err != nil {
			t.Errorf("%d entries of a journal are left (%v)", len(left), err)
		}
	}
	for _, worker := range workers {
		if err := worker.stop(syscall.SIGTERM); err != nil {
			t.Errorf("a worker ended with %v", err)
		}
	}
	for _, worker := range everyWorker {
		until(t, "a worker's browsers to end", func() bool { return pgrep("-f", worker.temporary) == nil })
	}
	t.Logf("%v, %d crawls of %d pages, %d workers killed, %d pages fetched again", time.Since(began).Round(time.Second), crawls, pages, kills, again)
}
