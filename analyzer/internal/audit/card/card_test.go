package card_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/internal/audit/card"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/tour/tourtest"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/fixtures"
)

const (
	svg    = `<svg xmlns="http://www.w3.org/2000/svg"/>`
	number = `<p>ИНН 1234567894</p>`
	inline = `<link rel=icon href="data:image/svg+xml,%3Csvg/%3E">`
)

var file, status, redirect = fixtures.File, fixtures.Status, fixtures.Redirect

// visit returns the requests for the card of shop.test, and its gist. A route may begin with its origin.
func visit(t *testing.T, routes fixtures.Routes) (requests, gist string) {
	synctest.Test(t, func(t *testing.T) {
		began := time.Now()
		tour, _ := tourtest.Start(t, "shop.test", card.Conduct, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			requests += " " + strings.NewReplacer("https://shop.test", "", "//shop.test", "").Replace(r.URL.String())
			if waited := time.Since(began); waited > 0 {
				requests += fmt.Sprint("@", waited.Seconds())
			}
			for _, key := range []string{r.URL.String(), r.URL.Scheme} {
				if routes[key] != nil {
					routes[key](w, r)
					return
				}
			}
			routes.ServeHTTP(w, r)
		}))
		found, err := card.Gather(t.Context(), tour, card.Plan{Homes: []*url.URL{tour.Start, {Scheme: "http", Host: "shop.test", Path: "/"}}})
		c := card.Conclude(found)
		if err != nil {
			t.Fatal(err)
		}
		gist = fmt.Sprintf("%s up=%t title=%s numbers=%d icon=%t", c.Outcome, c.Reachable, c.Title, len(c.Identity.Identifiers), c.Icon != nil)
	})
	return strings.TrimSpace(requests), gist
}

func TestWhatTheSiteReceives(t *testing.T) {
	refuse := func(http.ResponseWriter, *http.Request) { panic("refused") }
	const read, unread = "analyzed up=true title=", " title= numbers=0 icon=false"
	for name, c := range map[string]struct {
		routes         fixtures.Routes
		requests, gist string
	}{
		"a number on the home page is enough": {
			fixtures.Routes{"/": file("<title>A</title><a href=/contact>Contact</a>" + number), "/favicon.ico": file(svg)},
			"/robots.txt / /favicon.ico", read + "A numbers=1 icon=true"},
		"a list of companies' numbers is not the site's": {
			fixtures.Routes{"/": file(inline + "<a href=/contact>Contact</a>" + number + "<p>ИНН 1234567887</p>")},
			"/robots.txt / /contact", read + " numbers=0 icon=true"},
		"one details page, after the Crawl-delay": {
			fixtures.Routes{"/robots.txt": file("User-agent: *\nCrawl-delay: 7"), "/": file(inline + "<a href=/contact>Contact</a> <a href=/r>Реквизиты</a>"), "/r": file(number)},
			"/robots.txt / /r@7", read + " numbers=1 icon=true"},
		"the details page leads to no other site": {
			fixtures.Routes{"/": file(inline + "<a href=/contact>Contact</a>"), "/contact": redirect("https://other.test/")},
			"/robots.txt / /contact", read + " numbers=0 icon=true"},
		"HTTP where there is no HTTPS": {
			fixtures.Routes{"https": refuse, "/": file(inline + "<title>A</title>")},
			"/robots.txt http:/robots.txt http:/", read + "A numbers=0 icon=true"},
		"HTTP where only the home page hangs over HTTPS": {
			fixtures.Routes{"https://shop.test/": fixtures.Hang, "/": file(inline)},
			"/robots.txt / http:/robots.txt@10 http:/@10", read + " numbers=0 icon=true"},
		"robots.txt fails": {
			fixtures.Routes{"/robots.txt": status(503, ""), "/": redirect("/home")}, "/robots.txt /", "robots_unavailable up=true" + unread},
		"robots.txt hangs": {
			fixtures.Routes{"/robots.txt": fixtures.Hang, "/": file("<title>A</title>")},
			"/robots.txt http:/robots.txt@5 /@10", "robots_unavailable up=true" + unread},
		"everything fails":  {fixtures.Routes{"https": status(500, "")}, "/robots.txt /", "robots_unavailable up=false" + unread},
		"nothing answers":   {fixtures.Routes{"https": refuse, "http": refuse}, "/robots.txt http:/robots.txt /", "unreachable up=false" + unread},
		"too many requests": {fixtures.Routes{"https": status(429, "")}, "/robots.txt", "robots_unavailable up=true" + unread},
		"disallowed":        {fixtures.Routes{"/robots.txt": file("User-agent: *\nDisallow: /")}, "/robots.txt", "disallowed up=true" + unread},
		"64 KB of robots.txt, and no half rule": {
			fixtures.Routes{"/robots.txt": file("User-agent: *\n" + strings.Repeat("#", 63_974) + "\nDisallow: /private\nDisallow: /"), "/": file(inline)},
			"/robots.txt /", read + " numbers=0 icon=true"},
		"1 MB of a page": {
			fixtures.Routes{"/": file(inline + strings.Repeat(" ", 1_000_000) + number)}, "/robots.txt /", read + " numbers=0 icon=true"},
		"five redirects": {
			fixtures.Routes{"/": redirect("/")}, "/robots.txt / / / / / / /favicon.ico", "http_error up=true" + unread},
		"another host's robots.txt binds a redirect and an icon": {
			fixtures.Routes{
				"https://shop.test/": redirect("https://www.shop.test/"), "/": file("<link rel=icon href=//cdn.test/i.svg>"),
				"https://cdn.test/robots.txt": file("User-agent: *\nDisallow: /")},
			"/robots.txt / https://www.shop.test/robots.txt https://www.shop.test/ https://cdn.test/robots.txt https://www.shop.test/favicon.ico", read + " numbers=0 icon=false"},
		"four icons, of 100 KB, that are images": {
			fixtures.Routes{
				"/":  file("<link rel=icon href=1><link rel=icon href=1><link rel='shortcut icon' href=2><link rel=icon href=3><link rel=icon href=4>"),
				"/1": file(svg + strings.Repeat(" ", 100_000)), "/2": file("<html>"+svg, "Content-Type", "image/png"), "/3": fixtures.Hang, "/4": file(svg)},
			"/robots.txt / /1 /2 /3 /favicon.ico@10", read + " numbers=0 icon=false"},
		"an icon's redirects are tries": {
			fixtures.Routes{"/": file("<link rel=icon href=1><link rel=icon href=2>"), "/1": redirect("/1"), "/favicon.ico": redirect("/2")},
			"/robots.txt / /1 /1 /1 /favicon.ico", read + " numbers=0 icon=false"},
	} {
		if requests, gist := visit(t, c.routes); requests != c.requests || gist != c.gist {
			t.Errorf("%s:\n got %s: %s\nwant %s: %s", name, requests, gist, c.requests, c.gist)
		}
	}
}

