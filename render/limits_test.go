package render_test

import (
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/unscripted-project/unscripted/fixtures"
	"github.com/unscripted-project/unscripted/render"
	"github.com/unscripted-project/unscripted/render/snapshot"
)

func TestLimitsAreReported(t *testing.T) {
	for name, test := range map[string]struct {
		body  string
		limit snapshot.Limit
	}{
		"requests":        {`<script>for (let i = 0; i < 510; i++) fetch('/n/' + i)</script>`, snapshot.TooManyRequests},
		"virtual list":    {`<div style="height:200000px"><p id="row" style="position:absolute;inset:0 0 auto;height:800px">0</div><script>onscroll = () => row.textContent = row.style.top = scrollY + 'px'; onscroll()</script>`, snapshot.TooManyViews},
		"reloads":         {`<script>onload = () => location.reload()</script>`, snapshot.TooManyMoves},
		"infinite scroll": {spacer + `<script>onscroll = () => document.body.scrollHeight - scrollY < 1500 && document.body.insertAdjacentHTML('beforeend', '<p style="height:1000px">More')</script>`, snapshot.EndlessScroll},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			site := fixtures.Serve(t, fixtures.Routes{})
			shown := mustRender(t, fixtures.Pool(t, render.AutoClock), site, test.body)
			if !slices.Contains(shown.Limits, test.limit) || len(site.Requests()) > 500 {
				t.Errorf("limits = %q after %d requests, want %q", shown.Limits, len(site.Requests()), test.limit)
			}
		})
	}
}

func TestARequestThatHangsIsGivenUp(t *testing.T) {
	for name, body := range map[string]string{
		"blocking script": `<script src="/hang.js"></script><script>say()</script>`,
		"long poll":       `<script>fetch('/hang.js'); setTimeout(say, 1000)</script>`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			site := fixtures.Serve(t, fixtures.Routes{"/hang.js": fixtures.Hang})
			shown := mustRender(t, fixtures.Pool(t, render.AutoClock), site, body)
			if text := textOf(shown, shown.Root); !strings.Contains(text, "ARRIVED") || len(shown.Exchanges) != 1 || shown.Exchanges[0].Failure == "" {
				t.Errorf("the page says %q, after %+v", text, shown.Exchanges)
			}
		})
	}
}

func TestAHostGetsSixRequestsAtATime(t *testing.T) {
	t.Parallel()
	var open atomic.Int32
	site := fixtures.Serve(t, fixtures.Routes{"/slow": func(http.ResponseWriter, *http.Request) {
		if open.Add(1) > 6 {
			t.Error("a seventh request is open")
		}
		time.Sleep(200 * time.Millisecond)
		open.Add(-1)
	}})
	mustRender(t, fixtures.Pool(t, render.AutoClock), site, `<script>for (let i = 0; i < 7; i++) fetch('/slow?' + i)</script>`)
	if got := len(site.Requests()); got != 7 {
		t.Errorf("the server got %d requests, want 7", got)
	}
}

func TestErrorsPrecachingAndTheScreenshotAreCut(t *testing.T) {
	t.Parallel()
	site := fixtures.Serve(t, fixtures.Routes{
		"/worker.js": file(`oninstall = e => e.waitUntil(Promise.allSettled(Array.from({length: 21}, (_, i) => fetch('/stored/' + i))))`),
	})
	page := pageOn(site, `<div style="height:10001px"></div><script>
		navigator.serviceWorker.register('/worker.js');
		navigator.locks.request('the render waits for this', () => navigator.serviceWorker.ready);
		for (let i = 0; i < 21; i++) setTimeout(() => { throw i })</script>`)
	page.Screenshot = true
	shown, err := renderWithin(t.Context(), time.Minute, fixtures.Pool(t, render.AutoClock), page)
	if err != nil || shown.Screenshot == nil {
		t.Fatalf("no screenshot, with error %v", err)
	}
	stored := strings.Count(strings.Join(site.Paths(), " "), "/stored/")
	if height := shown.Screenshot.Size.Y; len(shown.Errors) != 20 || stored != 20 || height != 10_000 {
		t.Errorf("got %d errors, %d requests of the worker and %d pixels", len(shown.Errors), stored, height)
	}
}
