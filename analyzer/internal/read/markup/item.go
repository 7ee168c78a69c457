// Package markup reads a page's structured data into one model, whatever its syntax.
package markup

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
)

// A Syntax is a way to write structured data.
type Syntax string

// The syntaxes. A Twitter card counts as Open Graph, whose form it shares.
const (
	JSONLD    Syntax = "json-ld"
	Microdata Syntax = "microdata"
	RDFa      Syntax = "rdfa"
	OpenGraph Syntax = "opengraph"
)

// An Item is a thing that markup describes. Items form a tree: there are no cycles.
type Item struct {
	Syntax Syntax
	// Types and property names are short for schema.org ("Product", "offers"), and as written for other vocabularies.
	// A bare type of another vocabulary gets that vocabulary's address, so as not to pass for schema.org's.
	Types      []string
	ID         string
	Properties map[string][]Value
}

// A Value is a text or, if Item is not nil, an item.
type Value struct {
	Text string
	Item *Item
	// borrowed marks a value that is written elsewhere, on an item with the same ID.
	borrowed bool
}

// Text returns the property's first text, where an item's text is its name, or "" if there is none.
func (item *Item) Text(property string) string {
	for _, value := range item.Properties[property] {
		text := value.Text
		if value.Item != nil {
			text = value.Item.Text("name")
		}
		if text != "" {
			return text
		}
	}
	return ""
}

// Items returns those of the property's values that are items.
func (item *Item) Items(property string) (items []*Item) {
	for _, value := range item.Properties[property] {
		if value.Item != nil {
			items = append(items, value.Item)
		}
	}
	return items
}

// All yields the item and then all that are nested in it, by property name.
// One that is referred to from several places comes once for each.
func (item *Item) All() iter.Seq[*Item] {
	return func(yield func(*Item) bool) { item.yieldAll(yield) }
}

func (item *Item) yieldAll(yield func(*Item) bool) bool {
	if !yield(item) {
		return false
	}
	for _, name := range item.names() {
		for _, inner := range item.Items(name) {
			if !inner.yieldAll(yield) {
				return false
			}
		}
	}
	return true
}

// Fingerprint is equal for items that are written alike, whatever their order and white space.
// It leaves out what references brought in, so an item keeps it when a script adds to another.
func (item *Item) Fingerprint() string {
	var facts []string
	for name, values := range item.Properties {
		for _, value := range values {
			switch {
			case value.borrowed:
			case value.Item != nil:
				facts = append(facts, name+"\x00"+value.Item.Fingerprint())
			default:
				facts = append(facts, name+"\x01"+strings.Join(strings.Fields(value.Text), ""))
			}
		}
	}
	if item.ID == "" || len(facts) > 0 { // a reference's types are borrowed too
		facts = append(facts, item.Types...)
	}
	slices.Sort(facts)
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", item.Syntax, item.ID, facts))
	return hex.EncodeToString(sum[:16])
}

func (item *Item) names() []string { return slices.Sorted(maps.Keys(item.Properties)) }

// isStub reports whether the item only points at something that is described elsewhere.
func (item *Item) isStub() bool { return item.ID != "" && len(item.Properties) == 0 }

// at returns the values at the end of a path such as "offers.price".
func (item *Item) at(path string) (values []Value) {
	name, rest, nested := strings.Cut(path, ".")
	if !nested {
		return item.Properties[name]
	}
	for _, inner := range item.Items(name) {
		values = append(values, inner.at(rest)...)
	}
	return values
}

func (item *Item) add(name string, value Value) {
	if item.Properties == nil {
		item.Properties = map[string][]Value{}
	}
	item.Properties[name] = append(item.Properties[name], value)
}
