package analyzer

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/unscripted-project/unscripted/analyzer/internal/judge/observed"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/identity"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/markup"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/topic"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

func judgeIdentity(facts *gathered, seen *observed.Page) {
	result, side := seen.Report, seen.Fullest()
	sources := []identity.Source{{URL: side.URL, Root: side.Root, Passages: side.Passages, Items: side.Items}}
	// The page may itself be the one that says who is behind the site.
	if about, found := topic.Of(page.Link{URL: side.URL, Text: side.Title}); found && slices.Contains(topic.OfPublisher, about) {
		sources[0].Topic = about
	}
	for _, related := range facts.related {
		result.Related = append(result.Related, related.Related)
		if related.Status == report.RelatedNotChecked {
			result.NotChecked = append(result.NotChecked, fmt.Sprintf("the %s page was not read: %s", related.Kind, related.Reason))
		}
		if d := related.document; d != nil {
			items, _ := markup.Read(d.Root, d.URL)
			sources = append(sources, identity.Source{URL: d.URL, Topic: related.topic, Root: d.Root, Passages: d.Passages, Items: items})
		}
	}
	result.Identity = reportIdentity(identity.Extract(sources))
}

func reportIdentity(found identity.Identity) report.Identity {
	convert := func(facts []identity.Fact) (converted []report.Fact) {
		for _, fact := range facts {
			if !strings.ContainsRune(fact.Value, utf8.RuneError) {
				converted = append(converted, report.Fact(fact))
			}
		}
		return converted
	}
	result := report.Identity{
		Names: convert(found.Names), Addresses: convert(found.Addresses),
		Emails: convert(found.Emails), Phones: convert(found.Phones), Profiles: convert(found.Profiles),
	}
	for _, id := range found.Identifiers {
		result.Identifiers = append(result.Identifiers, report.Identifier{Kind: id.Kind, Fact: report.Fact(id.Fact), Valid: id.Valid})
	}
	return result
}
