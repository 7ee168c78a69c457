package markup

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
)

// openGraphPrefixes are those of the protocol and of its object types.
var openGraphPrefixes = []string{
	"og", "article", "book", "books", "business", "fb", "music", "place", "product", "profile", "restaurant", "video",
}

func readOpenGraph(r *reader) (items []*Item) {
	graph, card := &Item{Syntax: OpenGraph}, &Item{Syntax: OpenGraph, Types: []string{"TwitterCard"}}
	declared := false
	for n := range page.Elements(r.root) {
		if n.DataAtom != atom.Meta {
			continue
		}
		keys := append(words(n, "property"), strings.TrimSpace(page.Attr(n, "name")))
		for i, key := range keys {
			if !isSocial(key) || slices.Index(keys, key) < i {
				continue
			}
			key = strings.ToLower(key)
			item, text := graph, firstAttr(n, "content", "value")
			if strings.HasPrefix(key, "twitter:") {
				item = card
			}
			r.set(item, key, Value{Text: text})
			// An application's id alone describes no page.
			declared = declared || item == graph && text != "" && !strings.HasPrefix(key, "fb:")
		}
	}
	if declared {
		// In lower case, as the protocol has them, no type can be taken for schema.org's.
		graph.Types = []string{cmp.Or(strings.ToLower(graph.Text("og:type")), "website")}
		items = append(items, graph)
	}
	if len(card.Properties) > 0 {
		items = append(items, card)
	}
	return items
}

// isSocial reports whether a key belongs to Open Graph or to a Twitter card.
func isSocial(key string) bool {
	prefix, _, found := strings.Cut(strings.ToLower(key), ":")
	return found && (prefix == "twitter" || slices.Contains(openGraphPrefixes, prefix))
}
