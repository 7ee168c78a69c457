package render_test

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/net/html"

	"github.com/unscripted-project/unscripted/fixtures"
	"github.com/unscripted-project/unscripted/render"
	"github.com/unscripted-project/unscripted/render/snapshot"
)

func TestMain(m *testing.M) {
	defer fixtures.ClosePools()
	m.Run()
}

// prelude gives each test page say(), whose word stands nowhere in the page's source.
const prelude = `<!doctype html><meta name="viewport" content="width=device-width"><body><p>Start</p>
<script>const say = (text = 'ARRI' + 'VED') => document.body.append(Object.assign(document.createElement('p'), {textContent: text}))</script>`

const (
	spacer = `<div style="height:5000px"></div>`
	// spinner is an animation that never ends.
	spinner = `<script>(function spin() { requestAnimationFrame(spin) })()</script>`
)

var (
	file     = fixtures.File
	wordFile = file("ARRIVED", "Access-Control-Allow-Origin", "*", "Access-Control-Allow-Headers", "*")
)

// lateContent lists the ways in which pages come by their text.
var lateContent = map[string]string{
	"timer":             `<script>setTimeout(say, 4000)</script>`,
	"chain of timers":   `<script>let n = 8; (function next() { say(n); setTimeout(n-- ? next : say, 1000) })()</script>`,
	"animation frames":  `<script>let n = 120; (function next() { n-- ? requestAnimationFrame(next) : say() })()</script>`,
	"chain of requests": `<script>let n = 20; (function next() { fetch('/word?' + n).then(r => r.text()).then(n-- ? next : say) })()</script>`,
	"idle callback":     `<script>requestIdleCallback(() => say())</script>`,
	"idle chain":        `<script>let n = 20; requestIdleCallback(function next(idle) { while (idle.timeRemaining() > 0); n-- ? requestIdleCallback(next) : say() })</script>`,
	"idle after scroll": spacer + `<script>onscroll = () => scrollY > 3000 && (onscroll = null, requestIdleCallback(() => say()))</script>`,
	"second animation":  spinner + `<script>setTimeout(async () => { for (let n = 0; n < 40; n++) await new Promise(requestAnimationFrame); say() }, 5000)</script>`,
	"timeline":          `<script>let time = 0, last = Date.now(); (function tick() { const gap = Date.now() - last; last += gap; (time += gap > 500 ? 0 : gap) < 5000 ? requestAnimationFrame(tick) : say() })()</script>`,
	"discarded shadows": `<script>for (let n = 0; n < 800; n++) document.createElement('p').attachShadow({mode: 'open'}).innerHTML = '<br>'.repeat(1000); say()</script>`,
	"busy wait":         `<script>for (const t = Date.now(); Date.now() - t < 30;); say()</script>`,
	"dialogs":           `<script>alert(1); confirm(2); prompt(3); onbeforeunload = () => 'stay'; say()</script>`,
	"pointer":           `<script>addEventListener('mousemove', () => say(), {once: true})</script>`,
	"key":               `<script>onkeydown = e => e.isTrusted && say()</script>`,
	"touch":             `<script>addEventListener('touchstart', () => say())</script>`,
	"wheel":             `<script>addEventListener('wheel', () => setTimeout(say, 5000))</script>`,
	"long timer":        `<script>setTimeout(say, 15000)</script>`,
	"countdown":         `<script>let n = 12; setInterval(() => --n || say(), 1000)</script>`,
	"font":              `<style>@font-face { font-family: f; src: url(/f.woff2) }</style><script>document.fonts.load('1em f').then(() => say())</script>`,
	"audio's length":    `<script>const a = new Audio('/a.mp3'); a.onloadedmetadata = () => say()</script>`,
	"video's length":    `<video src="/v.mp4" onloadedmetadata="say()"></video>`,
	"picture's size":    `<img src="/photo.jpg" onload="naturalWidth > 100 && say()">`,
	"long animation":    `<style>@keyframes a { to { opacity: 0 } }</style><hr style="animation: a 12s" onanimationend="say()">`,
	"chain of transitions": `<hr id="bar" style="width: 1px; transition: width .3s"><script>let n = 1;
		bar.ontransitionend = () => ++n > 20 ? say() : bar.style.width = n + 'px'; requestAnimationFrame(() => requestAnimationFrame(bar.ontransitionend))</script>`,
	"typed over and over": `<h1 id="h"></h1><script>let n = 0; const word = 'ARRI' + 'VED';
		setInterval(() => h.textContent = word.slice(0, 7 - Math.abs(7 - ++n % 14)), 130)</script>`,
	"image load":          `<img src="/photo.jpg" onload="say()">`,
	"slow data":           `<script>fetch('/slow').then(r => r.text()).then(say)</script>`,
	"another origin":      `<script>fetch(OTHER + '/word', {headers: {'X-Key': '1'}}).then(r => r.text()).then(say)</script>`,
	"redirected data":     `<script>fetch('/moved').then(r => r.text()).then(say)</script>`,
	"module":              `<script type="module">import('/module.js').then(m => say(m.word))</script>`,
	"worker":              `<script>setTimeout(() => { new Worker('/worker.js').onmessage = e => say(e.data) }, 1000)</script>`,
	"service worker":      `<script>navigator.serviceWorker.register('/empty.js').then(() => navigator.serviceWorker.ready).then(() => say())</script>`,
	"IndexedDB":           `<script>setTimeout(() => { indexedDB.open('db').onsuccess = () => say() }, 1000)</script>`,
	"WebGL":               `<script>document.createElement('canvas').getContext('webgl').clear(0); say()</script>`,
	"closed shadow":       `<div id="host"></div><script>host.attachShadow({mode: 'closed'}).append('ARRI' + 'VED')</script>`,
	"frame":               `<iframe src="/word"></iframe>`,
	"frame left open":     `<iframe id="ad"></iframe><script>ad.contentDocument.write('<p>Advert'); setTimeout(say, 3000)</script>`,
	"lazy frame":          spacer + `<iframe loading="lazy" src="/word"></iframe>`,
	"into view":           spacer + `<hr id="mark">` + spacer + `<script>new IntersectionObserver(([e]) => e.isIntersecting && say()).observe(mark)</script>`,
	"debounced scroll":    spacer + `<script>let t; onscroll = () => { clearTimeout(t); t = setTimeout(() => scrollY > 3000 && (onscroll = say()), 200) }</script>`,
	"inner pane":          `<div style="height:300px;overflow:auto" onscroll="scrollTop > 4000 && say()">` + spacer + `</div>`,
	"sideways pane":       `<div style="overflow:auto" onscroll="scrollLeft > 2000 && say()"><div style="width:3000px;height:100px"></div></div>`,
	"right-to-left pane":  `<div dir="rtl" style="overflow:auto" onscroll="scrollLeft < -2000 && say()"><div style="width:3000px;height:100px"></div></div>`,
	"view transition":     `<script>setTimeout(() => document.startViewTransition(() => say()), 1500)</script>`,
	"stray percent sign":  `<script src="/100%/say.js"></script>`,
	"script redirect":     `<script>setTimeout(() => location = '/late', 500)</script>`,
	"to another site":     `<script>location = OTHER + '/late'</script>`,
	"to an isolated page": `<script>location = '/isolated'</script>`,
	"meta refresh":        `<meta http-equiv="refresh" content="1; url=/late">`,
	"reload":              `<script>if (sessionStorage.seen) say(); else { sessionStorage.seen = 1; location.reload() }</script>`,
	"cookie":              `<script>fetch('/set').then(() => fetch('/echo')).then(r => r.text()).then(say)</script>`,
}

