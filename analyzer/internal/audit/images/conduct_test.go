package images

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/internal/audit/images/picturetest"
	"github.com/unscripted-project/unscripted/analyzer/internal/evidence"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/tour"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/tour/tourtest"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/fixtures"
)

type audited struct {
	report.Images
	*fixtures.Server
	err error
}

// audit runs on a fake clock.
func audit(t *testing.T, folders Folders, routes fixtures.Routes) (got audited) {
	synctest.Test(t, func(t *testing.T) {
		var visit *tour.Tour
		visit, got.Server = tourtest.Start(t, "blue-kettle.example", Conduct(500), routes)
		got.Images.URL = visit.Start.String()
		found, err := Gather(t.Context(), visit)
		got.Images, got.err = *Conclude(found, folders, "UnscriptedBot"), err
		got.Images.URL = visit.Start.String()
	})
	for _, request := range got.Requests() {
		if request.Method != http.MethodGet {
			t.Errorf("%s %s", request.Method, request.Path)
		}
	}
	return got
}

func (got audited) wantNote(t *testing.T, note string) {
	t.Helper()
	if got.err != nil || !slices.Contains(got.NotChecked, note) {
		t.Errorf("%q lacks %q (%v)", got.NotChecked, note, got.err)
	}
}

// serve answers as a static host does, with ranges.
func serve(data []byte) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		http.ServeContent(w, r, "", time.Time{}, strings.NewReader(string(data)))
	}
}

// numbered routes n paths to a handler, and returns them with a text that has each in a pattern.
func numbered(routes fixtures.Routes, n int, path string, handler http.HandlerFunc, pattern string) (paths []string, _ string) {
	var text strings.Builder
	for i := range n {
		paths = append(paths, fmt.Sprintf(path, i))
		routes[paths[i]] = handler
		fmt.Fprintf(&text, pattern, paths[i])
	}
	return paths, text.String()
}

func TestPagesAreCappedAndPaced(t *testing.T) {
	routes := fixtures.Routes{}
	paths, links := numbered(routes, 600, "/p%d", func(http.ResponseWriter, *http.Request) { time.Sleep(time.Second) }, `<a href="%s">x</a>`)
	routes["/"] = fixtures.File(links)
	got := audit(t, Folders{}, routes)
	requests := got.Requests(paths...)
	if got.err != nil || len(requests) != 499 || !strings.Contains(fmt.Sprint(got.NotChecked), "limit of 500: 101") {
		t.Fatalf("%d pages after the first, %v, %q", len(requests), got.err, got.NotChecked)
	}
	for i, request := range requests[1:] {
		if gap := request.At.Sub(requests[i].At); gap != 1500*time.Millisecond {
			t.Fatalf("%s came %v after a page that took a second", request.Path, gap)
		}
	}
}

func TestThirtyPicturesAtOnceForTenSecondsEach(t *testing.T) {
	routes := fixtures.Routes{}
	paths, tags := numbered(routes, 70, "/%d.png", fixtures.Hang, `<img src="%s">`)
	routes["/"] = fixtures.File(tags)
	got := audit(t, Folders{}, routes)
	waves, requests := map[time.Duration]int{}, got.Requests(paths...)
	for _, request := range requests {
		waves[request.At.Sub(requests[0].At)]++
	}
	if fmt.Sprint(waves) != "map[0s:30 10s:30 20s:10]" || got.Images.Images[0].Risk != report.RiskReview {
		t.Errorf("requests came at %v, and gave %+v", waves, got.Images.Images[0])
	}
}

func TestTenRefusalsEndItUnlessAPageHasOpened(t *testing.T) {
	for name, refuse := range map[string]http.HandlerFunc{
		"403": fixtures.Status(403, ""), "429": fixtures.Status(429, ""), "no connection": func(http.ResponseWriter, *http.Request) { panic("down") },
	} {
		routes := fixtures.Routes{"/": refuse}
		paths, list := numbered(routes, 30, "/p%d", refuse, "https://blue-kettle.example%s\n")
		routes["/sitemap.xml"] = fixtures.File(list)
		got := audit(t, Folders{}, routes)
		if n := len(got.Requests(append(paths, "/")...)); n != 10 || !errors.Is(got.err, tour.ErrRefused) || len(got.Findings) != 1 {
			t.Errorf("%s: %d refusals, %v, %v", name, n, got.err, got.Findings)
		}
		routes["/p3"] = fixtures.File("open")
		got = audit(t, Folders{}, routes)
		if len(got.Requests(paths...)) != 30 || got.err != nil || got.Outcome != report.Analyzed {
			t.Errorf("%s, with one open page: %q, %v", name, got.Paths(), got.err)
		}
	}
}

