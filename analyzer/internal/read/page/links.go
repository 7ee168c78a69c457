package page

import (
	"maps"
	"net/url"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
)

// A Link leads to a web address.
type Link struct {
	URL *url.URL
	// Text is what the link says, or else its label, title or picture's description.
	Text string
}

// Links returns the http and https links of a document at the given URL, in order.
func Links(root *html.Node, at *url.URL) (links []Link) {
	resolve := weburl.Resolver(Base(root, at))
	for n := range Elements(root) {
		href, found := lookUp(n, "href")
		// Cloudflare's stand-in for an e-mail address is no page.
		if n.DataAtom != atom.A && n.DataAtom != atom.Area || !found || strings.Contains(href, "/cdn-cgi/l/email-protection") {
			continue
		}
		if u, err := resolve(href); err == nil {
			links = append(links, Link{u, linkText(n)})
		}
	}
	return links
}

// Base returns the URL against which a document's references are resolved.
func Base(root *html.Node, at *url.URL) *url.URL {
	for n := range Elements(root) {
		if href, found := lookUp(n, "href"); found && n.DataAtom == atom.Base {
			if base, err := weburl.Resolve(at, href); err == nil {
				return base
			}
			break
		}
	}
	return at
}

func linkText(link *html.Node) string {
	labels := []string{Text(link), Attr(link, "aria-label"), Attr(link, "title"), Attr(link, "alt")}
	for n := range Elements(link) {
		labels = append(labels, Attr(n, "alt"))
	}
	for _, label := range labels {
		label = Collapse(label)
		if label != "" {
			return label
		}
	}
	return ""
}

// Destination returns an address without its fragment, unless that is the route of an application.
func Destination(u *url.URL) string {
	if strings.HasPrefix(u.Fragment, "/") || strings.HasPrefix(u.Fragment, "!") {
		address, _, _ := strings.Cut(u.String(), "?id=")
		return address
	}
	address, _, _ := strings.Cut(u.String(), "#")
	return address
}

// Destinations returns the other pages that a document links to.
func (d *Document) Destinations() map[string]bool {
	addresses := map[string]bool{}
	for _, link := range d.Links {
		addresses[Destination(link.URL)] = true
	}
	delete(addresses, Destination(d.URL))
	return addresses
}

// AddedLinks returns one link to each page that only the rendered side links to.
// It leaves out a served link to which a script has only added a query, as trackers do.
func AddedLinks(raw, rendered *Document) (links []Link) {
	known := raw.Destinations()
	served := maps.Clone(known)
	known[Destination(rendered.URL)] = true
	for _, link := range rendered.Links {
		address := Destination(link.URL)
		if bare, _, _ := strings.Cut(address, "?"); !known[address] && !served[bare] {
			known[address] = true
			links = append(links, link)
		}
	}
	return links
}

var routeFragment = compileOnce(`^(?:!/?|/)[^?/]*\pL`)

// IsRoute reports whether an address names a view of an application after its #, other than the first view or a slide.
func IsRoute(u *url.URL) bool { return u.Fragment != "" && routeFragment().MatchString(u.Fragment) }

var promptRefresh = compileOnce(`(?i)^\s*[0-2](?:\.\d*)?\s*[;,]\s*(?:url\s*=\s*)?['"]?([^'"]+)`)

// RefreshesTo returns the other page to which a meta tag sends a browser at once, or "".
// Next.js writes one when a page redirects after it has begun to answer.
func (d *Document) RefreshesTo() string {
	if d.Meta("refresh") == "" {
		return ""
	}
	match := promptRefresh().FindStringSubmatch(Find(d.Root, `meta[http-equiv=refresh i]:not(noscript *)`).AttrOr("content", ""))
	if match == nil {
		return ""
	}
	to, err := weburl.Resolve(d.URL, match[1])
	if err != nil || Destination(to) == Destination(d.URL) {
		return ""
	}
	return to.String()
}
