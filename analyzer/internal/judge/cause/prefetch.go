package cause

import (
	"net/url"
	"regexp"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/render/snapshot"
)

// routeData matches the addresses under which Next.js, Gatsby, Nuxt, SvelteKit and React Router keep a page's data. One group is its path.
var routeData = regexp.MustCompile(`/_next/data/[^/]+(/.*)\.json|/page-data(/.*)/page-data\.json|` +
	`^(.*)/(?:_payload\.json|__data\.json)|^(.+)\.data(?:\?|$)|^(.*?)(?:/__next\.[^/?]*)?(?:\.txt)?\?(?:.*&)?_rsc=`)

// IsPrefetch reports whether a request is for the data of another page than the one at the address.
func IsPrefetch(exchange snapshot.Exchange, address string) bool {
	asked, err := url.Parse(exchange.URL)
	own, ownErr := url.Parse(address)
	if err != nil || ownErr != nil || exchange.Kind != snapshot.Data {
		return false
	}
	match := routeData.FindStringSubmatch(asked.RequestURI())
	if match == nil {
		return false
	}
	route, ownRoute := bare(strings.Join(match[1:], "")), bare(own.EscapedPath())
	// A base path or a language may stand before one of them.
	isOwn := route == ownRoute || route != "" && ownRoute != "" && (strings.HasSuffix(ownRoute, route) || strings.HasSuffix(route, ownRoute))
	return !isOwn
}

func bare(path string) string {
	return strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(path, ".html"), "/index"), "/")
}

// linkedPages returns the other pages that either side links to.
func linkedPages(raw *page.Document, shown *snapshot.Snapshot) map[string]bool {
	linked := raw.Destinations()
	for _, link := range page.Links(shown.Root, raw.URL) {
		linked[page.Destination(link.URL)] = true
	}
	delete(linked, page.Destination(raw.URL))
	return linked
}