func TestThePreviousCardStandsInForASiteThatIsDown(t *testing.T) {
	read := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	previous := &report.Card{Outcome: report.Analyzed, AnalyzedAt: read, Title: "A"}
	cardOf := func(site http.Handler) *report.Card {
		tour, _ := tourtest.Start(t, "shop.test", card.Conduct, site)
		found, err := card.Gather(t.Context(), tour, card.Plan{Homes: []*url.URL{tour.Start}, Previous: previous})
		if err != nil {
			t.Fatal(err)
		}
		return card.Conclude(found)
	}
	for range 2 {
		previous = cardOf(fixtures.Status(http.StatusServiceUnavailable, ""))
		if previous.Title != "A" || !previous.KeptFrom.Equal(read) {
			t.Errorf("kept %q from %v", previous.Title, previous.KeptFrom)
		}
	}
	if cardOf(fixtures.File("User-agent: *\nDisallow: /")).Title != "" {
		t.Error("a site that disallows the bot kept its title")
	}
}

func TestKeptFactsKeepTheirMessages(t *testing.T) {
	why := message.New("card.page-unread", "{address} was not read: {reason}").Text("address", "/imprint").Text("reason", "403")
	previous := &report.Card{Outcome: report.Analyzed, Unknown: report.Unknowns{Identity: why.String()}}
	previous.Messages = message.Messages{why.String(): {ID: why.ID, Args: why.Args}} // as read from a file
	tour, _ := tourtest.Start(t, "shop.test", card.Conduct, fixtures.Status(http.StatusServiceUnavailable, ""))
	found, err := card.Gather(t.Context(), tour, card.Plan{Homes: []*url.URL{tour.Start}, Previous: previous})
	c := card.Conclude(found)
	if kept := message.UsedIn(tour.Book, c)[c.Unknown.Identity]; err != nil || c.Unknown.Identity != why.String() || kept.ID != why.ID {
		t.Errorf("%q has the message %q, %v", c.Unknown.Identity, kept.ID, err)
	}
}

func TestAHomePageThatOnlyLeadsOn(t *testing.T) {
	home := "<title>a" + strings.Repeat("\u0301", 1000) + `</title><meta http-equiv=Refresh content="0; URL=/en/">`
	tour, _ := tourtest.Start(t, "shop.test", card.Conduct, fixtures.Routes{"/": file(home)})
	found, err := card.Gather(t.Context(), tour, card.Plan{Homes: []*url.URL{tour.Start}})
	c := card.Conclude(found)
	if n := len([]rune(c.Title)); err != nil || n != 300 || !strings.Contains(fmt.Sprint(c.NotChecked), "meta refresh") {
		t.Errorf("a title of %d characters, %q, %v", n, c.NotChecked, err)
	}
}
