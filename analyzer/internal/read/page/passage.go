package page

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/unscripted-project/unscripted/render/snapshot"
)

// A Passage is a block of text as a reader sees it: a paragraph, a heading, a list item, a table row.
type Passage struct {
	// Text has its white space collapsed.
	Text   string
	Region Region
	// Nodes are its text nodes, and Edges the offsets in Text at which they begin.
	Nodes []*html.Node
	Edges []int
	// Block is the element around the passage.
	Block *html.Node
	// Place is the same in every state of a rendered page, as long as that element stays. Around is its parent's.
	Place, Around int64
	// NeedsPress reports that it was shown only once its panel had been opened.
	NeedsPress bool

	heading *html.Node
	// reachable is Block, or else the frame or shadow host in which that lies.
	reachable *html.Node
	// struck holds the nodes that have a line through them.
	struck []*html.Node
}

// Piece returns the text of the passage's i-th node.
func (p Passage) Piece(i int) string {
	if i+1 < len(p.Edges) {
		return p.Text[p.Edges[i]:p.Edges[i+1]]
	}
	return p.Text[p.Edges[i]:]
}

// Served returns the passages of served HTML: all that a crawler without a browser reads.
func Served(root *html.Node) []Passage {
	return read((&builder{}).build(root, nil, surroundings{blind: true}))
}

// Unstruck returns the text without what is struck out.
func (p Passage) Unstruck() string {
	if len(p.struck) == 0 {
		return p.Text
	}
	return p.Without(p.spansOf(func(n *html.Node) bool { return slices.Contains(p.struck, n) })).Text
}

// Rendered returns the passages of a rendered page, with those of its frames, those that it showed only
// on the way down, and those of its panels.
func Rendered(shown *snapshot.Snapshot, site *url.URL) []Passage {
	r := reading{passages: readView(shown, site), taken: map[place]bool{}}
	if len(shown.Earlier) > 0 {
		r.takePlaces(shown, r.passages)
	}
	for _, view := range slices.Backward(shown.Earlier) {
		r.addEarlier(view, readView(view, site))
	}
	for _, view := range shown.Panels {
		// A tab that changes the path shows another page.
		if pathOf(view.URL) == pathOf(shown.URL) {
			r.addPanel(view, readView(view, site))
		}
	}
	return r.passages
}

func readView(shown *snapshot.Snapshot, site *url.URL) []Passage {
	b := &builder{shown: shown, site: site}
	root := b.build(shown.Root, nil, surroundings{})
	if isVeiled(root) {
		root = b.build(shown.Root, nil, surroundings{blind: true})
	}
	return read(root)
}

func read(root *element) []Passage {
	passages, page := cut(root)
	page.classify(passages)
	return passages
}

// cut returns a page's passages, and those of them that may be main text.
func cut(root *element) ([]Passage, *layout) {
	s := assignRegions(root)
	var w writer
	w.write(root, root)
	w.endBlock()
	return w.passages, newLayout(s, w.blocks)
}

// A writer collects passages. A block has one draft for each region, so that a hidden
// word in a sentence does not cut the sentence in two.
type writer struct {
	passages []Passage
	blocks   []block
	drafts   [regionCount]draft
	// breaks counts the line breaks since the last text.
	breaks int
}

type draft struct {
	text   []byte
	nodes  []*html.Node
	edges  []int
	struck []*html.Node
	block  *element
	// leaf holds the longest text. linked and labels are the bytes of text in links and on controls.
	leaf                    *element
	longest, linked, labels int
	// gap reports that a space is due before more text.
	gap bool
}

func (w *writer) write(e, around *element) {
	if e.is(atom.Br) {
		w.breaks++
		if w.breaks > 1 {
			w.endBlock()
		}
	}
	separate := w.space
	switch e.flow() {
	case asBlock:
		separate, around = w.endBlock, e
	case asText:
		separate = func() {}
	case asWord:
	}
	separate()
	for i, texts := range e.texts {
		for _, text := range texts {
			d := &w.drafts[e.region]
			if before := len(d.text); d.add(text, around) {
				w.breaks = 0
				d.note(e, text, len(d.text)-before)
			}
		}
		if i < len(e.children) {
			w.write(e.children[i], around)
		}
	}
	separate()
}

func (w *writer) space() {
	for i := range w.drafts {
		w.drafts[i].gap = true
	}
}

