package shop

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/topic"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/tour"
	"github.com/unscripted-project/unscripted/analyzer/message"
)

// termsOfSale are the pages that exist to disclose something.
var termsOfSale = []topic.Topic{topic.Notice, topic.Shipping, topic.Returns, topic.Guide}

// unreadPart says why a page may show buyers more than its HTML has, or says nothing.
func unreadPart(got tour.Page, p *chosen) message.Message {
	const heading = 40 // letters
	switch d := got.Document; {
	case got.Truncated:
		return message.New("shop.too-large", "only its start was read, because of its size")
	case d.Garbling().MayHideFacts():
		return d.GarblingCause()
	case d.RefreshesTo() != "":
		return message.New("shop.refreshes", "it sends visitors on to {address}, which was not read in its place").
			Text("address", d.RefreshesTo())
	case d.IsShell():
		return message.New("shop.scripted", "its text is left to scripts, which this audit does not run")
	case p.is(termsOfSale...) && d.MainLength() < heading &&
		(hasScripts(d) || page.Find(d.Root, "img:not(header *, footer *, nav *), iframe, frame, embed, object").Length() > 0):
		return message.New("shop.no-text", "it has next to no text, and may show it in a picture, a frame or by script")
	}
	return message.Message{}
}

// unreadLines is like unreadPart, for what shows only once the lines are read.
func (p *chosen) unreadLines(front *chosen) message.Message {
	const heading = 40 // letters
	if len(p.lines) >= mostLines {
		return message.New("shop.too-long", "only its start was read, because of its length")
	}
	isOfTerms := p.statesOffer() || p.is(topic.Terms)
	if !isOfTerms {
		return message.Message{}
	}
	body := p.withoutFurniture(front)
	length := 0
	for _, l := range body.lines {
		length += page.Measure(l.text)
	}
	switch {
	case body.statesTerms():
		return message.Message{}
	case hasScripts(p.document) && length < heading:
		return message.New("shop.no-own-text", "it has next to no text of its own, and a script may add some")
	case p.is(topic.Terms):
		return message.Message{} // long, and often silent on all items
	case hasScripts(p.document) && slices.ContainsFunc(p.document.EmptyElements(), p.mayBeFilled):
		return message.New("shop.empty-place", "it states no terms, and has an empty place that a script may fill")
	case page.Find(p.document.Root, "iframe:not(noscript *, footer *), frame, embed, object").Length() > 0:
		return message.New("shop.framed", "it states no terms, and may show them in a frame")
	}
	return message.Message{}
}

// withoutFurniture returns a copy of a page without its footer, its menu and the lines that the front page has too.
func (p *chosen) withoutFurniture(front *chosen) *chosen {
	shared := map[string]bool{}
	for _, l := range front.lines {
		shared[l.text] = true
	}
	body := *p
	body.lines = slices.DeleteFunc(slices.Clone(p.lines), func(l line) bool {
		return shared[l.text] && l.label == "" || closest(l.node, atom.Footer, atom.Nav) != nil
	})
	return &body
}

func (p *chosen) statesTerms() bool {
	return slices.ContainsFunc(p.wording.rules, func(r *rule) bool {
		return slices.ContainsFunc(p.wording.statements(r, p), func(s statement) bool {
			return s.verdict == enough || s.isRow || r.text.in(s.value)
		})
	})
}

func (p *chosen) mayBeFilled(empty *html.Node) bool {
	id := page.Attr(empty, "id")
	return page.IsMeantForText(empty) || policyName.MatchString(id+" "+page.Attr(empty, "class")) ||
		id != "" && slices.ContainsFunc(p.document.Scripts(), func(script *html.Node) bool { return strings.Contains(page.CodeOf(script), id) })
}

var (
	policyName = regexp.MustCompile(`(?i)polic|legal|terms|tokusho|shipping|return|refund`)
	menuName   = regexp.MustCompile(`(?i)^(?:(?:site|common|global|shared|main|app|include|top)[-_]?)?(?:footer|header|nav|navbar)` +
		`(?:[-_]?(?:placeholder|container|root|mount|slot|include))?$`)
)

