package shop

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/topic"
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
	why := "The home page could not be read."
	if len(s.pages) > 0 && s.pages[0].document != nil {
		set, why = rulesFor(s.pages), "There are rules only for shops in Japanese and in English."
		if home := s.pages[0].document; home.Garbling().MayHideFacts() {
			why = "The home page could not be read: " + home.WhyGarbled() + "."
		}
	}
	if set == nil {
		for _, r := range general().rules {
			result.disclosures = append(result.disclosures, report.Disclosure{
				Item: r.item, Name: r.name, Status: report.DisclosureNotChecked, Evidence: why,
			})
		}
		return result
	}
	result.rules = set.name
	for _, p := range s.pages {
		if p.document != nil {
			p.lines = set.readLines(p.document)
		}
	}
	if set == japan() {
		result.findings = append(result.findings, s.noticeFindings()...)
		result.notChecked = append(result.notChecked, "not checked: the terms that only some shops must state (subscriptions, "+
			"sales periods, quantity limits, software requirements), and the order's final screen")
	}
	for _, r := range set.rules {
		var found []statement
		for _, p := range s.byAuthority() {
			found = append(found, set.statements(r, p)...)
		}
		if !slices.ContainsFunc(found, func(st statement) bool { return st.verdict == enough && !st.hidden }) {
			found = append(found, set.unlabelled(r, s.pages)...)
		}
		d := s.disclosure(set, r, found)
		result.disclosures = append(result.disclosures, d)
		result.findings = append(result.findings, s.disclosureFindings(set, r, d, found)...)
	}
	result.findings = append(result.findings, s.placeholderFindings(set, result.disclosures)...)
	return result
}

// byAuthority returns the pages with the home page last, whose banners say least.
func (s *Found) byAuthority() []*chosen { return slices.Concat(s.pages[1:], s.pages[:1]) }

// decisive returns the statement that settles an item. A placeholder or an unpriced charge in the notice is a fault whatever else is said.
func decisive(found []statement) statement {
	rank := func(s statement) int {
		switch {
		case s.hidden:
			return int(s.verdict) - int(enough) - 1
		case (s.verdict == leftOver || s.isUnpriced) && s.page.is(topic.Notice):
			return int(enough) + 1
		}
		return int(s.verdict)
	}
	return slices.MaxFunc(found, func(a, b statement) int {
		return cmp.Or(rank(a)-rank(b), min(len(a.label), 1)-min(len(b.label), 1))
	})
}

func (s *Found) disclosure(set *ruleSet, r *rule, found []statement) report.Disclosure {
	d := report.Disclosure{Item: r.item, Name: r.name, Fix: r.fix}
	doubt := s.doubt(r)
	found = slices.DeleteFunc(slices.Clone(found), func(st statement) bool { return st.hidden && st.verdict != enough })
	if len(found) == 0 {
		doubt = cmp.Or(doubt, s.doubtOfPrice(r))
		if doubt != "" {
			d.Status, d.Evidence, d.Fix = report.DisclosureNotChecked, doubt, checkByHand
		} else {
			d.Status, d.Evidence = report.DisclosureMissing, s.searched()
		}
		return d
	}
	best := decisive(found)
	d.Evidence, d.URL = set.quote(r, best), best.page.URL
	switch {
	case best.hidden:
		d.Status, d.Reason, d.Fix = report.DisclosureNotChecked,
			"It is hidden in the served page, and only a browser could tell whether buyers see it.", checkByHand
	case best.verdict == enough:
		d.Status, d.Fix = report.DisclosurePresent, ""
	case best.verdict == leftOver:
		d.Status, d.Reason = report.DisclosureUnclear, "It looks like a template's placeholder."
	case doubt != "":
		d.Status, d.Reason, d.Fix = report.DisclosureNotChecked, r.lack+" "+doubt, checkByHand
	default:
		d.Status, d.Reason = report.DisclosureUnclear, r.lack
	}
	return d
}

const checkByHand = "Look for it in a browser, or let the audit read the page and run it again."

// doubt says why an item may be somewhere that was not read, or returns "".
func (s *Found) doubt(r *rule) string {
	for _, p := range s.byAuthority() {
		if p.Problem != "" && !p.isBroken && (p.is(r.where...) || p.is(home)) {
			return fmt.Sprintf("It may be on %s: %s.", s.short(p.URL), p.Problem)
		}
	}
	if !s.finished {
		return "The audit ended before all pages that may have it were read."
	}
	return ""
}

// doubtOfPrice allows for prices that scripts fill in, and for products whose addresses do not show what they are.
func (s *Found) doubtOfPrice(r *rule) string {
	if r.item != "price" {
		return ""
	}
	sawProduct := false
	for _, p := range s.pages {
		if p.document == nil || !p.is(topic.Product, topic.Pricing, topic.Listing) {
			continue
		}
		if hasScripts(p.document) {
			return fmt.Sprintf("The served HTML of %s has no price, but its scripts may add one.", s.short(p.URL))
		}
		sawProduct = sawProduct || !p.is(topic.Listing)
	}
	if !sawProduct && (len(s.candidates) > 0 || hasScripts(s.pages[0].document)) {
		return "No product or pricing page was recognised."
	}
	return ""
}

func hasScripts(document *page.Document) bool {
	return page.Find(document.Root, `script:not([type*="json"])`).Length() > 0
}

func (s *Found) searched() string {
	var read, broken []string
	for _, p := range s.pages {
		if p.document != nil {
			read = append(read, s.short(p.URL))
		} else if p.isBroken {
			broken = append(broken, fmt.Sprintf(" The link to %s is broken.", s.short(p.URL)))
		}
	}
	return "Not found on " + strings.Join(read, ", ") + "." + strings.Join(broken, "")
}
