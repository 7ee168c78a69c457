package shop

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/unscripted-project/unscripted/analyzer/internal/read/identity"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/topic"
)

// A statement is what a page says about an item.
type statement struct {
	page *chosen
	// label is empty for running text. value has a row for each line.
	label, value string
	hidden       bool
	verdict      verdict
	// isUnpriced reports a charge with a row of its own and no amount.
	isUnpriced bool
	// isRow reports a value beside the item's own label, as in a table.
	isRow bool
}

// A verdict is how far a statement goes.
type verdict int

const (
	lacking verdict = iota
	leftOver
	enough
)

func (s statement) settles() bool { return s.verdict == enough && !s.hidden }

var (
	sentenceEnd = regexp.MustCompile(`。|([.!?]) (\p{Lu})`)
	initial     = regexp.MustCompile(`(\b(?:\p{Lu}|Mrs?|Ms|Dr)\.)\n`)
)

// sentences also parts at line breaks, but not after a name's initial.
func sentences(text string) []string {
	return strings.Split(initial.ReplaceAllString(sentenceEnd.ReplaceAllString(text, "$1\n$2"), "$1 "), "\n")
}

// without returns text less the sentences that drop picks.
func without(text string, drop func(sentence string) bool) string {
	all := sentences(text)
	if !slices.ContainsFunc(all, drop) {
		return text
	}
	return strings.TrimSpace(strings.Join(slices.DeleteFunc(all, drop), "\n"))
}

// maySay leaves out the pages that speak of other parties.
func (p *chosen) maySay(r *rule) bool { return p.holdsNotice || !p.isOnly(r.skip) }

// statements returns what a page says about an item: under its labels, and then in running text.
func (set *ruleSet) statements(r *rule, p *chosen) (found []statement) {
	if !p.maySay(r) {
		return nil
	}
	foreign, taken := set.linesOf(r.outside, r, p.lines), map[int]bool{}
	for i, l := range p.lines {
		// A charge in a list of them has been weighed with the others.
		isWeighed := r.each.in(l.label) && taken[i]
		if foreign[i] || isWeighed {
			continue
		}
		s, indexes := set.underLabel(r, p, i, foreign)
		if indexes == nil {
			s, indexes = set.underCue(r, p, i, foreign)
		}
		if indexes != nil {
			found = append(found, s)
		}
		for _, j := range indexes {
			taken[j] = true
		}
	}
	for i, l := range p.lines {
		if foreign[i] || l.inDialog {
			continue
		}
		if !taken[i] && !r.unless.in(rowHead(p.lines, i)) {
			found = append(found, set.inRunningText(r, p, l)...)
		}
		found = append(found, set.inCaption(r, p, i)...)
	}
	set.markSamples(p, found)
	return r.withoutStrangers(p, found)
}

// markSamples takes a form's sample name for a placeholder if the page has others. Real people have such names too.
func (set *ruleSet) markSamples(p *chosen, found []statement) {
	hasPlaceholder := func(l line) bool { return set.placeholder.in(l.text) }
	for i, s := range found {
		if set.sample.in(s.value) && slices.ContainsFunc(p.lines, hasPlaceholder) {
			found[i].verdict = leftOver
		}
	}
}

