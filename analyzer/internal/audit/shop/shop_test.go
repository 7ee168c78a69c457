package shop

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/internal/web/model"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/tour"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/tour/tourtest"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/fixtures"
)

type audited struct {
	report.Shop
	server *fixtures.Server
	took   time.Duration
	err    error
}

func audit(t *testing.T, handler http.Handler, reviewer *model.API) (a audited) {
	synctest.Test(t, func(t *testing.T) {
		began := time.Now()
		ctx, cancel := context.WithTimeoutCause(t.Context(), Conduct.Limit, tour.ErrOutOfTime)
		defer cancel()
		var visit *tour.Tour
		visit, a.server = tourtest.Start(t, "example.com", Conduct, handler)
		found, err := Gather(ctx, visit, reviewer)
		a.Shop, a.err = *Conclude(found), err
		a.took = time.Since(began)
	})
	return a
}

// want takes "item=status" pairs.
func (a audited) want(t *testing.T, pairs string) {
	t.Helper()
	for pair := range strings.FieldsSeq(pairs) {
		item, status, _ := strings.Cut(pair, "=")
		for _, d := range a.Disclosures {
			if (d.Item == item || item == "all") && string(d.Status) != status {
				t.Errorf("%s is %s, want %s: %q %s", d.Item, d.Status, status, d.Evidence, d.Reason)
			}
		}
	}
	if len(a.Disclosures) != 11 {
		t.Errorf("%d disclosures", len(a.Disclosures))
	}
}

func pageOf(lang, main, footer string) http.HandlerFunc {
	return fixtures.File(`<html lang="` + lang + `"><body><main>` + main + `</main><footer>` + footer + `</footer>`)
}

const noticeLink = `<a href="/law">特定商取引法に基づく表記</a>`

func withNotice(main string) fixtures.Routes {
	return fixtures.Routes{"/": pageOf("ja", "<p>りんごの産地直送", noticeLink), "/law": pageOf("ja", "<h1>特定商取引法に基づく表記</h1>"+main, noticeLink)}
}

func TestChoosesPages(t *testing.T) {
	footer := `<a href="/a">Shipping &amp; returns</a> <a href="/b">Legal notice</a> <a href="/c">Contact us</a> <a href="/d">All products</a>
		<a href="https://app.example.com/">Our app</a> <a href="/cart">Cart</a> <a href="/news">News</a>`
	a := audit(t, fixtures.Routes{
		"/": pageOf("en", "", footer), "/a": pageOf("en", "", ""), "/c": pageOf("en", "", ""), "/d": pageOf("en", `<a href="/products/tea">Tea</a>`, ""),
		"/robots.txt": fixtures.File("Sitemap: /1.xml\nSitemap: /2.xml\nSitemap: /3.xml\nSitemap: /4.xml"),
		"/1.xml":      fixtures.File("https://example.com/imprint\nhttps://unlinked.example.com/privacy\nhttps://app.example.com/pricing"), "/imprint": pageOf("en", "", ""),
		"/pricing": pageOf("en", "", ""),
	}, nil)
	var got []string
	for _, p := range a.Pages {
		got = append(got, p.Topic+" "+strings.TrimPrefix(p.URL, "https://example.com"))
	}
	want := []string{"home /", "notice /b", "notice /imprint", "shipping /a", "contact /c", "pricing https://app.example.com/pricing", "listing /d", "product /products/tea"}
	if !slices.Equal(got, want) || len(a.server.Requests("/4.xml", "/sitemap.xml", "/cart")) > 0 || len(a.server.Requests("/robots.txt")) != 2 {
		t.Errorf("chose %q after %q", got, a.server.Paths())
	}
	if !strings.Contains(fmt.Sprint(a.NotChecked), "/4.xml: it and any further ones were not read") {
		t.Errorf("%q", a.NotChecked)
	}
}

func TestLimits(t *testing.T) {
	var many strings.Builder
	for i := range 100 {
		fmt.Fprintf(&many, `<a href="/p%d">Shipping</a> `, i)
	}
	routes := fixtures.Routes{"/": pageOf("en", "", many.String())}
	if a := audit(t, routes, nil); len(a.Pages) != 1+maxTries || a.err != nil {
		t.Errorf("%d pages chosen (%v)", len(a.Pages), a.err)
	}
	routes["/robots.txt"] = fixtures.File("User-agent: *\nCrawl-delay: 120")
	a := audit(t, routes, nil)
	a.want(t, "returns=not_checked")
	if !errors.Is(a.err, tour.ErrOutOfTime) || a.took > 15*time.Minute || a.took < 13*time.Minute || len(a.Links) != 100 {
		t.Errorf("ended after %v with %d links: %v", a.took, len(a.Links), a.err)
	}
}

func TestWhatWasNotReadIsNotMissing(t *testing.T) {
	for name, c := range map[string]struct {
		path    string
		handler http.HandlerFunc
	}{
		"disallowed":        {"/robots.txt", fixtures.File("User-agent: *\nDisallow: /law")},
		"robots.txt down":   {"/robots.txt", fixtures.Status(500, "")},
		"blocked":           {"/law", fixtures.Status(403, "")},
		"overloaded":        {"/law", fixtures.Status(503, "")},
		"behind a login":    {"/law", fixtures.Redirect("/mypage")},
		"left to scripts":   {"/law", pageOf("ja", `<div id=app></div><script src=a.js></script>`, "")},
		"a picture":         {"/law", pageOf("ja", `<h1>特定商取引法に基づく表記</h1><img src=law.png>`, "")},
		"a PDF":             {"/", pageOf("ja", "", `<a href="/law.pdf">特定商取引法に基づく表記</a>`)},
		"on a mall":         {"/", pageOf("ja", "", `<a href="https://mall.test/info">特定商取引法に基づく表記</a>`)},
		"another language":  {"/", pageOf("de", "<p>Äpfel vom Hof", "")},
		"a scripted home":   {"/", pageOf("en", `<div id=app></div><script src=a.js></script>`, "")},
		"a home that hangs": {"/", fixtures.Hang},
	} {
		t.Run(name, func(t *testing.T) {
			routes := withNotice("")
			routes[c.path] = c.handler
			audit(t, routes, nil).want(t, "all=not_checked")
		})
	}
	routes := withNotice("")
	delete(routes, "/law")
	if a := audit(t, routes, nil); a.Findings[0].ID != "legal-notice-missing" {
		t.Errorf("with a broken link to the notice: %+v", a.Findings[0])
	} else {
		a.want(t, "all=missing")
	}
}

func TestAProductIsKnownByItsQuery(t *testing.T) {
	audit(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.RawQuery == "" {
			pageOf("ja", `<a href="/?pid=1">りんご</a>`, "")(w, r)
		} else {
			pageOf("ja", "<p>3,500円(税込)", "")(w, r)
		}
	}), nil).want(t, "price=present")
}
