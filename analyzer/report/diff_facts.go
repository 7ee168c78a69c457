package report

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/internal/textdiff"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
)

// comparePrices counts the passages that have a price, so that a new amount or the end of a sale is no loss.
func (p *pageDiff) comparePrices() {
	was, now := p.was.Content, p.now.Content
	isStillThere := map[uint32]bool{}
	for _, passage := range now.Passages.all {
		isStillThere[passage.Hash] = true
	}
	earlier := p.comparablePassages()
	vanished := slices.DeleteFunc(slices.Clone(earlier), func(passage textdiff.Passage) bool {
		return passage.IsAside || isStillThere[passage.Hash] || p.movedText[passage.Hash] && !passage.IsScripted()
	})
	gone, added := without(was.Prices, now.Prices), without(now.Prices, was.Prices)
	if len(gone) == 0 || len(priced(vanished)) == 0 {
		return
	}
	const longestTag = 25
	lost := min(len(priced(vanished)), len(priced(earlier))-len(priced(now.Passages.all)))
	wentAlone := len(vanished)-len(priced(vanished)) < 2 && len(p.text.Gone) <= lost
	// An amount in a sentence may well go with it, as when a list of news moves on.
	wasTag := slices.ContainsFunc(priced(vanished), func(passage textdiff.Passage) bool { return passage.Chars <= longestTag })
	if lost > 0 && (wentAlone || wasTag && 3*lost >= len(priced(earlier))) {
		p.lostContent = true
		p.record(worse, Change{What: priceChange, Text: "Prices are gone: " + listSome(gone, 5)})
	} else {
		p.record(neutral, Change{What: priceChange, Text: "Prices: " + listSome(gone, 5) + " → " + cmp.Or(listSome(added, 5), "none")})
	}
}

func priced(passages []textdiff.Passage) []textdiff.Passage {
	return slices.DeleteFunc(slices.Clone(passages), func(p textdiff.Passage) bool { return !p.HasPrice || p.IsAside })
}

func without(all, others []string) []string {
	isOther := map[string]bool{}
	for _, other := range others {
		isOther[other] = true
	}
	return slices.DeleteFunc(slices.Clone(all), func(one string) bool { return isOther[one] })
}

// keyNestedTypes are the parts of an item whose loss engines would miss.
var keyNestedTypes = []string{"Offer", "AggregateOffer", "AggregateRating", "Review"}

// typeFamilies are types that can stand in for each other.
var typeFamilies = [][]string{
	{"Article", "NewsArticle", "BlogPosting", "TechArticle", "ScholarlyArticle"},
	{"Organization", "Corporation", "LocalBusiness", "Store", "OnlineStore", "OnlineBusiness"},
	{"WebPage", "ItemPage", "CollectionPage", "AboutPage", "ContactPage"},
	{"Product", "ProductGroup"},
	{"Offer", "AggregateOffer"},
}

func hasType(types []string, name string) bool {
	for _, family := range typeFamilies {
		if slices.Contains(family, name) {
			return slices.ContainsFunc(types, func(other string) bool { return slices.Contains(family, other) })
		}
	}
	return slices.Contains(types, name)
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
		tell := func(way direction, news string) {
			p.record(way, Change{What: markupChange, ID: name, Text: "Structured data: " + name + " " + news})
		}
		wasServed, isServed := slices.Contains(was.Types, name), hasType(now.Types, name)
		mayBeScripted := !wasServed && len(was.ScriptedTypes) > 0
		switch {
		case wasServed && !isServed && hasType(now.ScriptedTypes, name):
			tell(worse, "was served, and now needs JavaScript")
		case hasType(later, name):
		case mayBeScripted && !p.seesScriptedLoss():
			tell(unchecked, "was not seen, since "+p.now.whyUnseen())
		default:
			p.lostContent = true
			tell(worse, "is gone")
		}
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
		Text: "Canonical URL: " + cmp.Or(phrase.Excerpt(was), "none") + " → " + cmp.Or(phrase.Excerpt(now), "none"),
	})
}
