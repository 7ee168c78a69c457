package page

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html/atom"
)

// A block is a passage that may be main text, with the measures of its text. Nothing here depends on a language or on styles,
// so that every page is judged alike, served or rendered.
type block struct {
	passage int
	text    string
	// element is around the whole block, and leaf around its longest text.
	element, leaf *element
	// size is in Latin letters. The rest are shares of the text, or counts.
	size, linked, labels, digits, capitals float32
	stops, commas, nodes                   float32
	endsSentence, isCutOff, hasPrice       bool
	terms                                  []term
	bearing
}

func newBlock(passage int, text string, d *draft) block {
	b := block{passage: passage, text: text, element: d.block, leaf: d.leaf, nodes: float32(len(d.nodes))}
	for _, r := range text {
		b.size += weightOf(r)
		switch {
		case unicode.IsLower(r) || r == ' ':
		case unicode.IsDigit(r):
			b.digits++
		case unicode.IsUpper(r):
			b.capitals++
		case unicode.Is(unicode.Sentence_Terminal, r):
			b.stops++
		case strings.ContainsRune(",、，،", r):
			b.commas++
		}
	}
	b.digits, b.capitals = b.digits/b.size, b.capitals/b.size
	b.linked, b.labels = float32(d.linked)/float32(len(text)), float32(d.labels)/float32(len(text))
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(text, `"”»)」`))
	b.endsSentence = unicode.Is(unicode.Sentence_Terminal, last)
	b.isCutOff = strings.Contains(text[max(0, len(text)-20):], "…") || strings.Contains(text[max(0, len(text)-20):], "...")
	b.hasPrice, b.terms = mentionsMoney(text), termsOf(text)
	return b
}

// weightOf says how many Latin letters a character is worth.
func weightOf(r rune) float32 {
	switch {
	case r >= 0x2e80 && unicode.In(r, unicode.Han, unicode.Hangul):
		return 2.5
	case r >= 0x3040 && r <= 0x30ff:
		return 1.5 // kana
	case unicode.IsLetter(r) || unicode.IsDigit(r):
		return 1
	}
	return 0
}

// running is the size of a block's running text: what is no link, in a block as long as a sentence.
func (b *block) running() float32 {
	const sentence = 60
	if unlinked := b.size * (1 - b.linked); unlinked >= sentence {
		return unlinked
	}
	return 0
}

// An outline sums up the blocks in an element, and says where it stands.
type outline struct {
	blocks, size, linkSize, running, headed, linkHeaded, priced float32
	// onTitle and cohesive are its blocks' sizes, each times its share of terms from the title and from other running text.
	onTitle, cohesive float32
	// described is the most that one of its blocks has of the page's description.
	described float32
	// first is the index of its first block.
	first int
	// likes counts the siblings with its tag and first class, and rank those of them before it.
	likes, rank float32
	// larger is the nearest ancestor with a good deal more text.
	larger *element
	// landmarks has a bit for each of those around it, and depth counts its ancestors.
	landmarks  uint32
	depth      float32
	isInReview bool
	// common is the nearest element around it that holds the title too.
	common *element
}

var landmarks = []atom.Atom{
	atom.Main, atom.Article, atom.Aside, atom.Section, atom.Header, atom.Footer, atom.Form, atom.Table, atom.Li, atom.Dl, atom.Blockquote,
	atom.Figure, atom.Pre, atom.Details, atom.Noscript, atom.Label,
}

// A layout is the blocks of a page, and what is known of them as a whole.
type layout struct {
	*survey
	blocks []block
	// titleAt is the index of the title's block, or 0.
	titleAt int
	// sizeBefore and runningBefore sum up the blocks before each index.
	sizeBefore, runningBefore []float32
	// copies counts each text, and firstCopy is where it first stands.
	copies, firstCopy map[string]int
	// headingBefore is the index of the heading that each block stands under, or -1.
	headingBefore []int
	// cores are the smallest elements with over half, and with nearly all, of the running text.
	cores    [2]*element
	articles float32
}

