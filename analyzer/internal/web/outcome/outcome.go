// Package outcome says whether a fetch brought a page that can be read, and if not, why.
package outcome

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/fetch"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// MaxPageBytes is how much of a page is read.
const MaxPageBytes = 15_000_000

// PageRequest returns how the page at u is fetched.
func PageRequest(u *url.URL) fetch.Request {
	return fetch.Request{
		Accept: "text/html,application/xhtml+xml,*/*;q=0.8", MaxBytes: MaxPageBytes, MaxRedirects: 10,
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

var blockingStatuses = []int{http.StatusUnauthorized, http.StatusForbidden, http.StatusTooManyRequests, http.StatusUnavailableForLegalReasons}

// Of says whether a fetch brought a page that can be analyzed, and if not, why.
func Of(resp *fetch.Response, err error) (report.Outcome, string) {
	const onlyUs = "; this says nothing about how other crawlers are treated"
	switch {
	case errors.Is(err, ErrSignIn):
		return report.Blocked, err.Error() + "; for a preview of your own, use --owner and --header"
	case err != nil:
		return cmp.Or(fetchOutcomes[fetch.KindOf(err)], report.Unreachable), err.Error()
	}
	if challenge := ChallengeIn(resp.Header, resp.Body); challenge != "" {
		return report.Blocked, fmt.Sprintf("the site answered our bot with %s (%s)%s", challenge, resp.StatusText(), onlyUs)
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

// challengeHeaders are sent only with a challenge, whatever its status.
var challengeHeaders = []struct{ name, what string }{
	{"Cf-Mitigated", "a Cloudflare challenge"},
	{"X-Amzn-Waf-Action", "an AWS WAF challenge"},
	{"X-Vercel-Mitigated", "a Vercel challenge"},
	{"Sg-Captcha", "a SiteGround challenge"},
	{"Crawler-Price", "a demand to pay per crawl"},
}

// challengeMarks count only on a page with next to no text, since an article may quote them.
var challengeMarks = []struct{ mark, what string }{
	{"window._cf_chl_opt", "a Cloudflare challenge"},
	{"captcha-delivery.com", "a DataDome challenge"},
	{"Incapsula incident ID", "an Imperva challenge"},
	{"px-captcha", "a HUMAN challenge"},
	{"anubis_challenge", "an Anubis challenge"},
	{"sucuri_cloudproxy_js", "a Sucuri challenge"},
	{"/.well-known/ddos-guard/js-challenge", "a DDoS-Guard challenge"},
}

// ChallengeIn describes the bot check that a response is, or returns "".
func ChallengeIn(header http.Header, body []byte) string {
	for _, sign := range challengeHeaders {
		if header.Get(sign.name) != "" {
			return sign.what
		}
	}
	for _, sign := range challengeMarks {
		if bytes.Contains(body, []byte(sign.mark)) && hasLittleText(header, body) {
			return sign.what
		}
	}
	return ""
}

func hasLittleText(header http.Header, body []byte) bool {
	const little = 1200
	// A challenge is small, so what takes long to read is none.
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	document, err := page.ReadServed(ctx, body, header.Get("Content-Type"), &url.URL{})
	if err != nil {
		return false
	}
	length := 0
	for _, passage := range document.Passages {
		length += len(passage.Text)
	}
	return length < little
}

var (
	signInPath = regexp.MustCompile(`(?i)/(log[-_]?in|log[-_]?on|sign[-_]?in|wp-login|servicelogin|authorize|sso|sso-api|anmelden|connexion|accedi|iniciar-sesion)(\.\w+)?/?$` +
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
