package page

import "golang.org/x/net/html/atom"

// A Region is the part of a page that a passage belongs to.
type Region int

// The regions. In doubt a passage is Main: to miss a loss is worse than to count a teaser.
const (
	// Main is what the page is for.
	Main Region = iota
	// Navigation is menus, headers, footers, forms and teasers for other pages.
	Navigation
	// Overlay is what lies on top of the page: dialogs, widgets, player controls, other sites' frames.
	Overlay
	// Hidden is what no visitor can reach.
	Hidden
	regionCount
)

func (r Region) String() string { return [...]string{"main", "navigation", "overlay", "hidden"}[r] }

// Lengths in letters and digits.
const (
	// shortLabel is as long as the text of a button gets.
	shortLabel = 30
	// longestTeaser is as much as is said about another page.
	longestTeaser = 400
)

// A survey holds what the rules need to know of the whole page.
type survey struct {
	root *element
	// opened holds the ids that some control refers to.
	opened map[string]bool
	// title is the first h1 outside dialogs, or nil.
	title *element
}

// assignRegions applies what the page itself declares or shows. What is left as Main is for the model to judge.
func assignRegions(root *element) *survey {
	s := &survey{root: root, opened: openedIDs(root)}
	s.locate(root, &progress{})
	s.markBySigns(root, false)
	return s
}

// locate notes what comes before each element, and finds the title.
func (s *survey) locate(e *element, passed *progress) {
	e.before = *passed
	if s.title == nil && e.is(atom.H1) && e.titles > 0 && !e.within((*element).isDialog) {
		s.title = e
	}
	for _, child := range e.children {
		s.locate(child, passed)
	}
	passed.shown, passed.prose = e.before.shown+e.shown, e.before.prose+e.prose
	passed.pastTitle = passed.pastTitle || e == s.title
	passed.pastFooter = passed.pastFooter || e.shown > 0 && e.isPageFooter()
}

// markBySigns applies landmarks, position and visibility. In a closed panel all text counts as shown.
func (s *survey) markBySigns(e *element, inPanel bool) {
	if e.text == 0 {
		return
	}
	closed := e.shown == 0 && !inPanel
	e.isInPanel = inPanel || closed
	switch {
	case e.region == Overlay || s.isOverlay(e):
		e.region = Overlay
	case closed && !s.isReachable(e):
		e.region = Hidden
	case s.isNavigationLandmark(e), closed && e.entries*10 >= e.text*8:
		e.region = Navigation
	}
	for _, child := range e.children {
		child.region = e.region
		if e.region == Hidden {
			child.mark(Hidden)
		} else {
			s.markBySigns(child, inPanel || closed)
		}
	}
}

// mark puts what is still Main in e into the region.
func (e *element) mark(region Region) {
	e.walk(func(inner *element) bool {
		if inner.region != Main && inner != e {
			return false
		}
		inner.region = region
		return true
	})
}

// holdsThePage reports whether e is a wrapper of the content, whatever it is called or styled as.
func (s *survey) holdsThePage(e *element) bool {
	isRoot := e.is(atom.Html) && e.parent == s.root || e.is(atom.Body) && e.parent.parent == s.root
	holdsEveryMain := e.mains > 0 && e.mains == s.root.mains
	holdsMostProse := s.root.mains == 0 && e.prose > 1000 && e.prose*10 > s.root.prose*7
	return isRoot || holdsEveryMain || holdsMostProse
}

func isContentLandmark(e *element) bool { return e.role == "main" || e.role == "article" }

func isSection(e *element) bool { return isContentLandmark(e) || e.is(atom.Section, atom.Blockquote) }

func (s *survey) isNavigationLandmark(e *element) bool {
	if e.region == Navigation {
		return true
	}
	if e.parent == nil || s.holdsThePage(e) {
		return false
	}
	switch e.role {
	case "navigation", "contentinfo", "search", "menubar", "menu", "toolbar":
		return true
	case "banner":
		return e.titles == 0
	}
	// An article's own header holds its headline and lede, and its footer the byline.
	switch {
	case e.is(atom.Footer):
		return !e.within(isSection)
	case e.is(atom.Header):
		isOnlyHeading := e.links == 0 && e.headings > 0 && s.root.mains == 0
		return !e.within(isSection) && e.titles == 0 && !isOnlyHeading
	}
	return e.is(atom.Select, atom.Textarea) || e.isSkipLink()
}

func (e *element) isPageFooter() bool {
	return e.role == "contentinfo" || e.is(atom.Footer) && !e.within(isSection) || e.isFooterByName()
}

// isFooterByName recognises the page's footer as it was marked before HTML had an element for it.
func (e *element) isFooterByName() bool {
	return e.namedAs("footer") && !e.within(isContentLandmark)
}
