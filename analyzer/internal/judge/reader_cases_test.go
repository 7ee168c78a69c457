package judge_test

import (
	"cmp"
	"net/http"
	"strings"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/fixtures"
)

const (
	addReview = `add('` + review + `')`
	farDown   = `<h1>Island ferry</h1>` + story + `<div style="height:3000px"></div><hr id="end">`
	inView    = `new IntersectionObserver(([e], o) => { if (e.isIntersecting) { o.disconnect(); ` + addReview + ` } }).observe(end)`
	fold      = `<h1>Island ferry</h1>` + story + `<button id="q" aria-expanded="false" aria-controls="a">Bicycles</button><div id="a" hidden></div>`
	waiting   = `<h1>Island ferry</h1>` + story + `<p id="slot">Loading reviews…</p>`
	closed    = "User-agent: *\nDisallow: /x/"
)

var plainIsLimited = verdicts{"chatgpt": report.Limited}

// rendering gives the verdict to the engines that run scripts, and any second one to those that do not.
func rendering(verdict report.Verdict, plain ...report.Verdict) verdicts {
	given := all(verdict)
	given["chatgpt"] = cmp.Or(plain...)
	return given
}

func withMeta(name, content string, day time.Time) variant {
	return variant{head: `<meta name="` + name + `" content="` + content + `">`, day: day}
}

func onDay(month time.Month) time.Time { return time.Date(2027, month, 1, 0, 0, 0, 0, time.UTC) }

