package lookup

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/fetch"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

var (
	notFound = regexp.MustCompile(`(?im)^\W*(no entries found|no match for|(domain )?not found)`)
	// WHOIS has no status codes.
	tooManyQueries = regexp.MustCompile(`(?i)exceed|excessive|too many|rate limit|limit reached|try again`)
	comment        = regexp.MustCompile(`(?m)^[%#].*`)
)

func (s *Services) askWHOIS(ctx context.Context, visit *fetch.Visit, address, domain string) (*report.Registration, error) {
	registry := s.servers.of(whoisService, address)
	leave, err := registry.enter(ctx)
	if err != nil {
		return nil, err
	}
	defer leave()
	answer, err := visit.Ask(ctx, address, domain, 64_000)
	if err != nil {
		return nil, err
	}
	text := strings.ToValidUTF8(string(answer), "\uFFFD")
	registration, err := readWHOIS(text, domain)
	// The terms of use above a real answer have the same words.
	if err == nil || errors.Is(err, errUnregistered) {
		registry.answered()
	} else if tooManyQueries.MatchString(text) {
		registry.refused(0)
	}
	return registration, err
}

// readWHOIS knows the Russian registry's names for the fields, and ICANN's, which many others use.
func readWHOIS(text, domain string) (*report.Registration, error) {
	fields := map[string][]string{}
	for line := range strings.Lines(text) {
		if name, value, found := strings.Cut(line, ":"); found {
			name = strings.ToLower(strings.TrimSpace(name))
			fields[name] = append(fields[name], strings.TrimSpace(value))
		}
	}
	all := func(name, other string) []string { return slices.Concat(fields[name], fields[other]) }
	first := func(name, other string) string { return cmp.Or(all(name, other)...) }

	if notFound.MatchString(text) {
		return nil, errUnregistered
	}
	if !strings.EqualFold(first("domain", "domain name"), domain) {
		return nil, message.New("card.whois-no-record", "the WHOIS answer holds no record: {answer}").
			Part("answer", phrase.Quoted(strings.TrimSpace(comment.ReplaceAllString(text, ""))))
	}
	return &report.Registration{
		Domain: domain, Source: "whois", Registrar: first("registrar", "sponsoring registrar"),
		Registrant: disclosed(first("org", "registrant organization")), TaxpayerID: cmp.Or(fields["taxpayer-id"]...),
		Created: parseDate(first("created", "creation date")), Expires: parseDate(first("paid-till", "registry expiry date")),
		Statuses:    tidy(append(strings.Split(cmp.Or(fields["state"]...), ","), firstWords(fields["domain status"])...)),
		NameServers: tidy(firstWords(all("nserver", "name server"))),
	}, nil
}

// firstWords drops the address after a name server, and the link after a status.
func firstWords(values []string) (words []string) {
	for _, value := range values {
		if all := strings.Fields(value); len(all) > 0 {
			words = append(words, all[0])
		}
	}
	return words
}
