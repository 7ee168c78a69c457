// Package identity tells who is behind a page: their name, how to reach them, and their company numbers.
// A wrong fact is worse than a missing one, so every rule asks for a sign that the fact is the site's own.
package identity

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/unscripted-project/unscripted/analyzer/internal/read/markup"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/topic"
)

// A Source is a page to read.
type Source struct {
	URL *url.URL
	// Topic is "" for the analyzed page.
	Topic    topic.Topic
	Root     *html.Node
	Passages []page.Passage
	Items    []markup.Item
}

// SourceOf reads a page's structured data too.
func SourceOf(d *page.Document, about topic.Topic) Source {
	items, _ := markup.Read(d.Root, d.URL)
	return Source{URL: d.URL, Topic: about, Root: d.Root, Passages: d.Passages, Items: items}
}

// A Fact is a value, the URL of the page that states it, and a short excerpt as evidence.
type Fact struct {
	Value, Source, Evidence string
}

// An Identifier is a company number, without spaces or punctuation. A VAT number starts with its country.
type Identifier struct {
	Fact
	// Kind is one that the report names, such as "vat" or "siret".
	Kind string
	// Valid reports that form and checksum are right, not that the number is registered.
	Valid bool
}

// An Identity holds lists without repeats, the best fact first. Phones are in E.164.
type Identity struct {
	Names, Addresses, Emails, Phones, Profiles []Fact
	Identifiers                                []Identifier
	WrongLinks                                 []WrongLink
}

const (
	maxFacts    = 8   // in one list
	maxEvidence = 160 // bytes
)

// Disowns returns a test of whether the page has a text only where it speaks of another party, such as a regulator.
func Disowns(source Source) func(text string) bool {
	d := newDocument(source)
	var ownLines []string
	for _, l := range d.lines {
		ownLines = append(ownLines, l.text)
	}
	own, shared := fold(strings.Join(ownLines, "")), fold(strings.Join(d.withStrangers, ""))
	return func(text string) bool {
		text = fold(text)
		return strings.Contains(shared, text) && !strings.Contains(own, text)
	}
}

// Extract reads the pages of one site, given in any order.
func Extract(sources []Source) Identity {
	documents := make([]*document, len(sources))
	for i, source := range sources {
		documents[i] = newDocument(source)
	}
	slices.SortStableFunc(documents, func(a, b *document) int { return cmp.Compare(rank(a.Topic), rank(b.Topic)) })

	var found Identity
	var site clues
	doubtful := make([][]Identifier, len(documents))
	for i, d := range documents {
		found.Names = merge(found.Names, d, d.names(), isSameName)
		found.Addresses = merge(found.Addresses, d, d.addresses, isSameAddress)
		found.Emails = merge(found.Emails, d, d.emails(), strings.EqualFold)
		found.Profiles = merge(found.Profiles, d, d.profiles(), strings.EqualFold)
		var own []Identifier
		own, doubtful[i] = d.identifiers()
		found.Identifiers = mergeIdentifiers(found.Identifiers, d, own)
		site.fill(d.clues)
	}
	// It takes all pages to tell whose numbers follow a bank's name, and the country of a phone in national form.
	for i, d := range documents {
		if agree(found.Identifiers, doubtful[i]) {
			found.Identifiers = mergeIdentifiers(found.Identifiers, d, doubtful[i])
		}
		d.clues.fill(site)
		phones, wrong := d.phones(d.country(d.clues))
		found.Phones = merge(found.Phones, d, phones, strings.EqualFold)
		found.WrongLinks = mergeWrongLinks(found.WrongLinks, wrong)
	}
	for i, d := range documents {
		if d.Topic == "" && d.isHome && found.hasGaps() {
			documents[i] = d.withBody()
			found.fillFromHome(documents[i], site)
		}
	}
	found.dropSampleNumbers(slices.ContainsFunc(documents, func(d *document) bool { return d.hasSample }))
	if len(found.Names) == 0 {
		found.Names = found.likeliestName(documents)
	}
	return found
}

// likeliestName is for a site that neither labels its name nor gives it with its details. The surest sign comes first.
func (found *Identity) likeliestName(documents []*document) []Fact {
	if name := tradeName(documents, found.Emails); name != nil {
		return name
	}
	// Without a way to reach anyone, a title or a heading names only the site.
	if len(found.Addresses)+len(found.Phones)+len(found.Emails) == 0 {
		return nil
	}
	if name := nameInTitle(documents, found.Emails); name != nil {
		return name
	}
	if name := onlyCompany(documents); name != nil {
		return name
	}
	if name := nameLikeDomain(documents); name != nil {
		return name
	}
	return proprietorName(documents)
}

func rank(t topic.Topic) int {
	order := []topic.Topic{topic.Notice, topic.Contact, "", topic.About, topic.Terms, topic.Privacy}
	if i := slices.Index(order, t); i >= 0 {
		return i
	}
	return len(order)
}

// isLastResort reports whether the page names many parties, as terms and privacy policies do.
// Such a page introduces the site's operator first, so it may fill a gap with its first fact.
func (d *document) isLastResort() bool { return rank(d.Topic) >= rank(topic.Terms) }

func merge(known []Fact, d *document, facts []Fact, isSame func(a, b string) bool) []Fact {
	limit := maxFacts
	if d.isLastResort() {
		limit = 1
	}
	for _, fact := range facts {
		if len(known) >= limit {
			break
		}
		if !slices.ContainsFunc(known, func(other Fact) bool { return isSame(other.Value, fact.Value) }) {
			known = append(known, fact)
		}
	}
	return known
}

func mergeWrongLinks(known, links []WrongLink) []WrongLink {
	for _, link := range links {
		if len(known) < maxFacts && !slices.Contains(known, link) {
			known = append(known, link)
		}
	}
	return known
}

func mergeIdentifiers(known []Identifier, d *document, ids []Identifier) []Identifier {
	for _, id := range ids {
		repeats := func(other Identifier) bool {
			// A company has one INN, and a second on the same page is its bank's. It may have a VAT number in each country.
			onlyOne := d.isLastResort() || id.Kind != string(vat) && other.Source == id.Source
			return other.Kind == id.Kind && (other.Value == id.Value || onlyOne)
		}
		if len(known) < maxFacts && !slices.ContainsFunc(known, repeats) {
			known = append(known, id)
		}
	}
	return known
}
