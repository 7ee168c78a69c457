package accesslog

import (
	"encoding/csv"
	"slices"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/message"
)

// separators are CloudFront's, and those with which a spreadsheet saves its log again.
const separators = "\t,;|"

// A header has the field of each column, or nil where no format knows it.
type header []*field

func headerOf(titles []string) (h header) {
	for _, title := range titles {
		var found *field
		for name, f := range known().fields {
			if name == title || found == nil && strings.EqualFold(name, strings.TrimSpace(title)) {
				found = f
			}
		}
		h = append(h, found)
	}
	return h
}

// readHeader takes "#Fields: date time …", or a row of names that are mostly those of one format.
func (r *Reader) readHeader(line string) bool {
	const fewestParts, mostColumns = 3, 300
	line, isDeclared := strings.CutPrefix(strings.TrimPrefix(line, `"`), "#Fields:")
	// A row of values has a colon in its time.
	if !isDeclared && (strings.Contains(line, ":") || !strings.ContainsAny(line, separators)) {
		return false
	}
	titles := strings.FieldsFunc(line, func(c rune) bool { return strings.ContainsRune(separators+` "`, c) })
	if !isDeclared {
		titles = r.cellsOf(strings.ReplaceAll(line, `"`, ""))
	}
	h := headerOf(titles[:min(len(titles), mostColumns)])
	r.fill(h, titles)
	if _, found := r.record.closestFormat(); !isDeclared && found < fewestParts {
		return false
	}
	r.header = h
	return true
}

// cellsOf splits a row at its tabs, or else at its most frequent separator. The cells are valid until the next call.
func (r *Reader) cellsOf(row string) []string {
	separator := '\t'
	if !strings.Contains(row, "\t") {
		separator = slices.MaxFunc([]rune(separators), func(a, b rune) int {
			return strings.Count(row, string(a)) - strings.Count(row, string(b))
		})
	}
	if strings.Contains(row, `"`) {
		reader := csv.NewReader(strings.NewReader(row))
		reader.Comma, reader.LazyQuotes = separator, true
		cells, _ := reader.Read()
		return cells
	}
	r.cells = slices.AppendSeq(r.cells[:0], strings.SplitSeq(row, string(separator)))
	return r.cells
}

func (r *Reader) fill(h header, cells []string) {
	clear(r.record)
	for i, f := range h[:min(len(h), len(cells))] {
		if f != nil {
			r.record[f.slot] = value{strings.TrimSpace(cells[i]), true}
		}
	}
}

func (r *Reader) parseRow(h header, row string) (Entry, error) {
	cells := r.cellsOf(row)
	r.fill(h, cells)
	e, err := r.entry()
	if err != nil && len(cells) < len(h) {
		return e, message.New("verify.log-few-fields", "it has {n} of the header's {all} fields, with tabs, commas or semicolons "+
			"between them").Int("n", len(cells)).Int("all", len(h))
	}
	return e, err
}

// usualHeader returns the columns of the format that has a fixed order.
func usualHeader() header {
	formats := known().formats
	return headerOf(formats[slices.IndexFunc(formats, func(f *Format) bool { return f.Columns != nil })].Columns)
}