// readerCases has each kind of fault, and after it the near misses that must stay clean.
var readerCases = map[string]findingCase{
	"after input": {variant{script: `onkeydown = () => ` + addReview}, ids{"scripted-text", "text-needs-visitor"}, all(report.Limited)},
	"after scrolling": {
		variant{main: farDown, script: `onscroll = () => { onscroll = null; ` + addReview + ` }`},
		ids{"scripted-text", "text-needs-visitor"}, all(report.Limited),
	},
	"in view": {variant{main: farDown, script: inView}, ids{"scripted-text"}, plainIsLimited},
	"in view below a full screen": {
		variant{main: `<div style="height:100vh"></div>` + farDown, script: inView},
		ids{"scripted-text", "text-needs-visitor"}, rendering(report.Unknown, report.Limited),
	},
	"slides that take turns": {
		variant{main: farDown + `<p id="slide"></p>`, script: `let n = 0; onkeydown = () => {};
			setInterval(() => slide.textContent = [...'` + review + `'].map(c => c > 'a' ? String.fromCharCode(97 + (c.charCodeAt() + n++) % 26) : c).join(''), 900)`},
		ids{"scripted-text"}, plainIsLimited,
	},
	"after a click": {
		variant{main: fold, script: `q.onclick = () => { a.hidden = false; a.textContent = '` + review + `'; q.textContent = 'Close' }`},
		ids{"scripted-text", "text-needs-visitor"}, all(report.Limited),
	},
	"served panel":     {variant{main: strings.Replace(fold, "hidden>", "hidden>"+review, 1), script: `q.onclick = () => a.hidden = false`}, nil, nil},
	"panel that posts": {variant{main: fold, script: `q.onclick = () => fetch('/a', {method: 'POST'})`}, nil, all(report.Unknown)},
	"menu button":      {variant{footer: `© Quay <button aria-expanded="false" onclick="` + addReview + `">More</button>`}, nil, nil},
	"timer too late": {
		variant{script: `setTimeout(() => document.body.insertAdjacentHTML('beforeend', '` + review + `'), 40000)`},
		nil, all(report.Unknown),
	},
	"placeholder and a late timer": {variant{main: waiting, script: `setTimeout(() => add(1), 20000)`}, nil, all(report.Unknown)},
	"late dialog":                  {variant{script: `setTimeout(() => document.body.insertAdjacentHTML('beforeend', '<dialog open>News</dialog>'), 30000)`}, nil, nil},
	"tab that is a link": {
		variant{main: `<h1>Island ferry</h1>` + story + `<a role="tab" href="?tab=a" aria-controls="a">Fares</a><div id="a"></div>`}, nil, all(report.Unknown),
	},
	"tab that is another route": {
		variant{main: fold, script: `q.onclick = () => { history.pushState(0, '', '/fares'); ` + addReview + ` }`}, nil, nil,
	},

	"error screen": {
		variant{main: longArticle, script: `document.querySelector('main').innerHTML = '<h1>Something went wrong</h1>'`},
		ids{"text-removed"}, rendering(report.Limited),
	},
	"list cut short": {
		variant{main: `<h1>Island ferry</h1>` + story + `<p class="x">` + review + `<p class="x">Dogs travel free on the open deck, and must be kept on a lead while we cast off.` +
			`<p class="x">Tickets are sold on board, and we take cards as well as cash on every sailing.`,
			script: `document.querySelectorAll('.x').forEach(p => p.remove())`},
		ids{"text-removed"}, rendering(report.Limited),
	},
	"notice for browsers without scripts": {variant{main: `<h1>Island ferry</h1>` + story + `<noscript>` + strings.Repeat(review, 4) + `</noscript>`}, nil, nil},
	"only a redirect": {
		variant{main: `Redirecting…`, script: `location = '/next'`, routes: fixtures.Routes{"/next": fixtures.File(variant{}.html())}},
		ids{"script-redirect"}, plainIsLimited,
	},
	"streamed redirect": {
		variant{head: `<meta id="r" http-equiv="refresh" content="1;url=/next">`, script: `navigation.onnavigate = e => e.preventDefault()`},
		ids{"script-redirect"}, nil,
	},
	"blank page": {variant{main: " "}, ids{"no-main-text"}, all(report.Unknown)},

	"consent wall": {
		variant{main: `<h1>Your choice</h1><p>We use cookies to pay for this site. Accept them to continue.</p><button>Accept all</button>`},
		ids{"consent-wall"}, all(report.Unknown),
	},
	"consent banner": {
		variant{footer: `© Quay<div style="position:fixed">We use cookies. Accept them to continue. <button>Accept all</button></div>`}, nil, nil,
	},
	"bot wall":             {variant{main: `<h1>One more step</h1><p>Confirm that you are not a robot.</p>`}, ids{"bot-wall"}, all(report.Unknown)},
	"article on bot walls": {variant{main: `<h1>Access denied</h1><p>“Verify you are a human”, it said.</p>` + strings.Repeat(story, 5)}, nil, nil},
	"password wall": {
		variant{main: `<form><label>Password <input type="password"></label></form>`}, ids{"password-wall"}, all(report.Excluded),
	},
	"sign-in box": {variant{main: `<h1>Island ferry</h1>` + story + `<form><input type="email"><input type="password"></form>`}, nil, nil},
	"soft 404": {
		variant{head: `<meta name="robots" content="noindex">`, main: " ", script: `add('Seite nicht gefunden', 'h1')`},
		ids{"soft-404"}, all(report.Excluded),
	},
	"record called Not Found": {variant{main: `<h1>Not Found</h1><p>Ten songs of the sea.</p><p>£24</p>`}, nil, nil},
	"glossary":                {variant{main: `<h1>404 Not Found</h1><p>This status code says that a page is missing.</p>`}, nil, nil},
	"bus 404":                 {variant{main: `<h1>404</h1>` + story}, nil, nil},
	"route":                   {variant{fragment: "#/fares", script: addReview}, ids{"hash-route", "scripted-text"}, all(report.Excluded)},
	"link to a route":         {variant{footer: `© Quay <a href="#!/fares">Fares</a>`}, ids{"hash-route"}, nil},
	"anchors and slides":      {variant{fragment: "#fares", footer: `© Quay <a href="#/2">Next</a> <a href="#!">Top</a>`}, nil, nil},
	"needs cookies": {variant{routes: fixtures.Routes{"/": func(w http.ResponseWriter, r *http.Request) {
		if len(r.Cookies()) > 0 {
			fixtures.File(variant{}.html())(w, r)
			return
		}
		w.Header().Set("Set-Cookie", "seen=1")
		fixtures.Redirect("/")(w, r)
	}}}, ids{"needs-cookies"}, all(report.Unknown)},

	"formulas": {variant{
		main:   `<h1>Island ferry</h1><p id="f">If \(v\) is the speed and \(t\) the time, the way is $s = v t$ long.</p>`,
		script: `f.innerHTML = f.innerHTML.replace(/\\\(.+?\\\)|\$.+?\$/g, '<span class="katex">σπ</span>')`,
	}, nil, nil},
	"dates in local form": {variant{
		main:   `<h1>Island ferry</h1><p>From <time id="t" datetime="2026-05-01">1.5.</time></p><p id="d">Until 2026-09-30</p><p id="n"></p>`,
		script: `t.textContent = 'seven months ago'; d.textContent = 'Until Wednesday, 30 September 2026'; n.textContent = '29. Dezember 2026'`,
	}, nil, nil},
	"another date": {
		variant{main: `<h1>Ferry</h1><p id="d">Until 2026-09-30</p>`, script: `d.textContent = 'Until 12 October 2026'`},
		ids{"scripted-text"}, plainIsLimited,
	},
	"skip link": {variant{script: `document.body.insertAdjacentHTML('afterbegin', '<a href="#m">Skip to the main content</a>')`}, nil, nil},
	"served price repeated": {
		variant{main: longArticle + `<p>€49</p><p>Total with your extras <b id="t"></b></p>`, script: `t.textContent = '€49'`}, nil, nil,
	},

	"script crashes":        {variant{main: waiting, script: `null.reviews`}, ids{"script-failed"}, nil},
	"harmless crash":        {variant{script: `null.reviews`}, nil, nil},
	"widget does not load":  {variant{main: waiting, head: `<script src="https://w.example/x/w.js"></script>`, routes: robotsTxt(closed)}, nil, all(report.Unknown)},
	"counter does not load": {variant{main: waiting, head: `<script src="https://w.example/x/counter.js"></script>`, routes: robotsTxt(closed)}, nil, nil},
	"table from a socket": {
		variant{main: `<h1>Island ferry</h1>` + story + `<table id="times"></table>`, script: `new WebSocket('wss://ferry.example/s')`},
		nil, all(report.Unknown),
	},
	"false figure": {variant{main: longArticle + `<p>We sail <b id="n">0</b> times a day.</p>`, script: `n.textContent = 14`}, ids{"false-figure"}, nil},
	"live counter": {variant{main: longArticle + `<p>Read <b id="n">1,204</b> times.</p>`, script: `n.textContent = '1,207'`}, nil, nil},
	"streamed": {variant{
		main: `<p id="l">Loading…</p>`, footer: `© Quay</footer><div hidden id="S:0"><div><h1>Island ferry</h1>` + story + `</div></div>`,
		script: `l.replaceWith(document.getElementById('S:0').firstChild)`,
	}, ids{"streamed-hidden"}, nil},
	"struck-out price": {variant{
		main: `<h1>Season ticket</h1><p><span style="text-decoration:line-through">£80</span> £64<sup>99</sup></p>` + story,
		head: jsonLD(`{"@context": "https://schema.org", "@type": "Product", "name": "Season ticket", "offers": {"price": 80, "priceCurrency": "GBP"}}`),
	}, ids{"markup-contradicts"}, nil},
	"raised cents": {variant{
		main: `<h1>Season ticket</h1><p><del>£80</del> £64<sup>99</sup></p>` + story,
		head: jsonLD(`{"@context": "https://schema.org", "@type": "Product", "name": "Season ticket", "offers": {"price": 64.99, "priceCurrency": "GBP"}}`),
	}, nil, nil},

	"canonical after a div":   {variant{head: `<div></div><link rel="canonical" href="/">`}, ids{"canonical-misplaced"}, nil},
	"canonical after a pixel": {variant{head: `<noscript><img src="/p.gif"></noscript><link rel="canonical" href="https://www.ferry.example/">`}, nil, nil},
	"canonical elsewhere":     {variant{head: `<link rel="canonical" href="https://draft.example/">`}, ids{"canonical-elsewhere"}, nil},
	"two canonicals": {
		variant{head: `<link rel="canonical" href="/">`, headers: []string{"Link", `</a>; rel="canonical"`}}, ids{"canonical-conflict"}, nil,
	},
	"one canonical twice": {variant{head: `<link rel="canonical" href="/"><link rel="canonical" href="https://ferry.example/">`}, nil, nil},

	"grounding to come": {withMeta("Bingbot", "ai-grounding:disallow", onDay(time.January)), ids{"rule-changes"}, nil},
	"grounding refused": {withMeta("Bingbot", "ai-grounding:disallow", onDay(time.February)), ids{"withdrawn"}, verdicts{"copilot": report.Excluded}},
	"training refused":  {withMeta("Bingbot", "ai-training:disallow, ai-grounding:disallowextended", onDay(time.March)), nil, nil},
	"noarchive lapsed":  {withMeta("robots", "noarchive", onDay(time.March)), nil, nil},
	"expired": {
		withMeta("robots", "unavailable_after: Friday, 25 Dec 2026 15:00:00 GMT", today),
		ids{"withdrawn"}, verdicts{"google": report.Excluded, "gemini": report.Excluded},
	},
	"will expire": {withMeta("robots", "unavailable_after: 2027-06-01", today), ids{"rule-changes"}, nil},
	"noindex after unknown rules": {
		variant{headers: []string{"X-Robots-Tag", "tdm-reservation: 1, future:none, noindex"}}, ids{"noindex"},
		verdicts{"google": report.Excluded, "gemini": report.Excluded, "copilot": report.Excluded, "apple": report.Excluded, "claude": report.Excluded, "yandex": report.Excluded},
	},
	"noindex for another":  {variant{headers: []string{"X-Robots-Tag", "slurp: nofollow, noindex"}}, nil, nil},
	"index wins at Yandex": {withMeta("yandex", "noindex, all", today), nil, verdicts{"yandex": report.Eligible}},
	"Yandex group":         {variant{routes: robotsTxt("User-agent: Yandex\nDisallow: /")}, ids{"robots-blocks-search"}, verdicts{"yandex": report.Excluded}},
	"shared opt-out":       {variant{routes: robotsTxt("User-agent: __usage_ai-training\nDisallow: /")}, ids{"rule-changes"}, nil},
	"paid": {
		variant{head: jsonLD(`{"@context": "https://schema.org", "@type": "WebPage", "isAccessibleForFree": false}`)},
		ids{"quoting-limited"}, verdicts{"apple": report.Limited},
	},
}