// hasScriptedMenu reports an empty footer or menu on a page with scripts. Its links to the shop's terms were not seen.
func hasScriptedMenu(document *page.Document) bool {
	if !hasScripts(document) || page.Find(document.Root, "footer a[href]").Length() > 0 {
		return false
	}
	return slices.ContainsFunc(page.Find(document.Root, "body :not(:has(*))").Nodes, func(n *html.Node) bool {
		isEmpty := n.FirstChild == nil || strings.TrimSpace(n.FirstChild.Data) == "" || n.FirstChild.Type == html.CommentNode
		isNamed := slices.ContainsFunc(n.Attr, func(a html.Attribute) bool { return menuName.MatchString(a.Val) })
		return isEmpty && (isNamed || menuName.MatchString(n.Data))
	})
}

func isMostlyScripted(document *page.Document) bool {
	const fewLetters = 200
	isApp := page.Find(document.Root, "script[type=module]").Length() > 0 || hasScripts(document) && len(document.EmptyElements()) > 0
	return isApp && page.Measure(allText(document)) < fewLetters
}

// doubt says why an item may be somewhere that was not read, or returns "".
func (s *Found) doubt(r *rule) string {
	for _, p := range s.byAuthority() {
		if p.Problem != "" && !p.isBroken && (p.is(r.where...) || p.is(home)) {
			return s.Say(message.New("shop.doubt-page", "It may be on {page}: {problem}.").Text("page", s.short(p.URL)).
				Part("problem", s.Said(p.Problem)))
		}
	}
	sawUsualPage := slices.ContainsFunc(s.pages, func(p *chosen) bool { return p.document != nil && (p.isNotice() || p.is(r.where[0])) })
	if !sawUsualPage && hasScriptedMenu(s.pages[0].document) {
		return s.Say(message.New("shop.doubt-menu",
			"The home page's menu or footer is left to scripts, so its links to the shop's terms were not seen."))
	}
	if len(s.pages) == 1+s.count(service) && isMostlyScripted(s.pages[0].document) {
		return s.Say(message.New("shop.doubt-home", "The home page has few words and no link to the shop's terms. Scripts may add the rest."))
	}
	if !s.finished {
		return s.Say(message.New("shop.doubt-ended", "The audit ended before all pages that may have it were read."))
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
			return s.Say(message.New("shop.doubt-price", "The served HTML of {page} has no price, but its scripts may add one.").
				Text("page", s.short(p.URL)))
		}
		sawProduct = sawProduct || !p.is(topic.Listing)
	}
	if !sawProduct && (len(s.candidates) > 0 || hasScripts(s.pages[0].document)) {
		return s.Say(message.New("shop.doubt-product", "No product or pricing page was recognised."))
	}
	return ""
}

func hasScripts(document *page.Document) bool {
	return page.Find(document.Root, `script:not([type*="json"])`).Length() > 0
}

// doubtOfTrace allows for a sentence that looks like the item, and that is part of none of the statements found.
func (s *Found) doubtOfTrace(r *rule, found []statement) string {
	for _, p := range s.byAuthority() {
		if p.document == nil || !p.maySay(r) || p.isOnly([]topic.Topic{topic.Privacy}) {
			continue
		}
		own := p.wording.rule(r.item)
		for _, l := range p.lines {
			if !own.trace.in(l.text) {
				continue
			}
			for _, sentence := range sentences(l.text) {
				isWeighed := slices.ContainsFunc(found, func(st statement) bool { return strings.Contains(st.value, sentence) })
				isAside := own.unless.in(sentence) || own.aside.in(sentence) || p.wording.placeholder.in(sentence)
				if own.trace.in(sentence) && !isWeighed && !isAside {
					return s.Say(message.New("shop.doubt-words", "It may be in {quote} on {page}, in words that the rules do not know.").
						Part("quote", phrase.Quoted(fmt.Sprintf("%.200s", sentence))).Text("page", s.short(p.URL)))
				}
			}
		}
	}
	return ""
}
