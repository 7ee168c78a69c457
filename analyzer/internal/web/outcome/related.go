package outcome

import (
	"net/url"

	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/topic"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/fetch"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/message"
)

var (
	errOffSite = message.New("fetch.off-site", "it redirects to another site")
	errPrivate = message.New("fetch.to-private", "it redirects to a page for signed-in visitors")
)

// RelatedRequest returns how a page is fetched that the bot chose itself: it stays among the site's public pages.
func RelatedRequest(u *url.URL) fetch.Request {
	request := PageRequest(u)
	request.CheckRedirect = func(to *url.URL) error {
		switch {
		case weburl.Site(to) != weburl.Site(u):
			return errOffSite
		case topic.IsPrivate(page.Link{URL: to}) || RefuseSignIn(u)(to) != nil:
			return errPrivate
		}
		return nil
	}
	return request
}
