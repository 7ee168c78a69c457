package judge_test

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"strings"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/fixtures"
)

const (
	story   = `<p>The ferry leaves the north quay on the hour and takes twenty minutes to reach the island, where a bus for the village meets every sailing.</p>`
	review  = `The crossing was calm and the crew found room for both of our bicycles.`
	addText = `const add = (text, tag = 'p') => document.querySelector('main').append(Object.assign(document.createElement(tag), {textContent: text}));`
)

// A variant is a clean page with something changed.
type variant struct {
	lang, title, head, main, footer, script string
	headers                                 []string
	routes                                  fixtures.Routes
	noInlineScript                          bool
	fragment                                string
	// day is that of the analysis, if it is not today.
	day time.Time
}

func (v variant) html() string {
	script := "<script>" + addText + v.script + "</script>"
	if v.noInlineScript {
		script = ""
	}
	return fmt.Sprintf(`<!doctype html><html %s><head><title>%s</title>%s</head><body><main>%s</main><footer>%s</footer>%s`,
		cmp.Or(v.lang, `lang="en"`), cmp.Or(v.title, "Island ferry"), v.head, cmp.Or(v.main, "<h1>Island ferry</h1>"+story),
		cmp.Or(v.footer, "© North Quay Ferries Ltd"), script)
}

func (v variant) site() fixtures.Routes {
	routes := fixtures.Routes{"/": fixtures.File(v.html(), v.headers...)}
	maps.Copy(routes, v.routes)
	return routes
}

func robotsTxt(text string) fixtures.Routes {
	return fixtures.Routes{"/robots.txt": fixtures.File(text)}
}

func jsonLD(data string) string { return `<script type="application/ld+json">` + data + `</script>` }

// fromAPI loads the review through a script of the site.
func fromAPI(robots, script string) variant {
	return variant{head: `<script defer src="/app.js"></script>`, routes: fixtures.Routes{
		"/robots.txt": fixtures.File(robots), "/api/reviews": fixtures.File(`["` + review + `"]`),
		"/app.js": fixtures.File(`fetch('/api/reviews').then(r => r.json()).then(([text]) => add(text));` + script),
	}}
}

var (
	threeMB     = "/*" + strings.Repeat(" ", 3<<20) + "*/"
	longArticle = "<h1>Island ferry</h1>" + strings.Repeat(story, 20)
	asArticle   = `<meta property="og:type" content="article">`
)

type (
	ids []string
	// verdicts holds those of the engines in [checked] that are not eligible.
	verdicts map[string]report.Verdict
)

// checked has one engine for each way of reading a page.
var checked = []string{"chatgpt", "google", "gemini", "copilot", "apple"}

func all(verdict report.Verdict) verdicts {
	same := verdicts{}
	for _, id := range checked {
		same[id] = verdict
	}
	return same
}

var today = time.Date(2026, time.December, 29, 12, 0, 0, 0, time.UTC)

// A findingCase gives all of a page's findings, and its verdicts.
type findingCase struct {
	variant
	findings ids
	verdicts verdicts
}

