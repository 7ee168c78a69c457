package identity

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/topic"
)

// A line is what a passage says of the site's operator. It is empty if the passage is about another party.
type line struct {
	// text is normalised, and has a line break where an element begins or ends between two words.
	text  string
	marks []mark
	// inFrame is the site's header, footer or menu, and isInNotice the rest of a legal notice.
	inFrame, isInNotice bool
	block               *html.Node
}

const (
	// longestLeadIn is the length in bytes up to which a line may introduce the next ones, like a heading.
	longestLeadIn = 80
	// reach is the number of lines that an introduction without a heading covers.
	reach = 6
	// shortestProse is the length in bytes from which a paragraph is more than contact details.
	shortestProse = 200
)

// readLines sets d.lines, and returns what the passages tell of their blocks.
func (d *document) readLines() map[*html.Node]setting {
	blocks := map[*html.Node]setting{}
	foreign := 0 // lines that are still about another party
	passages := turnTables(d.Passages)
	var previous setting
	var hasAddress, inPolicy bool
	for _, passage := range passages {
		if !d.speaksOfSite(passage) {
			if len(passage.Text) >= shortestProse && passage.Block != nil && passage.Block.DataAtom == atom.P {
				blocks[passage.Block] = setting{inArticle: true}
			}
			continue
		}
		s := d.settingOf(passage.Block)
		l := line{text: brokenText(passage), block: passage.Block, inFrame: s.inFrame}
		l.isInNotice = s.section == topic.Notice || d.Topic == topic.Notice && !s.inFrame
		l.marks = findMarks(l.text)
		// A privacy policy below a legal notice repeats the operator, and goes on to name many others.
		if l.isHeading() && l.isInNotice && hasAddress {
			about := d.topicOf(passage.Text)
			inPolicy = about == topic.Privacy || inPolicy && about != topic.Notice
		}
		if inPolicy && l.isInNotice {
			blocks[l.block] = setting{withStranger: true}
			continue
		}
		hasAddress = hasAddress || l.isInNotice && postcode().MatchString(l.text)
		if l.isHeading() || s.inFrame || s != previous {
			foreign = 0
		}
		previous = s
		own, endsForeign := d.ownText(l, foreign > 0)
		switch {
		case !endsForeign:
			foreign = 0
		case foreign > 0:
			foreign--
		case l.isHeading():
			foreign = len(passages)
		case len(l.text) <= longestLeadIn || strings.HasSuffix(l.text, ":"):
			foreign = reach
		}
		if own != l.text {
			d.withStrangers = append(d.withStrangers, l.text)
			l.text, l.marks = own, findMarks(own)
			blocks[l.block] = setting{withStranger: true}
		}
		d.lines = append(d.lines, l)
	}
	return blocks
}

// ownText drops the text from each mention of another party to the next mention of the operator.
func (d *document) ownText(l line, foreign bool) (own string, endsForeign bool) {
	var text strings.Builder
	from := 0
	for _, m := range l.marks {
		switch {
		case m.list == stranger && !foreign && !d.isOwnBrand(l, m):
			text.WriteString(l.text[from:m.start] + "|")
			foreign = true
		case m.list.namesOperator() && foreign && l.opensPart(m):
			from, foreign = m.start, false
		}
	}
	if !foreign {
		text.WriteString(l.text[from:])
	}
	return text.String(), foreign
}

// isOwnBrand reports whether the other party that m names, such as a well-known host, is the site itself.
func (d *document) isOwnBrand(l line, m mark) bool {
	return m.language == "any" && d.resemblesSite(l.text[m.start:m.end])
}

// opensPart reports whether m starts the line, a part of it or a sentence.
func (l line) opensPart(m mark) bool {
	before := strings.TrimRight(l.text[:m.start], " ")
	return before == "" || strings.ContainsRune("\n|.-·•。", lastRune(before))
}

func (l line) isHeading() bool {
	return l.block != nil && slices.Contains([]atom.Atom{atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6}, l.block.DataAtom)
}

func (l line) has(wanted list) bool {
	return slices.ContainsFunc(l.marks, func(m mark) bool { return m.list == wanted })
}

// brokenText keeps apart what only the markup does: the lines of an address, the cells of a row, links that touch.
func brokenText(passage page.Passage) string {
	if len(passage.Edges) == 0 {
		return normalize(passage.Text)
	}
	var text []byte
	text = append(text, passage.Text[:passage.Edges[0]]...)
	left := -1 // the last piece that was kept
	for i := range passage.Edges {
		piece := passage.Piece(i)
		if isDecoy(passage.Nodes[i]) {
			continue
		}
		if left >= 0 && len(text) > 0 && startsPart(passage, left, i) {
			text = append(bytes.TrimSuffix(text, []byte(" ")), '\n')
		}
		text, left = append(text, piece...), i
	}
	return normalize(string(text))
}

// decoyStyle hides text in a way that e-mail harvesters do not know: a table's column shows no content.
var decoyStyle = pattern(`display:\s*table-column`)

func isDecoy(text *html.Node) bool {
	return text.Parent != nil && decoyStyle().MatchString(page.Attr(text.Parent, "style"))
}

// startsPart reports whether the edge between two pieces of a passage is one between words.
func startsPart(passage page.Passage, left, right int) bool {
	first, second := passage.Piece(left), passage.Piece(right)
	before, after := lastRune(first), firstRune(second)
	startsWord := before == ' ' || isAlphanumeric(before) && unicode.IsUpper(after)
	if startsWord || linkParts(passage.Nodes[left], passage.Nodes[right], before, after) {
		return true
	}
	// Two elements side by side hold a word each, unless they spell one out letter by letter.
	const fewestLetters = 3
	areWords := unicode.IsLetter(before) && unicode.IsLetter(after) && min(page.Measure(first), page.Measure(second)) >= fewestLetters
	a, b := passage.Nodes[left], passage.Nodes[right]
	return areWords && (isLabel(first) || !holds(a.Parent, b) && !holds(b.Parent, a))
}

func holds(outer, inner *html.Node) bool {
	return page.Closest(inner, func(n *html.Node) bool { return n == outer }) != nil
}

// isLabel reports whether text is one label and nothing else.
func isLabel(text string) bool {
	groups := findLabels(head(text, longestLeadIn))
	return len(groups) == 1 && isBlank(text[:groups[0][0].start]+text[groups[0][len(groups[0])-1].end:])
}

// linkParts reports whether two text nodes are in different links, or a link's end stands between two words.
func linkParts(left, right *html.Node, before, after rune) bool {
	isLink := func(n *html.Node) bool { return n.DataAtom == atom.A }
	left, right = page.Closest(left, isLink), page.Closest(right, isLink)
	inWord := func(r rune) bool { return isAlphanumeric(r) && !isUnspaced(r) }
	areBothLinks := left != nil && right != nil
	return left != right && (areBothLinks || inWord(before) && inWord(after))
}
