package page

import (
	"cmp"
	"net/url"
	"regexp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/render/snapshot"
)

// An element is a node that can hold text, with what the region rules need to know of it.
type element struct {
	node *html.Node
	role string
	// names are its id and classes, in lower case.
	names string
	// heading is the node itself or the nearest one around it that is a heading, or nil.
	heading *html.Node
	// host is the outermost frame or shadow host around it, or nil.
	host *html.Node
	// box is the zero value where there is no layout.
	box snapshot.Box
	// foreign marks a frame that shows another site.
	foreign  bool
	isStruck bool

	parent   *element
	index    int // among the parent's children
	children []*element
	// texts[i] holds the text nodes before children[i]; the last entry, those after the last child.
	texts [][]*html.Node

	counts
	before progress
	region Region
	// isInPanel reports that it is not shown until something is pressed.
	isInPanel         bool
	isLinked, isLabel bool
	outline
}

// progress is how far a reader has come in the page.
type progress struct {
	shown, prose          int
	pastTitle, pastFooter bool
}

// counts sum up a subtree. Text is measured in letters and digits.
type counts struct {
	text, shown int
	// prose is the shown text that is neither in a link nor on a control, and linked that in links.
	prose, linked int
	// entries is the text, shown or not, of links that are as short as a menu's.
	entries int
	// floating is the prose of the descendants that float.
	floating int

	links, buttons, toggles, fields int
	headings, titles                int
	mains, prices, media            int
}

func (c *counts) add(other counts) {
	c.text += other.text
	c.shown += other.shown
	c.prose += other.prose
	c.linked += other.linked
	c.entries += other.entries
	c.floating += other.floating
	c.links += other.links
	c.buttons += other.buttons
	c.toggles += other.toggles
	c.fields += other.fields
	c.headings += other.headings
	c.titles += other.titles
	c.mains += other.mains
	c.prices += other.prices
	c.media += other.media
}

// A builder makes the tree of elements.
type builder struct {
	// shown is nil for served HTML.
	shown *snapshot.Snapshot
	site  *url.URL
	slots slots
}

// surroundings are what a node inherits.
type surroundings struct {
	link, control, frame, struck bool
	heading, host                *html.Node
	// blind means that the layout cannot tell what is shown here, so the markup must.
	blind, concealed bool
}

func (b *builder) build(n *html.Node, parent *element, in surroundings) *element {
	e := &element{node: n, parent: parent, role: roleOf(n), texts: make([][]*html.Node, 1)}
	e.names = strings.ToLower(e.attr("class"))
	if HasAttr(n, "id") {
		e.names += " " + strings.ToLower(e.attr("id"))
	}
	if b.shown != nil {
		e.box = b.shown.Boxes[n]
	}
	in = e.surround(in)
	e.heading, e.isStruck, e.isLinked, e.isLabel = in.heading, in.struck, in.link, in.control
	e.host = in.host
	content := n
	if frame, ok := b.frame(n); ok {
		content, in.frame, in.host = frame.Root, true, cmp.Or(in.host, n)
		e.foreign = strings.HasPrefix(frame.URL, "http") && !weburl.OnSite(b.site, frame.URL)
	} else if n.DataAtom == atom.Iframe {
		return e // its own text is markup for browsers that have no frames
	}
	for child := range b.slots.children(content) {
		switch {
		case child.Type == html.TextNode:
			e.addText(child, in, !in.concealed && (in.blind || b.shown.Boxes[child].Visibility == "visible"))
		case child.Type == html.ElementNode && !b.skips(child):
			inner := b.build(child, e, in)
			inner.index = len(e.children)
			e.children, e.texts = append(e.children, inner), append(e.texts, nil)
			e.add(inner.counts)
			if inner.prose > 0 && inner.floats() {
				e.floating += inner.prose - inner.floating
			}
		}
	}
	e.countItself(in)
	return e
}

func (b *builder) frame(n *html.Node) (snapshot.Tree, bool) {
	if b.shown == nil {
		return snapshot.Tree{}, false
	}
	frame, ok := b.shown.Frames[n]
	return frame, ok
}