func lateSite(t *testing.T) *fixtures.Server {
	late := prelude + lateContent["timer"]
	return fixtures.Serve(t, fixtures.Routes{
		"/word": wordFile, "/moved": fixtures.Redirect("/word"), "/late": file(late), "/empty.js": file(""),
		"/100%/say.js": file("say()"),
		"/isolated":    file(late, "Cross-Origin-Opener-Policy", "same-origin"),
		"/module.js":   file(`export const word = 'ARRIVED'`), "/worker.js": file(`fetch('/word').then(r => r.text()).then(postMessage)`),
		"/set":  file("", "Set-Cookie", "word=ARRIVED"),
		"/echo": func(w http.ResponseWriter, r *http.Request) { file(r.Header.Get("Cookie"))(w, r) },
		"/slow": func(w http.ResponseWriter, r *http.Request) {
			time.Sleep(600 * time.Millisecond)
			wordFile(w, r)
		},
	})
}

func TestLateContentIsSeen(t *testing.T) {
	for name, body := range lateContent {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			fixtures.OnBothClocks(t, func(t *testing.T, pool *render.Pool) {
				site := lateSite(t)
				shown := mustRender(t, pool, site, body)
				if text := textOf(shown, shown.Root); !strings.Contains(text, "ARRIVED") || len(shown.Limits) > 0 {
					t.Errorf("the page says %q, with limits %q", text, shown.Limits)
				}
			})
		})
	}
}

