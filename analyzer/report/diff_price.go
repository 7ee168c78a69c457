package report

import (
	"slices"
	"unicode"

	"github.com/unscripted-project/unscripted/analyzer/internal/read/markup"
	"github.com/unscripted-project/unscripted/analyzer/internal/textdiff"
	"github.com/unscripted-project/unscripted/analyzer/message"
)

// isPriceTag reports whether a passage with a price says next to nothing else.
func isPriceTag(text string) bool {
	const mostLetters = 8
	return len(slices.DeleteFunc([]rune(text), func(r rune) bool { return !unicode.IsLetter(r) })) <= mostLetters
}

func (p *pageDiff) comparePrices() {
	was, now := p.was.Content, p.now.Content
	gone, added := without(was.Prices, now.Prices), without(now.Prices, was.Prices)
	prices := p.priceDiff()
	if len(gone) == 0 || !slices.ContainsFunc(prices.earlier, prices.hasVanished) {
		return
	}
	isZero := func(price string) bool { return markup.Amount(price) == "" }
	change := Change{What: priceChange, news: fromTo(pricesField, firstOf(gone, 5), or(firstOf(added, 5), noValue))}
	switch {
	case prices.lostAll() || prices.lostAmount() || prices.lostTag():
		change.news = message.New("diff.prices-gone", "Prices are gone: {prices}").Part("prices", firstOf(gone, 5))
	case slices.ContainsFunc(added, isZero) && !slices.ContainsFunc(gone, isZero):
	default:
		p.record(neutral, change)
		return
	}
	p.lostContent = true
	p.record(worse, change)
}

// A priceDiff tells a price that is lost from one that went with what it was about.
type priceDiff struct {
	// earlier and later are the main passages in the page's order, and added those that only the later page has.
	earlier, later, added []textdiff.Passage
	// hasVanished is true of an earlier passage that has a price, and is nowhere now.
	hasVanished func(textdiff.Passage) bool
}

func (p *pageDiff) priceDiff() priceDiff {
	main := func(all []textdiff.Passage) []textdiff.Passage {
		return slices.DeleteFunc(slices.Clone(all), func(passage textdiff.Passage) bool { return passage.IsAside })
	}
	wasThere, isThere := hashesOf(p.was.passages()), hashesOf(p.now.passages())
	d := priceDiff{earlier: main(p.comparablePassages()), later: main(p.now.passages())}
	d.added = slices.DeleteFunc(slices.Clone(d.later), func(passage textdiff.Passage) bool { return wasThere[passage.Hash] })
	d.hasVanished = func(passage textdiff.Passage) bool {
		hasMoved := p.movedText[passage.Hash] && !passage.IsScripted()
		return passage.HasPrice && !isThere[passage.Hash] && !hasMoved
	}
	return d
}

func hashesOf(passages []textdiff.Passage) map[uint32]bool {
	hashes := map[uint32]bool{}
	for _, passage := range passages {
		hashes[passage.Hash] = true
	}
	return hashes
}

func hasPrice(passage textdiff.Passage) bool { return passage.HasPrice }

// lostAll reports that the last price was cut. In a list of news that moves on, another passage would have come.
func (d priceDiff) lostAll() bool {
	return !slices.ContainsFunc(d.later, hasPrice) && len(d.later) < len(d.earlier)
}

// lostAmount reports that a passage is still there without its price.
func (d priceDiff) lostAmount() bool {
	unpriced := slices.DeleteFunc(slices.Clone(d.added), hasPrice)
	priced := slices.DeleteFunc(slices.Clone(d.added), func(passage textdiff.Passage) bool { return !passage.HasPrice })
	staysUnpriced, staysPriced := textdiff.Likeness(unpriced), textdiff.Likeness(priced)
	return slices.ContainsFunc(d.earlier, func(was textdiff.Passage) bool {
		return d.hasVanished(was) && staysUnpriced(was) && !staysPriced(was)
	})
}

// lostTag reports that a third of the price tags are gone, or one whose neighbours stay.
func (d priceDiff) lostTag() bool {
	before := priceTags(d.earlier)
	lost := len(before) - len(priceTags(d.later))
	if lost <= 0 {
		return false
	}
	// Copies are counted, since the cards of a list repeat their buttons. Passages that differ only in figures are copies.
	fewer := map[uint32]int{}
	for _, passage := range d.earlier {
		fewer[passage.Head]++
	}
	for _, passage := range d.later {
		fewer[passage.Head]--
	}
	stays := func(i int) bool { return i < 0 || i == len(d.earlier) || fewer[d.earlier[i].Head] <= 0 }
	return slices.ContainsFunc(before, func(tag span) bool {
		wentAlone := stays(tag.from-1) && stays(tag.to)
		return slices.ContainsFunc(d.earlier[tag.from:tag.to], d.hasVanished) && (wentAlone || 3*lost >= len(before))
	})
}

// A span is the indexes of some passages, without to.
type span struct{ from, to int }

// priceTags takes a few prices side by side for one tag, as in a sale. More of them are the rows of a list.
func priceTags(passages []textdiff.Passage) (tags []span) {
	const mostSideBySide = 3
	isTag := func(passage textdiff.Passage) bool { return passage.IsTag }
	for from := 0; from < len(passages); {
		to := from
		for to < len(passages) && passages[to].HasPrice {
			to++
		}
		if to-from <= mostSideBySide && slices.ContainsFunc(passages[from:to], isTag) {
			tags = append(tags, span{from, to})
		}
		from = to + 1
	}
	return tags
}

func without(all, others []string) []string {
	isOther := map[string]bool{}
	for _, other := range others {
		isOther[other] = true
	}
	return slices.DeleteFunc(slices.Clone(all), func(one string) bool { return isOther[one] })
}