func newLayout(s *survey, blocks []block) *layout {
	l := &layout{
		survey: s, blocks: blocks, sizeBefore: []float32{0}, runningBefore: []float32{0},
		copies: make(map[string]int, len(blocks)), firstCopy: make(map[string]int, len(blocks)),
	}
	heading, about := -1, newSubject(s.root.node, blocks)
	for i := range blocks {
		b := &blocks[i]
		b.bearing = about.bearingOf(b)
		b.element.include(b.outline(i))
		l.sizeBefore, l.runningBefore = append(l.sizeBefore, l.sizeBefore[i]+b.size), append(l.runningBefore, l.runningBefore[i]+b.running())
		l.copies[b.text]++
		if l.copies[b.text] == 1 {
			l.firstCopy[b.text] = i
		}
		if b.element.heading != nil {
			heading = i
		}
		l.headingBefore = append(l.headingBefore, heading)
	}
	sumUp(s.root)
	if s.title != nil {
		l.titleAt = s.title.first
	}
	l.place(s.root)
	return l
}

func (b *block) outline(index int) outline {
	isHeading := b.element.heading != nil
	return outline{
		blocks: 1, size: b.size, linkSize: b.size * b.linked, running: b.running(), first: index,
		headed: flag(isHeading), linkHeaded: flag(isHeading && b.linked > 0.5), priced: flag(b.hasPrice),
		onTitle: b.size * b.inTitle, cohesive: b.size * b.sharedWithRunning, described: b.ofDescription,
	}
}

func (o *outline) include(other outline) {
	if other.blocks > 0 && (o.blocks == 0 || other.first < o.first) {
		o.first = other.first
	}
	o.blocks, o.size, o.linkSize, o.running = o.blocks+other.blocks, o.size+other.size, o.linkSize+other.linkSize, o.running+other.running
	o.headed, o.linkHeaded, o.priced = o.headed+other.headed, o.linkHeaded+other.linkHeaded, o.priced+other.priced
	o.onTitle, o.cohesive, o.described = o.onTitle+other.onTitle, o.cohesive+other.cohesive, max(o.described, other.described)
}

func sumUp(e *element) {
	for _, child := range e.children {
		sumUp(child)
		e.include(child.outline)
	}
}

// place fills in what e's children inherit or have in common.
func (l *layout) place(e *element) {
	for i, share := range []float32{0.5, 0.85} {
		if e.running > share*l.root.running {
			l.cores[i] = e
		}
	}
	if e.role == "article" && e.blocks > 0 {
		l.articles++
	}
	if e.parent == nil || e.titles > 0 && e.first <= l.titleAt && l.titleAt < e.first+int(e.blocks) {
		e.common = e
	}
	var likes map[[2]string]float32
	if len(e.children) > 1 {
		likes = map[[2]string]float32{}
		for _, child := range e.children {
			if child.blocks > 0 {
				child.rank = likes[child.kind()]
				likes[child.kind()]++
			}
		}
	}
	for _, child := range e.children {
		child.likes, child.depth, child.common, child.larger = likes[child.kind()], e.depth+1, e.common, e
		if e.size < 1.3*child.size && e.larger != nil {
			child.larger = e.larger
		}
		if e.blocks == child.blocks {
			child.likes, child.rank = e.likes, e.rank // a wrapper and what it wraps are one thing
		}
		child.landmarks = e.landmarks
		child.isInReview = e.isInReview || child.size < l.root.size && child.hasWord("review", "reviews")
		for bit, tag := range landmarks {
			if child.node.DataAtom == tag || child.role != "" && child.role == implicitRoles[tag] {
				child.landmarks |= 1 << bit
			}
		}
		l.place(child)
	}
}

// kind is an element's tag and first class.
func (e *element) kind() [2]string {
	first, _, _ := strings.Cut(strings.TrimSpace(e.attr("class")), " ")
	return [2]string{e.node.Data, first}
}

func flag(is bool) float32 {
	if is {
		return 1
	}
	return 0
}
