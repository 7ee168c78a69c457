package shop

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/unscripted-project/unscripted/analyzer/internal/read/topic"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// exemption returns the disclosure of an item that does not apply to the shop. It rests on a quotation, never on silence.
func (s *Found) exemption(set *ruleSet, r *rule, found []statement) (_ report.Disclosure, isExempt bool) {
	isStated := slices.ContainsFunc(found, func(st statement) bool { return st.verdict != lacking && !st.hidden })
	if isStated {
		return report.Disclosure{}, false
	}
	var proof statement
	var reason message.Message
	switch r.needless {
	case "services":
		proof, reason = s.shipsNothing(r), message.New("shop.ships-nothing", "The shop sells services or downloads, and ships nothing.")
	case "sole traders":
		proof, reason = s.soleTrader(set), message.New("shop.sole-trader", "The seller is a sole trader, who needs no representative.")
	}
	if proof.page == nil {
		return report.Disclosure{}, false
	}
	return report.Disclosure{
		Item: r.item, Name: s.Say(r.name), Status: report.DisclosureNotApplicable,
		Evidence: fmt.Sprintf("%.300s", proof.value), URL: proof.page.URL, Reason: s.Say(reason),
	}, true
}

// shipsNothing returns a line which shows that. One sign of goods outweighs any number of services, since a shop may sell both.
func (s *Found) shipsNothing(r *rule) statement {
	var denial, service, ownService statement
	var hasGoods, hasOwnGoods, hasGoodsOnOffer, hasGoodsInTerms bool
	for _, p := range s.byAuthority() {
		// A privacy policy's template speaks of parcels and of "the service" whatever is sold.
		if p.isOnly([]topic.Topic{topic.Privacy}) {
			continue
		}
		// General terms are often a platform's, which speak of shipping whatever is sold.
		isOwn := !p.isOnly(policies)
		for i, l := range p.lines {
			hasStock := p.wording.stock.in(l.text)
			hasGoods, hasOwnGoods = hasGoods || hasStock, hasOwnGoods || hasStock
			said := statement{page: p, value: l.text}
			if l.label != "" && l.rest == "" && i+1 < len(p.lines) {
				said.value += ": " + p.lines[i+1].text
			}
			switch {
			case p.wording.unshipped.in(l.text):
				denial = first(denial, said)
			case p.wording.goods.in(p.wording.paperwork.remove(l.text)):
				hasGoods, hasOwnGoods = true, hasOwnGoods || isOwn
				hasGoodsOnOffer = hasGoodsOnOffer || p.statesOffer() || p.is(topic.Product, topic.Listing)
				hasGoodsInTerms = hasGoodsInTerms || p.is(termsOfSale...) && l.label == "" && !l.isLink
			case l.isLink || l.hidden:
			case p.wording.services.in(l.text) || p.is(topic.Notice) && l.isContent() && p.wording.servicesInNotice.in(l.text):
				service = first(service, said)
				if isOwn {
					ownService = first(ownService, said)
				}
			}
		}
	}
	switch {
	case denial.page != nil && denial.page.is(termsOfSale...) && !hasGoodsInTerms:
		return denial
	case service.page != nil && service.page.statesOffer() && !hasGoodsOnOffer:
		// Other pages may speak of shipping as a subject, as a consultant's do, or in a template's words.
		return service
	case hasOwnGoods || s.doubt(r) != "":
		return statement{}
	case hasGoods:
		return ownService
	}
	return first(denial, service)
}

// statesOffer reports whether a page is written for what this shop sells.
func (p *chosen) statesOffer() bool { return p.is(termsOfSale...) && !p.is(faq) }

// nameBreak parts an owner's name from the shop's, as in "見本工房(代表: 見本花子)".
var nameBreak = regexp.MustCompile(` ?[()/:\n] ?`)

// soleTrader returns the line that says so, or that gives a person as the seller.
func (s *Found) soleTrader(set *ruleSet) statement {
	sellers := s.statementsOf(set, set.rule("seller"))
	if slices.ContainsFunc(sellers, func(st statement) bool { return st.page.wording.company.in(st.value) }) {
		return statement{}
	}
	for _, st := range sellers {
		wording := st.page.wording
		isPerson := st.label != "" && slices.ContainsFunc(nameBreak.Split(st.value, -1), func(name string) bool {
			return wording.person.in(name) && !wording.tradeName.in(name)
		})
		if st.settles() && (isPerson || wording.soleTrader.in(st.value)) {
			return st
		}
	}
	return statement{}
}

func first(earlier, later statement) statement {
	if earlier.page != nil {
		return earlier
	}
	return later
}
