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
	"unicode/utf8"

	whatwgerrors "github.com/nlnwa/whatwg-url/errors"
	whatwg "github.com/nlnwa/whatwg-url/url"
	"golang.org/x/net/publicsuffix"

	"github.com/unscripted-project/unscripted/analyzer/message"
)

const (
	maxLength = 8192
	// maxReference is more than servers accept. What is longer is mostly a data: URL, and slow to parse.
	maxReference = 32_768
)

var (
	// A scheme is not followed by a port number: "localhost:3000" has none.
	scheme    = regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9+-]*:(?:\D|$)`)
	namedPort = regexp.MustCompile(`^[^/?#]*:\d+([/?#]|$)`)
	percent   = regexp.MustCompile(`%(?:[0-9a-fA-F]{2})?`)
	hostName  = regexp.MustCompile(`^(?:[a-z0-9_-]+\.)*[a-z0-9_-]+\.?$`)
)

var errUserInfo = message.New("fetch.url.user", "it holds a user name; to sign in to your own site, use --owner and --header")

// Parse reads an address that a person typed. Without a scheme it means https, except where
// that is almost never served: on an IP address, a single-label host, or a port other than 443.
func Parse(typed string) (*url.URL, error) {
	text := trim(typed)
	if len(text) > maxLength {
		return nil, message.New("fetch.url.too-long", "the URL is longer than {n} characters").Int("n", maxLength)
	}
	u, err := parseTyped(text)
	if err != nil {
		if strings.Contains(text, "@") {
			err = errUserInfo // any other error may quote a part of the password
		}
		return nil, message.New("fetch.url.unusable", "cannot use the URL {address}: {reason}").
			Text("address", strconv.Quote(withoutSecrets(text))).Part("reason", message.OfError(err))
	}
	return u, nil
}

// HasScheme reports whether a typed address names its scheme, and does not leave it to [Parse].
func HasScheme(typed string) bool { return scheme.MatchString(trim(typed)) }

func trim(typed string) string { return strings.Trim(strings.TrimSpace(typed), "\ufeff\u200b") }

func parseTyped(text string) (*url.URL, error) {
	if !scheme.MatchString(text) {
		text = strings.TrimPrefix(text, "//")
		if strings.IndexAny(text, `/\`) == 0 {
			return nil, errNoHost // the parser would take the path for one
		}
		u, err := convert(whatwg.Parse("https://" + text))
		if err == nil && (u.Port() != "" || !namedPort.MatchString(text) && isOwnSite(u.Hostname())) {
			return parseTyped("http://" + text)
		}
		text = "https://" + text
	}
	parsed, err := whatwg.Parse(text)
	if err == nil && parsed.Username()+parsed.Password() != "" {
		return nil, errUserInfo
	}
	return convert(parsed, err)
}

// Resolve reads a reference, such as a link or a Location header, found at base.
func Resolve(base *url.URL, reference string) (*url.URL, error) { return Resolver(base)(reference) }

// Resolver is [Resolve] for many references at one base.
func Resolver(base *url.URL) func(reference string) (*url.URL, error) {
	resolve := whatwg.Parse
	if parsed, err := whatwg.Parse(base.String()); err == nil {
		resolve = parsed.Parse
	}
	return func(reference string) (*url.URL, error) {
		if len(reference) > maxReference {
			return nil, message.New("fetch.url.long", "it is longer than {n} characters").Int("n", maxReference)
		}
		return convert(resolve(escapeInvalidBytes(reference)))
	}
}

// escapeInvalidBytes keeps the bytes of an address in an old encoding, which the parser would replace.
func escapeInvalidBytes(text string) string {
	if utf8.ValidString(text) {
		return text
	}
	var escaped strings.Builder
	for _, b := range []byte(text) {
		if b < utf8.RuneSelf {
			escaped.WriteByte(b)
		} else {
			fmt.Fprintf(&escaped, "%%%02X", b)
		}
	}
	return escaped.String()
}

// convert accepts what the browsers' parser made of an address if it is one of the web, and drops any user name.
func convert(parsed *whatwg.Url, err error) (*url.URL, error) {
	switch {
	case err != nil:
		if fault, isKnown := faults[whatwgerrors.Type(err)]; isKnown {
			return nil, fault
		}
		return nil, errNoHostName
	case parsed.Scheme() != "http" && parsed.Scheme() != "https":
		return nil, message.New("fetch.url.scheme", "only http and https are read, not {scheme}").Text("scheme", strconv.Quote(parsed.Scheme()))
	case parsed.Port() == "0":
		return nil, errNoPort
	case !parsed.IsIPv6() && !hostName.MatchString(parsed.Hostname()):
		return nil, errNoHostName
	}
	query := parsed.Search()
	if query == "" && strings.HasSuffix(parsed.Href(true), "?") {
		query = "?"
	}
	u, err := url.Parse(parsed.Scheme() + "://" + parsed.Host() + escapeStray(parsed.Pathname()) + query + escapeStray(parsed.Hash()))
	return u, errors.Unwrap(err)
}

var (
	errNoHost     = message.New("fetch.url.no-host", "it names no host")
	errNoHostName = message.New("fetch.url.host", "its host is not a host name")
	errNoPort     = message.New("fetch.url.port", "what follows the colon is not a port")
	faults        = map[whatwgerrors.ErrorType]error{
		whatwgerrors.HostMissing: errNoHost, whatwgerrors.PortOutOfRange: errNoPort, whatwgerrors.PortInvalid: errNoPort,
	}
)

// escapeStray escapes a "%" that starts no escape, which browsers let stand and net/url does not.
func escapeStray(text string) string {
	if !strings.Contains(text, "%") {
		return text
	}
	return percent.ReplaceAllStringFunc(text, func(match string) string {
		if match == "%" {
			return "%25"
		}
		return match
	})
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
	other, err := whatwg.Parse(address)
	return err == nil && Site(&url.URL{Host: other.Host()}) == Site(u)
}

// IsLocal reports whether u is on an IP address or a host without a domain, as a site is while it is being built.
func IsLocal(u *url.URL) bool {
	return isOwnSite(u.Hostname()) || strings.HasSuffix(u.Hostname(), ".localhost")
}

func isOwnSite(host string) bool {
	_, err := netip.ParseAddr(host)
	return err == nil || !strings.ContainsAny(host, ".。")
}

// WithoutWWW returns the host for which one that begins with "www." stands.
func WithoutWWW(host string) string { return strings.TrimPrefix(host, "www.") }
