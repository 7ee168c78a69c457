package analyzer_test

import (
	"cmp"
	"fmt"
	"maps"
	"testing"

	"github.com/unscripted-project/unscripted/analyzer"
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

func (v variant) serve(t *testing.T) *fixtures.Server {
	routes := fixtures.Routes{"/": fixtures.File(v.html(), v.headers...)}
	maps.Copy(routes, v.routes)
	return fixtures.Serve(t, routes)
}

func (v variant) analyze(t *testing.T) *report.Page {
	return analyzeWith(t, analyzer.Config{}, v.serve(t).URL, analyzer.Options{})
}

func jsonLD(data string) string { return `<script type="application/ld+json">` + data + `</script>` }
func robotsTxt(text string) fixtures.Routes {
	return fixtures.Routes{"/robots.txt": fixtures.File(text)}
}
