package report

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/read/markup"
	"github.com/unscripted-project/unscripted/analyzer/internal/textdiff"
)

// Content is a compact record of what a page says, by which a later run can tell what is gone.
type Content struct {
	// Passages holds a fingerprint of each main passage, and of the longer ones around them.
	Passages Fingerprints `json:"passages"`
	// Openings holds the first words of the longest main passages, by the ids of their fingerprints.
	Openings map[string]string `json:"openings,omitempty"`
	// Prices are the first ones in the main text.
	Prices []string `json:"prices,omitempty"`
	// Types are those of the served top-level items of structured data, and ScriptedTypes of those that a script adds.
	// NestedTypes are those of the items inside either.
	Types         []string `json:"types,omitempty"`
	ScriptedTypes []string `json:"scripted_types,omitempty"`
	NestedTypes   []string `json:"nested_types,omitempty"`
	// HasOfferPrice reports that its structured data gives a price above zero.
	HasOfferPrice bool `json:"has_offer_price,omitzero"`
	// Apology is the first main passage that tells of an error, or that there is nothing to show.
	Apology string `json:"apology,omitempty"`
	// Headings counts those of the served page.
	Headings int `json:"headings,omitzero"`
	// Canonical is the served canonical URL, or else the one that a script sets.
	Canonical string `json:"canonical,omitempty"`
	// Links counts the different addresses that the served page links to.
	Links int `json:"links"`
}

// Fingerprints stand for passages. In JSON they are one string, which only this program need read.
type Fingerprints struct{ all []textdiff.Passage }

// MarshalText implements [encoding.TextMarshaler].
func (f Fingerprints) MarshalText() ([]byte, error) { return textdiff.Pack(f.all), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (f *Fingerprints) UnmarshalText(text []byte) (err error) {
	f.all, err = textdiff.Unpack(string(text))
	return err
}

// contentLimits say how much a [Content] holds.
type contentLimits struct {
	openings, prices, asides int
	// shortestAside leaves out the entries of menus.
	shortestAside int32
}

var (
	compact = contentLimits{openings: 4, prices: 20, asides: 50, shortestAside: 25}
	whole   = contentLimits{openings: math.MaxInt, prices: math.MaxInt, asides: math.MaxInt}
)

// contentOf returns nil if the page was not read.
func contentOf(p *Page, limits contentLimits) *Content {
	if p.Raw == nil {
		return nil
	}
	fullest := cmp.Or(p.Rendered, p.Raw)
	c := &Content{Canonical: strings.Clone(cmp.Or(p.Raw.Canonical, fullest.Canonical)), Links: p.Raw.Links}
	c.Headings, c.Apology = len(p.Raw.Outline), apologyIn(p.Passages)
	for _, price := range fullest.Prices[:min(len(fullest.Prices), limits.prices)] {
		c.Prices = append(c.Prices, strings.Clone(price))
	}
	c.addPassages(p.Passages, fullest.Prices, limits)
	c.addTypes(p.StructuredData)
	return c
}

func (c *Content) addPassages(passages []Passage, prices []string, limits contentLimits) {
	// A long price list has been shown to have prices by its first ones, and must not take quadratic time.
	const mostPrices = 200
	prices = prices[:min(len(prices), mostPrices)]
	var main, asides []textdiff.Passage
	texts := map[uint32]string{}
	addAside := func(mark textdiff.Passage) {
		mark.IsAside = true
		if mark.Chars >= limits.shortestAside {
			asides = append(asides, mark)
		}
	}
	for _, passage := range passages {
		mark := textdiff.Of(passage.Text)
		mark.Missing = int32(passage.MissingChars)
		mark.HasPrice = slices.ContainsFunc(prices, func(price string) bool { return strings.Contains(passage.Text, price) })
		mark.IsTag = mark.HasPrice && isPriceTag(passage.Text)
		if passage.ServedText != "" {
			addAside(textdiff.Of(passage.ServedText))
		}
		if passage.Region != Main || passage.Status == Removed {
			addAside(mark)
		} else if mark.Chars > 0 {
			main, texts[mark.Hash] = append(main, mark), passage.Text
		}
	}
	length := func(mark textdiff.Passage) int { return int(mark.Chars) }
	c.Passages.all = slices.Concat(main, largest(asides, limits.asides, length))
	c.Openings = map[string]string{}
	for _, mark := range largest(main, limits.openings, length) {
		c.Openings[mark.ID()] = cut(texts[mark.Hash], 60)
	}
}

func (c *Content) addTypes(items []Markup) {
	served, scripted, nested := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, item := range items {
		for _, name := range item.typeNames() {
			if item.Served {
				served[cut(name, 100)] = true
			} else {
				scripted[cut(name, 100)] = true
			}
		}
		item.addNestedTypes(nested)
		c.HasOfferPrice = c.HasOfferPrice || item.hasPrice()
	}
	c.Types, c.ScriptedTypes = slices.Sorted(maps.Keys(served)), slices.Sorted(maps.Keys(scripted))
	c.NestedTypes = slices.Sorted(maps.Keys(nested))
}

// typeNames gives all of Open Graph one name, since a change of og:type loses nothing.
func (m Markup) typeNames() []string {
	if m.Syntax == "opengraph" && !slices.Contains(m.Types, "TwitterCard") {
		return []string{"OpenGraph"}
	}
	return m.Types
}

func (item Item) addNestedTypes(names map[string]bool) {
	for _, values := range item.Properties {
		for _, value := range values {
			if value.Item == nil {
				continue
			}
			for _, name := range value.Item.Types {
				names[cut(name, 100)] = true
			}
			value.Item.addNestedTypes(names)
		}
	}
}

func (item Item) hasPrice() bool {
	for name, values := range item.Properties {
		for _, value := range values {
			isPrice := (name == "price" || name == "lowPrice") && markup.Amount(value.Text) != ""
			if isPrice || value.Item != nil && value.Item.hasPrice() {
				return true
			}
		}
	}
	return false
}
