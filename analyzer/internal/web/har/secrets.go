package har

import (
	"cmp"
	"html"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// isSafeToSend keeps few of a request's headers, since a page's script can put a key in any other.
func isSafeToSend(name string) bool { return name == "Accept" || name == "Content-Type" }

func (r *Recorder) isSafeToReceive(name string) bool {
	if r.Secret[name] != nil {
		return false
	}
	isNamed := func(word string) bool { return strings.Contains(strings.ToLower(name), word) }
	return !slices.ContainsFunc([]string{"cookie", "token", "secret", "session", "authorization", "authentication", "api-key"}, isNamed)
}

// hider replaces the values of the user's headers and of cookies wherever a server has repeated them.
func (r *Recorder) hider() *strings.Replacer {
	// A shorter value, such as "1" or "en-US", is no secret, and to replace it would garble the page.
	const shortest, shortestCookie = 8, 16
	var secrets []string
	add := func(value string, shortest int) {
		if len(value) >= shortest {
			secrets = append(secrets, value, url.QueryEscape(value), html.EscapeString(value), strings.ReplaceAll(value, "/", `\/`))
		}
	}
	for _, values := range r.Secret {
		for _, value := range values {
			add(value, shortest)
			add(value[strings.LastIndexByte(value, ' ')+1:], shortest) // without "Bearer"
		}
	}
	for _, cookie := range (&http.Request{Header: r.Secret}).Cookies() {
		add(cookie.Value, shortest)
	}
	for _, e := range r.exchanges {
		for _, cookie := range slices.Concat(e.request.Cookies(), (&http.Response{Header: e.header}).Cookies()) {
			// A cookie may also hold a product's name, or the address to come back to.
			isInAddress := func(e *exchange) bool { return strings.Contains(e.request.URL.Path, cookie.Value) }
			if strings.ContainsAny(cookie.Value, "0123456789") && !slices.ContainsFunc(r.exchanges, isInAddress) {
				add(cookie.Value, shortestCookie)
			}
		}
	}
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	var replacements []string
	for _, secret := range slices.Compact(secrets) {
		replacements = append(replacements, secret, "removed")
	}
	return strings.NewReplacer(replacements...)
}