var findingCases = map[string]findingCase{
	"clean": {variant{}, nil, nil},
	"training opt-outs": {
		variant{routes: robotsTxt("User-agent: GPTBot\nUser-agent: Applebot-Extended\nDisallow: /")},
		nil, nil,
	},
	"Google-Extended": {
		variant{routes: robotsTxt("User-agent: Google-Extended\nDisallow: /")},
		ids{"robots-blocks-search"}, verdicts{"gemini": report.Excluded},
	},
	"Apple follows": {
		variant{routes: robotsTxt("User-agent: Googlebot\nDisallow: /")},
		ids{"robots-blocks-search"}, verdicts{"google": report.Excluded, "gemini": report.Excluded, "apple": report.Excluded},
	},
	"only we are barred": {
		variant{routes: robotsTxt("User-agent: *\nDisallow: /\nUser-agent: bingbot\nAllow: /")},
		ids{"robots-blocks-search"}, verdicts{"chatgpt": report.Excluded, "google": report.Excluded, "gemini": report.Excluded, "copilot": report.Unknown, "apple": report.Excluded},
	},
	"long robots.txt": {
		variant{routes: robotsTxt(strings.Repeat("# note\n", 80_000))},
		ids{"robots-too-large"}, nil,
	},
	"robots.txt fails": {
		variant{routes: fixtures.Routes{"/robots.txt": fixtures.Status(503, "")}},
		ids{"robots-unavailable"}, all(report.Unknown),
	},
	"not found": {variant{routes: fixtures.Routes{"/": http.NotFound}}, ids{"page-error"}, all(report.Excluded)},
	"forbidden": {
		variant{routes: fixtures.Routes{"/": fixtures.Status(403, "")}},
		ids{"bot-blocked"}, all(report.Unknown),
	},

	"none": {
		variant{head: `<meta name="Robots" content="NONE">`},
		ids{"noindex"}, verdicts{"google": report.Excluded, "gemini": report.Excluded, "copilot": report.Excluded, "apple": report.Excluded},
	},
	"no image preview": {
		variant{head: `<meta name="robots" content="max-image-preview: none, max-snippet:-1">`},
		nil, nil,
	},
	"header for one": {
		variant{headers: []string{"X-Robots-Tag", "max-video-preview: 0, googlebot: nofollow, noindex"}},
		ids{"noindex"}, verdicts{"google": report.Excluded, "gemini": report.Excluded},
	},
	"scripted noindex": {
		variant{script: `document.head.insertAdjacentHTML('beforeend', '<meta name=bingbot content=noindex>')`},
		ids{"noindex", "directives-differ"}, verdicts{"copilot": report.Excluded},
	},
	"noarchive": {
		variant{head: `<meta name="robots" content="noarchive">`},
		ids{"noarchive", "rule-changes"}, verdicts{"copilot": report.Excluded},
	},
	"nocache wins": {
		variant{head: `<meta name="robots" content="noarchive nocache">`},
		ids{"quoting-limited", "rule-changes"}, verdicts{"copilot": report.Limited},
	},
	"nosnippet": {
		variant{head: `<meta name="robots" content="nosnippet">`},
		ids{"quoting-limited"}, verdicts{"google": report.Limited, "gemini": report.Limited, "apple": report.Limited},
	},
	"max-snippet": {
		variant{head: `<meta name="robots" content="max-snippet:0">`},
		ids{"quoting-limited"}, verdicts{"google": report.Limited, "gemini": report.Limited},
	},
	"data-nosnippet": {
		variant{main: `<h1>Ferry</h1><div data-nosnippet="false">` + story + `</div>`},
		ids{"quoting-limited"}, verdicts{"google": report.Limited, "gemini": report.Limited, "copilot": report.Limited},
	},
	"data-nosnippet on a p": {variant{main: `<h1>Ferry</h1><p data-nosnippet>` + review}, nil, nil},
	"text past the cut-off": {
		variant{head: "<style>" + threeMB + "</style>"},
		ids{"page-too-large"}, verdicts{"google": report.Limited, "gemini": report.Limited},
	},
	"data past the cut-off": {variant{script: threeMB}, nil, nil},
	"text from an API":      {fromAPI("", ""), ids{"scripted-text"}, verdicts{"chatgpt": report.Limited}},
	"API denied": {
		fromAPI("User-agent: bingbot\nDisallow: /api/", ""),
		ids{"scripted-text", "resource-denied"}, verdicts{"chatgpt": report.Limited, "copilot": report.Limited},
	},
	"loader denied": {
		fromAPI("User-agent: bingbot\nDisallow: /*.js", ""),
		ids{"scripted-text", "resource-denied"}, verdicts{"chatgpt": report.Limited, "copilot": report.Limited},
	},
	"API denied to us too": {
		fromAPI("User-agent: *\nDisallow: /api/", ""),
		ids{"resource-denied"}, all(report.Unknown),
	},
	"loader too large": {
		fromAPI("", threeMB),
		ids{"scripted-text", "resource-too-large"}, verdicts{"chatgpt": report.Limited, "google": report.Limited, "gemini": report.Limited},
	},
	"only a cart is denied": {
		variant{script: `fetch('/cart.js')`, routes: robotsTxt("User-agent: *\nDisallow: /cart")},
		nil, nil,
	},
	"a script is missing": {
		variant{head: `<script src="/gone.js"></script>`},
		ids{"request-failed"}, nil,
	},
	"scripted headline": {
		variant{main: strings.Repeat(story, 20), script: `add('Ferry', 'h1')`},
		ids{"scripted-headline"}, verdicts{"chatgpt": report.Limited},
	},
	"scripted price": {
		variant{main: longArticle, script: `add('Return: 12,50 €')`},
		ids{"scripted-price"}, verdicts{"chatgpt": report.Limited},
	},
	"price only reformatted": {
		variant{main: longArticle + `<p id="fare">Return fare 12.5 EUR</p>`, script: `fare.textContent = 'Return fare €12,50'`},
		nil, nil,
	},
	"script redirect": {
		variant{script: `location = '/next'`, routes: fixtures.Routes{"/next": fixtures.File(review)}},
		ids{"script-redirect"}, rendering(report.Limited),
	},
	"emptied": {
		variant{script: `document.querySelector('main').remove(); missing()`},
		ids{"text-removed"}, rendering(report.Limited),
	},

	"another item's price": {
		variant{main: longArticle + `<p id="adult">Adult return $29</p><p>Family $49</p>`, script: `adult.textContent = 'Adult return $49'`},
		ids{"scripted-price"}, verdicts{"chatgpt": report.Limited},
	},
	"script past the cut-off": {
		variant{head: "<style>" + threeMB + "</style>", main: " ", script: `add('` + review + `')`},
		ids{"scripted-text", "page-too-large"}, verdicts{"chatgpt": report.Limited, "google": report.Limited, "gemini": report.Limited},
	},
	"only script denied": {variant{
		head: `<script id="data" type="application/json">"` + review + `"</script><script defer src="/app.js"></script>`, noInlineScript: true,
		routes: fixtures.Routes{"/robots.txt": fixtures.File("User-agent: bingbot\nDisallow: /app"), "/app.js": fixtures.File(addText + `add(JSON.parse(data.text))`)},
	}, ids{"scripted-text", "resource-denied"}, verdicts{"chatgpt": report.Limited, "copilot": report.Limited}},
	"idle script denied": {variant{
		head: `<script src="/stats.js"></script>`, script: `fetch('/a' + 'pi/r').then(r => r.text()).then(add)`,
		routes: fixtures.Routes{"/robots.txt": fixtures.File("User-agent: bingbot\nDisallow: /stats"), "/stats.js": fixtures.File("1"), "/api/r": fixtures.File(review)},
	}, ids{"scripted-text"}, verdicts{"chatgpt": report.Limited}},
	"redirect denied": {variant{routes: fixtures.Routes{
		"/robots.txt": fixtures.File("User-agent: bingbot\nDisallow: /$"), "/": fixtures.Redirect("/new"), "/new": fixtures.File(variant{}.html()),
	}}, ids{"robots-blocks-search"}, verdicts{"copilot": report.Excluded}},
	"rule in noscript": {
		variant{head: `<noscript><meta name="bingbot" content="noindex"></noscript>`},
		ids{"noindex"}, verdicts{"copilot": report.Excluded},
	},
	"markup filled in": {variant{
		head:   jsonLD(`{"@context": "https://schema.org", "@type": "Recipe", "name": "Stew"}`),
		script: `const ld = document.querySelector('[type*=ld]'); ld.text = ld.text.replace('}', ', "image": "/stew.jpg"}')`,
	}, ids{"markup-scripted"}, nil},

	"canonical replaced": {
		variant{head: `<link id="c" rel="canonical" href="/">`, script: `c.href = '/other'`},
		ids{"canonical-differs"}, nil,
	},
	"scripted title":   {variant{script: `document.title = 'Timetable'`}, ids{"scripted-metadata"}, nil},
	"counter in title": {variant{script: `document.title = '(2) ' + document.title`}, nil, nil},
	"scripted links": {
		variant{script: `document.querySelector('footer').innerHTML += [1, 2, 3].map(n => '<a href=/p' + n + '>Page</a>')`},
		ids{"scripted-links"}, nil,
	},
	"no charset":       {variant{headers: []string{"Content-Type", "text/html"}}, ids{"charset-undeclared"}, nil},
	"Latin-1 as UTF-8": {variant{main: "<h1>Island ferry and caf\xe9</h1>" + story}, ids{"charset-wrong"}, nil},
	"Cyrillic as UTF-8": {
		variant{main: "<h1>Island ferry</h1>" + story + "<p>" + strings.Repeat("\xef\xe0\xf0\xee\xec ", 40)},
		ids{"charset-wrong"}, all(report.Unknown),
	},

	"broken JSON-LD": {variant{head: jsonLD(`{"@type": "Event" "name"`)}, ids{"markup-invalid"}, nil},
	"incomplete JSON-LD": {
		variant{head: jsonLD(`{"@context": "https://schema.org", "@type": "Event", "name": "Regatta"}`)},
		ids{"markup-incomplete"}, nil,
	},
	"wrong price": {variant{
		main: `<h1>Season ticket</h1><p>£240.00</p>` + story,
		head: jsonLD(`{"@context": "https://schema.org", "@type": "Product", "name": "Season ticket", "offers": {"price": 199, "priceCurrency": "GBP"}}`),
	}, ids{"markup-contradicts"}, nil},
	"scripted markup": {
		variant{script: `document.querySelector('footer').innerHTML += '<i itemscope itemtype="https://schema.org/Thing"></i>'`},
		ids{"markup-scripted"}, nil,
	},

	"contact page is a shell": {
		variant{footer: `<a href="/c">Contact</a>`, routes: fixtures.Routes{"/c": fixtures.File(`<div id="app">Loading…</div><script src="/a.js"></script>`)}},
		ids{"related-page-shell"}, nil,
	},
	"contact page is a form": {
		variant{footer: `<a href="/c">Contact</a>`, routes: fixtures.Routes{"/c": fixtures.File(`<form><textarea></textarea></form><script></script>`)}},
		nil, nil,
	},
	"contact page is gone": {variant{footer: `<a href="/c">Contact</a>`}, ids{"related-page-broken"}, nil},
	"mistyped VAT number":  {variant{footer: `VAT number: GB123456789`}, ids{"identifier-invalid"}, nil},
	"misdialling link":     {variant{footer: `<a href="tel:+442079460132">+44 20 7946 0123</a>`}, ids{"phone-link-wrong"}, nil},
	"phone link":           {variant{footer: `<a href="tel:+442079460123">+44 (0)20 7946 0123</a>`}, nil, nil},
	"nobody behind it":     {variant{footer: " "}, ids{"publisher-missing"}, nil},

	"starter title":  {variant{title: "React App"}, ids{"title-missing"}, nil},
	"no headline":    {variant{main: story + story}, ids{"headline-missing"}, nil},
	"no language":    {variant{lang: " "}, ids{"language-missing"}, nil},
	"wrong language": {variant{lang: `lang="ru"`}, ids{"language-wrong"}, nil},
	"no author":      {variant{head: asArticle, main: longArticle + "<p>3 May 2026</p>"}, ids{"author-missing"}, nil},
	"no date": {
		variant{head: asArticle, main: longArticle + "<p>By The harbour office</p>"},
		ids{"date-missing"}, nil,
	},
}
