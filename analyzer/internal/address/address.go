// Package address tells which addresses are one page, and which lead on without end.
package address

import (
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
)

var (
	// idleParameter changes nothing on a page. A short sid may name a story, but a long one is a session.
	idleParameter = regexp.MustCompile(`(?i)^(utm_[^=]*|gclid|fbclid|msclkid|yclid|_ga|_gl|mc_[ce]id|phpsessid|` +
		`jsessionid|sessionid|replytocom)(=|$)|^(sid|oscsid|zenid)=[0-9a-z]{26,32}$`)
	sessionInPath = regexp.MustCompile(`(?i);jsessionid=[^/]*$`)
	escape        = regexp.MustCompile(`%[0-9a-fA-F]{2}`)
)

// Cleaned returns u without its fragment and its idle parameters.
func Cleaned(u *url.URL) *url.URL {
	clean := weburl.WithoutFragment(u)
	clean.ForceQuery = false
	clean.Path, clean.RawPath = sessionInPath.ReplaceAllString(u.Path, ""), sessionInPath.ReplaceAllString(u.RawPath, "")
	clean.RawQuery = strings.Join(slices.DeleteFunc(strings.Split(u.RawQuery, "&"), func(pair string) bool {
		return pair == "" || idleParameter.MatchString(pair)
	}), "&")
	return clean
}

// Host returns the host without www.
func Host(u *url.URL) string { return weburl.WithoutWWW(u.Host) }

// Key is equal for the spellings of one page: by scheme, www, index file, the case of escapes and the order of parameters.
func Key(u *url.URL) string {
	u = Cleaned(u)
	parameters := strings.Split(escape.ReplaceAllStringFunc(u.RawQuery, strings.ToUpper), "&")
	slices.Sort(parameters)
	name := escape.ReplaceAllStringFunc(u.EscapedPath(), strings.ToUpper)
	if dir, file := path.Split(name); file == "index.html" || file == "index.htm" {
		name = dir
	}
	return Host(u) + name + "?" + strings.Join(parameters, "&")
}

// Section returns the first folder of a page, with its language's folder before it: "/de/shop/".
// A closing slash makes no folder, or every post of a blog would be a section of its own.
func Section(u *url.URL) string {
	parts := strings.SplitAfter("/"+strings.Trim(u.Path, "/"), "/")
	n := min(2, len(parts)-1)
	if len(parts) > 3 && (len(parts[1]) == len("de/") || len(parts[1]) == len("de-ch/") && parts[1][2] == '-') {
		n++
	}
	return strings.Join(parts[:n], "")
}
