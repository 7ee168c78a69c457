package crawl

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/internal/gather"
	"github.com/unscripted-project/unscripted/analyzer/internal/judge"
	"github.com/unscripted-project/unscripted/analyzer/internal/judge/compare"
	"github.com/unscripted-project/unscripted/analyzer/internal/read"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/fetch"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/tour"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/tour/tourtest"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/fixtures"
)

// crawlInMemory crawls without a browser, on the fake clock.
func crawlInMemory(t *testing.T, maxPages int, site http.Handler) (result report.Crawl, requests []fixtures.Request) {
	synctest.Test(t, func(t *testing.T) {
		visit, server := tourtest.Start(t, "example.com", tour.Conduct{MaxPages: maxPages, Pause: 2 * time.Second}, site)
		found, err := Gather(t.Context(), visit, Plan{Analyze: func(ctx context.Context, u *url.URL, request fetch.Request) (Analysis, error) {
			gathered, err := gather.Page(ctx, gather.Job{URL: u, NoRender: true, Visit: visit.Visit, Request: request})
			verdicts := judge.Page(ctx, compare.Sides(read.Page(gathered.Page)))
			verdicts.Findings = nil // the tests are of the crawl's own
			return Analysis{Result: gathered, Verdicts: verdicts}, err
		}})
		if err != nil {
			t.Fatal(err)
		}
		result = *Conclude(t.Context(), found)
		requests = server.Requests()
	})
	return result, requests
}

// linking answers with links, and with words that no other page has.
func linking(addresses ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, "<!doctype html><p>%s</p><nav>", strings.Map(func(r rune) rune { return 'a' + r%26 }, r.URL.RequestURI()))
		for _, address := range addresses {
			fmt.Fprintf(w, `<a href="%s">Link</a>`, address)
		}
	}
}

func TestEachPageIsFetchedOnceAndInTurn(t *testing.T) {
	routes := fixtures.Routes{
		"/robots.txt": fixtures.File("User-agent: *\nDisallow: /private"), "/sitemap.xml": fixtures.File("https://www.example.com/private\nhttps://example.com/gone"),
		"/":  linking("/a#top", "http://example.com/a?utm_source=x", "/index.html", "/old", "/moved", "/b", "/out", "/cart", "/file.pdf", "https://example.org/"),
		"/a": linking(), "/b": linking("/"),
		"/old": fixtures.Redirect("/a"), "/moved": fixtures.Redirect("/b"), "/out": fixtures.Redirect("https://example.org/"),
	}
	result, requests := crawlInMemory(t, 100, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Host == "example.com" && r.URL.Path == "/" {
			fixtures.Redirect("https://www.example.com/")(w, r)
		} else {
			routes.ServeHTTP(w, r)
		}
	}))
	var got []string
	for _, request := range requests {
		if request.Path != "/robots.txt" {
			got = append(got, fmt.Sprint(request.Path, "@", request.At.Sub(requests[0].At).Seconds()))
		}
	}
	if want := "/@0 /@0 /sitemap.xml@2 /a@4 /old@6 /moved@8 /b@8 /out@10 /gone@12"; strings.Join(got, " ") != want {
		t.Errorf("requests = %s\nwant %s", got, want)
	}
	if len(result.Pages) != 5 || len(result.Findings) != 2 || result.Findings[0].ID != "sitemap-entry-broken" || result.Findings[1].ID != "sitemap-entry-disallowed" {
		t.Errorf("result = %+v", result)
	}
}

func TestEndlessSeriesDoNotEatTheBudget(t *testing.T) {
	number := func(r *http.Request) int {
		n, _ := strconv.Atoi(r.URL.Path[strings.LastIndexByte(r.URL.Path, '/')+1:])
		return n
	}
	site := http.NewServeMux()
	site.Handle("/{$}", linking("/calendar/2026", "/shop", "/loop/", "/slots/1", "/story/1", "/page?id=1"))
	site.HandleFunc("/calendar/", func(w http.ResponseWriter, r *http.Request) { linking(fmt.Sprint(number(r)+1))(w, r) })
	site.HandleFunc("/shop", func(w http.ResponseWriter, r *http.Request) {
		linking("?"+r.URL.RawQuery+"&size=m", "?"+r.URL.RawQuery+"&colour=red")(w, r)
	})
	site.Handle("/loop/", linking("more/"))
	site.HandleFunc("/slots/", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `<!doctype html><p>No free slot on day %d. <a href="%d">Next</a>`, number(r), number(r)+1)
	})
	site.HandleFunc("/story/", func(w http.ResponseWriter, r *http.Request) { linking(fmt.Sprint(min(number(r)+1, 20)))(w, r) })
	site.HandleFunc("/page", func(w http.ResponseWriter, r *http.Request) {
		id, _ := strconv.Atoi(r.FormValue("id"))
		linking(fmt.Sprint("?id=", min(id+1, 20)))(w, r)
	})
	result, requests := crawlInMemory(t, 100, site)
	pages := map[string]int{}
	for _, request := range requests {
		pages[strings.Split(request.Path, "/")[1]]++
	}
	if got, want := fmt.Sprint(pages), "map[:1 calendar:11 loop:3 page:20 robots.txt:1 shop:11 sitemap.xml:1 slots:6 story:20]"; got != want || result.Skipped == 0 {
		t.Errorf("requests = %s\nwant %s", got, want)
	}
}

