package lookup

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/fetch"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

var (
	notFound = regexp.MustCompile(`(?im)^\W*(no entries found|no match for|(domain )?not found)`)
	comment  = regexp.MustCompile(`(?m)^[%#].*`)
)

func askWHOIS(ctx context.Context, visit *fetch.Visit, server, domain string) (*report.Registration, error) {
	answer, err := visit.Ask(ctx, server, domain, 64_000)
	if err != nil {
		return nil, err
	}
	return readWHOIS(strings.ToValidUTF8(string(answer), "\uFFFD"), domain)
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
		return nil, fmt.Errorf("the WHOIS answer holds no record: %s", phrase.Quote(strings.TrimSpace(comment.ReplaceAllString(text, ""))))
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
