// Package outcome says whether a fetch brought a page that can be read, and if not, why.
package outcome

import (
	"bytes"
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/evidence"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/challenge"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/fetch"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// PageRequest returns how the page at u is fetched.
func PageRequest(u *url.URL) fetch.Request {
	return fetch.Request{
		Accept: "text/html,application/xhtml+xml,*/*;q=0.8", MaxBytes: evidence.MaxPageBytes, MaxRedirects: 10,
		WantBody: mayBeHTML, CheckRedirect: RefuseSignIn(u),
	}
}

// ErrSignIn is the error of [RefuseSignIn].
var ErrSignIn = errors.New("the page redirects to a sign-in page")

// A signInError is [ErrSignIn] with the address of that page.
type signInError string

func (to signInError) Message() message.Message {
	return message.New("fetch.sign-in", "the page redirects to a sign-in page, {address}").Text("address", string(to))
}

func (to signInError) Error() string { return to.Message().String() }

func (signInError) Unwrap() error { return ErrSignIn }

var fetchOutcomes = map[fetch.Kind]report.Outcome{
	fetch.Unreachable:       report.Unreachable,
	fetch.AddressRefused:    report.AddressRefused,
	fetch.Disallowed:        report.Disallowed,
	fetch.RobotsUnavailable: report.RobotsUnavailable,
	fetch.Overloaded:        report.Blocked,
	fetch.BadRedirect:       report.HTTPError,
}

var blockingStatuses = []int{
	http.StatusUnauthorized, http.StatusForbidden, http.StatusTooManyRequests, http.StatusUnavailableForLegalReasons,
}

// Of is [Explain] in English.
func Of(resp *evidence.Response, err error) (report.Outcome, string) {
	what, reason := Explain(resp, err)
	return what, reason.String()
}

// Explain says whether a fetch brought a page that can be analyzed, and if not, why.
func Explain(resp *evidence.Response, err error) (report.Outcome, message.Message) {
	switch {
	case errors.Is(err, ErrSignIn):
		return report.Blocked, message.New("fetch.sign-in-advice", "{reason}; for a preview of your own, use --owner and --header").
			Part("reason", message.OfError(err))
	case err != nil:
		return cmp.Or(fetchOutcomes[fetch.KindOf(err)], report.Unreachable), message.OfError(err)
	}
	switch check := challenge.Describe(resp.Header, resp.Body); {
	case !check.IsZero():
		return report.Blocked, message.New("fetch.challenged",
			"the site answered our bot with {challenge} ({status}); this says nothing about how other crawlers are treated").
			Part("challenge", check).Text("status", resp.StatusText())
	case slices.Contains(blockingStatuses, resp.Status):
		return report.Blocked, message.New("fetch.blocked",
			"the site answered our bot with {status}; this says nothing about how other crawlers are treated").Text("status", resp.StatusText())
	case resp.Status == http.StatusNotFound || resp.Status == http.StatusGone:
		return report.HTTPError, message.New("fetch.not-found", "the server answered {status}").Text("status", resp.StatusText())
	case resp.Status >= http.StatusMultipleChoices || resp.Status < http.StatusOK:
		return report.HTTPError, message.New("fetch.error-status", "the server answered {status}").Text("status", resp.StatusText())
	case !mayBeHTML(resp.Header):
		return report.NotHTML, message.New("fetch.not-html", "the server sent {type}, and only HTML is analyzed").
			Text("type", MediaType(resp.Header))
	case MediaType(resp.Header) == "" && !looksLikeHTML(resp.Body):
		return report.NotHTML, message.New("fetch.unlike-html", "the content looks like {type}, and only HTML is analyzed").
			Text("type", http.DetectContentType(resp.Body))
	}
	return report.Analyzed, message.Message{}
}

// MediaType returns the Content-Type without its parameters, in lower case.
func MediaType(header http.Header) string {
	name, _, _ := strings.Cut(header.Get("Content-Type"), ";")
	name, _, _ = strings.Cut(name, ",")
	return strings.ToLower(strings.TrimSpace(name))
}

func mayBeHTML(header http.Header) bool {
	return slices.Contains([]string{"", "text/html", "application/xhtml+xml"}, MediaType(header))
}

func looksLikeHTML(body []byte) bool {
	return strings.HasPrefix(http.DetectContentType(body), "text/") && (len(body) == 0 || bytes.ContainsRune(body, '<'))
}

var (
	signInPath = regexp.MustCompile(`(?i)/(log[-_]?in|log[-_]?on|sign[-_]?in|wp-login|servicelogin|authorize|` +
		`sso|sso-api|anmelden|connexion|accedi|iniciar-sesion)(\.\w+)?/?$` +
		`|/cdn-cgi/access/login/|/openid-connect/auth$|^/password$`)
	signInHost = regexp.MustCompile(`^(login|signin|sso|auth)\.[^.]+\.|^accounts\.google\.com$`)
)

// RefuseSignIn returns a check that keeps a redirect from leading to a sign-in page, unless one was asked for.
func RefuseSignIn(asked *url.URL) func(to *url.URL) error {
	isSignIn := func(u *url.URL) bool { return signInPath.MatchString(u.Path) || signInHost.MatchString(u.Hostname()) }
	return func(to *url.URL) error {
		if isSignIn(to) && !isSignIn(asked) {
			return signInError(to.Scheme + "://" + to.Host + to.EscapedPath())
		}
		return nil
	}
}