// underLabel returns the statement that the label in line i makes about an item, with its lines. Without lines there is none.
func (set *ruleSet) underLabel(r *rule, p *chosen, i int, foreign map[int]bool) (statement, []int) {
	l := p.lines[i]
	isSure, isWeak := r.label.heads(l.label) || p.isNotice() && r.inNotice.heads(l.label), r.weak.heads(l.label)
	if !isSure && !isWeak {
		return statement{}, nil
	}
	indexes, isFirm := valueOf(p.lines, i, r.inner)
	whole := p.valueText(i, indexes, foreign)
	s := statement{page: p, label: l.label, value: set.ownPart(r, l.label, whole), hidden: l.hidden}
	hasText := slices.ContainsFunc(indexes, func(j int) bool { return closest(p.lines[j].node, atom.A) == nil })
	isMenu := l.rest == "" && len(indexes) > 1 && !hasText
	if whole != "" && s.value == "" || isMenu && set.weigh(r, s.value) == lacking || set.isAboutBuyersData(p, s.value) {
		return statement{}, nil
	}
	// Outside the notice a bare word may be anything, such as an entry in a list of the data that is collected.
	isLabel := isFirm || p.is(topic.Notice)
	s.isRow = isSure && isLabel && l.level == 0 && s.value != ""
	if !isWeak || isSure {
		s.verdict = set.weigh(r, s.value)
	}
	isOpen := (s.isRow || p.is(topic.Notice)) && r.open.in(l.label) && !joiner.MatchString(l.label)
	if s.verdict == lacking && isOpen && set.isAnswer(s.value) {
		s.verdict = enough
	}
	isOneCharge := isSure && r.each.in(l.label) && !joiner.MatchString(l.label)
	s.isUnpriced = isOneCharge && s.verdict == lacking && !r.theirs.in(l.label)
	isSettled := s.verdict == enough && (isLabel || !r.clear.in(anyWords))
	// "Orders and payment" may rightly say nothing on paying.
	isOwed := p.isNotice() && isFirm || s.verdict == leftOver || set.isKnownThroughout(l.label)
	if isSettled || isLabel && isOwed {
		return s, append(indexes, i)
	}
	return statement{}, nil
}

// valueText returns what follows the head in line i, with a row for each line that is the item's own.
func (p *chosen) valueText(i int, indexes []int, foreign map[int]bool) string {
	rows := []string{p.lines[i].rest}
	for _, j := range indexes {
		if !foreign[j] && p.lines[j].inDialog == p.lines[i].inDialog {
			rows = append(rows, p.lines[j].text)
		}
	}
	return strings.TrimSpace(strings.Join(rows, "\n"))
}

// rowHead returns the head of the row whose value begins in line i, or "".
func rowHead(lines []line, i int) string {
	if i == 0 || lines[i].isHead() || lines[i-1].level > 0 || !lines[i-1].isHead() {
		return ""
	}
	return lines[i-1].text
}

// inCaption reads line i with the one before it, on the pages where a shop speaks of itself.
func (set *ruleSet) inCaption(r *rule, p *chosen, i int) []statement {
	if i == 0 || r.caption.Regexp == nil || !p.is(r.where...) {
		return nil
	}
	both := p.lines[i-1].text + ", " + p.lines[i].text
	if !r.caption.in(both) || r.unless.in(both) {
		return nil
	}
	return []statement{{page: p, value: both, hidden: p.lines[i].hidden, verdict: set.weigh(r, both)}}
}

// ownPart returns a value less its asides. Under a label such as "Shipping & returns", each item gets only its own sentences.
func (set *ruleSet) ownPart(r *rule, label, value string) string {
	sharesWithOwner := r.outside != "" && set.rule(r.outside).label.heads(label)
	sharesWithOther := !r.label.in(label) &&
		slices.ContainsFunc(set.rules, func(guest *rule) bool { return guest.outside == r.item && guest.label.heads(label) })
	return without(value, func(sentence string) bool {
		return r.aside.in(sentence) || sharesWithOwner && r.unless.in(sentence) || sharesWithOther && !r.text.in(sentence)
	})
}

var word = regexp.MustCompile(`\pL{2}`)

// isAnswer reports whether a value says something, in whatever words.
func (set *ruleSet) isAnswer(value string) bool {
	return word.MatchString(value) && !set.evasive.in(value)
}

// withoutStrangers drops what a policy gives as another party's, such as a regulator's phone number.
func (r *rule) withoutStrangers(p *chosen, found []statement) []statement {
	if len(found) == 0 || r.ours.Regexp == nil || !p.isOnly(policies) {
		return found
	}
	isForeign := identity.Disowns(p.source())
	return slices.DeleteFunc(found, func(s statement) bool {
		facts := r.clear.FindAllString(s.value, -1)
		if facts == nil {
			return s.verdict == lacking && p.is(topic.Privacy) // an entry in a list of the data that is collected
		}
		return !r.ours.in(s.value) && !slices.ContainsFunc(facts, func(fact string) bool { return !isForeign(fact) })
	})
}

