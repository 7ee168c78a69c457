// Package topic tells what a link leads to, by its text and its address.
package topic

import (
	"net/url"
	"slices"

	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
)

// A Topic is a kind of page that most sites have. The zero value is none.
type Topic string

// The topics.
const (
	Contact Topic = "contact"
	About   Topic = "about"
	// Notice names the site's operator, as the law demands in many countries: a legal notice, an Impressum.
	Notice  Topic = "notice"
	Terms   Topic = "terms"
	Privacy Topic = "privacy"

	Shipping Topic = "shipping"
	Returns  Topic = "returns"
	// Guide says how to order and pay.
	Guide   Topic = "guide"
	Pricing Topic = "pricing"
	Listing Topic = "listing"
	Product Topic = "product"
)

// all is in order of precedence, for a link with equal signs of two topics.
var all = []Topic{Notice, Contact, About, Terms, Privacy, Shipping, Returns, Guide, Pricing, Listing, Product}

// Of returns the likeliest topic of a link, or of a page given by its URL and title. A private page has none.
func Of(link page.Link) (topic Topic, found bool) {
	signs, most := read(link, weburl.Site(link.URL)), 0
	for _, t := range all {
		if weight := signs.weigh(t); weight > most && !signs.private {
			topic, most = t, weight
		}
	}
	return topic, most > 0
}

// IsPrivate reports whether a link leads to a page for one visitor (login, account, cart,
// checkout, orders, search) or performs an action, such as adding to a cart.
func IsPrivate(link page.Link) bool { return read(link, weburl.Site(link.URL)).private }

// Best returns the best link for the first of the topics that has one. It leads to
// another page of from's site: not to a file, and not to a private page.
func Best(links []page.Link, from *url.URL, topics ...Topic) (link page.Link, topic Topic, found bool) {
	site, language := weburl.Site(from), languageFolder(from)
	rank, most := len(topics), 0
	for _, candidate := range links {
		u := candidate.URL
		if weburl.Site(u) != site || isSameDocument(u, from) || IsFile(u) {
			continue
		}
		signs := read(candidate, site)
		i := slices.IndexFunc(topics, func(t Topic) bool { return signs.weigh(t) > 0 })
		if i < 0 || i > rank || signs.private {
			continue
		}
		weight := signs.weigh(topics[i])
		if host(u) == host(from) {
			weight += labelWeight
		}
		if languageFolder(u) == language {
			weight += labelWeight
		}
		// Of two equals, the one nearer the root speaks for more of the site.
		if i < rank || weight > most || weight == most && len(segments(u)) < len(segments(link.URL)) {
			link, topic, rank, most = candidate, topics[i], i, weight
		}
	}
	return link, topic, most > 0
}

func host(u *url.URL) string { return weburl.WithoutWWW(u.Host) }

func isSameDocument(a, b *url.URL) bool {
	return host(a) == host(b) && a.RawQuery == b.RawQuery && slices.Equal(segments(a), segments(b))
}
