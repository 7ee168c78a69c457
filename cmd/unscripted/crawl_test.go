package main

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/unscripted-project/unscripted/cmd/internal/server"
	"github.com/unscripted-project/unscripted/cmd/internal/store"
	"github.com/unscripted-project/unscripted/fixtures"
)

func TestCrawlAFolderGateItAndCompareIt(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	site, before, after := filepath.Join(dir, "site"), filepath.Join(dir, "before.json"), filepath.Join(dir, "after.json")
	if err := os.CopyFS(site, os.DirFS(shop)); err != nil {
		t.Fatal(err)
	}
	unscripted(t, "crawl", "--from", site, "--fail-under", "60", "-o", before).want(t, 0)
	_ = os.WriteFile(filepath.Join(site, "about.html"), []byte(`<body><script>document.write('We make kettles by hand.')</script>`), 0o600)
	unscripted(t, "crawl", "--from", site, "--fail-under", "60", "-o", after).want(t, exitGateFailed, "/about.html: the score, 0, is under 60")

	unscripted(t, "diff", before, before).want(t, 0, "Nothing changed")
	unscripted(t, "diff", before, after).want(t, exitGateFailed, "/about.html: Survival: 100/100 → 0/100")
	for _, format := range []string{"text", "markdown", "csv"} {
		unscripted(t, "report", after, "--format", format).want(t, 0, "/about.html", "scripted-text")
	}
	unscripted(t, "report", after, "--format", "html").want(t, 0, "/about.html", "Text that needs JavaScript")
}

func TestAPageGetsItsTurnDuringACrawl(t *testing.T) {
	t.Parallel()
	api, site := start(t, "serve", newDatabase(t), "--workers", "1"), fixtures.Serve(t, fixtures.Site("shop"))
	crawl := api.submit(fmt.Sprintf(`{"url": %q, "kind": "crawl", "max_pages": 3}`, site.URL))
	untilAsked(t, site, "/")
	api.wantFullScore(api.submit(urlBody(site.URL + "/legal.html")))
	if a := decode[server.Analysis](api.call("GET /v1/analyses/"+crawl, "")); a.State != store.Running {
		t.Errorf("the page waited for the crawl, which is %s", a.State)
	}
	api.call("GET /v1/analyses/"+crawl, "", "Prefer", "wait=120").want(200, `"kind":"crawl"`, `"pages":[{`)
	api.call("GET /analyses/"+crawl, "").want(200, "Site crawl", "Analyze again")
	api.call("POST /v1/analyses", `{"url": "localhost", "kind": "crawl", "expect": ["kettle"]}`).want(422, "does not apply")
}

func TestACrawlIsGatedOnFindingsAndOnPagesThatFailed(t *testing.T) {
	t.Parallel()
	site := fixtures.Serve(t, fixtures.Routes{"/": fixtures.File(plainPage + `<a href="/down">More</a>`), "/down": fixtures.Status(500, "")})
	crawl := []string{"crawl", site.URL, "--allow-net", "127.0.0.1", "--delay", "0"}
	unscripted(t, append(crawl, "--no-render", "--fail-on", "critical")...).want(t, exitGateFailed, "critical finding page-error")
	unscripted(t, append(crawl, "--no-render", "--fail-on", "critical", "--ignore", "page-error")...).want(t, 0)
	unscripted(t, append(crawl, "--fail-under", "1")...).want(t, exitGateFailed, "/down: there is no score")
}

func TestQuestionsInTheService(t *testing.T) {
	t.Parallel()
	site := fixtures.Serve(t, fixtures.Routes{"/": fixtures.File(`<!doctype html><main><h1>Ferry</h1><p>The crossing takes half an hour.</p></main>
		<script>document.querySelector('main').insertAdjacentHTML('beforeend', '<p>Bicycles travel free on the lower deck.</p>')</script>`)})
	api := start(t, "serve", newDatabase(t), "--own-site", site.URL)
	const body = `{"url": %q, "kind": "answers", "questions": ["bicycles", "crossing"], "counts": [%d, 10]}`
	id := api.submit(fmt.Sprintf(body, site.URL, 30))
	api.await(id)
	api.call("GET /v1/analyses/"+id+"/report?format=markdown", "").want(200, "75% of the demand", "Bicycles travel free", "needs JavaScript")
	api.call("POST /v1/analyses", fmt.Sprintf(body, site.URL, 1<<62)).want(422, "count")
}

func TestAReportNamesTheExpectedTextThatIsMissing(t *testing.T) {
	t.Parallel()
	api, site := start(t, "serve", newDatabase(t)), fixtures.Serve(t, fixtures.Routes{"/": fixtures.File("<!doctype html><p>Hourly ferries")})
	id := api.submit(fmt.Sprintf(`{"url": %q, "no_render": true, "expect": ["Hourly", "Night buses"]}`, site.URL))
	api.await(id)
	api.call("GET /analyses/"+id, "").want(200, "expected text “Night buses”").wantNo("expected text “Hourly”")
}
