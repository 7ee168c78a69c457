package main

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/unscripted-project/unscripted/fixtures"
)

func TestAKeyThatHoldsEveryWorkerHoldsUpNoOther(t *testing.T) {
	t.Parallel()
	fixtures.OnBothDatabases(t, func(t *testing.T, database string) {
		api := start(t, "serve", database, "--workers", "1", "--allow-net", "127.0.0.0/8", "--api-key", "a:"+keyA+",b:"+keyB)
		start(t, "worker", database, "--workers", "1", "--allow-net", "127.0.0.0/8")
		var held atomic.Int32
		hanging := fixtures.Routes{"/": func(w http.ResponseWriter, r *http.Request) {
			held.Add(1)
			defer held.Add(-1)
			fixtures.Hang(w, r)
		}}
		for i, kind := range []string{"page", "page", "page", "crawl", "crawl", "crawl"} {
			site := serveAt(t, fmt.Sprint("127.0.1.", 1+i), hanging)
			api.as(keyA).submit(fmt.Sprintf(`{"url": %q, "kind": %q, "no_render": true, "timeout": "2m"}`, site, kind))
		}
		until(t, "one key to have all workers", func() bool { return held.Load() == 4 })

		site := fixtures.Serve(t, fixtures.Routes{"/": fixtures.File(plainPage)})
		for _, kind := range []string{"page", "crawl"} {
			body := fmt.Sprintf(`{"url": %q, "kind": %q, "no_render": true}`, site.URL, kind)
			api.as(keyB).call("POST /v1/analyses", body, "Prefer", "wait=120").want(200, `"outcome":"analyzed"`)
		}
		list := api.as(keyA).call("GET /v1/analyses", "").body
		if strings.Count(list, `"state":"running"`) != 4 || strings.Count(list, `"state":"queued"`) != 2 {
			t.Errorf("want four of the first key's still running, and two queued: %s", list)
		}
	})
}

func TestACrawlDelayBindsUntilItIsWithdrawn(t *testing.T) {
	t.Parallel()
	fixtures.OnBothDatabases(t, func(t *testing.T, database string) {
		api := start(t, "serve", database, "--workers", "2")
		page, delay := fixtures.File(plainPage), fixtures.File("User-agent: *\nCrawl-delay: 86400")
		var hasAsked atomic.Bool
		withdrawing := fixtures.Serve(t, fixtures.Routes{"/": page, "/robots.txt": func(w http.ResponseWriter, r *http.Request) {
			if !hasAsked.Swap(true) {
				delay(w, r)
			}
		}})
		standing := fixtures.Serve(t, fixtures.Routes{"/": page, "/robots.txt": delay})
		// It is on the same site as the standing one, and its lack of a delay withdraws nothing.
		neighbour := fixtures.Serve(t, fixtures.Routes{"/": page})
		submit := func(url string) string { return api.submit(fmt.Sprintf(`{"url": %q, "no_render": true}`, url)) }

		api.await(submit(standing.URL))
		api.await(submit(withdrawing.OtherSite()))
		for range 5 {
			submit(neighbour.URL)
		}
		for _, id := range []string{submit(withdrawing.OtherSite()), submit(withdrawing.OtherSite())} {
			if a := api.await(id); !a.HasEnded() {
				t.Errorf("the withdrawn delay still binds: %+v", a)
			}
		}
		until(t, "robots.txt to be read again", func() bool { return len(standing.Requests("/robots.txt")) > 1 })
		readings := standing.Requests("/robots.txt")
		for i := 1; i < len(readings); i++ {
			if gap := readings[i].At.Sub(readings[i-1].At); gap < 9*time.Second {
				t.Errorf("robots.txt was read again after %v", gap)
			}
		}
		if len(neighbour.Requests()) > 0 {
			t.Errorf("the standing delay did not bind: %q", neighbour.Paths())
		}
	})
}

func TestAReceiverCanEndOrPutOffAWebhook(t *testing.T) {
	t.Parallel()
	api := start(t, "serve", newDatabase(t), "--workers", "1")
	var hasRefused atomic.Bool
	site := fixtures.Serve(t, fixtures.Routes{
		"/gone": fixtures.Status(http.StatusGone, ""),
		"/busy": func(w http.ResponseWriter, _ *http.Request) {
			if !hasRefused.Swap(true) {
				w.Header().Set("Retry-After", "4")
				w.WriteHeader(http.StatusTooManyRequests)
			}
		},
	})
	withCallback := func(path string) string {
		return api.submit(fmt.Sprintf(`{"url": %q, "no_render": true, "callback": %q}`, site.URL, site.URL+path))
	}
	gone, busy := withCallback("/gone"), withCallback("/busy")
	until(t, "the second try", func() bool { return api.await(busy).CallbackStatus == "delivered" })
	if tries := site.Requests("/busy"); tries[1].At.Sub(tries[0].At) < 3900*time.Millisecond {
		t.Errorf("the second try came after %v", tries[1].At.Sub(tries[0].At))
	}
	if status := api.await(gone).CallbackStatus; len(site.Requests("/gone")) != 1 || !strings.Contains(status, "given up") {
		t.Errorf("the status is %q after %q", status, site.Paths())
	}
}
