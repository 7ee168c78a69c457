package render_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/unscripted-project/unscripted/fixtures"
	"github.com/unscripted-project/unscripted/render"
)

// probe writes down all that it can find of earlier pages, and then leaves as much as it can, even while it is being left.
const probe = `<!doctype html><p id=out></p><script src="/counted.js"></script><script type=module>
let finish;
navigator.locks.request('the render waits for this', () => new Promise(resolve => finish = resolve));
const found = [
	innerHeight, navigator.userActivation.hasBeenActive,
	localStorage.length, sessionStorage.length, document.cookie, window.name, history.length, history.state, document.referrer, scrollY,
	(await indexedDB.databases()).length, (await caches.keys()).length, (await navigator.serviceWorker.getRegistrations()).length,
	(await Array.fromAsync((await navigator.storage.getDirectory()).keys())).length, (await navigator.storageBuckets.keys()).length,
	await (await fetch('https://api.example/cookie', {credentials: 'include'})).text(),
];
const leave = () => { localStorage.a = sessionStorage.a = window.name = 1; document.cookie = 'a=1' };
leave();
addEventListener('pagehide', leave);
addEventListener('scroll', leave);
history.pushState(1, '', '?next');
indexedDB.open('a');
await caches.open('a');
await navigator.storageBuckets.open('a');
await (await navigator.storage.getDirectory()).getFileHandle('a', {create: true});
%s
out.textContent = 'Found ' + JSON.stringify(found);
finish?.();
</script><div style="height: 3000px"></div>`

func TestNoPageOfASeriesSeesWhatAnotherLeft(t *testing.T) {
	for name, more := range map[string]string{
		"storage":          "",
		"a service worker": `await navigator.serviceWorker.register('/worker.js')`,
		"a shared worker": `found.push(await new Promise(done => new SharedWorker(URL.createObjectURL(new Blob(
			['let n = 0; onconnect = e => e.ports[0].postMessage(n++)'], {type: 'text/javascript'}))).port.onmessage = e => done(e.data)))`,
		"another origin's frame": `found.push(await new Promise(done => {
			onmessage = e => done(e.data); document.body.append(Object.assign(document.createElement('iframe'), {src: 'https://api.example/frame'})) }))`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			site := fixtures.InMemory(fixtures.Routes{
				"/counted.js": fixtures.File("0", "Cache-Control", "max-age=3600"), "/worker.js": fixtures.File("0"),
				"/frame": fixtures.File(`<script>parent.postMessage(localStorage.length + sessionStorage.length, '*'); localStorage.a = sessionStorage.a = 1</script>`),
				"/cookie": func(w http.ResponseWriter, r *http.Request) {
					w.Header().Set("Access-Control-Allow-Origin", "https://shop.example")
					w.Header().Set("Access-Control-Allow-Credentials", "true")
					w.Header().Set("Set-Cookie", "b=1; SameSite=None; Secure; Partitioned")
					fmt.Fprint(w, r.Header.Get("Cookie"))
				},
			})
			series := fixtures.Pool(t, render.AutoClock).Series(1)
			defer series.Close()
			var first string
			for i := range 3 {
				tab := series.Open(render.Visitor{})
				shown, err := tab.Render(t.Context(), render.Page{
					URL: fmt.Sprint("https://shop.example/", i), Header: http.Header{"Content-Type": {"text/html"}}, Body: fmt.Appendf(nil, probe, more), Transport: site,
				})
				tab.Close()
				if err != nil {
					t.Fatal(err)
				}
				var found string
				for n := range shown.Root.Descendants() {
					if n.Type == html.TextNode && strings.HasPrefix(n.Data, "Found") {
						found = n.Data
					}
				}
				if i == 0 {
					first = found
				}
				if found == "" || found != first || len(site.Requests("/counted.js")) != i+1 {
					t.Errorf("page %d: %q after %q; errors %q; requests %q", i, found, first, shown.Errors, site.Paths())
				}
			}
		})
	}
}
