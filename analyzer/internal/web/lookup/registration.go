package lookup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/publicsuffix"

	"github.com/unscripted-project/unscripted/analyzer/internal/web/fetch"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

var errUnregistered = errors.New("the registry has no record of it")

// whoisServers holds the registries that are known to have no RDAP, by top-level domain.
var whoisServers = map[string]string{"ru": "whois.tcinet.ru:43", "su": "whois.tcinet.ru:43", "xn--p1ai": "whois.tcinet.ru:43"}

func (s *Services) registration(ctx context.Context, visit *fetch.Visit, host string) (*report.Registration, error) {
	// The registration of a hosting platform's domain says nothing of who is behind a site on it.
	if suffix, icann := publicsuffix.PublicSuffix(host); !icann && strings.Contains(suffix, ".") && suffix != host {
		return nil, fmt.Errorf("names under %s are given out by its owner, not by a registry", suffix)
	}
	domain := weburl.Site(&url.URL{Host: host})
	top := domain[strings.LastIndex(domain, ".")+1:]
	if whoisServers[top] == "" {
		switch server, err := s.rdapServer(ctx, visit, domain); {
		case err != nil:
			return nil, fmt.Errorf("the list of RDAP servers: %w", err)
		case server != nil:
			return askRDAP(ctx, visit, server, domain)
		case s.at.WHOIS == "":
			return nil, fmt.Errorf("the registry of .%s has no RDAP, and no WHOIS server is set for it", top)
		}
	}
	return askWHOIS(ctx, visit, cmp.Or(s.at.WHOIS, whoisServers[top]), domain)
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
