package identity

import (
	"slices"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
)

// turnTables rewrites a row of labels above one row of values as a passage for each column.
// A table with more rows is a list, of dealers or branches, and stays as it is.
func turnTables(passages []page.Passage) []page.Passage {
	turned := make([]page.Passage, 0, len(passages))
	for i := 0; i < len(passages); i++ {
		var columns []page.Passage
		if continuesTable(passages, i+1) && !continuesTable(passages, i+2) {
			columns = readColumns(passages[i], passages[i+1])
		}
		if columns == nil {
			turned = append(turned, passages[i])
			continue
		}
		turned = append(turned, columns...)
		i++
	}
	return turned
}

func isRow(n *html.Node) bool { return n != nil && n.DataAtom == atom.Tr }

// continuesTable reports whether the i-th passage and the one before it are rows of one table.
func continuesTable(passages []page.Passage, i int) bool {
	table := func(row *html.Node) *html.Node {
		return page.Closest(row, func(n *html.Node) bool { return n.DataAtom == atom.Table })
	}
	return i < len(passages) && isRow(passages[i-1].Block) && isRow(passages[i].Block) &&
		table(passages[i-1].Block) == table(passages[i].Block)
}

// readColumns returns nil unless the first row has labels of two kinds, which "Bank | Sberbank" has not.
func readColumns(first, second page.Passage) (columns []page.Passage) {
	labels, values := readCells(first), readCells(second)
	var kinds []list
	for _, label := range labels {
		label = normalize(label)
		if isLabel(label) {
			kinds = append(kinds, findLabels(head(label, longestLeadIn))[0][0].list)
		}
	}
	if len(labels) != len(values) || len(slices.Compact(kinds)) < 2 {
		return nil
	}
	for i, label := range labels {
		if !isBlank(values[i]) {
			columns = append(columns, page.Passage{Text: label + ": " + values[i], Region: second.Region, Block: second.Block})
		}
	}
	return columns
}

// readCells returns the text of each cell of a row, and "" for an empty one.
func readCells(row page.Passage) (cells []string) {
	texts := map[*html.Node][]byte{}
	for i, node := range row.Nodes {
		cell := page.Closest(node, func(n *html.Node) bool { return n.Parent == row.Block })
		texts[cell] = append(texts[cell], row.Piece(i)...)
	}
	for cell := range row.Block.ChildNodes() {
		if cell.DataAtom == atom.Td || cell.DataAtom == atom.Th {
			cells = append(cells, page.Collapse(string(texts[cell])))
		}
	}
	return cells
}
