package page

import "golang.org/x/net/html/atom"

// Lengths in letters and digits.
const (
	// shortLabel is as long as the text of a button gets.
	shortLabel = 30
	// headline is the length from which a link's text is more likely a title than a menu entry.
	headline = 20
	// longestTeaser is as much as is said about another page.
	longestTeaser = 400
)

// markNavigation finds the navigation that no landmark marks. The cards of a listing are not judged as lists of their own.
func (s *survey) markNavigation(e *element, inListing bool) {
	if e.region != Main || e.shown == 0 {
		return
	}
	var elsewhere bool
	switch {
	case e.parent == nil || e.titles > 0 && !e.isFooterByName() || s.holdsThePage(e):
	case s.isFurniture(e):
		elsewhere = true
	case s.isOutsideMain(e):
		elsewhere = e.prices == 0 && (e.isLinkList() || e.linked == e.shown && e.flow() == asBlock)
	case !inListing && (e.isLinkList() || e.isTeaserList()):
		inListing = s.isListing(e)
		elsewhere = !inListing && !s.mayBeListing(e)
	}
	if elsewhere {
		e.mark(Navigation)
		return
	}
	for _, child := range e.children {
		s.markNavigation(child, inListing)
	}
}

func (s *survey) isOutsideMain(e *element) bool {
	return s.root.mains > 0 && !e.within(func(outer *element) bool { return outer.role == "main" })
}

// isFurniture recognises the parts around the content, provided that they are the smaller part.
func (s *survey) isFurniture(e *element) bool {
	minor := e.prose*2 < s.content.prose
	switch {
	case e.isFooterByName():
		return minor || e.links >= 3
	case e.prices > 0:
		return false
	case e.role == "complementary" || e.namedAs("sidebar"):
		// Inside the content it is a pull quote or a box of facts, unless it points elsewhere.
		if e.links == 0 && e.fields == 0 {
			return false
		}
		if e.within(isContentLandmark) {
			return minor && e.linked*4 > e.shown
		}
		return minor || e.prose < s.content.prose
	case e.is(atom.Form):
		// Among the content, a form may also hold the stock, the options or the reviews.
		isForWords := e.prose <= longestTeaser && e.asksForWords()
		return minor && e.fields > 0 && (s.isOutsideMain(e) || isForWords)
	case e.isControl():
		return e.shown <= shortLabel && !e.within(func(outer *element) bool {
			return outer.role == "heading" || outer.is(atom.P) && outer.prose > 0
		})
	}
	return minor && e.links > 0 && e.namedAs("breadcrumb", "breadcrumbs", "navigation", "navbar")
}

func isArticle(e *element) bool { return e.role == "article" }

// isFooterByName recognises the page's footer as it was marked before HTML had an element for it.
func (e *element) isFooterByName() bool {
	return e.namedAs("footer") && !e.within(isContentLandmark)
}

func (e *element) isLinkList() bool {
	if e.links < 2 || e.linked*10 < e.shown*6 || e.prose > longestTeaser {
		return false
	}
	isSentence := e.is(atom.P) && e.prose >= headline
	return e.flow() == asBlock && !e.is(atom.Tr, atom.Pre) && !isSentence
}

// isTeaserList recognises cards that each have a linked heading and a few words.
func (e *element) isTeaserList() bool {
	return e.linkedHeadings >= 2 && e.headings <= e.linkedHeadings+1 && e.shown <= e.linkedHeadings*longestTeaser && e.hasEvenCards()
}

// hasEvenCards keeps an article out of a list that merely shares a wrapper with it.
func (e *element) hasEvenCards() bool {
	outside := e.prose
	for _, child := range e.children {
		if child.linkedHeadings > 0 && child.prose <= child.linkedHeadings*longestTeaser {
			outside -= child.prose
		}
	}
	return outside <= 2*shortLabel
}
