package tour_test

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"testing"
	"testing/synctest"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/internal/web/outcome"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/tour"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/tour/tourtest"
	"github.com/unscripted-project/unscripted/fixtures"
)

// timetable reads the paths in turn, and returns when each request came and what ended the tour.
func timetable(t *testing.T, conduct tour.Conduct, routes fixtures.Routes, paths ...string) (got string) {
	synctest.Test(t, func(t *testing.T) {
		began := time.Now()
		ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
		defer cancel()
		visit, server := tourtest.Start(t, "example.com", conduct, routes)
		var err error
		for _, path := range paths {
			u := visit.Start.JoinPath(path)
			_, err = visit.Read(ctx, u, outcome.PageRequest(u))
			if err != nil {
				break
			}
		}
		for _, request := range server.Requests() {
			got += fmt.Sprint(request.Path, "@", request.At.Sub(began).Seconds(), " ")
		}
		got += fmt.Sprint(err)
	})
	return got
}

func TestConduct(t *testing.T) {
	slow := func(http.ResponseWriter, *http.Request) { time.Sleep(4 * time.Second) }
	crawl := tour.Conduct{MaxPages: 100, Pause: 2 * time.Second, SlowsDown: true}
	careful := tour.Conduct{MaxPages: 3, Gap: time.Second, ShunOverloaded: true, Patience: 10 * time.Second}
	for name, c := range map[string]struct{ got, want string }{
		"a longer Crawl-delay wins, and a refused page costs nothing": {
			timetable(t, crawl, fixtures.Routes{"/robots.txt": fixtures.File("User-agent: *\nCrawl-delay: 5\nDisallow: /x")}, "a", "x", "b"),
			"/robots.txt@0 /a@0 /b@5 <nil>"},
		"a slow server gets longer pauses": {
			timetable(t, crawl, fixtures.Routes{"/s": slow}, "s", "a", "b", "c"), "/robots.txt@0 /s@0 /a@12 /b@16 /c@18 <nil>"},
		"overload doubles the pause, and ends the tour": {
			timetable(t, crawl, fixtures.Routes{"/o": fixtures.Status(503, "")}, "o", "o", "o", "o", "o", "a"),
			"/robots.txt@0 /o@0 /o@4 /o@12 /o@28 /o@60 " + tour.ErrTurnedAway.Error()},
		"Retry-After": {
			timetable(t, crawl, fixtures.Routes{"/o": fixtures.Status(429, "", "Retry-After", "300")}, "o", "a"),
			"/robots.txt@0 /o@0 /a@300 <nil>"},
		"a pause past the time limit is not waited for": {
			timetable(t, crawl, fixtures.Routes{"/robots.txt": fixtures.File("User-agent: *\nCrawl-delay: 7200")}, "a", "b"),
			"/robots.txt@0 /a@0 the time limit was reached, or would be by the pause of 7200 seconds that the site asks for"},
		"the gap holds for every request, and pages are counted": {
			timetable(t, careful, fixtures.Routes{"/r": fixtures.Redirect("/a"), "/h": fixtures.Hang}, "r", "h", "b", "c"),
			"/robots.txt@0 /r@1 /a@2 /h@3 /b@14 " + tour.ErrNoMorePages.Error()},
		"an overloaded host is shunned": {
			timetable(t, careful, fixtures.Routes{"/o": fixtures.Status(429, "")}, "o", "a"), "/robots.txt@0 /o@1 <nil>"},
	} {
		if c.got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", name, c.got, c.want)
		}
	}
}

func TestSitemaps(t *testing.T) {
	visit, server := tourtest.Start(t, "example.com", tour.Conduct{}, fixtures.Routes{
		"/robots.txt": fixtures.File("Sitemap: https://www.example.com/index.xml"),
		"/index.xml":  fixtures.File(`<sitemapindex><sitemap>/index.xml</sitemap><sitemap>/a.txt</sitemap><sitemap>/gone.xml</sitemap><sitemap>/more.xml</sitemap></sitemapindex>`),
		"/a.txt":      fixtures.File("https://example.com/a\nhttps://example.org/foreign"),
	})
	var listed []string
	files, err := visit.Sitemaps(t.Context(), visit.Start, 3, func(u *url.URL) bool {
		listed = append(listed, u.Path)
		return true
	})
	if err != nil || fmt.Sprint(listed) != "[/a]" || len(files) != 4 || !files[2].Broken || files[3].Broken || len(server.Requests("/more.xml", "/sitemap.xml")) > 0 {
		t.Errorf("listed %q in %+v (%v), after %q", listed, files, err, server.Paths())
	}
}
