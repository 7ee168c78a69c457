package compare

import (
	"regexp"
	"slices"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/judge/cause"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/unscripted-project/unscripted/analyzer/internal/judge/survival"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// Lengths in letters and digits: of one sentence, and of two or three.
const sentence, sentences = 80, 150

// markUncrawled notes what a rendering crawler lacks, of the visitor's text and of the served text.
func (p *Page) markUncrawled() {
	if p.Crawled != p.Shown {
		p.markNeeds()
	}
	if !slices.ContainsFunc(p.Passages, func(passage cause.Passage) bool { return passage.Status == survival.Removed }) {
		return
	}
	gone := map[*html.Node]bool{}
	if p.Crawled != p.Shown {
		for _, m := range p.match(p.Raw.Passages, p.Crawled.Passages) {
			gone[m.Nodes[0]] = m.Status == survival.Removed
		}
	}
	for i, passage := range p.Passages {
		if passage.Status == survival.Removed && (p.Crawled == p.Shown || gone[passage.Nodes[0]]) {
			p.Passages[i].Uncrawled = passage.Length
		}
	}
}

func (p *Page) markNeeds() {
	visitor := p.Rendered.Passages
	crawled := p.match(p.Crawled.Passages, visitor)
	stirred := crawled
	if p.Snapshot.Stirred != nil {
		stirred = p.match(page.Rendered(p.Snapshot.Stirred, p.Response.URL), visitor)
	}
	takesTurns := p.turnTakers(crawled[len(visitor):])
	for i := range visitor {
		passage, missing := &p.Passages[i], crawled[i].Missing
		switch {
		case missing == 0:
			continue
		case passage.NeedsPress:
			passage.Needs = report.NeedsClick
		case takesTurns(crawled[i]):
			continue
		case stirred[i].Missing < missing:
			passage.Needs = report.NeedsInput
		default:
			passage.Needs = report.NeedsScroll
		}
		passage.Uncrawled = missing
	}
}

// turnTakers returns a test for the text of a clock or a slide show, which differs between two readers only because they came at
// different times. The crawler had other text of about that length in its place.
func (p *Page) turnTakers(gone []survival.Match) func(survival.Match) bool {
	before := map[int64][]string{}
	for _, m := range gone {
		before[m.Around] = append(before[m.Around], m.Text)
	}
	return func(m survival.Match) bool {
		const mostCompared = 20
		earlier := before[m.Around]
		earlier = append(slices.Clone(earlier[:min(len(earlier), mostCompared)]), m.Original)
		return p.Snapshot.IsRestless && slices.ContainsFunc(earlier, func(text string) bool {
			isAlike := len(text) <= 3*len(m.Text) && len(m.Text) <= 3*len(text)
			return isAlike && !page.IsPlaceholder(text) && (len(page.Prices(m.Text)) == 0 || len(page.Prices(text)) > 0)
		})
	}
}

// weighRemoved sets the served text that a rendering crawler loses against what scripts give it, since much is only exchanged.
func (p *Page) weighRemoved() (dropped int, isReplaced bool) {
	removed, added := 0, 0
	for _, passage := range p.Passages {
		switch {
		case IsDropped(passage):
			removed += passage.Length
		case passage.IsLost():
			added += max(0, passage.Missing-passage.Uncrawled)
		}
	}
	isGone := removed > 2*p.Survival.ServedChars
	if p.HasMoved() {
		return 0, isGone && removed >= sentence && !isRedirectNotice(p.Raw.Document)
	}
	isEmptied := p.Survival.ServedChars+added < sentences && removed >= sentence && removed > 2*added
	if removed-added < sentences && !isEmptied {
		return 0, false
	}
	return removed - added, isGone && removed > 2*added
}

// IsDropped reports whether a passage is served main text that a rendering crawler does not get, and that is meant to be read.
func IsDropped(passage cause.Passage) bool {
	if passage.Status != survival.Removed || passage.Region != page.Main || passage.Uncrawled == 0 {
		return false
	}
	return !page.IsPlaceholder(passage.Text) && !strings.Contains(passage.Text, "{{") && page.Closest(passage.Nodes[0], isScaffolding) == nil
}

// isScaffolding recognises what is there for browsers without scripts, or for a script to choose from.
func isScaffolding(n *html.Node) bool {
	isConditional := func(attr html.Attribute) bool {
		return slices.Contains([]string{"v-if", "v-else", "v-else-if", "ng-if", "ng-switch-when", "data-ng-if"}, attr.Key)
	}
	isFallback := slices.ContainsFunc(page.NameWords(n), func(word string) bool {
		return word == "nojs" || word == "noscript" || word == "skeleton"
	})
	return n.DataAtom == atom.Noscript || isFallback || slices.ContainsFunc(n.Attr, isConditional)
}

var speaksOfRedirect = regexp.MustCompile(`(?i)redirect|redirig|reindirizz|weitergeleitet|doorgestuurd|has moved|перенаправ|移動しま|移転|転送`)

// isRedirectNotice recognises a page that only says where the browser is going.
func isRedirectNotice(d *page.Document) bool {
	return d.MainLength() < 3*sentences && slices.ContainsFunc(d.Texts(page.Main), speaksOfRedirect.MatchString)
}
