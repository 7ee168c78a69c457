package write

import (
	"encoding/csv"
	"io"
	"regexp"

	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
)

// CSV begins with a byte order mark, without which Excel does not read UTF-8.
func (o Outline) CSV(w io.Writer) error {
	if _, err := io.WriteString(w, "\ufeff"); err != nil {
		return err
	}
	rows := [][]string{o.Sheet.Head}
	for _, row := range o.Sheet.Rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = asSpreadsheetText(cell)
		}
		rows = append(rows, cells)
	}
	return csv.NewWriter(w).WriteAll(rows)
}

// formulaStart also looks after a semicolon, at which spreadsheets in many countries begin a new cell.
var formulaStart = regexp.MustCompile(`(^|;)([\s"]*[-=+@＝＋－＠])`)

func asSpreadsheetText(cell string) string {
	return formulaStart.ReplaceAllString(phrase.Printable(cell), "$1'$2")
}