func TestOnlyWhatIsWorthJudgingIsReadWhole(t *testing.T) {
	padding := picturetest.Chunk("paDd", strings.Repeat("x", 2*firstBytes))
	got := audit(t, Folders{}, fixtures.Routes{
		"/":         fixtures.File(`<img src=icon.png><img src=long.png><img src=short.png><img src=huge.png><img src=endless.png>`),
		"/icon.png": serve(picturetest.PNG(1, 32, 32, padding)), "/long.png": serve(picturetest.PNG(2, 300, 200, padding)),
		"/short.png": serve(picturetest.PNG(3, 300, 200)), "/huge.png": serve(append(picturetest.Huge(), padding...)),
		"/endless.png": serve(append(picturetest.PNG(4, 300, 200), make([]byte, 25_000_000)...)),
	})
	const start = "bytes=0-65535;"
	for path, want := range map[string]string{"/icon.png": start, "/long.png": start + ";", "/short.png": start, "/huge.png": start, "/endless.png": start} {
		var ranges strings.Builder
		for _, request := range got.Requests(path) {
			ranges.WriteString(request.Header.Get("Range") + ";")
		}
		if ranges.String() != want {
			t.Errorf("%s was asked for as %q, want %q", path, ranges.String(), want)
		}
	}
}

func TestRobotsBindsEverything(t *testing.T) {
	got := audit(t, Folders{}, fixtures.Routes{
		"/robots.txt":       fixtures.File("User-agent: *\nDisallow: /no\nDisallow: /*.json\nDisallow: /wp-json\nDisallow: /*.xml\nDisallow: /feed"),
		"/":                 fixtures.File(`<link rel=stylesheet href=/no.css><img src=/no.png><a href=/no>x</a><img src=/wp-content/a.png><img src=/moved.png>`),
		"/wp-content/a.png": serve(picturetest.PNG(1, 200, 200)), "/moved.png": fixtures.Redirect("/no/b.png"),
	})
	if len(got.Paths()) != 4 {
		t.Errorf("asked for %q", got.Paths())
	}
}

func TestWordPressListsAndTraps(t *testing.T) {
	const site = "https://blue-kettle.example"
	got := audit(t, Folders{}, fixtures.Routes{
		"/":                    fixtures.File(`<meta name=generator content="WordPress 6"><a href="/events?month=1">x</a><a href="/?utm_source=x">x</a><a href=/cart>Cart</a>`),
		"/wp-sitemap.xml":      fixtures.File(`<urlset><url><loc>` + site + `/a</loc></url></urlset>`),
		"/feed/":               fixtures.File(`<rss><channel><item><link>` + site + `/b</link></item></channel></rss>`),
		"/wp-json/wp/v2/posts": fixtures.File(`[{"link": "` + site + `/c"}, {"link": "https://other.example/d"}]`),
		"/events": func(w http.ResponseWriter, r *http.Request) {
			fmt.Fprintf(w, `<a href="?%s1">next</a>`, r.URL.RawQuery)
		},
	})
	if len(got.Requests("/a", "/b", "/c")) != 3 || len(got.Requests("/", "/d", "/cart")) != 1 || len(got.Requests("/events")) != 11 {
		t.Errorf("asked for %q", got.Paths())
	}
}

func TestAPageThatIsCutShortIsReported(t *testing.T) {
	got := audit(t, Folders{}, fixtures.Routes{"/": fixtures.File("<!--" + strings.Repeat("x", evidence.MaxPageBytes))})
	if notes := fmt.Sprint(got.NotChecked); !strings.Contains(notes, "first 15 MB were read: 1") {
		t.Error(notes)
	}
}

func TestOneStylesheetTooMany(t *testing.T) {
	routes := fixtures.Routes{}
	paths, tags := numbered(routes, 301, "/%d.css", fixtures.File(""), `<link rel=stylesheet href="%s">`)
	routes["/"] = fixtures.File(tags)
	got := audit(t, Folders{}, routes)
	got.wantNote(t, "stylesheets past the limit of 300: 1")
	if len(got.Requests(paths...)) != 300 {
		t.Errorf("%d were read", len(got.Requests(paths...)))
	}
}

func TestOneSitemapTooMany(t *testing.T) {
	routes := fixtures.Routes{"/": fixtures.File("Kettles")}
	paths, lines := numbered(routes, 21, "/%d.xml", fixtures.File("<urlset/>"), "Sitemap: %s\n")
	routes["/robots.txt"] = fixtures.File(lines)
	got := audit(t, Folders{}, routes)
	got.wantNote(t, "the sitemap https://blue-kettle.example/20.xml: it and any further ones were not read, because of the limit on sitemap files")
	if len(got.Requests(paths...)) != 20 {
		t.Errorf("asked for %q", got.Paths())
	}
}