var policies = []topic.Topic{topic.Privacy, topic.Terms}

func (p *chosen) source() identity.Source {
	source := identity.Source{URL: p.document.URL, Root: p.document.Root, Passages: p.document.Passages}
	if !p.is(home) {
		source.Topic = p.topics[0]
	}
	return source
}

// anyWords tells a rule that takes any text as a name, and so needs a sure label.
const anyWords = "any words"

// linesOf returns the lines under the labels of an item, except where a label is r's too, as in "Shipping & returns".
func (set *ruleSet) linesOf(item string, r *rule, lines []line) map[int]bool {
	owned := map[int]bool{}
	owner := slices.IndexFunc(set.rules, func(each *rule) bool { return each.item == item })
	for i, l := range lines {
		if owner < 0 || !set.rules[owner].label.heads(l.label) || r.label.heads(l.label) || r.maybe.heads(l.label) {
			continue
		}
		indexes, _ := valueOf(lines, i, set.rules[owner].inner)
		for _, j := range append(indexes, i) {
			owned[j] = true
		}
	}
	return owned
}

// isAboutBuyersData recognises a privacy policy's promise to disclose on request, which is not about the seller's details.
func (set *ruleSet) isAboutBuyersData(p *chosen, text string) bool {
	return set.onRequest.in(text) && (p.isOnly(policies) || set.buyer.in(text))
}

func (set *ruleSet) inRunningText(r *rule, p *chosen, l line) (found []statement) {
	if r.subject.in(l.text) && set.promises(l.text) && !set.isAboutBuyersData(p, l.text) {
		return []statement{{page: p, value: l.text, hidden: l.hidden, verdict: enough}}
	}
	isOnOwnPage := p.is(r.where[0]) && l.isContent()
	isAbout := func(text string) bool {
		text = set.withoutDays(text)
		isTextsPage := r.textOn == nil || p.is(r.textOn...)
		return r.anywhere.in(text) || isTextsPage && r.text.in(text) || p.is(home) && r.onHome.in(text) ||
			isOnOwnPage && r.onOwnPage.in(text)
	}
	if r.hint.in(l.text) {
		found = append(found, statement{page: p, value: l.text, hidden: l.hidden})
	}
	if !isAbout(l.text) {
		return found
	}
	for _, sentence := range sentences(l.text) {
		if !isAbout(sentence) || r.unless.in(sentence) || r.aside.in(sentence) || strings.HasSuffix(sentence, "?") {
			continue
		}
		// A menu's entry or a heading that only names the item says nothing about it.
		onlyNames := l.isLink || l.level > 0 || l.label != "" && l.rest == ""
		if v := set.weigh(r, sentence); v != lacking || !onlyNames {
			found = append(found, statement{page: p, value: sentence, hidden: l.hidden, verdict: v})
		}
	}
	return found
}

// unlabelled returns the addresses or phone numbers that the pages give as the site's own, as in a footer.
func (set *ruleSet) unlabelled(r *rule, pages []*chosen) (found []statement) {
	pick := map[string]func(identity.Identity) []identity.Fact{
		"address": func(i identity.Identity) []identity.Fact { return i.Addresses },
		"phone":   func(i identity.Identity) []identity.Fact { return i.Phones },
	}[r.item]
	for _, p := range pages {
		if pick == nil || p.document == nil || !p.maySay(r) {
			continue
		}
		for _, fact := range pick(identity.Extract([]identity.Source{p.source()})) {
			value := normalize(fact.Evidence)
			if v := set.weigh(r, p.inContext(value)); v != lacking {
				found = append(found, statement{page: p, value: value, verdict: v})
			}
		}
	}
	return found
}

// inContext returns a value with the rest of its line, which shows whether an address stops short.
func (p *chosen) inContext(value string) string {
	if i := slices.IndexFunc(p.lines, func(l line) bool { return strings.Contains(l.text, value) }); i >= 0 {
		return p.lines[i].text
	}
	// The postcode may have a line of its own.
	if _, rest, found := strings.Cut(value, " "); found && isWide(rest) {
		return strings.TrimSuffix(value, rest) + p.inContext(rest)
	}
	return value
}
