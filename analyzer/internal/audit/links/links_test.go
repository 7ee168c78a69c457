package links_test

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/internal/audit/links"
	"github.com/unscripted-project/unscripted/analyzer/internal/audit/shop"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/fetch"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/tour/tourtest"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/fixtures"
)

const madeUp = "unscripted-nonexistent"

type checked struct {
	links    []report.ShopLink
	notes    []string
	requests []fixtures.Request
	err      error
}

// check reads example.com's home page and checks its links. Every run must keep the manners for each host.
func check(t *testing.T, handler http.HandlerFunc) (c checked) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), shop.Conduct.Limit)
		defer cancel()
		visit, server := tourtest.Start(t, "example.com", shop.Conduct, handler)
		checker := links.New(visit)
		_, c.err = checker.Read(ctx, visit.Start)
		if c.err == nil {
			c.err = checker.Check(ctx)
		}
		c.links, c.notes, c.requests = checker.Links(), checker.NotChecked(), server.Requests()
	})
	last := map[string]time.Time{}
	for _, r := range c.requests {
		if r.Method != http.MethodGet || r.At.Sub(last[r.Host]) < time.Second || last[r.Host].IsZero() != (r.Path == "/robots.txt") {
			t.Errorf("%s %s%s came %v after the request before", r.Method, r.Host, r.Path, r.At.Sub(last[r.Host]))
		}
		last[r.Host] = r.At
	}
	return c
}

func (c checked) sent(part string) (times []time.Time) {
	for _, r := range c.requests {
		if strings.Contains(r.Host+r.Path, part) {
			times = append(times, r.At)
		}
	}
	return times
}

func anchors(addresses ...string) (html string) {
	for _, address := range addresses {
		html += `<a href="` + address + `">More</a> `
	}
	return html
}

func numbered(format string, n int) (addresses []string) {
	for i := range n {
		addresses = append(addresses, fmt.Sprintf(format, i))
	}
	return addresses
}

// web answers by host and path, and else with the fallback.
func web(routes fixtures.Routes, fallback http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if handler := routes[strings.TrimPrefix(r.Host, "example.com")+r.URL.Path]; handler != nil {
			handler(w, r)
		} else {
			fallback(w, r)
		}
	}
}

func TestStatuses(t *testing.T) {
	want := map[string]string{
		"/fine": "ok", "/moved": "ok", "/a.pdf": "ok", "/gone": "broken", "/crash": "broken", "/loop": "broken", "/sorry": "soft_404",
		"/forbidden": "unverified", "/hangs": "unverified", "/secret": "unverified", "/members": "skipped", "/to-cart": "skipped",
		"/cart": "skipped", "/checkout": "skipped", "/login": "skipped", "/account": "skipped", "/orders/1": "skipped", "/search": "skipped",
		"/old/a": "soft_404", "/old/real": "ok", "/echo/a": "soft_404", "/echo/real": "ok", "/app/a": "unverified", "/index.html": "ok",
		"/?pid=1": "soft_404", "/?from=footer": "ok",
		"https://a.test/fine": "ok", "https://a.test/gone": "broken", "https://a.test/wall": "unverified", "https://a.test/crash": "unverified",
		"https://closed.test/a": "unverified", "https://down.test/a": "unverified", "https://dead.test/a": "unverified",
		"https://twitter.com/intent/tweet": "skipped",
	}
	home := anchors("mailto:shop@example.com", "tel:+15550100", "#top", "/fine#part") + "<!-- <a href=/commented>x</a> -->"
	for address := range want {
		home += anchors(address)
	}
	fine := fixtures.File("<p>Apples from our own orchard.")
	c := check(t, web(fixtures.Routes{
		"/": func(w http.ResponseWriter, r *http.Request) {
			fixtures.File(cmp.Or(map[string]string{"pid=1": "<h1>Product not found</h1>"}[r.URL.RawQuery], home))(w, r)
		},
		"/robots.txt": fixtures.File("User-agent: *\nDisallow: /secret"), "/index.html": fixtures.Redirect("/"),
		"/fine": fine, "/moved": fixtures.Redirect("/new"), "/new": fine, "/a.pdf": fine, "/old/real": fine, "/echo/real": fine,
		"/crash": fixtures.Status(500, ""), "/loop": fixtures.Redirect("/loop"), "/forbidden": fixtures.Status(403, ""), "/hangs": fixtures.Hang,
		"/sorry": fixtures.File("<h1>お探しのページは見つかりませんでした</h1>"), "/members": fixtures.Redirect("/login"), "/to-cart": fixtures.Redirect("/cart"),
		"a.test/fine": fine, "a.test/wall": fixtures.Status(404, "", "Cf-Mitigated", "challenge"), "a.test/crash": fixtures.Status(500, ""),
		"closed.test/robots.txt": fixtures.File("User-agent: *\nDisallow: /"), "down.test/robots.txt": fixtures.Status(500, ""),
		"dead.test/robots.txt": func(http.ResponseWriter, *http.Request) { panic("unreachable") },
	}, func(w http.ResponseWriter, r *http.Request) {
		switch strings.Split(r.URL.Path, "/")[1] {
		case "old":
			fixtures.Redirect("/")(w, r)
		case "echo":
			fixtures.File(fmt.Sprintf("<p>We looked everywhere for %s at %d.", r.URL.Path, time.Now().Unix()))(w, r)
		case "app":
			fixtures.File(`<div id=app></div><script src=/app.js></script>`)(w, r)
		default:
			http.NotFound(w, r)
		}
	}))
	for _, link := range c.links {
		if address := strings.TrimPrefix(link.URL, "https://example.com"); string(link.Status) != want[address] || link.FoundOn[0] != "https://example.com/" {
			t.Errorf("%+v, want %q", link, want[address])
		}
	}
	if len(c.links) != len(want) || c.err != nil {
		t.Errorf("%d links of %d (%v)", len(c.links), len(want), c.err)
	}
	for part, n := range map[string]int{
		"example.com/fine": 1, "/secret": 0, "/cart": 0, "/checkout": 0, "/login": 0, "/account": 0, "/orders": 0, "/search": 0,
		"twitter": 0, "closed.test": 1, "down.test": 1, "dead.test/a": 0, madeUp: 4, ".test/" + madeUp: 0,
	} {
		if got := len(c.sent(part)); got != n {
			t.Errorf("%d requests for %s, want %d", got, part, n)
		}
	}
}

