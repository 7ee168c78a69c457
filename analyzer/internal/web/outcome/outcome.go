// Package outcome says whether a fetch brought a page that can be read, and if not, why.
package outcome

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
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

// Explain is [Of] with the reason as a message.
func Explain(resp *evidence.Response, err error) (report.Outcome, message.Message) {
	what, reason := Of(resp, err)
	return what, message.Verbatim(reason)
}

// Of says whether a fetch brought a page that can be analyzed, and if not, why.
func Of(resp *evidence.Response, err error) (report.Outcome, string) {
	const onlyUs = "; this says nothing about how other crawlers are treated"
	switch {
	case errors.Is(err, ErrSignIn):
		return report.Blocked, err.Error() + "; for a preview of your own, use --owner and --header"
	case err != nil:
		return cmp.Or(fetchOutcomes[fetch.KindOf(err)], report.Unreachable), err.Error()
	}
	if check := challenge.In(resp.Header, resp.Body); check != "" {
		return report.Blocked, fmt.Sprintf("the site answered our bot with %s (%s)%s", check, resp.StatusText(), onlyUs)
	}
	switch {
	case slices.Contains(blockingStatuses, resp.Status):
		return report.Blocked, "the site answered our bot with " + resp.StatusText() + onlyUs
	case resp.Status >= http.StatusMultipleChoices || resp.Status < http.StatusOK:
		return report.HTTPError, "the server answered " + resp.StatusText()
	case !mayBeHTML(resp.Header):
		return report.NotHTML, "the server sent " + MediaType(resp.Header) + ", and only HTML is analyzed"
	case MediaType(resp.Header) == "" && !looksLikeHTML(resp.Body):
		return report.NotHTML, "the content looks like " + http.DetectContentType(resp.Body) + ", and only HTML is analyzed"
	}
	return report.Analyzed, ""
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
			return fmt.Errorf("%w, %s://%s%s", ErrSignIn, to.Scheme, to.Host, to.EscapedPath())
		}
		return nil
	}
}
