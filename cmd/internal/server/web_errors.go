package server

import (
	"errors"
	"math"
	"net/http"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/cmd/internal/jobs"
	"github.com/unscripted-project/unscripted/cmd/internal/store"
)

// withErrorPages answers an unknown path or method with a page.
func (s *server) withErrorPages(routes *http.ServeMux) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, pattern := routes.Handler(r); pattern != "" {
			routes.ServeHTTP(w, r)
			return
		}
		problem := store.ErrNotFound
		for _, method := range []string{http.MethodGet, http.MethodPost} {
			if _, pattern := routes.Handler(&http.Request{Method: method, URL: r.URL}); pattern != "" {
				w.Header().Add("Allow", method)
				problem = refusal{status: http.StatusMethodNotAllowed, message: message.New("web.wrong-method",
					"this address cannot be opened in that way. Go back, and use the page's own buttons")}
			}
		}
		show(s.newVisit(w, r, s.visitorOf(r)), "error.html", struct{}{}, problem)
	})
}

// forbid answers a browser with a page that tells nothing of any owner, and a program as the API does.
func (s *server) forbid(w http.ResponseWriter, r *http.Request, why message.Message) {
	if !strings.Contains(r.Header.Get("Accept"), "text/html") {
		writeProblem(w, http.StatusForbidden, why.String())
		return
	}
	show(s.newVisit(w, r, ""), "error.html", struct{}{}, refusal{status: http.StatusForbidden, message: why})
}

// refusalOnWeb gives a next step to what the API only states.
func (v visit) refusalOnWeb(err error) refusal {
	refused := v.refusalOf(err)
	busy, isBusy := errors.AsType[jobs.BusyError](err)
	switch {
	case isBusy:
		refused.message = message.New("web.busy", "too much has been asked for at once. Try again in {n|# second|# seconds}").
			Int("n", int(math.Ceil(busy.RetryAfter.Seconds())))
	case errors.Is(err, store.ErrNotFound):
		refused.message = message.New("web.not-found", "there is nothing at this address. It may have been deleted, or belong to another key")
	case refused.status == http.StatusServiceUnavailable:
		refused.message = message.New("web.no-data", "the service cannot reach its data just now. Try again in a minute")
	}
	return refused
}

func invalid(reason message.Message) error { return jobs.InvalidError{Err: reason} }

func unreadableForm(err error, limit int) error {
	if _, isTooLarge := errors.AsType[*http.MaxBytesError](err); isTooLarge {
		return tooLarge(limit)
	}
	return refusal{status: http.StatusBadRequest, message: message.New("web.bad-form",
		"the form did not arrive whole. Go back, and try again")}
}

func tooLarge(limit int) error {
	return refusal{status: http.StatusRequestEntityTooLarge, message: message.New("web.too-large",
		"that is more than {n} MB. Go back, and send a shorter list or a smaller file").Int("n", limit/1_000_000)}
}

// checkAddress says what to type instead, in the visitor's language.
func checkAddress(typed string) error {
	_, _, err := analyzer.Locate(typed)
	switch {
	case err == nil:
		return nil
	case strings.Contains(typed, "@"):
		return invalid(message.New("web.address-with-user",
			"that is an email address, or holds a user name. Type the address of a page that anyone can open"))
	}
	return errNoAddress
}

var errNoAddress = invalid(message.New("web.no-address", "that is not the address of a web page. Type one such as example.com/pricing"))

// nextStepAfter returns what to do about a page or a site that could not be read. It is the zero message for one that could.
func nextStepAfter(done run) message.Message {
	page, isPage := done.document.(*report.Page)
	switch report.Outcome(done.Outcome) {
	case report.Analyzed:
		return message.Message{}
	case report.HTTPError:
		if isPage && page.HTTPStatus >= http.StatusInternalServerError {
			return message.New("web.next-server-error", "The site's server has a fault. Try again later, or tell whoever runs the site.")
		}
		if isPage && page.HTTPStatus < http.StatusBadRequest && len(page.Redirects) > 0 {
			return message.New("web.next-redirects", "This address redirects without reaching a page. Tell whoever runs the site.")
		}
		return message.New("web.next-http-error", "Check the address: the page may have moved, or a letter may be wrong.")
	case report.NotHTML:
		return message.New("web.next-not-html", "This is a file, such as a PDF or a picture. Give the address of the page that links to it.")
	case report.AddressRefused:
		return message.New("web.next-not-public", "Give the address at which anyone on the internet can open the page.")
	case report.Disallowed:
		return message.New("web.next-disallowed", "If the site is yours, let our bot in with its robots.txt, and try again.")
	case report.Blocked:
		return message.New("web.next-blocked", "If the site is yours, allow our bot in its firewall or security plugin, and try again.")
	}
	return message.New("web.next-unreachable",
		"Check the address for a typing mistake. If it is right, the site may be down: try again later.")
}
