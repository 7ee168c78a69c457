package shop

import (
	"cmp"
	"slices"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/read/topic"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// A judgement is the disclosures, with their findings.
type judgement struct {
	// rules names the set that was applied, or is "".
	rules       string
	disclosures []report.Disclosure
	findings    []report.Finding
	notChecked  []string
}

func (s *Found) judge() (result judgement) {
	var set *ruleSet
	why := message.New("shop.home-unread", "The home page could not be read.")
	if len(s.pages) > 0 && s.pages[0].document != nil {
		set, why = rulesFor(s.pages), message.New("shop.no-rules", "There are rules only for shops in Japanese and in English.")
		if home := s.pages[0].document; home.Garbling().MayHideFacts() {
			why = message.New("shop.home-garbled", "The home page could not be read: {reason}.").
				Part("reason", home.GarblingCause())
		}
	}
	if set == nil {
		for _, r := range general().rules {
			result.disclosures = append(result.disclosures, report.Disclosure{
				Item: r.item, Name: s.Say(r.name), Status: report.DisclosureNotChecked, Evidence: s.Say(why),
			})
		}
		return result
	}
	result.rules = set.name
	for _, p := range s.pages {
		if p.document != nil {
			p.readWith(set)
			p.Problem = cmp.Or(p.Problem, s.Say(p.unreadLines(s.pages[0])))
		}
	}
	if set == japan() {
		result.findings = append(result.findings, s.noticeFindings()...)
		result.notChecked = append(result.notChecked, s.Say(message.New("shop.left-out",
			"not checked: the terms that only some shops must state (subscriptions, sales periods, quantity limits, software "+
				"requirements), and the order's final screen")))
	}
	byItem, unclaimed := s.readItems(set)
	for _, r := range set.rules {
		found := byItem[r.item]
		d := s.disclosure(r, found, unclaimed)
		if exemption, isExempt := s.exemption(set, r, found); isExempt {
			d = exemption
		}
		result.disclosures = append(result.disclosures, d)
		result.findings = append(result.findings, s.disclosureFindings(r, d, found)...)
	}
	result.findings = append(result.findings, s.placeholderFindings(result.disclosures)...)
	return result
}

// readItems returns what the pages say about each item, and the rows that are part of none.
func (s *Found) readItems(set *ruleSet) (byItem map[string][]statement, unclaimed []unknownRow) {
	byItem = map[string][]statement{}
	for _, r := range set.rules {
		byItem[r.item] = s.statementsOf(set, r)
	}
	rows := s.unknownRows(byItem)
	for item, found := range byItem {
		if len(found) == 0 {
			byItem[item] = inUnknownRows(item, rows)
		}
	}
	return byItem, slices.DeleteFunc(rows, func(row unknownRow) bool { return row.isClaimed(byItem) })
}

// readWith reads a page's lines. A Japanese shop may write its terms in English: the set that knows more of the labels reads them.
func (p *chosen) readWith(set *ruleSet) {
	if p.shopRules == set {
		return
	}
	p.shopRules = set
	p.wording, p.lines = set, set.readLines(p.document)
	if set != general() && p.is(termsOfSale...) && englishWord.MatchString(allText(p.document)) {
		const margin = 2 // Japanese pages have English headings too
		inEnglish := general().readLines(p.document)
		if countLabels(inEnglish) > countLabels(p.lines)+margin {
			p.wording, p.lines = general(), inEnglish
		}
	}
	p.holdsNotice = slices.ContainsFunc(p.lines, func(l line) bool {
		return l.level > 0 && !l.isLink && strings.Contains(l.text, "特定商取引")
	})
}

func countLabels(lines []line) (n int) {
	for _, l := range lines {
		if l.label != "" {
			n++
		}
	}
	return n
}

// statementsOf returns what all pages say about an item. What has no label is looked for only if the rest is not enough.
func (s *Found) statementsOf(set *ruleSet, r *rule) (found []statement) {
	for _, p := range s.byAuthority() {
		if p.document != nil {
			found = append(found, p.wording.statements(p.wording.rule(r.item), p)...)
		}
	}
	if r.item == "price" {
		found = withoutUntaxed(r, found)
	}
	found = withoutSlogans(found, r.item)
	if slices.ContainsFunc(found, statement.settles) {
		return found
	}
	return slices.Concat(found, set.unlabelled(r, s.pages), logos(r, s.pages))
}

// withoutUntaxed drops the bare amounts on other pages if the notice says that prices are shown without tax.
func withoutUntaxed(r *rule, found []statement) []statement {
	isUntaxed := func(s statement) bool { return s.page.is(topic.Notice) && s.verdict == lacking && r.vague.in(s.value) }
	if !slices.ContainsFunc(found, isUntaxed) {
		return found
	}
	return slices.DeleteFunc(found, func(s statement) bool { return s.verdict == enough && !r.despite.in(s.value) })
}

// withoutSlogans drops a bare "Free shipping" if the shop says elsewhere on what condition.
func withoutSlogans(found []statement, item string) []statement {
	if !slices.ContainsFunc(found, func(s statement) bool { return s.page.wording.rule(item).condition.in(s.value) }) {
		return found
	}
	return slices.DeleteFunc(found, func(s statement) bool {
		r := s.page.wording.rule(item)
		return s.verdict == enough && !s.isRow && !r.unconditional.in(r.ignore.remove(s.value))
	})
}

// byAuthority returns the pages with the home page last, whose banners say least.
func (s *Found) byAuthority() []*chosen { return slices.Concat(s.pages[1:], s.pages[:1]) }

// decisive returns the statement that settles an item. A placeholder or an unpriced charge in the notice is a fault whatever else is said.
func decisive(found []statement) statement {
	rank := func(s statement) int {
		switch {
		case s.hidden:
			return int(s.verdict) - int(enough) - 1
		case (s.verdict == leftOver && s.label != "" || s.isUnpriced) && s.page.is(topic.Notice):
			return int(enough) + 1
		}
		return int(s.verdict)
	}
	return slices.MaxFunc(found, func(a, b statement) int {
		return cmp.Or(rank(a)-rank(b), a.directness()-b.directness())
	})
}

// directness puts a row before a section, and that before running text.
func (s statement) directness() int {
	switch {
	case s.isRow:
		return 2
	case s.label != "":
		return 1
	}
	return 0
}

func (s *Found) disclosure(r *rule, found []statement, unclaimed []unknownRow) report.Disclosure {
	d := report.Disclosure{Item: r.item, Name: s.Say(r.name), Fix: s.Say(r.fix)}
	doubt := s.doubt(r)
	found = slices.DeleteFunc(slices.Clone(found), func(st statement) bool { return st.hidden && st.verdict != enough })
	if len(found) == 0 {
		doubt = cmp.Or(doubt, s.doubtOfPrice(r), s.doubtOfWording(r.item, unclaimed), s.doubtOfTrace(r, nil))
		if doubt != "" {
			d.Status, d.Evidence, d.Fix = report.DisclosureNotChecked, doubt, s.Say(checkByHand)
		} else {
			d.Status, d.Evidence = report.DisclosureMissing, s.searched()
		}
		return d
	}
	best := decisive(found)
	doubt = cmp.Or(doubt, s.doubtOfTrace(r, found))
	d.Evidence, d.URL = s.Say(best.page.wording.quote(best.page.wording.rule(r.item), best)), best.page.URL
	switch {
	case best.hidden:
		d.Status, d.Reason, d.Fix = report.DisclosureNotChecked,
			s.Say(message.New("shop.hidden", "It is hidden in the served page, and only a browser could tell whether buyers see it.")),
			s.Say(checkByHand)
	case best.verdict == enough:
		d.Status, d.Fix = report.DisclosurePresent, ""
	case best.verdict == leftOver:
		d.Status, d.Reason = report.DisclosureUnclear, s.Say(message.New("shop.placeholder", "It looks like a template's placeholder."))
	case doubt != "":
		d.Status, d.Reason, d.Fix = report.DisclosureNotChecked, s.Say(message.Sentences(r.lack, s.Said(doubt))), s.Say(checkByHand)
	default:
		d.Status, d.Reason = report.DisclosureUnclear, s.Say(r.lack)
	}
	return d
}

var checkByHand = message.New("shop.check-by-hand", "Look for it in a browser, or let the audit read the page and run it again.")

func (s *Found) searched() string {
	var read []string
	var broken []message.Message
	for _, p := range s.pages {
		if p.document != nil {
			read = append(read, s.short(p.URL))
		} else if p.isBroken {
			broken = append(broken, message.New("shop.link-is-broken", "The link to {page} is broken.").Text("page", s.short(p.URL)))
		}
	}
	notFound := message.New("shop.searched", "Not found on {pages}.").Part("pages", message.Commas(message.Each(read)...))
	return s.Say(message.Sentences(notFound, message.Sentences(broken...)))
}