func (w *writer) endBlock() {
	for region := range w.drafts {
		d := &w.drafts[region]
		if len(d.text) == 0 {
			continue
		}
		if text := string(d.text); Measure(text) > 0 {
			if Region(region) == Main {
				w.blocks = append(w.blocks, newBlock(len(w.passages), text, d))
			}
			w.passages = append(w.passages, Passage{
				Text: text, Region: Region(region), Nodes: d.nodes, Edges: d.edges, Block: d.block.node,
				Place: d.block.box.Node, Around: cmp.Or(d.block.parent, d.block).box.Node, heading: d.block.heading, struck: d.struck,
				reachable: cmp.Or(d.block.host, d.block.node),
			})
		}
		*d = draft{text: d.text[:0]}
	}
}

// add appends a text node, and reports whether it was more than white space.
func (d *draft) add(node *html.Node, block *element) (added bool) {
	text := node.Data
	isApart := d.gap || strings.TrimLeftFunc(text, unicode.IsSpace) != text
	if (!isApart || node.Parent.DataAtom == atom.Sup) && isRaisedCents(node, d.text) {
		d.text, d.gap, text = append(d.text, '.'), false, strings.TrimLeftFunc(text, unicode.IsSpace)
	}
	d.gap = d.gap || strings.TrimLeftFunc(text, unicode.IsSpace) != text
	for word := range strings.FieldsSeq(text) {
		if len(d.text) > 0 && (d.gap || added) {
			d.text = append(d.text, ' ')
		}
		if !added {
			d.nodes, d.edges, d.block, added = append(d.nodes, node), append(d.edges, len(d.text)), block, true
		}
		d.text = append(d.text, word...)
	}
	if added {
		d.gap = strings.TrimRightFunc(text, unicode.IsSpace) != text
	}
	return added
}

// note counts a text of the element that has just been added.
func (d *draft) note(e *element, text *html.Node, size int) {
	if e.isStruck {
		d.struck = append(d.struck, text)
	}
	if e.isLinked {
		d.linked += size
	} else if e.isLabel {
		d.labels += size
	}
	if size > d.longest {
		d.leaf, d.longest = e, size
	}
}

// A flow is how an element's text stands to the text around it.
type flow int

const (
	asText  flow = iota // runs on, even inside a word
	asWord              // in the same passage, but set apart
	asBlock             // a passage of its own
)

func (e *element) flow() flow {
	if e.parent == nil {
		return asBlock
	}
	switch e.node.DataAtom {
	case atom.P, atom.Li, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Tr, atom.Dt, atom.Dd, atom.Option,
		atom.Ul, atom.Ol, atom.Dl, atom.Table, atom.Pre, atom.Blockquote, atom.Figure, atom.Figcaption, atom.Caption,
		atom.Html, atom.Body, atom.Main, atom.Article, atom.Section, atom.Nav, atom.Aside, atom.Header, atom.Footer,
		atom.Details, atom.Summary, atom.Dialog, atom.Address, atom.Fieldset, atom.Legend, atom.Form, atom.Hr, atom.Center,
		atom.Iframe, atom.Frame, atom.Textarea:
		return asBlock
	case atom.Td, atom.Th, atom.Br:
		return asWord
	}
	isDiv, display := e.is(atom.Div), e.box.Display
	switch {
	case display == "" && isDiv:
		return asBlock
	case display == "" && (e.is(atom.Button, atom.Noscript, atom.Template) || strings.Contains(e.node.Data, "-")):
		return asWord
	case display == "" || display == "inline" || strings.HasPrefix(display, "ruby") || strings.Contains(display, "math"):
		return asText
	}
	// A flex or grid item computes to a block even when it stands in a line.
	container := e.parent.box.Display
	isItem := strings.HasSuffix(container, "flex") || strings.HasSuffix(container, "grid")
	isItemInLine := isItem && (!isDiv || e.text == 1)
	inLine := strings.HasPrefix(display, "inline") || display == "table-cell" || isItemInLine
	switch {
	case !inLine:
		return asBlock
	case e.text == 1:
		return asText // a headline that is animated letter by letter
	}
	return asWord
}

// IsLink reports whether all of the passage lies in links.
func (p Passage) IsLink() bool {
	isAnchor := func(n *html.Node) bool { return n.DataAtom == atom.A }
	return !slices.ContainsFunc(p.Nodes, func(n *html.Node) bool { return Closest(n, isAnchor) == nil })
}
