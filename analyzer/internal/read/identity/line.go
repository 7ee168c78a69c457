package identity

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
)

// A line is what a passage says of the site's operator. It is empty if the passage is about another party.
type line struct {
	// text is normalised, and has a line break where an element begins or ends between two words.
	text   string
	marks  []mark
	region page.Region
	block  *html.Node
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
	for i, passage := range passages {
		if passage.Region != page.Navigation && (passage.Region != page.Main || d.Topic == "") {
			if len(passage.Text) >= shortestProse && passage.Block != nil && passage.Block.DataAtom == atom.P {
				blocks[passage.Block] = setting{inArticle: true}
			}
			continue
		}
		l := line{text: brokenText(passage), region: passage.Region, block: passage.Block}
		l.marks = findMarks(l.text)
		if l.isHeading() || l.region != page.Main || i > 0 && passages[i-1].Region != l.region {
			foreign = 0
		}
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
		case m.list == stranger && !foreign && !d.resemblesSite(l.text[m.start:m.end]):
			text.WriteString(l.text[from:m.start] + "|")
			foreign = true
		case m.list == operator && foreign && l.opensPart(m):
			from, foreign = m.start, false
		}
	}
	if !foreign {
		text.WriteString(l.text[from:])
	}
	return text.String(), foreign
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
	var text strings.Builder
	from := 0
	for i, edge := range passage.Edges {
		before, after := lastRune(passage.Text[:edge]), firstRune(passage.Text[edge:])
		startsWord := before == ' ' || isAlphanumeric(before) && unicode.IsUpper(after)
		if edge > from && (startsWord || linkParts(passage.Nodes[i-1], passage.Nodes[i], before, after)) {
			text.WriteString(strings.TrimSuffix(passage.Text[from:edge], " ") + "\n")
			from = edge
		}
	}
	return normalize(text.String() + passage.Text[from:])
}

// linkParts reports whether two text nodes are in different links, or a link's end stands between two words.
func linkParts(left, right *html.Node, before, after rune) bool {
	isLink := func(n *html.Node) bool { return n.DataAtom == atom.A }
	left, right = page.Closest(left, isLink), page.Closest(right, isLink)
	inWord := func(r rune) bool { return isAlphanumeric(r) && !isUnspaced(r) }
	areBothLinks := left != nil && right != nil
	return left != right && (areBothLinks || inWord(before) && inWord(after))
}