func TestOnlyWhatCanCarryTextIsRequested(t *testing.T) {
	fixtures.OnBothClocks(t, func(t *testing.T, pool *render.Pool) {
		site := fixtures.Serve(t, fixtures.Routes{"/data": wordFile})
		mustRender(t, pool, site, `
			<style>@font-face { font-family: f; src: url(/font) } p { font-family: f; background: url(/background) }</style>
			<link rel="prefetch" href="/prefetch"><link rel="icon" href="/icon">
			<img src="/image"><video src="/video" autoplay></video><object data="/film.mp4"></object>
			<form id="form" action="/form"></form><a id="popup" href="/popup" target="_blank"></a>
			<script>
				fetch('/data', {method: 'POST', body: 'query'}); fetch('/delete', {method: 'DELETE'}); fetch('/photo.png');
				navigator.sendBeacon('/beacon'); open('/window'); popup.click(); form.submit(); form.requestSubmit();
				new EventSource('/events'); new WebSocket(origin.replace('http', 'ws') + '/socket');
			</script>`)
		if got := site.Requests(); len(got) != 1 || got[0].Path != "/data" || got[0].Body != "query" {
			t.Errorf("the server got %q, want only the POST to /data", site.Paths())
		}
	})
}

func TestADelayedRefreshIsNoRedirect(t *testing.T) {
	fixtures.OnBothClocks(t, func(t *testing.T, pool *render.Pool) {
		site := lateSite(t)
		byTag, byHeader := pageOn(site, `<meta http-equiv="Refresh" content="4; url=/late">`), pageOn(site, "")
		byHeader.Header.Set("Refresh", "4; url=/late")
		for _, page := range []render.Page{byTag, byHeader} {
			if _, err := renderWithin(t.Context(), 30*time.Second, pool, page); err != nil || len(site.Requests()) > 0 {
				t.Errorf("the server got %q, with error %v", site.Paths(), err)
			}
		}
	})
}

func TestTextThatChangesByItselfNeedsNoSecondReading(t *testing.T) {
	shown := mustRender(t, fixtures.Pool(t, render.AutoClock), lateSite(t),
		`<p id="clock" style="height:600px">Tick</p>`+spacer+`<script>setInterval(() => clock.textContent = Date.now(), 500)</script>`)
	if len(shown.Earlier) > 0 {
		t.Errorf("%d earlier views were kept", len(shown.Earlier))
	}
}

func TestOneScriptsRequestDoesNotHoldUpTheNext(t *testing.T) {
	var met atomic.Bool
	meeting := make(chan struct{})
	site := fixtures.Serve(t, fixtures.Routes{"/ask.js": file(`fetch('/meet?' + Math.random())`), "/meet": func(http.ResponseWriter, *http.Request) {
		select {
		case meeting <- struct{}{}:
		case <-meeting:
			met.Store(true)
		case <-time.After(2 * time.Second):
		}
	}})
	mustRender(t, fixtures.Pool(t, render.AutoClock), site, strings.Repeat(`<script defer src="/ask.js"></script>`, 5))
	if !met.Load() {
		t.Error("no two requests were open at once")
	}
}

func TestASecondTryAsksTheSiteNothingTwice(t *testing.T) {
	site := lateSite(t)
	shown := mustRender(t, fixtures.Pool(t, render.AutoClock), site, `<script src="/empty.js"></script>`+lateContent["busy wait"])
	if shown.Clock != string(render.RealClock) || len(site.Requests()) != 1 {
		t.Errorf("rendered on the %s clock with requests %q", shown.Clock, site.Paths())
	}
}

