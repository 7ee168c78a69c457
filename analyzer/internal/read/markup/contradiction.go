package markup

import (
	"slices"
	"strings"
	"unicode"
)

// A Contradiction is a value in the markup that the page does not bear out.
type Contradiction struct {
	// Type is that of the item, and Property the path from it, such as "offers.price".
	Type, Property string
	Markup         string
	// Shown is the visible text that disagrees, if there is one such place.
	Shown string
}

// maxSubjects is the most that one page is about. More make a listing, which seldom shows all that it marks up.
const maxSubjects = 20

// Contradictions compares what a page is about with its passages as a visitor reads them.
// In doubt it says nothing: a false alarm is worse than a miss.
func Contradictions(items []Item, visible []string) []Contradiction {
	var subjects []*Item
	for i := range items {
		subjects = append(append(subjects, &items[i]), items[i].Items("mainEntity")...)
	}
	subjects = slices.DeleteFunc(subjects, func(item *Item) bool {
		makesClaims := item.Is("Product", "Article") || item.at("offers") != nil || item.at("aggregateRating") != nil
		return item.Syntax == OpenGraph || len(item.Types) == 0 || !makesClaims
	})
	if len(subjects) == 0 || len(subjects) > maxSubjects {
		return nil
	}
	v := newView(visible)
	return slices.Concat(
		v.wrongPrices(subjects), v.wrongRating(subjects),
		v.strangeName(subjects, "Product", "name"), v.strangeName(subjects, "Article", "headline"))
}

// A view is the visible text, made ready for comparison.
type view struct {
	passages []passage
	// letters holds the letters of all passages.
	letters string
}

type passage struct {
	text, folded, letters string
}

func newView(visible []string) *view {
	v := &view{}
	var letters strings.Builder
	for _, text := range visible {
		folded := fold(text)
		p := passage{text, folded, lettersOf(folded)}
		v.passages = append(v.passages, p)
		letters.WriteString(p.letters)
	}
	v.letters = letters.String()
	return v
}

// about reports, for each passage, whether it follows closely on one that has the name's letters.
// A price or a rating that stands further off belongs to something else. It returns nil if no passage has them.
func (v *view) about(name string) (near []bool) {
	const reach = 25
	last := -reach
	for i, p := range v.passages {
		if strings.Contains(p.letters, name) {
			last = i
		}
		near = append(near, i-last < reach)
	}
	if last < 0 {
		return nil
	}
	return near
}

func (p passage) quote() string { return clip(p.text, 160) }

func isWordPart(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) }

func lettersOf(folded string) string {
	return strings.Map(func(r rune) rune {
		if isWordPart(r) {
			return r
		}
		return -1
	}, folded)
}
