package report

import (
	"net/url"
	"slices"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/markup"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/message"
)

// keyNestedTypes are the parts of an item whose loss engines would miss.
var keyNestedTypes = []string{"Offer", "AggregateOffer", "AggregateRating", "Review"}

// typeFamilies are the types whose subtypes can stand in for each other, and plainPages can too.
var (
	typeFamilies = []string{"Article", "Organization", "Product", "Offer", "Event"}
	plainPages   = []string{"WebPage", "ItemPage", "CollectionPage", "AboutPage", "ContactPage"}
)

func isKindOf(name, parent string) bool { return (&markup.Item{Types: []string{name}}).Is(parent) }

// hasType also accepts a type of the same family, and a subtype that is new on the page.
func (p *pageDiff) hasType(types []string, name string) bool {
	was := p.was.Content
	earlier := slices.Concat(was.Types, was.ScriptedTypes, was.NestedTypes)
	return slices.ContainsFunc(types, func(other string) bool {
		isKin := slices.ContainsFunc(typeFamilies, func(family string) bool { return isKindOf(name, family) && isKindOf(other, family) })
		arePlainPages := slices.Contains(plainPages, name) && slices.Contains(plainPages, other)
		return other == name || isKin || arePlainPages || isKindOf(other, name) && !slices.Contains(earlier, other)
	})
}

func (p *pageDiff) compareTypes() {
	was, now := p.was.Content, p.now.Content
	earlier := slices.Concat(was.Types, was.ScriptedTypes)
	for _, name := range was.NestedTypes {
		if slices.Contains(keyNestedTypes, name) {
			earlier = append(earlier, name)
		}
	}
	later := slices.Concat(now.Types, now.ScriptedTypes, now.NestedTypes)
	for _, name := range slices.Compact(slices.Sorted(slices.Values(earlier))) {
		tell := func(way direction, news message.Message) {
			p.record(way, Change{What: markupChange, ID: name, news: labelledAs(markupTitle, news.Text("type", name))})
		}
		wasServed, isServed := slices.Contains(was.Types, name), p.hasType(now.Types, name)
		mayBeScripted := !wasServed && len(was.ScriptedTypes) > 0
		switch {
		case wasServed && !isServed && p.hasType(now.ScriptedTypes, name):
			tell(worse, message.New("diff.type-scripted", "{type} was served, and now needs JavaScript"))
		case p.hasType(later, name):
		case mayBeScripted && !p.seesScriptedLoss():
			tell(unchecked, message.New("diff.type-unseen", "{type} was not seen, since {reason}").Part("reason", p.now.whyUnseen()))
		default:
			p.lostContent = true
			tell(worse, message.New("diff.type-gone", "{type} is gone"))
		}
	}
	mayBeUnseen := len(was.ScriptedTypes) > 0 && !p.seesScriptedLoss()
	if was.HasOfferPrice && !now.HasOfferPrice && p.hasType(later, "Offer") && !mayBeUnseen {
		p.lostContent = true
		news := labelledAs(markupTitle, message.New("diff.offer-price", "Offer has lost its price"))
		p.record(worse, Change{What: markupChange, ID: "Offer", news: news})
	}
}

func (p *pageDiff) hasSameCanonical() bool {
	was, now := p.was.Content, p.now.Content
	return was != nil && now != nil && p.hosts.key(was.Canonical) == p.hosts.key(now.Canonical)
}

func (p *pageDiff) compareCanonicals() {
	was, now := p.was.Content.Canonical, p.now.Content.Canonical
	isUnseen := now == "" && !p.sawAsMuch() || was == "" && p.was.sight() < p.now.sight()
	if p.hasSameCanonical() || isUnseen {
		return
	}
	// A build names its public host, so the first host that its canonical URL gives is the site's own too.
	hosts := slices.Concat(p.hosts, hostsOf(was))
	if u, err := url.Parse(p.now.FinalURL); err == nil && weburl.IsLocal(u) && was == "" {
		hosts = append(hosts, hostsOf(now)...)
	}
	isOwn := func(canonical, page string) bool {
		path := func(text string) string {
			withoutQuery, _, _ := strings.Cut(text, "?")
			return hosts.looseKey(withoutQuery)
		}
		return canonical == "" || path(canonical) == path(page)
	}
	leavesSite := now != "" && !hosts.has(now)
	isGivenAway := isOwn(was, p.was.FinalURL) && !isOwn(now, p.now.FinalURL)
	p.record(worse.onlyIf(leavesSite || isGivenAway), Change{
		What: canonicalChange, Before: was, After: now,
		news: fromTo(canonicalField, orNone(phrase.Excerpt(legible(was))), orNone(phrase.Excerpt(legible(now)))),
	})
}
