package card

import (
	"context"
	"net/http"
	"net/url"

	"github.com/unscripted-project/unscripted/analyzer/internal/web/fetch"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/outcome"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/tour"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// A homePage is what came of asking for it over one scheme.
type homePage struct {
	tour.Page
	asked *url.URL
	// robotsErr is why robots.txt kept the page from being requested, and robotsStatus is 0 if it gave no answer.
	robotsErr    error
	robotsStatus int
	// fellBack says why HTTPS was given up for HTTP.
	fellBack message.Message
}

// findHome goes on to the next scheme only if one gives no answer: a refusal over HTTPS is not asked again over HTTP.
func findHome(ctx context.Context, t *tour.Tour, homes []*url.URL) (homePage, error) {
	home, err := readHome(ctx, t, homes[0])
	// A proxy fails in the same way for a site without HTTPS as for a fault of its own.
	if len(homes) > 1 && home.silent() && (err == nil || fetch.KindOf(err) == fetch.ProxyFailed) {
		if plain, plainErr := readHome(ctx, t, homes[1]); plainErr != nil || plain.progress() > home.progress() {
			plain.fellBack = fetch.Reason(home.Err)
			home, err = plain, plainErr
		}
	}
	if err == nil && home.robotsDown() {
		home.checkStatus(ctx, t)
	}
	return home, err
}

func readHome(ctx context.Context, t *tour.Tour, u *url.URL) (home homePage, err error) {
	home.asked, home.robotsErr = u, t.Permit(ctx, u)
	home.robotsStatus = t.KnownRobots()[weburl.Origin(u)].Status
	home.Page, err = t.Read(ctx, u, capped(outcome.PageRequest(u)))
	return home, err
}

// lastStatus returns the latest answer to the request for the page, or 0.
func (h homePage) lastStatus() int {
	if n := len(h.Redirects); h.Status == 0 && n > 0 {
		return h.Redirects[n-1].Status
	}
	return h.Status
}

func (h homePage) silent() bool {
	if h.robotsErr != nil {
		return h.robotsStatus == 0
	}
	return h.lastStatus() == 0
}

// progress ranks attempts by how far they came.
func (h homePage) progress() int {
	switch {
	case h.lastStatus() != 0:
		return 4
	case h.robotsErr == nil:
		return 3
	case h.robotsStatus != 0:
		return 2
	case h.Outcome == report.RobotsUnavailable:
		return 1
	case h.Outcome == report.AddressRefused:
		return -1
	}
	return 0
}

// robotsDown leaves out a 429, which shows that the site is up and wants no more requests.
func (h homePage) robotsDown() bool {
	kind := fetch.KindOf(h.robotsErr)
	return (kind == fetch.RobotsUnavailable || kind == fetch.Unreachable) && h.robotsStatus != http.StatusTooManyRequests
}

// checkStatus makes one request, of which it reads no body and follows no redirect.
func (h *homePage) checkStatus(ctx context.Context, t *tour.Tour) {
	request := outcome.PageRequest(h.asked)
	request.MaxRedirects, request.WantBody = 0, func(http.Header) bool { return false }
	resp, _ := t.GetWithoutRobots(ctx, h.asked, request)
	h.Status = resp.Status
	if h.Status != 0 {
		h.Outcome = report.RobotsUnavailable
	}
}

func (h homePage) reachable() bool {
	status := h.lastStatus()
	switch {
	case h.robotsErr != nil && !h.robotsDown():
		status = h.robotsStatus
	case h.Outcome == report.Unreachable || h.Outcome == report.AddressRefused:
		return false // a redirect that leads nowhere
	case h.Outcome == report.Blocked:
		return true // a challenge may come as a 503
	}
	return status != 0 && status < http.StatusInternalServerError
}