func TestALargeSectionLeavesPagesForTheOthers(t *testing.T) {
	var links []string
	for i := range 500 {
		links = append(links, fmt.Sprint("/product/", i))
	}
	result, requests := crawlInMemory(t, 10, linking(append(links, "https://blog.example.com/", "/help/returns")...))
	paths := fmt.Sprint(requests)
	if len(result.Pages) != 10 || result.Unread != 493 || !strings.Contains(paths, "/help/returns") || strings.Contains(paths, "blog.example.com / ") {
		t.Errorf("%d pages and %d unread", len(result.Pages), result.Unread)
	}
}

func TestTrapsOfOtherShapesEnd(t *testing.T) {
	var served int
	for name, trap := range map[string]http.HandlerFunc{
		"months by name": func(w http.ResponseWriter, r *http.Request) {
			linking(time.Date(2026, time.Month(served), 1, 0, 0, 0, 0, time.UTC).Format("/cal/2006/January"))(w, r)
		},
		"months and their days": func(w http.ResponseWriter, r *http.Request) {
			links := []string{fmt.Sprint("/cal?month=", served)}
			for day := 1; day < 29 && r.URL.Path == "/cal"; day++ {
				links = append(links, fmt.Sprintf("/day?d=%d-01-%d", 2000+served, day))
			}
			linking(links...)(w, r)
		},
		"sessions": func(w http.ResponseWriter, r *http.Request) {
			linking(fmt.Sprintf("/forum?sid=%032x", served), fmt.Sprintf("/shop;jsessionid=A%c%c", 'A'+served%26, 'A'+served/26))(w, r)
		},
		"filters as folders": func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprint(w, `<!doctype html><p>Shoes <a href="red/">Red</a> <a href="blue/">Blue</a> <a href="small/">Small</a>`)
		},
	} {
		served = 0
		result, _ := crawlInMemory(t, 100, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { served++; trap(w, r) }))
		if len(result.Pages) > 30 {
			t.Errorf("%s took %d pages", name, len(result.Pages))
		}
	}
}

func TestRealPagesAreNotTakenForTraps(t *testing.T) {
	var links []string
	for i := range 20 {
		links = append(links, fmt.Sprintf("/?page=%c", 'a'+i), fmt.Sprint("/same/", i))
	}
	site := http.NewServeMux()
	site.Handle("/{$}", linking(links...))
	site.Handle("/same/", fixtures.File("<!doctype html><p>Loading"))
	if result, _ := crawlInMemory(t, 100, site); len(result.Pages) != 41 {
		t.Errorf("%d pages", len(result.Pages))
	}
}

func TestTheCaseOfEscapesMakesNoSecondPage(t *testing.T) {
	if result, _ := crawlInMemory(t, 100, linking("/あ", "/%e3%81%82", "/%E3%81%82")); len(result.Pages) != 2 {
		t.Errorf("%+v", result.Pages)
	}
}

func TestPostsWithAClosingSlashShareOneSection(t *testing.T) {
	var links []string
	for i := range 26 {
		links = append(links, fmt.Sprintf("/post-%c/", 'a'+i), fmt.Sprintf("/product/%c/", 'a'+i))
	}
	if _, requests := crawlInMemory(t, 10, linking(links...)); strings.Count(fmt.Sprint(requests), "/product/") < 4 {
		t.Errorf("%v", requests)
	}
}

func TestWhatIsLeftOutIsToldAndTakesNoPage(t *testing.T) {
	var links []string
	for i := range 30 {
		links = append(links, fmt.Sprint("/no", i))
	}
	result, _ := crawlInMemory(t, 5, fixtures.Routes{
		"/robots.txt": fixtures.File("User-agent: *\nDisallow: /no"), "/sitemap.xml": fixtures.File("https://staging.test/a"),
		"/": fixtures.File(`<!doctype html><meta http-equiv=refresh content="0; URL='/en'">`), "/en": linking(append(links, "/last", "/login")...), "/last": linking(),
	})
	if last := result.Pages[len(result.Pages)-1]; len(result.Pages) != 8 || !strings.HasSuffix(last.URL, "/last") {
		t.Errorf("%+v", result.Pages)
	}
	for _, want := range []string{"not listed: 25", "/login", "staging.test"} {
		if !strings.Contains(fmt.Sprint(result.NotChecked), want) {
			t.Errorf("%q lacks %q", result.NotChecked, want)
		}
	}
}

func TestTheSitemapPastTheLimitIsNamed(t *testing.T) {
	var robots strings.Builder
	for i := range 21 {
		fmt.Fprintf(&robots, "Sitemap: /%d.xml\n", i+1)
	}
	result, requests := crawlInMemory(t, 1, fixtures.Routes{"/robots.txt": fixtures.File(robots.String()), "/": linking()})
	const want = "[the sitemap https://example.com/21.xml: it and any further ones were not read, because of the limit on sitemap files]"
	if last := requests[len(requests)-1].Path; last != "/20.xml" || fmt.Sprint(result.NotChecked) != want {
		t.Errorf("ended at %s with %q", last, result.NotChecked)
	}
}
