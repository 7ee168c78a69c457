// Package weburl reads web addresses as people and pages write them, and says which
// of them belong together.
package weburl

import (
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/net/publicsuffix"

	"github.com/unscripted-project/unscripted/signer"
)

const maxLength = 8192

var (
	// A scheme is not followed by a port number: "localhost:3000" has none.
	scheme   = regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9+-]*:(?:\D|$)`)
	percent  = regexp.MustCompile(`%(?:[0-9a-fA-F]{2})?`)
	hostName = regexp.MustCompile(`^(?:[a-z0-9_-]+\.)*[a-z0-9_-]+\.?$`)
)

var errUserInfo = errors.New("it holds a user name; to sign in to your own site, use --owner and --header")

// Parse reads an address that a person typed. Without a scheme it means https, except where
// that is almost never served: on an IP address, a single-label host, or a port other than 443.
func Parse(typed string) (*url.URL, error) {
	text := trim(typed)
	if len(text) > maxLength {
		return nil, fmt.Errorf("the URL is longer than %d characters", maxLength)
	}
	u, err := parseTyped(text)
	if err != nil {
		if strings.Contains(text, "@") {
			err = errUserInfo // any other error may quote a part of the password
		}
		return nil, fmt.Errorf("cannot use the URL %q: %w", withoutSecrets(text), err)
	}
	return u, nil
}

// HasScheme reports whether a typed address names its scheme, and does not leave it to [Parse].
func HasScheme(typed string) bool { return scheme.MatchString(trim(typed)) }

func trim(typed string) string { return strings.Trim(strings.TrimSpace(typed), "\ufeff\u200b") }

func parseTyped(text string) (*url.URL, error) {
	schemeless := !scheme.MatchString(text)
	if schemeless {
		text = "//" + strings.TrimPrefix(text, "//")
	}
	u, err := parseLeniently(text)
	if err != nil {
		return nil, err
	}
	if u.User != nil {
		return nil, errUserInfo
	}
	if schemeless {
		u.Scheme = "https"
		if port := u.Port(); port != "443" && (port != "" || isOwnSite(u.Hostname())) {
			u.Scheme = "http"
		}
	}
	return normalize(u)
}

// Resolve reads a reference, such as a link or a Location header, found at base.
func Resolve(base *url.URL, reference string) (*url.URL, error) {
	u, err := parseLeniently(strings.TrimSpace(reference))
	if err != nil {
		return nil, err
	}
	u = base.ResolveReference(u)
	u.User = nil
	return normalize(u)
}

// parseLeniently accepts a "%" that starts no escape, as browsers do.
func parseLeniently(text string) (*url.URL, error) {
	u, err := url.Parse(text)
	if err != nil {
		u, err = url.Parse(percent.ReplaceAllStringFunc(text, func(match string) string {
			if match == "%" {
				return "%25"
			}
			return match
		}))
	}
	return u, errors.Unwrap(err)
}

func normalize(u *url.URL) (*url.URL, error) {
	if u.Scheme != "http" && u.Scheme != "https" {
		return nil, fmt.Errorf("only http and https are read, not %q", u.Scheme)
	}
	if u.Hostname() == "" {
		return nil, errors.New("it names no host")
	}
	if port, err := strconv.ParseUint(u.Port(), 10, 16); u.Port() != "" && (err != nil || port == 0) {
		return nil, fmt.Errorf("%s is not a port", u.Port())
	}
	host, err := signer.Authority(u)
	if err != nil {
		return nil, err
	}
	u = u.ResolveReference(u) // removes "." and ".."
	u.Host = host
	if !strings.HasPrefix(host, "[") && !hostName.MatchString(u.Hostname()) {
		return nil, fmt.Errorf("%q is not a host name", u.Hostname())
	}
	if u.Path == "" {
		u.Path = "/"
	}
	u.RawQuery = escapeQuery(u.RawQuery)
	return u, nil
}

// escapeQuery escapes what may not stand in a request line. net/url does so only for paths.
func escapeQuery(query string) string {
	var escaped strings.Builder
	for _, b := range []byte(query) {
		if b <= ' ' || b > '~' || b == '"' || b == '<' || b == '>' {
			fmt.Fprintf(&escaped, "%%%02X", b)
		} else {
			escaped.WriteByte(b)
		}
	}
	return escaped.String()
}

var (
	userInfo = regexp.MustCompile(`^(\w+:/+)?.*@`)
	query    = regexp.MustCompile(`\?.+`)
)

// withoutSecrets leaves out the parts of an address in which a password or a token may stand.
func withoutSecrets(text string) string {
	return query.ReplaceAllString(userInfo.ReplaceAllString(text, "${1}...@"), "?...")
}

// WithoutFragment returns a copy of u that ends before its #.
func WithoutFragment(u *url.URL) *url.URL {
	bare := *u
	bare.Fragment, bare.RawFragment = "", ""
	return &bare
}

// Origin returns the scheme and host of a normalised URL.
func Origin(u *url.URL) string { return u.Scheme + "://" + u.Host }

// Site returns u's registrable domain. An IP address or a single-label host is its own site.
func Site(u *url.URL) string {
	host := strings.TrimSuffix(strings.ToLower(u.Hostname()), ".")
	if isOwnSite(host) {
		return host
	}
	if domain, err := publicsuffix.EffectiveTLDPlusOne(host); err == nil {
		return domain
	}
	return host
}

// OnSite reports whether the absolute address belongs to the same site as u.
func OnSite(u *url.URL, address string) bool {
	other, err := parseLeniently(address)
	return err == nil && Site(other) == Site(u)
}

func isOwnSite(host string) bool {
	_, err := netip.ParseAddr(host)
	return err == nil || !strings.ContainsAny(host, ".。")
}

// WithoutWWW returns the host for which one that begins with "www." stands.
func WithoutWWW(host string) string { return strings.TrimPrefix(host, "www.") }