func TestLimitsOnPagesAndLinks(t *testing.T) {
	c := check(t, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/":
			fixtures.File(anchors(numbered("/d%d/p", 400)...))(w, r)
		case strings.HasSuffix(r.URL.Path, "/p"):
			fixtures.File(anchors("deeper"))(w, r)
		default:
			http.NotFound(w, r)
		}
	})
	probes := len(c.sent(madeUp))
	// Each page that was read for its links adds one.
	if read, requested := len(c.links)-400, len(c.requests)-probes-1; read != 50 || 1+read+probes != 80 || requested != 300 || len(c.notes) != 2 || c.err != nil {
		t.Errorf("%d more pages, %d made-up addresses, %d requests; %q, %v", read, probes, requested, c.notes, c.err)
	}
}

func TestOneLinkTooManyToList(t *testing.T) {
	for _, n := range []int{2000, 2001} {
		c := check(t, fixtures.Routes{"/": fixtures.File(anchors(numbered("/%d.pdf", n)...))}.ServeHTTP)
		if told := slices.Contains(c.notes, "only the first 2000 links are listed"); len(c.links) != 2000 || told != (n > 2000) {
			t.Errorf("of %d links, %d are listed: %q", n, len(c.links), c.notes)
		}
	}
}

func TestFourHostsAtOnce(t *testing.T) {
	var mu sync.Mutex
	open, most := map[string]bool{}, 0
	home := anchors(numbered("https://h%d.test/a", 10)...) + anchors(numbered("https://h%d.test/b", 10)...) + anchors(numbered("/%d.pdf", 10)...)
	check(t, web(fixtures.Routes{"/": fixtures.File(home)}, func(_ http.ResponseWriter, r *http.Request) {
		mu.Lock()
		if open[r.Host] {
			t.Errorf("two requests at once to %s", r.Host)
		}
		open[r.Host] = true
		most = max(most, len(open))
		mu.Unlock()
		time.Sleep(3 * time.Second)
		mu.Lock()
		delete(open, r.Host)
		mu.Unlock()
	}))
	if most != 4 {
		t.Errorf("%d hosts at once", most)
	}
}

func TestCrawlDelay(t *testing.T) {
	c := check(t, web(fixtures.Routes{
		"/":           fixtures.File(anchors("/p1", "/p2.pdf", "https://a.test/p1", "https://a.test/p2", "https://slow.test/p1", "https://slow.test/p2")),
		"/robots.txt": fixtures.File("User-agent: *\nCrawl-delay: 5"), "a.test/robots.txt": fixtures.File("User-agent: *\nCrawl-delay: 7"),
		"slow.test/robots.txt": fixtures.File("User-agent: *\nCrawl-delay: 600"),
	}, http.NotFound))
	own, other := c.sent("example.com/p"), c.sent("a.test/p")
	if own[1].Sub(own[0]) != 5*time.Second || other[1].Sub(other[0]) != 7*time.Second || len(c.sent("slow.test/p")) != 1 || c.links[5].Status != report.LinkUnverified {
		t.Errorf("at %v and %v: %+v", own, other, c.links)
	}
}

func TestOverloadedHostsGetNothingMore(t *testing.T) {
	c := check(t, web(fixtures.Routes{
		"/":   fixtures.File(anchors("/p1", "/p2", "/p3.pdf", "https://a.test/p1", "https://a.test/p2", "https://b.test/p1")),
		"/p1": fixtures.Status(429, ""), "a.test/p1": fixtures.Status(503, ""),
	}, fixtures.File("")))
	if len(c.sent("/p")) != 3 || fetch.KindOf(c.err) != fetch.Overloaded {
		t.Errorf("%d requests, %v", len(c.sent("/p")), c.err)
	}
	for i, link := range c.links {
		if (link.Status == report.LinkUnverified) != (i < 5) {
			t.Errorf("%+v", link)
		}
	}
}