// skips reports whether nothing in n is read. Ruby readings would break up the words that they annotate.
func (b *builder) skips(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Head, atom.Script, atom.Style, atom.Title, atom.Desc, atom.Rt, atom.Rp, atom.Noembed, atom.Noframes, atom.Datalist:
		return true
	case atom.Template:
		return b.shown != nil || !HasAttr(n, "shadowrootmode")
	case atom.Noscript:
		return b.shown != nil
	}
	return false
}

var hidingStyle = regexp.MustCompile(`(?i)display\s*:\s*none|visibility\s*:\s*hidden`)

func (e *element) surround(in surroundings) surroundings {
	in.link = in.link || e.isLink()
	in.control = in.control || e.isControl()
	in.struck = in.struck || e.box.IsStruck || e.is(atom.Del, atom.S, atom.Strike)
	if e.box.IsInShadow {
		in.host = cmp.Or(in.host, e.node.Parent)
	}
	if e.role == "heading" {
		in.heading = e.node
	}
	switch {
	case in.blind:
		// A page that hides itself whole is read as if shown, and so is what a script will move into place.
		isRoot := e.is(atom.Html, atom.Body) || IsStreamed(e.node)
		in.concealed = in.concealed || !isRoot && (HasAttr(e.node, "hidden") || hidingStyle.MatchString(e.attr("style")))
	case e.box.Display == "":
	case e.isClippedAway():
		in.concealed = true
	case e.is(atom.Details, atom.Select) || e.box.ContentVisibility != "visible":
		in.blind = e.box.Visibility == "visible" // the browser lays out nothing in here until it is needed
	}
	return in
}

// isClippedAway recognises text that is meant for screen readers only, and frames too small to see.
func (e *element) isClippedAway() bool {
	width, height := e.box.Width, e.box.Height
	if e.is(atom.Iframe) {
		return width <= 4 && height <= 4
	}
	if e.box.Position != "absolute" {
		return false
	}
	// It must be thrown far from its parent: a caption that leaves the screen with its slide is not.
	const far = 900
	from := e.parent.box
	isFarLeft := e.box.X+width <= 0 && from.X-e.box.X >= far
	isFarAbove := e.box.Y+height <= 0 && from.Y-e.box.Y >= far
	return width == 1 && height == 1 || isFarLeft || isFarAbove
}

func (e *element) addText(text *html.Node, in surroundings, shown bool) {
	e.texts[len(e.children)] = append(e.texts[len(e.children)], text)
	length := Measure(text.Data)
	e.text += length
	if !shown {
		return
	}
	e.shown += length
	switch {
	case in.link:
		e.linked += length
	case !in.control:
		e.prose += length
	}
	if mentionsMoney(text.Data) {
		e.prices++
	}
}

func (e *element) countItself(in surroundings) {
	if e.isToggle(in) {
		e.toggles++
	}
	if e.isLink() && e.text <= shortLabel {
		e.entries = e.text
	}
	switch {
	case e.isLink() && e.shown > 0:
		e.links++
		if e.role == "button" {
			e.buttons++
		}
	case e.is(atom.Button) || e.role == "button" || e.role == "slider":
		e.buttons++
	case e.isTextField():
		e.fields++
	case e.is(atom.Video, atom.Audio, atom.Canvas) || e.isTileLayer():
		e.media++
	case e.is(atom.Tr):
		// A row is no landmark and no heading, whatever its role.
	case e.role == "main" && e.text > 0 && !in.frame:
		e.mains++
	case e.role == "heading" && e.shown > 0:
		e.headings++
		// A heading that links to another page is that page's title.
		if e.is(atom.H1) && !in.frame && (e.linked != e.shown || e.linksWithinPage()) {
			e.titles++
		}
	}
}

// walk visits e and, where visit returns true, its descendants.
func (e *element) walk(visit func(*element) bool) {
	if visit(e) {
		for _, child := range e.children {
			child.walk(visit)
		}
	}
}
