package shop

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
)

// logos returns the pictures that state an item by their names, as a footer's row of cards does.
func logos(r *rule, pages []*chosen) (found []statement) {
	if r.logo.Regexp == nil {
		return nil
	}
	for _, p := range pages {
		if p.document == nil {
			continue
		}
		var names []string
		isAmongPayments := false
		for _, picture := range page.Find(p.document.Root, "img, svg, [role=img], i").EachIter() {
			name := normalize(cmp.Or(
				picture.AttrOr("alt", ""), picture.AttrOr("aria-label", ""), picture.AttrOr("title", ""), picture.Find("title").Text(),
			))
			if r.logo.in(name) && !slices.Contains(names, name) {
				names = append(names, name)
				isAmongPayments = isAmongPayments || page.Closest(picture.Nodes[0], isNamedForPayment) != nil
			}
		}
		// One logo alone may be a customer's or a partner's.
		if len(names) > 1 || isAmongPayments {
			found = append(found, statement{page: p, value: strings.Join(names, ", "), verdict: enough})
		}
	}
	return found
}

func isNamedForPayment(n *html.Node) bool {
	return strings.Contains(strings.ToLower(page.Attr(n, "class")+page.Attr(n, "id")), "payment")
}
