package page

import (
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
	base := Base(root, at)
	for n := range Elements(root) {
		href, found := lookUp(n, "href")
		// Cloudflare's stand-in for an e-mail address is no page.
		if n.DataAtom != atom.A && n.DataAtom != atom.Area || !found || strings.Contains(href, "/cdn-cgi/l/email-protection") {
			continue
		}
		if u, err := weburl.Resolve(base, href); err == nil {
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
		if label = Collapse(label); label != "" {
			return label
		}
	}
	return ""
}
