package assemble

import (
	"net/http"
	"strings"
	"unicode/utf8"

	"github.com/unscripted-project/unscripted/analyzer/internal/judge/engine"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/identity"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/markup"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

func fieldsOf(document *page.Document, header http.Header) *report.Fields {
	fields := &report.Fields{
		Title: document.Title, Description: document.Meta("description"), Canonical: document.Canonical,
		Lang: document.Lang, Links: len(document.Destinations()), Prices: document.Prices(),
		Robots: engine.RobotsRules(document, header),
	}
	// Streamed HTML keeps its headings in hidden blocks, so those count if the main text has none.
	for _, regions := range [][]page.Region{{page.Main}, {page.Navigation, page.Hidden}} {
		outline, isFirst := document.Outline(regions...), fields.Outline == nil
		for _, heading := range outline {
			if heading.Level == 1 && fields.H1 == "" {
				fields.H1 = heading.Text
			}
			if isFirst {
				fields.Outline = append(fields.Outline, report.Heading(heading))
			}
		}
	}
	for _, alternate := range document.Alternates {
		fields.Hreflang = append(fields.Hreflang, report.Alternate(alternate))
	}
	return fields
}

func markupOf(items []markup.Item, isServed bool) (all []report.Markup) {
	for _, item := range items {
		all = append(all, report.Markup{Syntax: string(item.Syntax), Served: isServed, Item: *itemOf(&item)})
	}
	return all
}

func itemOf(item *markup.Item) *report.Item {
	if item == nil {
		return nil
	}
	converted := &report.Item{Types: item.Types, ID: item.ID, Properties: map[string][]report.Value{}}
	for name, values := range item.Properties {
		for _, value := range values {
			converted.Properties[name] = append(converted.Properties[name], report.Value{Text: value.Text, Item: itemOf(value.Item)})
		}
	}
	return converted
}

// Identity leaves out a fact that could not be decoded.
func Identity(found identity.Identity) report.Identity {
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
