package lookup

import (
	"cmp"
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/internal/web/fetch"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

const ianaBootstrap = "https://data.iana.org/rdap/dns.json"

// A bootstrap lists the RDAP servers (RFC 9224).
type bootstrap struct {
	// Each service is a list of domain endings and a list of URLs.
	Services [][2][]string `json:"services"`
	expires  time.Time
}

// rdapServer returns the server for the longest ending of the domain, or nil.
func (s *Services) rdapServer(ctx context.Context, visit *fetch.Visit, domain string) (*url.URL, error) {
	list, err := s.loadBootstrap(ctx, visit)
	if err != nil {
		return nil, err
	}
	for ending, more := domain, true; more; _, ending, more = strings.Cut(ending, ".") {
		for _, service := range list.Services {
			if endings, urls := service[0], service[1]; slices.Contains(endings, ending) && len(urls) > 0 {
				secure := slices.IndexFunc(urls, func(u string) bool { return strings.HasPrefix(u, "https:") })
				return weburl.Parse(urls[max(secure, 0)])
			}
		}
	}
	return nil, nil
}

func (s *Services) loadBootstrap(ctx context.Context, visit *fetch.Visit) (*bootstrap, error) {
	known := s.bootstrap.Load()
	if known != nil && time.Now().Before(known.expires) {
		return known, nil
	}
	list, err := s.fetchBootstrap(ctx, visit)
	if err != nil && known != nil {
		return known, nil // registries seldom move
	}
	return list, err
}

func (s *Services) fetchBootstrap(ctx context.Context, visit *fetch.Visit) (*bootstrap, error) {
	u, err := weburl.Parse(s.at.RDAPBootstrap)
	if err != nil {
		return nil, err
	}
	list, err := getJSON[bootstrap](ctx, visit, s.servers.of(bootstrapService, u.Host), u, "application/json")
	if err != nil {
		return nil, err
	}
	if len(list.Services) == 0 {
		return nil, message.New("card.empty-list", "it is empty")
	}
	list.expires = time.Now().Add(24 * time.Hour)
	s.bootstrap.Store(&list)
	return &list, nil
}

// An rdapDomain is the part of RFC 9083, 5.3 that a card shows.
type rdapDomain struct {
	Class  string   `json:"objectClassName"`
	Status []string `json:"status"`
	Events []struct {
		Action string `json:"eventAction"`
		Date   string `json:"eventDate"`
	} `json:"events"`
	Entities    []rdapEntity `json:"entities"`
	NameServers []struct {
		Name string `json:"ldhName"`
	} `json:"nameservers"`
}

type rdapEntity struct {
	Roles []string `json:"roles"`
	// VCard is ["vcard", [[name, parameters, type, value], ...]] (RFC 7095).
	VCard []jsontext.Value `json:"vcardArray"`
}

func (e rdapEntity) property(name string) string {
	var properties [][]jsontext.Value
	if len(e.VCard) < 2 || json.Unmarshal(e.VCard[1], &properties, lenient) != nil {
		return ""
	}
	for _, parts := range properties {
		if len(parts) > 3 && firstString(parts[0]) == name {
			return disclosed(firstString(parts[3]))
		}
	}
	return ""
}

// firstString reads a string, or the first of a list: an organization is followed by its departments.
func firstString(value jsontext.Value) (text string) {
	var list []jsontext.Value
	if json.Unmarshal(value, &list, lenient) == nil && len(list) > 0 {
		value = list[0]
	}
	_ = json.Unmarshal(value, &text, lenient)
	return text
}

func (s *Services) askRDAP(ctx context.Context, visit *fetch.Visit, base *url.URL, domain string) (*report.Registration, error) {
	registry := s.servers.of(rdapService, base.Host)
	answer, err := getJSON[rdapDomain](ctx, visit, registry, base.JoinPath("domain", domain), "application/rdap+json")
	switch {
	case errors.Is(err, errNotFound):
		return nil, errUnregistered
	case err != nil:
		return nil, err
	case answer.Class != "domain":
		return nil, message.New("card.no-record", "the answer of {host} holds no record").Text("host", base.Host)
	}
	r := &report.Registration{Domain: domain, Source: "rdap", Statuses: tidy(answer.Status)}
	for _, event := range answer.Events {
		switch event.Action {
		case "registration":
			r.Created = parseDate(event.Date)
		case "expiration":
			r.Expires = parseDate(event.Date)
		}
	}
	for _, entity := range answer.Entities {
		if slices.Contains(entity.Roles, "registrar") {
			r.Registrar = cmp.Or(entity.property("fn"), entity.property("org"))
		}
		if slices.Contains(entity.Roles, "registrant") {
			r.Registrant = cmp.Or(entity.property("org"), entity.property("fn"))
		}
	}
	for _, host := range answer.NameServers {
		r.NameServers = append(r.NameServers, host.Name)
	}
	r.NameServers = tidy(r.NameServers)
	return r, nil
}
