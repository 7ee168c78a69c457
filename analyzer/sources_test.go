package analyzer_test

import (
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/unscripted-project/unscripted/analyzer"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/fixtures"
)

// bundle has a library on its first line, and one line of the site's own code on each of the next four.
const bundle = `const post = (query) => fetch('/graphql', {method: 'POST', body: query}).then(r => r.text()), later = (url) => setTimeout(() => fetch(url).then(r => r.text()).then(add));
post('reviews').then(add);
post('fares').then(add);
add('Caf\xe9 open on the upper deck all year');
later('/api/notices');
//# sourceMappingURL=app.js.map`

const bundleMap = `{"version": 3, "sources": ["../node_modules/client/index.js", "../src/Page.jsx"], "mappings": "AAAA;ACSA;AAUA;AAUA;AAUA",
	"sourcesContent": ["", "const path = '/api/notices'\n<p>\n  Caf&eacute; open on the\n  upper deck all year</p>"]}`

func mappedSite(t *testing.T, sourceMap string) *fixtures.Server {
	return variant{
		head: `<script defer src="/app.js"></script>`,
		routes: fixtures.Routes{
			"/app.js": fixtures.File(bundle), "/app.js.map": fixtures.File(sourceMap), "/api/notices": fixtures.File("No sailings in a gale."),
			"/graphql": func(w http.ResponseWriter, r *http.Request) {
				query, _ := io.ReadAll(r.Body)
				_, _ = io.WriteString(w, map[string]string{"reviews": review, "fares": "Children travel for half the fare."}[string(query)])
			},
		},
	}.serve(t)
}

func lostPassage(t *testing.T, result *report.Page, start string) report.Passage {
	t.Helper()
	i := slices.IndexFunc(result.Passages, func(p report.Passage) bool { return p.Lost() && strings.HasPrefix(p.Text, start) })
	if i < 0 {
		t.Fatalf("%q is not lost", start)
	}
	return result.Passages[i]
}

func TestAnOwnerIsToldTheLineOfSource(t *testing.T) {
	t.Parallel()
	result := analyzeWith(t, analyzer.Config{}, mappedSite(t, bundleMap).URL, analyzer.Options{Owner: true})
	for text, want := range map[string]string{
		"The crossing": "src/Page.jsx:10", "Children": "src/Page.jsx:20", "Café": "src/Page.jsx:3", "No sailings": "src/Page.jsx:1",
	} {
		if got := lostPassage(t, result, text).Cause.Source.String(); got != want {
			t.Errorf("%q is at %q, want %q", text, got, want)
		}
	}
	for _, loss := range result.Causes {
		if loss.Source.File != "src/Page.jsx" {
			t.Errorf("the cause %+v lacks its file", loss)
		}
	}
	for _, format := range []report.Format{report.Text, report.Markdown, report.HTML, report.CSV} {
		var written strings.Builder
		if err := format.Write(&written, result); err != nil || !strings.Contains(written.String(), "src/Page.jsx:10") {
			t.Errorf("%s does not name the line (%v)", format, err)
		}
	}
}

func TestAStrangerIsNotAskedForASourceMap(t *testing.T) {
	t.Parallel()
	site := mappedSite(t, bundleMap)
	analyzeWith(t, analyzer.Config{}, site.URL, analyzer.Options{})
	if slices.Contains(site.Paths(), "/app.js.map") {
		t.Error("the map was requested")
	}
}

func TestABrokenSourceMapCostsOnlyTheLine(t *testing.T) {
	t.Parallel()
	for _, broken := range []string{"<html>", `{"version": 3, "sources": [], "mappings": "ACSA;AAUA"}`, `{"version": 3, "mappings": "!"}`} {
		result := analyzeWith(t, analyzer.Config{}, mappedSite(t, broken).URL, analyzer.Options{Owner: true})
		if cause := lostPassage(t, result, "The crossing").Cause; cause.Kind != report.FromAPI || cause.Source.File != "" {
			t.Errorf("with %s, the cause is %+v", broken, cause)
		}
	}
}

func TestALostPassageHasItsHeadingAndSelector(t *testing.T) {
	t.Parallel()
	result := variant{
		main: `<h1>Ferry</h1>` + story + `<h2>Reviews</h2><div id="reviews"></div><h2>Fares</h2><div id=":r1:"><p></p><p class="note"></p></div>
			<h2>Notices</h2><x-notice></x-notice>`,
		script: `reviews.innerHTML = '<h3>A calm day</h3><p>First of all, the crew was kind.</p><p>Second, the tea was hot.</p>';
			document.querySelector('.note').textContent = 'Children travel for half the fare.';
			document.querySelector('x-notice').attachShadow({mode: 'open'}).innerHTML = '<div><p>No sailings in a gale.</p></div>'`,
	}.analyze(t)
	for text, want := range map[string][2]string{
		"A calm day":  {"Reviews", "#reviews > h3"},
		"Second":      {"A calm day", "#reviews > p:nth-of-type(2)"},
		"Children":    {"Fares", "body > main > div:nth-of-type(2) > p.note"},
		"No sailings": {"Notices", "body > main > x-notice"},
	} {
		if got := lostPassage(t, result, text); [2]string{got.Heading, got.Selector} != want {
			t.Errorf("%q is under %q in %q, want %q", text, got.Heading, got.Selector, want)
		}
	}
}
