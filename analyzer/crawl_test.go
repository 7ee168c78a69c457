package analyzer_test

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/unscripted-project/unscripted/analyzer"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/fixtures"
	"github.com/unscripted-project/unscripted/render"
)

func crawl(ctx context.Context, t *testing.T, url string, options analyzer.CrawlOptions) *report.Crawl {
	t.Helper()
	a, err := analyzer.New(analyzer.Config{AllowNets: fixtures.Loopback, Pool: fixtures.Pool(t, render.AutoClock)})
	if err != nil {
		t.Fatal(err)
	}
	options.Delay = cmp.Or(options.Delay, time.Millisecond)
	result, err := a.Crawl(ctx, url, options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestACrawlGroupsItsFindingsByTemplate(t *testing.T) {
	t.Parallel()
	home := variant{
		head:   `<meta name="viewport" content="width=device-width">`,
		footer: `© Ferries <a href="/trip/island">Island</a> <a href="/trip/seals">Seals</a> <a href="/contact">Contact</a>`,
		script: `document.querySelector('footer').innerHTML += '<a href="/offers">Offers</a>'; if (innerWidth > 800) add('Coaches may park on the south quay.')`,
		routes: fixtures.Routes{
			"/trip.js": fixtures.File(`fetch('/api' + location.pathname + '/reviews').then(r => r.text()).then(add)`),
			"/offers":  fixtures.File(variant{}.html()), "/contact": fixtures.File(variant{head: `<meta name="robots" content="noindex">`}.html()),
			"/sitemap.xml": fixtures.File(`<urlset><url><loc>/contact</loc></url></urlset>`),
		},
	}
	for _, name := range []string{"island", "seals"} {
		home.routes["/trip/"+name] = fixtures.File(variant{head: `<script defer src="/trip.js"></script>`}.html())
		home.routes["/api/trip/"+name+"/reviews"] = fixtures.File(review)
	}
	site := home.serve(t)
	result := crawl(t.Context(), t, site.URL, analyzer.CrawlOptions{BothDevices: true, Screenshot: true})

	var got []string
	for _, finding := range result.Findings {
		got = append(got, finding.Title)
	}
	want := []string{
		"/contact: noindex keeps the page out of Claude, Google Search, Gemini, Copilot, Apple, Amazon and Yandex",
		"2 pages under /trip/ lose 32% of their text, on average, to GET /api/trip/*/reviews",
		"/: The mobile page lacks text that the desktop page shows",
		"Pages that only scripted links lead to: 1",
		"Sitemap entries that say noindex: 1",
	}
	if !slices.Equal(got, want) {
		t.Errorf("findings:\n%s", strings.Join(got, "\n"))
	}
	if len(result.Templates) != 1 || result.Templates[0].Name != "2 pages under /trip/" || len(result.Templates[0].Picture.Marks) == 0 {
		t.Errorf("%d templates have a picture", len(result.Templates))
	}
	if once := site.Requests("/robots.txt", "/", "/contact", "/trip/seals", "/trip.js"); len(once) != 5 {
		t.Errorf("requests = %q", site.Paths())
	}
}

func TestACrawlThatIsCutShortKeepsWhatItHas(t *testing.T) {
	t.Parallel()
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	site := variant{footer: `<a href="/next">Next</a>`, routes: fixtures.Routes{"/next": func(w http.ResponseWriter, r *http.Request) {
		interrupt()
		fixtures.Hang(w, r)
	}}}.serve(t)
	for reason, result := range map[string]*report.Crawl{
		"interrupted": crawl(ctx, t, site.URL, analyzer.CrawlOptions{NoRender: true}),
		"time limit":  crawl(t.Context(), t, site.URL, analyzer.CrawlOptions{NoRender: true, Timeout: time.Minute, Delay: time.Hour}),
	} {
		if !result.Incomplete || !strings.Contains(result.IncompleteReason, reason) || len(result.Pages) != 1 || result.Outcome != report.Analyzed {
			t.Errorf("%s: %+v", reason, result)
		}
	}
}

func TestTheLinksBehindAMetaRefreshAreNotScripted(t *testing.T) {
	t.Parallel()
	site := fixtures.Serve(t, fixtures.Routes{
		"/":   fixtures.File(`<!doctype html><meta http-equiv=refresh content="0; url=/en">`),
		"/en": fixtures.File(variant{footer: `<a href="/fares">Fares</a>`}.html()), "/fares": fixtures.File(variant{}.html()),
	})
	result := crawl(t.Context(), t, site.URL, analyzer.CrawlOptions{})
	if len(result.Pages) != 3 || slices.ContainsFunc(result.Pages, func(p report.CrawledPage) bool { return p.OnlyByScript }) {
		t.Errorf("%+v", result.Pages)
	}
}

// A failingGate grants one turn.
type failingGate struct{ used bool }

func (g *failingGate) Enter(context.Context, string) (func(time.Duration), error) {
	if g.used {
		return nil, errors.New("the database is gone")
	}
	g.used = true
	return func(time.Duration) {}, nil
}

func TestAFailureOfTheSetUpLosesNoPage(t *testing.T) {
	t.Parallel()
	site, gate := variant{}.serve(t), &failingGate{}
	a, err := analyzer.New(analyzer.Config{AllowNets: fixtures.Loopback, Gate: gate})
	if err != nil {
		t.Fatal(err)
	}
	options := analyzer.CrawlOptions{NoRender: true, Delay: time.Millisecond}
	if result, err := a.Crawl(t.Context(), site.URL, options); err != nil || len(result.Pages) != 1 || result.IncompleteReason != "the database is gone" {
		t.Errorf("%+v, %v", result, err)
	}
	if _, err := a.Crawl(t.Context(), site.URL, options); err == nil {
		t.Error("with no page read, there is no error")
	}
}

func TestAFailureOfTheSetUpLosesNoCardAndNoPicture(t *testing.T) {
	t.Parallel()
	site := fixtures.Serve(t, fixtures.Routes{"/": fixtures.File(`<title>Seeds</title><img src=a.png><a href=/contact>Contact</a>`)})
	failing := func() *analyzer.Analyzer {
		a, err := analyzer.New(analyzer.Config{AllowNets: fixtures.Loopback, Gate: &failingGate{}})
		if err != nil {
			t.Fatal(err)
		}
		return a
	}
	if card, err := failing().Card(t.Context(), site.URL, analyzer.CardOptions{NoLookups: true}); err != nil || card.Title != "Seeds" || !card.Incomplete || card.Unknown.Identity == "" {
		t.Errorf("%+v, %v", card, err)
	}
	if found, err := failing().Images(t.Context(), site.URL, analyzer.ImagesOptions{}); err != nil || len(found.Images) != 1 || !found.Incomplete {
		t.Errorf("%+v, %v", found, err)
	}
}
