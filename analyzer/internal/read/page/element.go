package page

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

var implicitRoles = map[atom.Atom]string{
	atom.Main: "main", atom.Nav: "navigation", atom.Aside: "complementary", atom.Dialog: "dialog", atom.Article: "article",
	atom.H1: "heading", atom.H2: "heading", atom.H3: "heading", atom.H4: "heading", atom.H5: "heading", atom.H6: "heading",
}

func roleOf(n *html.Node) string {
	if role, _, _ := strings.Cut(strings.TrimSpace(Attr(n, "role")), " "); role != "" {
		return strings.ToLower(role)
	}
	return implicitRoles[n.DataAtom]
}

func (e *element) is(tags ...atom.Atom) bool { return slices.Contains(tags, e.node.DataAtom) }

func (e *element) attr(name string) string { return Attr(e.node, name) }

// within reports whether an ancestor of e satisfies test.
func (e *element) within(test func(*element) bool) bool {
	for ancestor := e.parent; ancestor != nil; ancestor = ancestor.parent {
		if test(ancestor) {
			return true
		}
	}
	return false
}

// named reports whether one of the words stands in e's id or class: "footer" does in "siteFooter" and "page-footer".
func (e *element) named(words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(e.names, word) })
}

// hasWord is stricter than named: "modal" is a word of "authModal" and "modal-body", but not of "modalita".
func (e *element) hasWord(words ...string) bool {
	return e.named(words...) && slices.ContainsFunc(NameWords(e.node), func(word string) bool { return slices.Contains(words, word) })
}

// NameWords returns the words of an element's id and classes, in lower case.
func NameWords(n *html.Node) []string { return wordsOf(Attr(n, "id") + " " + Attr(n, "class")) }

// wordsOf cuts names at all that is no letter, and before a capital that follows a small letter.
func wordsOf(names string) (words []string) {
	start, previous := 0, ' '
	for i, r := range names + " " {
		if !unicode.IsLetter(r) || unicode.IsUpper(r) && unicode.IsLower(previous) {
			if i > start {
				words = append(words, strings.ToLower(names[start:i]))
			}
			start = i
		}
		if !unicode.IsLetter(r) {
			start = i + utf8.RuneLen(r)
		}
		previous = r
	}
	return words
}

// isSkipLink recognises a link past the menu, which stands before all else that a page says.
func (e *element) isSkipLink() bool {
	href := e.attr("href")
	leadsWithin := len(href) > 1 && href[0] == '#' && href[1] != '/' && href[1] != '!'
	return e.is(atom.A) && leadsWithin && e.before.prose == 0 && e.heading == nil && e.headings == 0 && e.text <= 2*shortLabel &&
		e.before.shown <= 3*shortLabel && !e.within(isContentLandmark)
}

// namedAs is stricter than named: an id or class must end in one of the words, so "footer-note" is no footer.
func (e *element) namedAs(words ...string) bool {
	if !e.named(words...) {
		return false
	}
	for name := range strings.FieldsSeq(e.names) {
		name = strings.TrimRightFunc(name, func(r rune) bool { return !unicode.IsLetter(r) })
		describesState := strings.Contains(name, "has-") || strings.Contains(name, "with-") || strings.Contains(name, "no-")
		if !describesState && slices.ContainsFunc(words, func(word string) bool { return strings.HasSuffix(name, word) }) {
			return true
		}
	}
	return false
}

// isLink leaves out e-mail and phone links, whose text is a fact and not a way to another page.
func (e *element) isLink() bool {
	if !e.is(atom.A) {
		return e.role == "link"
	}
	href, found := lookUp(e.node, "href")
	return found && !strings.HasPrefix(href, "mailto:") && !strings.HasPrefix(href, "tel:")
}

func (e *element) linksWithinPage() (found bool) {
	isAnchor := func(e *element) bool {
		href := e.attr("href")
		return strings.HasPrefix(href, "#") && !strings.HasPrefix(href, "#/") || strings.HasPrefix(href, "#/") && strings.Contains(href, "?id=")
	}
	e.walk(func(inner *element) bool {
		found = found || isAnchor(inner)
		return !found
	})
	return found || e.within(isAnchor)
}

// isControl leaves out a button that opens a section, whose text is that section's heading.
func (e *element) isControl() bool {
	if e.is(atom.Button) || e.role == "button" {
		return !HasAttr(e.node, "aria-expanded")
	}
	return e.is(atom.Select, atom.Textarea)
}

// isToggle recognises what a visitor might press to reveal something.
func (e *element) isToggle(in surroundings) bool {
	if e.is(atom.A) {
		href := e.attr("href")
		return href == "" || href[0] == '#' || strings.HasPrefix(href, "javascript:")
	}
	isButton := e.is(atom.Button, atom.Dt) || e.role == "button" || e.role == "tab"
	isLabel := e.is(atom.Label) && HasAttr(e.node, "for")
	looksClickable := e.box.Cursor == "pointer" && !in.link
	return isButton || isLabel || looksClickable || HasAttr(e.node, "aria-expanded") || HasAttr(e.node, "onclick")
}

func (e *element) isTextField() bool {
	return e.is(atom.Textarea) ||
		e.is(atom.Input) && slices.Contains([]string{"", "text", "email", "search", "password"}, strings.ToLower(e.attr("type")))
}

// isTileLayer recognises a map: pictures laid side by side at fixed places. A small map may need only one, of the usual size.
func (e *element) isTileLayer() bool {
	tiles := 0
	for _, child := range e.children {
		if box := child.box; child.is(atom.Img) && box.Position == "absolute" {
			tiles++
			if box.Width == box.Height && (box.Width == 256 || box.Width == 512) {
				return true
			}
		}
	}
	return tiles >= 4
}

var slideCounter = regexp.MustCompile(`^\d+ ?/ ?\d+$`)

// isSlideCounter recognises the "2 / 5" that is laid over a slide show.
func (e *element) isSlideCounter() bool {
	return e.box.Position == "absolute" && e.text <= 4 && slideCounter.MatchString(Text(e.node))
}

// siblings returns the elements before and after e.
func (e *element) siblings() (before, after []*element) {
	if e.parent == nil {
		return nil, nil
	}
	return e.parent.children[:e.index], e.parent.children[e.index+1:]
}