func TestTheDeviceSetsTheScreen(t *testing.T) {
	// A kept browser sets its next tab up for the last visitor, which is right only the third time.
	pool, _ := warmPool(t, render.AutoClock)
	for _, device := range []render.Device{"", render.Desktop, render.Desktop, render.Mobile} {
		want := "412 UTC en-US TestBot"
		if device == render.Desktop {
			want = "1366 UTC en-US TestBot"
		}
		tab := pool.Open(render.Visitor{Device: device, UserAgent: "TestBot"})
		shown, err := tab.Render(t.Context(), pageOn(fixtures.Serve(t, fixtures.Routes{}),
			`<script>say([innerWidth, Intl.DateTimeFormat().resolvedOptions().timeZone, navigator.language, navigator.userAgent].join(' '))</script>`))
		tab.Close()
		if err != nil {
			t.Fatal(err)
		}
		if window := shown.Boxes[shown.Root]; !strings.HasPrefix(want, fmt.Sprint(window.Width, " ")) || window.Height < 900 {
			t.Errorf("device %q: the window is %+v", device, window)
		}
		if text := textOf(shown, shown.Root); !strings.Contains(text, want) {
			t.Errorf("device %q: the page says %q, want %q", device, text, want)
		}
	}
}

func pageOn(site *fixtures.Server, body string) render.Page {
	return render.Page{
		URL: site.URL + "/", Header: http.Header{"Content-Type": {"text/html"}}, Transport: site.Client().Transport,
		Body: []byte(prelude + strings.ReplaceAll(body, "OTHER", "'"+site.OtherSite()+"'")),
	}
}

func renderWithin(ctx context.Context, limit time.Duration, pool *render.Pool, page render.Page) (*snapshot.Snapshot, error) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	tab := pool.Open(render.Visitor{UserAgent: "TestBot"})
	defer tab.Close()
	return tab.Render(ctx, page)
}

func mustRender(t *testing.T, pool *render.Pool, site *fixtures.Server, body string) *snapshot.Snapshot {
	t.Helper()
	shown, err := renderWithin(t.Context(), time.Minute, pool, pageOn(site, body))
	if err != nil {
		t.Fatal(err)
	}
	return shown
}

func textOf(shown *snapshot.Snapshot, root *html.Node) string {
	var texts []string
	for n := range root.Descendants() {
		if frame, ok := shown.Frames[n]; ok {
			texts = append(texts, textOf(shown, frame.Root))
		} else if n.Type == html.TextNode && n.Parent.Data != "script" {
			texts = append(texts, n.Data)
		}
	}
	return strings.Join(texts, " ")
}

func TestOnlyPanelsArePressedAndOnlyGETLeaves(t *testing.T) {
	fixtures.OnBothClocks(t, func(t *testing.T, pool *render.Pool) {
		site := lateSite(t)
		shown := mustRender(t, pool, site, `<main>
			<button onclick="fetch('/plain')">Buy</button>
			<form><button type="button" aria-expanded="false" onclick="fetch('/form')">Options</button></form>
			<form><div role="button" aria-expanded="false" onclick="fetch('/order')">Order</div></form>
			<label for="b" aria-expanded="false">Send</label><button id="b" autofocus onclick="fetch('/label')" onkeydown="fetch('/key')"></button>
			<button aria-expanded="false" aria-controls="cart" onclick="fetch('/cart')">Add</button><dialog id="cart"></dialog>
			<script>onkeyup = () => {}</script>
			<a href="/away" role="tab" onclick="fetch('/link')">Elsewhere</a>
			<nav><button aria-expanded="false" onclick="fetch('/menu')">Menu</button></nav>
			<button aria-expanded="false" onclick="fetch('/post', {method: 'POST'}); location = '/late'; history.back()">Leave</button>
			<details ontoggle="fetch('/word').then(r => r.text()).then(say)"><summary>More</summary></details></main>`)
		if got := site.Paths(); !slices.Equal(got, []string{"/word"}) {
			t.Errorf("the server got %q, want only /word", got)
		}
		if len(shown.Panels) != 1 || !strings.Contains(textOf(shown.Panels[0], shown.Panels[0].Root), "ARRIVED") {
			t.Errorf("%d states were kept, and none has the panel's text", len(shown.Panels))
		}
	})
}

func TestPanelsPastTheCapAreCounted(t *testing.T) {
	const panel = `<details ontoggle="append('A line that is long enough to fill the panel which holds it.')"><summary>More</summary></details>`
	shown := mustRender(t, fixtures.Pool(t, render.AutoClock), lateSite(t), strings.Repeat(panel, 65))
	if shown.UnreadPanels != 5 {
		t.Errorf("%d panels are unread, want 5", shown.UnreadPanels)
	}
}
