package jobs

import (
	"net/url"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/unscripted-project/unscripted/analyzer"
	"github.com/unscripted-project/unscripted/cmd/internal/urllist"
)

// domainOf returns what a card is of: a host name, or an origin if a scheme or a port was typed.
func domainOf(typed string) (string, error) {
	address, _, err := analyzer.Locate(typed)
	if err != nil {
		return "", InvalidError{err}
	}
	u, _ := url.Parse(address)
	host := strings.TrimSuffix(u.Host, ".")
	if strings.Contains(typed, "://") || u.Port() != "" {
		return u.Scheme + "://" + host, nil
	}
	return host, nil
}

// newDomainOf is stricter than domainOf, which must also find what was stored before.
func newDomainOf(typed string) (string, error) {
	if err := urllist.CheckHost(typed); err != nil {
		return "", InvalidError{err}
	}
	return domainOf(typed)
}

func withoutScheme(domain string) string {
	return strings.TrimPrefix(strings.TrimPrefix(domain, "https://"), "http://")
}

// hostOf spells a domain as its card does.
func hostOf(domain string) string {
	return strings.TrimSuffix((&url.URL{Host: withoutScheme(domain)}).Hostname(), ".")
}

// siteOf is the same for all spellings of a domain: with either scheme or none, and with or without "www".
// Another port or subdomain is another site.
func siteOf(domain string) string {
	host := strings.TrimSuffix(withoutScheme(domain), ".")
	if parent, isWWW := strings.CutPrefix(host, "www."); isWWW && strings.Contains(parent, ".") {
		return parent
	}
	return host
}

// spellingsOf returns all under which a domain's site may be stored, the nearest first.
func spellingsOf(domain string) []string {
	spellings, site := []string{domain}, siteOf(domain)
	for _, host := range []string{withoutScheme(domain), site, "www." + site} {
		if siteOf(host) == site {
			// The first release kept a last dot in an origin.
			spellings = append(spellings, host, "https://"+host, "http://"+host, "https://"+host+".", "http://"+host+".")
		}
	}
	return spellings
}

// SearchTexts returns the ways in which a catalogue may hold what was typed. SQLite knows the cases of ASCII letters only.
func SearchTexts(typed string) []string {
	typed = strings.TrimSpace(typed)
	if typed == "" {
		return nil
	}
	lower := strings.ToLower(typed)
	first, size := utf8.DecodeRuneInString(lower)
	texts := []string{typed, lower, strings.ToUpper(typed), string(unicode.ToUpper(first)) + lower[size:]}
	// A number alone would be read as an IP address.
	if domain, err := domainOf(typed); err == nil && strings.ContainsFunc(typed, unicode.IsLetter) {
		texts = append(texts, siteOf(domain))
	}
	return texts
}

// ofOtherSites returns the first spelling of each site that is not among those stored.
func ofOtherSites(domains, stored []string) (others []string) {
	isTaken := make(map[string]bool, len(stored))
	for _, domain := range stored {
		isTaken[siteOf(domain)] = true
	}
	for _, domain := range domains {
		if site := siteOf(domain); !isTaken[site] {
			isTaken[site] = true
			others = append(others, domain)
		}
	}
	return others
}
