package page

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"golang.org/x/net/html/atom"
)

// isVeiled reports whether the page hides nearly all of itself, as an anti-flicker style
// does while it waits for a script that did not come.
func isVeiled(root *element) bool {
	hiddenMains, largest := 0, 0
	root.walk(func(e *element) bool {
		if e.shown == 0 {
			hiddenMains, largest = hiddenMains+e.mains, max(largest, e.text)
		}
		return e.shown > 0
	})
	if root.mains > 0 {
		return hiddenMains == root.mains && root.prose < largest
	}
	return root.shown*10 < largest && root.shown < longestTeaser
}

// openedIDs returns the ids that a control names, in any attribute: aria-controls, href, data-target and so on.
func openedIDs(root *element) map[string]bool {
	ids := map[string]bool{}
	root.walk(func(e *element) bool {
		if e.toggles == 0 {
			return false
		}
		for _, attr := range e.node.Attr {
			if attr.Key == "aria-controls" || attr.Key == "href" || strings.HasPrefix(attr.Key, "data-") && len(attr.Val) < 100 {
				for id := range strings.FieldsSeq(attr.Val) {
					ids[strings.TrimPrefix(id, "#")] = true
				}
			}
		}
		return true
	})
	return ids
}

// isReachable reports whether a visitor can open an element that is not shown: a tab, a fold, a slide.
func (s *survey) isReachable(e *element) bool {
	switch {
	case e.parent == nil, e.role == "tabpanel", e.attr("hidden") == "until-found", e.attr("id") != "" && s.opened[e.attr("id")]:
		return true
	case e.parent.is(atom.Video, atom.Audio, atom.Canvas, atom.Object):
		return false // text for browsers that cannot show these
	}
	before, after := e.siblings()
	followsHandle := len(before) > 0 && before[len(before)-1].isHandle() && before[len(before)-1].region != Overlay
	precedesHandle := len(after) > 0 && after[0].isHandle() && !e.parent.is(atom.Body)
	if followsHandle || precedesHandle {
		return true
	}
	if e.isAnswer() {
		return true
	}
	if e.parent.is(atom.Body) {
		return false
	}
	const reach = 20
	near := slices.Concat(before[max(0, len(before)-reach):], after[:min(len(after), reach)])
	isSlideLikeIt := func(other *element) bool {
		return (other.shown > 0 || other.isInPanel && other.region == Main) && other.isTwinOf(e)
	}
	if slices.ContainsFunc(near, isSlideLikeIt) {
		return true
	}
	// Panels without classes are known by the row of tabs before them or before their wrapper.
	hasOpenPanel := slices.ContainsFunc(near, func(other *element) bool {
		return other.shown > 0 && other.node.Data == e.node.Data && !other.isHandle()
	})
	uncles, _ := e.parent.siblings()
	isTabRow := func(row *element) bool { return row.toggles >= 2 && row.isHandle() }
	return hasOpenPanel && (slices.ContainsFunc(near, isTabRow) || len(uncles) > 0 && isTabRow(uncles[len(uncles)-1]))
}

const longestQuestion = 200

// isAnswer recognises the fold of an accordion by its shape, since a script's listener leaves no trace in the markup.
// It is all that stands under a heading, or under each of a series of like questions.
func (e *element) isAnswer() bool {
	before, after := e.siblings()
	if len(before) == 0 {
		return false
	}
	question := before[len(before)-1]
	if question.shown == 0 || question.shown > longestQuestion || question.links > 0 || question.titles > 0 || question.region != Main {
		return false
	}
	if len(after) > 0 && after[0].shown > 0 {
		nextIsLikeHeading := question.headings > 0 && after[0].node.Data == question.node.Data && after[0].headings > 0
		nextIsLikePair := after[0].isTwinOf(question) && len(after) > 1 && after[1].isTwinOf(e)
		return nextIsLikeHeading || nextIsLikePair
	}
	elder, younger := e.parent.siblings()
	followsLikePair := len(before) >= 3 && before[len(before)-3].isTwinOf(question) && before[len(before)-2].isTwinOf(e)
	wrapperHasTwin := len(elder) > 0 && elder[len(elder)-1].isTwinOf(e.parent) || len(younger) > 0 && younger[0].isTwinOf(e.parent)
	inSeries := followsLikePair || e.parent.shown == question.shown && wrapperHasTwin
	return inSeries || question.role == "heading"
}

// isHandle reports whether e is little more than something to press.
func (e *element) isHandle() bool {
	return e.toggles > 0 && (e.shown > 0 || e.text == 0) && e.shown <= longestQuestion
}

// isTwinOf reports whether two elements are the same kind of thing, going by their first class.
func (e *element) isTwinOf(other *element) bool { return e.kind()[1] != "" && e.kind() == other.kind() }

var streamedID = compileOnce(`S:[0-9a-f]+$`)

// IsStreamed recognises the hidden container in which React sends a part of a page that was not ready at first.
func IsStreamed(n *html.Node) bool {
	return HasAttr(n, "hidden") && streamedID().MatchString(Attr(n, "id"))
}
