package shop

import (
	"cmp"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/topic"
)

// underCue is like underLabel, for a heading, a question or a label that may be about something else too.
// It proves nothing against the shop, so only a value that is enough counts.
func (set *ruleSet) underCue(r *rule, p *chosen, i int, foreign map[int]bool) (statement, []int) {
	l := p.lines[i]
	if r.label.heads(l.label) || !r.maybe.heads(l.label) && !r.isCuedBy(p, l) {
		return statement{}, nil
	}
	indexes, _ := valueOf(p.lines, i, r.inner)
	// A bare value takes its meaning from the head. A whole sentence has its own, and must be about the item too.
	value := without(p.valueText(i, indexes, foreign), func(sentence string) bool {
		isWhole := page.Measure(sentence) > longestValue || strings.HasSuffix(sentence, ".")
		isStray := isWhole && !r.cue.in(sentence) && r.isTermOfSale() && !p.isNotice() && !l.isQuestion()
		return isStray || strings.HasSuffix(sentence, "?") || r.unless.in(sentence) || r.aside.in(sentence)
	})
	if set.weigh(r, value) != enough || set.isAboutBuyersData(p, value) {
		return statement{}, nil
	}
	return statement{page: p, label: cmp.Or(l.label, l.text), value: value, hidden: l.hidden, verdict: enough}, append(indexes, i)
}

// longestValue is the length in letters beyond which a line is a sentence.
const longestValue = 40

func (r *rule) isCuedBy(p *chosen, l line) bool {
	const longestHead = 60 // letters
	isHead := (l.isHead() || l.level > 0) && !l.isLink && page.Measure(l.text) <= longestHead
	if !isHead && !l.isQuestion() || !r.cue.in(l.text) || r.unless.in(l.text) || r.aside.in(l.text) {
		return false
	}
	switch {
	case p.isNotice():
		return !r.clear.in(anyWords) // a name has no shape by which to tell it from other words
	case !r.isTermOfSale() || p.is(topic.Privacy):
		return false // "Our locations" may list dealers
	}
	// On other pages, headings are slogans.
	return l.isQuestion() || p.is(termsOfSale...) || p.is(topic.Terms)
}
