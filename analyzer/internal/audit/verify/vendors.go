package verify

import (
	_ "embed" // for the vendors
	"encoding/json/v2"
	"fmt"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/unscripted-project/unscripted/analyzer/internal/judge/engine"
	"github.com/unscripted-project/unscripted/analyzer/internal/robots"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

//go:embed vendors.json
var vendorsJSON []byte

// A crawler is what its vendor publishes to tell it by, which may be nothing.
type crawler struct {
	Token string `json:"token"`
	// Unless marks, in lower case, the user agent of a program that sends the token from its users' own machines.
	Unless string `json:"unless"`
	// Domains hold the names of its hosts. SharedDomains hold the vendor's hosts that fetch for other people too.
	Domains       []string `json:"domains"`
	SharedDomains []string `json:"shared_domains"`
	// Ranges is the URL of its list of addresses.
	Ranges string `json:"ranges"`
	// Signer is a host outside the site of that list, under which the vendor signs requests.
	Signer string `json:"signer"`
	Source string `json:"source"`

	lowerToken string
	// purpose and engine are empty where the roster gives none.
	purpose report.Purpose
	engine  string
}

type vendors struct {
	AsOf     string     `json:"as_of"`
	Crawlers []*crawler `json:"crawlers"`
	Proxies  []struct {
		Name   string         `json:"name"`
		Ranges []netip.Prefix `json:"ranges"`
		Source string         `json:"source"`
	} `json:"proxies"`

	// byInitial has the crawlers under the first byte of their tokens in lower case, since every line of a log is searched for them.
	byInitial [][]*crawler
}

var known = sync.OnceValue(func() (v vendors) {
	if err := json.Unmarshal(vendorsJSON, &v, json.RejectUnknownMembers(true)); err != nil {
		panic(err)
	}
	v.byInitial = make([][]*crawler, 256)
	roster := engine.Crawlers(&robots.File{}, &url.URL{Path: "/"})
	for _, c := range v.Crawlers {
		c.lowerToken = strings.ToLower(c.Token)
		v.byInitial[c.lowerToken[0]] = append(v.byInitial[c.lowerToken[0]], c)
		if i := slices.IndexFunc(roster, func(listed report.Crawler) bool { return listed.Token == c.Token }); i >= 0 {
			c.purpose, c.engine = roster[i].Purpose, roster[i].Engine
		}
	}
	return v
})

// claimedBy returns the crawler that a user agent names first, or nil.
func claimedBy(userAgent string) *crawler {
	userAgent = strings.ToLower(userAgent)
	byInitial := known().byInitial
	for i := range len(userAgent) {
		if i > 0 && isLetter(userAgent[i-1]) {
			continue
		}
		for _, c := range byInitial[userAgent[i]] {
			if c.isNamedAt(userAgent, i) {
				return c
			}
		}
	}
	return nil
}

func (c *crawler) isNamedAt(lowerAgent string, start int) bool {
	after, found := strings.CutPrefix(lowerAgent[start:], c.lowerToken)
	if !found || after != "" && isLetter(after[0]) {
		return false
	}
	// Other bots link to a crawler's page, or say that they are "like Googlebot".
	before := lowerAgent[:start]
	isMention := strings.HasSuffix(before, "/") || strings.HasSuffix(before, "like ")
	return !isMention && (c.Unless == "" || !strings.Contains(lowerAgent, c.Unless))
}

func isLetter(b byte) bool { return 'a' <= b && b <= 'z' }

// crawlerNamed takes a token or a whole user agent.
func crawlerNamed(name string) (*crawler, error) {
	if c := claimedBy(name); c != nil {
		return c, nil
	}
	var tokens []string
	for _, c := range known().Crawlers {
		tokens = append(tokens, c.Token)
	}
	return nil, fmt.Errorf("%q names no known crawler; these are known: %s", name, strings.Join(tokens, ", "))
}

// onlyTrains reports that to block the crawler takes no page out of an engine's answers.
func (c *crawler) onlyTrains() bool { return c.purpose == report.ForTraining }

// mayBeSignedBy reports whether a key directory's host is known to be the vendor's.
func (c *crawler) mayBeSignedBy(host string) bool {
	list, err := url.Parse(c.Ranges)
	isOnSiteOfList := err == nil && c.Ranges != "" && !strings.Contains(host, "/") && weburl.OnSite(list, "https://"+host)
	return host == c.Signer || isOnSiteOfList
}

func (c *crawler) canBeChecked() bool { return c.Ranges != "" || len(c.Domains) > 0 }

func under(name string, domains []string) bool {
	return slices.ContainsFunc(domains, func(domain string) bool { return strings.HasSuffix(name, "."+domain) })
}
