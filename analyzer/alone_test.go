package analyzer_test

import (
	"math/rand/v2"
	"net/http"
	"slices"
	"testing"

	"github.com/unscripted-project/unscripted/analyzer"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/fixtures"
)

// The pages of one crawl share a tab. Each kind of page must fare there as it does in a new one, whichever came before it.
func TestAPageScoresTheSameAloneAndInACrawl(t *testing.T) {
	t.Parallel()
	const tall = `<style>main { padding-bottom: 3000px }</style>`
	later := func(when string) string { return `const say = () => add('` + review + `'); ` + when }
	pages := map[string]variant{
		"/plain":    {},
		"/stores":   {script: later(`if (localStorage.a || sessionStorage.a || document.cookie || name) say(); localStorage.a = sessionStorage.a = name = 1; document.cookie = 'a=1'`)},
		"/stores2":  {script: later(`if (localStorage.a || sessionStorage.a || document.cookie || name) say(); onpagehide = () => localStorage.a = sessionStorage.a = 1`)},
		"/timer":    {script: later(`setTimeout(say, 9000)`)},
		"/frames":   {script: later(`let n = 0; (function draw() { n++ < 20 ? requestAnimationFrame(draw) : say() })()`)},
		"/input":    {script: later(`addEventListener('mousemove', say, {once: true})`)},
		"/scroll":   {head: tall, script: later(`addEventListener('scroll', say, {once: true})`)},
		"/observer": {head: tall, script: later(`new IntersectionObserver(([e], o) => e.isIntersecting && (o.disconnect(), say())).observe(document.querySelector('footer'))`)},
		"/panel":    {main: `<h1>Ferry</h1>` + story + `<details><summary>Reviews</summary></details>`, script: later(`document.querySelector('details').ontoggle = say`)},
		"/script":   {head: `<script defer src="/app.js"></script>`},
		"/script2":  {head: `<script defer src="/app.js"></script>`},
	}
	routes := fixtures.Routes{"/app.js": fixtures.File(later("say()"), "Cache-Control", "max-age=3600")}
	var paths []string
	for path, page := range pages {
		routes[path], paths = fixtures.File(page.html()), append(paths, path)
	}
	site := fixtures.Serve(t, http.Handler(routes))
	gist := func(p report.CrawledPage) string {
		return asJSON(p.Survival) + asJSON(p.Engines) + asJSON(p.Lost) + asJSON(p.Render)
	}
	alone := map[string]string{}
	for _, path := range paths {
		alone[site.URL+path] = gist(analyzeWith(t, analyzer.Config{}, site.URL+path, analyzer.Options{}).Gist())
	}
	slices.Sort(paths)
	for seed := range uint64(2) {
		rand.New(rand.NewPCG(seed, 1)).Shuffle(len(paths), func(i, j int) { paths[i], paths[j] = paths[j], paths[i] })
		result := crawl(t.Context(), t, site.URL, analyzer.CrawlOptions{Owner: true, URLs: paths, Parallel: int(seed) + 1})
		if len(result.Pages) != len(pages) {
			t.Fatalf("%d pages were read", len(result.Pages))
		}
		for _, page := range result.Pages {
			if gist(page) != alone[page.URL] {
				t.Errorf("in the order %q, %s gives\n%s\nand alone\n%s", paths, page.URL, gist(page), alone[page.URL])
			}
		}
	}
}
