package urllist

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
)

// A row is a line of the file that is neither blank nor a comment.
type row struct {
	line  int
	cells []string
}

func (r row) cell(column int) string {
	if column >= len(r.cells) {
		return ""
	}
	return r.cells[column]
}

func (r row) hasAddress() bool { return slices.ContainsFunc(r.cells, looksLikeAddress) }

var (
	// separatorHint is the line by which a file tells Excel its separator.
	separatorHint = regexp.MustCompile(`(?i)^"?sep=([^"\n]).*`)
	// trimmings are a bullet before an address and a comment after it.
	trimmings = regexp.MustCompile(`^ *(?:[-*•]|\d+\.) +| +# .*`)
	// addressWithCommas has one in its query, or in a path that goes on to a page's name.
	addressWithCommas = regexp.MustCompile(`^[^\s,]+(\?\S*,\S*|,[^\s:]*\.html?)$`)
)

// readRows splits the text at the separator that makes a table of it. A plain list has one cell in each row.
func readRows(text string) (rows []row, _ error) {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	if hint := separatorHint.FindStringSubmatch(text); hint != nil {
		return split(text[len(hint[0]):], []rune(hint[1])[0])
	}
	for _, separator := range "\t;," {
		if rows, err := split(text, separator); isTable(rows, separator) {
			return rows, err
		}
	}
	return split(text, '\t')
}

func split(text string, separator rune) (rows []row, _ error) {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes = separator, -1, true
	var swallowed error
	for {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return rows, swallowed
		} else if err != nil {
			return nil, err
		}
		line, _ := reader.FieldPos(0)
		last := cells[len(cells)-1]
		if strings.Contains(strings.TrimSpace(last), "\n") && int(reader.InputOffset()) == len(text) && !endsInQuote(text) {
			swallowed = fmt.Errorf("line %d opens a quotation mark that is never closed", line)
		}
		for i, cell := range cells {
			cells[i] = strings.Trim(trimmings.ReplaceAllString(cell, ""), " \t\n\u00a0\u200b\u3000'\"`<>,;")
		}
		isComment := strings.HasPrefix(cells[0], "#") && !slices.ContainsFunc(cells[1:], looksLikeAddress)
		if strings.Join(cells, "") != "" && !isComment {
			rows = append(rows, row{line, cells})
		}
	}
}

func endsInQuote(text string) bool { return strings.HasSuffix(strings.TrimSpace(text), `"`) }

// isTable reports whether the separator is in the headings, or in every row that has an address.
func isTable(rows []row, separator rune) bool {
	first := slices.IndexFunc(rows, row.hasAddress)
	if first < 0 {
		return false
	}
	if first > 0 && len(rows[first-1].cells) > 1 {
		return true
	}
	isPlainList := true
	for _, r := range rows[first:] {
		if r.hasAddress() && len(r.cells) == 1 {
			return false
		}
		isPlainList = isPlainList && separator == ',' && addressWithCommas.MatchString(strings.Join(r.cells, ","))
	}
	return !isPlainList
}
