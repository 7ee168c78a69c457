package shop

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
)

// valueOf returns the indexes of the later lines that belong to the label in lines[i].
// isFirm reports that the markup makes it a label, so that it is no mere word in a list.
func valueOf(lines []line, i int, inner pattern) (value []int, isFirm bool) {
	const furthest, furthestLoose = 200, 8
	head := lines[i]
	collect := func(limit int, belongs, ends func(line) bool) []int {
		for j := i + 1; j < min(len(lines), i+1+limit) && !ends(lines[j]); j++ {
			if belongs == nil || belongs(lines[j]) {
				value = append(value, j)
			}
		}
		return value
	}
	outside := func(ancestor *html.Node) func(line) bool {
		return func(l line) bool { return !within(l.node, ancestor) }
	}
	// fills reports whether the label is all that an element says.
	fills := func(n *html.Node) bool {
		if n == nil || head.rest != "" {
			return false
		}
		isFirst := i == 0 || !within(lines[i-1].node, n)
		isLast := i+1 == len(lines) || !within(lines[i+1].node, n)
		return isFirst && (isLast || n.DataAtom != atom.Td)
	}

	switch cell, term := closest(head.node, atom.Td, atom.Th), closest(head.node, atom.Dt, atom.Summary); {
	case fills(cell) && headsColumn(cell):
		column := slices.Index(children(cell.Parent), cell)
		return collect(furthest, func(l line) bool {
			other := closest(l.node, atom.Td, atom.Th)
			return other != nil && slices.Index(children(other.Parent), other) == column
		}, outside(closest(cell, atom.Table))), true
	case fills(cell) && len(children(cell.Parent)) > 1:
		rows := spannedRows(cell)
		return collect(furthest, nil, func(l line) bool {
			return !slices.ContainsFunc(rows, func(row *html.Node) bool { return within(l.node, row) }) ||
				l.label != "" && l.node.Parent.DataAtom == atom.Th && l.node.Parent.Parent == cell.Parent
		}), true
	case fills(term):
		return collect(furthest, nil, func(l line) bool {
			next := closest(l.node, atom.Dt)
			return !within(l.node, term.Parent) || next != nil && next != term && next.Parent == term.Parent
		}), true
	case head.level > 0 && head.rest == "":
		landmark := func(l line) *html.Node { return closest(l.node, atom.Main, atom.Footer, atom.Body) }
		return collect(furthest, nil, func(l line) bool { return l.level > 0 && l.level <= head.level || landmark(l) != landmark(head) }), true
	}
	return collect(furthestLoose, nil, func(l line) bool {
		isInner := l.rest != "" && inner.in(l.label) && l.block == lines[i+1].block && !l.looksLike(head)
		// "Label: value" ends with its block.
		leavesBlock := head.rest != "" && l.block != head.block
		isNextLabel := l.label != "" && !isInner
		return isNextLabel || l.level > 0 || l.isQuestion() || leavesBlock || !within(l.node, grandparent(head.block))
	}), head.isSetOff
}

// looksLike reports whether two labels are written alike, which makes them rows of one list.
func (l line) looksLike(other line) bool {
	bullet := func(l line) string { return l.text[:max(0, strings.IndexFunc(l.text, isAlphanumeric))] }
	return l.isSetOff == other.isSetOff && bullet(l) == bullet(other) && l.node.Parent.DataAtom == other.node.Parent.DataAtom
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }

func within(n, ancestor *html.Node) bool {
	return page.Closest(n, func(n *html.Node) bool { return n == ancestor }) != nil
}

func grandparent(n *html.Node) *html.Node {
	for range 2 {
		if n.Parent != nil && n.DataAtom != atom.Main && n.DataAtom != atom.Body {
			n = n.Parent
		}
	}
	return n
}

func children(parent *html.Node) []*html.Node {
	return slices.DeleteFunc(slices.Collect(parent.ChildNodes()), func(n *html.Node) bool { return n.Type != html.ElementNode })
}

func headsColumn(cell *html.Node) bool {
	cells := children(cell.Parent)
	if cell.Parent.Parent.DataAtom == atom.Thead {
		return true
	}
	// Some tables have head cells only, for labels and values alike.
	if table := closest(cell, atom.Table); table != nil && page.Find(table, "td").Length() == 0 {
		return false
	}
	// A last cell has no value beside it.
	return len(cells) > 1 && (cells[len(cells)-1] == cell || !slices.ContainsFunc(cells, func(n *html.Node) bool {
		return n.DataAtom != atom.Th
	}))
}

func spannedRows(cell *html.Node) []*html.Node {
	span, _ := strconv.Atoi(page.Attr(cell, "rowspan"))
	rows := children(cell.Parent.Parent)
	rows = rows[slices.Index(rows, cell.Parent):]
	return rows[:min(len(rows), max(span, 1))]
}
