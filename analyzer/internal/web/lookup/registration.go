package lookup

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/publicsuffix"

	"github.com/unscripted-project/unscripted/analyzer/internal/web/fetch"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

var errUnregistered = message.New("card.unregistered", "the registry has no record of it")

// whoisServers holds the registries that are known to have no RDAP, by top-level domain.
var whoisServers = map[string]string{"ru": "whois.tcinet.ru:43", "su": "whois.tcinet.ru:43", "xn--p1ai": "whois.tcinet.ru:43"}

// unlistedServers holds the RDAP servers that country registries run without entering them in IANA's list.
var unlistedServers = map[string]string{
	"de": "https://rdap.denic.de/", "ch": "https://rdap.nic.ch/", "li": "https://rdap.nic.li/", "us": "https://rdap.nic.us/",
	"co": "https://rdap.registry.co/co/", "io": identityDigital, "me": identityDigital, "sh": identityDigital, "ac": identityDigital,
}

const identityDigital = "https://rdap.identitydigital.services/rdap/"

func (s *Services) registration(ctx context.Context, visit *fetch.Visit, host string) (*report.Registration, error) {
	// The registration of a hosting platform's domain says nothing of who is behind a site on it.
	if suffix, icann := publicsuffix.PublicSuffix(host); !icann && strings.Contains(suffix, ".") && suffix != host {
		return nil, message.New("card.private-suffix", "names under {suffix} are given out by its owner, not by a registry").
			Text("suffix", suffix)
	}
	domain := weburl.Site(&url.URL{Host: host})
	top := domain[strings.LastIndex(domain, ".")+1:]
	if whoisServers[top] != "" {
		return s.askWHOIS(ctx, visit, cmp.Or(s.at.WHOIS, whoisServers[top]), domain)
	}
	listed, err := s.rdapServer(ctx, visit, domain)
	switch {
	case err != nil:
		return nil, message.New("card.rdap-list", "the list of RDAP servers: {problem}").Part("problem", message.OfError(err))
	case listed != nil:
		return s.askRDAP(ctx, visit, listed, domain)
	case s.at.WHOIS != "":
		return s.askWHOIS(ctx, visit, s.at.WHOIS, domain)
	case unlistedServers[top] != "" && s.at.RDAPBootstrap == ianaBootstrap: // whoever gives a list of their own gets no other server
		return s.askUnlisted(ctx, visit, unlistedServers[top], domain)
	}
	return nil, message.New("card.no-server", "the list of RDAP servers names none for .{ending}, and no WHOIS server is set for it").
		Text("ending", top)
}

func (s *Services) askUnlisted(ctx context.Context, visit *fetch.Visit, server, domain string) (*report.Registration, error) {
	base, err := weburl.Parse(server)
	if err != nil {
		return nil, err
	}
	registration, err := s.askRDAP(ctx, visit, base, domain)
	if errors.Is(err, errUnregistered) {
		return nil, message.New("card.unlisted",
			"{host} has no record of it, but is not in IANA's list and may no longer serve this registry").Text("host", base.Host)
	}
	return registration, err
}

var withheld = regexp.MustCompile(`(?i)redacted|not disclosed|private person|data protected`)

// disclosed returns "" for the words that stand in for a name.
func disclosed(name string) string {
	if withheld.MatchString(name) {
		return ""
	}
	return strings.TrimSpace(name)
}

// parseDate returns the zero time for what it cannot read. Some registries leave out the zone, or the time.
func parseDate(text string) time.Time {
	if date, err := time.Parse(time.RFC3339, text); err == nil {
		return date.UTC()
	}
	date, _ := time.Parse(time.DateOnly, text[:min(len(text), len(time.DateOnly))])
	return date
}

// tidy spells and orders hosts or statuses alike from one check to the next.
func tidy(words []string) (tidied []string) {
	for _, word := range words {
		word = strings.ToLower(strings.Trim(word, ". \t"))
		if word != "" {
			tidied = append(tidied, word)
		}
	}
	slices.Sort(tidied)
	return slices.Compact(tidied)
}
