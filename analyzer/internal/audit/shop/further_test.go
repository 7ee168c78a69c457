package shop

import (
	"fmt"
	"testing"

	"github.com/unscripted-project/unscripted/fixtures"
)

func TestPagesBeyondTheBestOfEachTopic(t *testing.T) {
	const sections = "<h2>Payment</h2><p>By PayPal.<h2>Returns</h2><p>Within 30 days."
	for name, c := range map[string]struct{ link, body, want string }{
		"a second page of a topic":    {"Refunds", "<p>All sales are final.", "returns=present"},
		"a guide with any name":       {"Good to know", sections, "payment_method=present returns=present"},
		"a page known by its heading": {"Say hello", "<h1>Contact us</h1><p>Tel: 0113 496 0100", "phone=present"},
		"an article": {
			"Our week", "<h1>At the fair</h1><p>Tel: 0113 496 0100<h2>Shipping</h2><p>The stall cost $90 to move.",
			"phone=missing shipping_cost=missing",
		},
	} {
		t.Run(name, func(t *testing.T) {
			audit(t, fixtures.Routes{
				"/":        pageOf("en", "<p>Tea", `<a href="/returns">Returns</a> <a href="/p">`+c.link+`</a>`),
				"/returns": pageOf("en", "<h1>Returns</h1><p>We want you to be happy.", ""),
				"/p":       pageOf("en", c.body, ""),
			}, nil).want(t, c.want)
		})
	}
}

func TestTwelvePagesAtMostAreSearched(t *testing.T) {
	routes, footer := fixtures.Routes{}, ""
	names := []string{"Imprint", "Shipping", "Returns", "How to order", "Contact", "About", "Pricing", "Products", "Privacy", "Terms", "FAQ"}
	for i, name := range append(names, "Refunds") {
		path := fmt.Sprint("/p", i)
		routes[path] = pageOf("en", "<p>Tea", "")
		footer += `<a href="` + path + `">` + name + `</a>`
	}
	routes["/"], routes["/p11"] = pageOf("en", "<p>Tea", footer), pageOf("en", "<p>All sales are final.", "")
	a := audit(t, routes, nil)
	if len(a.Pages) != maxPages || len(a.server.Requests("/p11")) != 1 {
		t.Errorf("chose %+v after %q", a.Pages, a.server.Paths())
	}
}

func TestBrokenProductsLeaveRoomForTheTerms(t *testing.T) {
	products := ""
	for i := range maxPages {
		products += fmt.Sprintf(`<a href="/products/%d">Tea</a>`, i)
	}
	audit(t, fixtures.Routes{
		"/": pageOf("en", products, `<a href="/terms">Terms</a>`), "/terms": pageOf("en", "<p>We accept Visa.", ""),
	}, nil).want(t, "payment_method=present")
}
