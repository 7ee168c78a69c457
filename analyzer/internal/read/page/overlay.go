package page

import (
	"regexp"
	"slices"

	"golang.org/x/net/html/atom"
)

var fixedStyle = regexp.MustCompile(`(?i)position\s*:\s*fixed`)

func (s *survey) isOverlay(e *element) bool {
	switch {
	case e.parent == nil || e.is(atom.Html, atom.Body) || e.mains > 0:
		return false
	case e.foreign, e.isDialog():
		return true
	case e.box.Position == "fixed":
		return !s.isAppFrame(e) && e.role != "navigation" && !e.is(atom.Header)
	case e.shown == 0:
		return fixedStyle.MatchString(e.attr("style")) || e.hasWord("modal", "dialog", "popup")
	}
	return s.isConsentNotice(e) || e.isStage() || e.isSlideCounter()
}

func (e *element) isDialog() bool {
	return e.role == "dialog" || e.role == "alertdialog" || e.role == "tooltip" || e.attr("aria-modal") == "true" || HasAttr(e.node, "popover")
}

// floats reports whether e stands outside the flow of the page.
func (e *element) floats() bool { return e.box.Position == "fixed" || e.isDialog() }

// isAppFrame tells a page that pins its own content to the screen from something pinned over a page:
// next to nothing lies beneath it. Other things that float, such as a consent dialog, are not beneath.
func (s *survey) isAppFrame(e *element) bool {
	const scraps = 150
	beneath, scope := 0, e.parent
	for ; scope.parent != nil && scope.role != "main"; scope = scope.parent {
		if scope.floats() {
			beneath += scope.prose - scope.floating
		}
	}
	beneath += scope.prose - scope.floating

	screen := s.root.box
	if scope == s.root && s.root.mains > 0 || e.box.Width*2 < screen.Width {
		return false
	}
	isTall := e.box.Height*2 >= screen.Height
	if s.title != nil && s.title.within(func(outer *element) bool { return outer == e }) {
		return beneath < e.prose && (isTall || beneath < scraps)
	}
	titleFloatsElsewhere := s.title != nil && s.title.within(func(outer *element) bool { return outer.floats() && outer.prose > scraps })
	dominates := e.box.Height*4 >= screen.Height*3 || isTall && e.prose*2 > scope.prose
	return dominates && !titleFloatsElsewhere && beneath*10 < e.prose && beneath < scraps
}

// isConsentNotice finds the notices that are not pinned: a block with a button, sticky or named for what it is, beside the content.
func (s *survey) isConsentNotice(e *element) bool {
	if e.toggles == 0 || e.titles > 0 || e.prices > 0 || s.holdsThePage(e) || e.prose*10 > s.root.prose*9 || e.within(isContentLandmark) {
		return false
	}
	isNamed := e.named("cookie", "consent")
	if !isNamed && (e.box.Position != "sticky" || e.buttons == 0 || e.prose <= 80) {
		return false
	}
	isAboveTitle := s.title != nil && !e.before.pastTitle
	if s.root.mains > 0 || e.before.pastFooter || isNamed && isAboveTitle {
		return true
	}
	// Amid the content, recipes are named for cookies and booking boxes are sticky.
	// A notice is short, and offers a choice or stands at an end.
	atAnEnd := e.before.shown+e.shown == s.root.shown && e.headings == 0 || e.before.shown == 0
	offersChoice := isNamed && e.buttons >= 2 && e.headings == 0
	return e.prose <= longestTeaser && (atAnEnd || offersChoice)
}

// isStage recognises a player or a map: media with controls, and no text but a few labels.
func (e *element) isStage() bool {
	const longestLabels = 100
	if e.media == 0 || e.buttons == 0 || e.headings > 0 || e.prices > 0 || e.prose > longestTeaser || isContentLandmark(e) {
		return false
	}
	// A wrapper that a whole stage shares with other things is none itself.
	if slices.ContainsFunc(e.children, func(child *element) bool { return child.media > 0 && child.buttons == e.buttons }) {
		return false
	}
	inFlow, hasContent := e.prose, false
	e.walk(func(inner *element) bool {
		if inner != e && inner.box.Position == "absolute" {
			inFlow -= inner.prose
			return false
		}
		hasContent = hasContent || inner.prose > 0 && inner.is(atom.P, atom.Figcaption, atom.Table, atom.Li, atom.Dl)
		return true
	})
	return !hasContent && inFlow <= longestLabels
}
