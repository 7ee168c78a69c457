package markup

import (
	"slices"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/message"
)

// A need is a key property of a type.
type need struct {
	// words name it for the site's owner.
	words message.Message
	// each, if set, is the property whose every item has the need.
	each string
	// anyOf holds the paths that meet the need.
	anyOf []string
	// after, if set, is a property whose items it concerns. Without any, there is nothing more to ask for.
	after string
	// spare is how many of those items may go without.
	spare int
}

func own(property string, others ...string) need {
	return need{words: message.Verbatim(property), anyOf: append(others, property)}
}

func ofEach(each, property string, others ...string) need {
	return need{words: message.Verbatim(each + "." + property), each: each, anyOf: append(others, property)}
}

var (
	articleNeeds = []need{own("headline", "name"), own("author"), ofEach("author", "name", "familyName"), own("datePublished")}
	nameOnly     = []need{own("name")}
)

// needs follows what Google's structured data documentation requires. That requires nothing of an Article
// or an Organization, which need here only what a citation does. A type without a row takes its parents'.
var needs = map[string][]need{
	"article":     articleNeeds,
	"blogposting": articleNeeds,
	"socialmediaposting": append(slices.Clone(articleNeeds[1:]), need{
		words: message.New("read.lacks.content",
			"text, image or video"), anyOf: []string{"text", "articleBody", "image", "video", "sharedContent"},
	}),

	"product": {
		own("name", "isVariantOf.name"),
		{words: message.New("read.lacks.offers",
			"offers, review or aggregateRating"), anyOf: []string{"offers", "review", "aggregateRating", "hasVariant"}},
		ofEach("offers", "price", "lowPrice", "priceSpecification.price", "offers.price"),
		ofEach("offers", "priceCurrency", "priceSpecification.priceCurrency", "offers.priceCurrency"),
	},
	"productgroup": nameOnly,
	"productmodel": nameOnly,
	"drug":         nameOnly,

	"organization":  {own("name", "legalName")},
	"localbusiness": {own("name", "legalName"), own("address", "location.address")},

	"event": {
		own("name"), own("startDate"), own("location"),
		// Google wants a place that one can go to. Some places are written as their address.
		{words: message.Verbatim("location.address"), anyOf: []string{"location.address", "location.streetAddress", "location.addressLocality"},
			after: "location"},
	},
	// These are not events that one goes to.
	"courseinstance":   nil,
	"deliveryevent":    nil,
	"eventseries":      nil,
	"publicationevent": nil,
	"userinteraction":  nil,

	"recipe": {own("name"), own("image")},

	"breadcrumblist": {
		own("itemListElement"),
		ofEach("itemListElement", "position"),
		ofEach("itemListElement", "name", "item.name"),
		// The last crumb is the page itself.
		{words: message.Verbatim("itemListElement.item"), each: "itemListElement", anyOf: []string{"item"}, spare: 1},
	},
}

// Lacks returns the key properties of the item's types that it does not have. It is meant for what a
// page is about: a nested item, such as the product that a review names, may rightly say less.
func Lacks(item *Item) (missing []message.Message) {
	if item.Syntax == OpenGraph || item.isStub() {
		return nil
	}
	for _, name := range item.Types {
		for _, need := range needsOf(name) {
			isSame := func(other message.Message) bool { return other.String() == need.words.String() }
			if !slices.ContainsFunc(missing, isSame) && !need.isMet(item) {
				missing = append(missing, need.words)
			}
		}
	}
	return missing
}

func needsOf(name string) []need {
	found, listed := needs[strings.ToLower(name)]
	if !listed {
		for _, parent := range parentsOf(name) {
			found = append(found, needsOf(parent)...)
		}
	}
	return found
}

func (n need) isMet(item *Item) bool {
	if n.after != "" && len(item.Items(n.after)) == 0 {
		return true
	}
	judged := []*Item{item}
	if n.each != "" {
		judged = item.Items(n.each)
	}
	without := slices.DeleteFunc(judged, func(one *Item) bool { return slices.ContainsFunc(n.anyOf, one.mayHave) })
	return len(without) <= n.spare
}

// mayHave reports whether the path leads to a value, or into an item that is described elsewhere.
func (item *Item) mayHave(path string) bool {
	name, rest, nested := strings.Cut(path, ".")
	if item.isStub() {
		return true
	}
	if nested {
		return slices.ContainsFunc(item.Items(name), func(inner *Item) bool { return inner.mayHave(rest) })
	}
	return len(item.Properties[name]) > 0
}
