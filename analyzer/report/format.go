package report

import (
	"bytes"
	"cmp"
	"fmt"
	"io"

	"github.com/unscripted-project/unscripted/analyzer/internal/write"
)

// A Document is a report of any kind.
type Document interface {
	// outline is what the formats for people show, and CSV.
	outline() write.Outline
}

// A Format is a way to write a report. In each, a page's text stays text.
type Format string

// The formats.
const (
	// Text is a summary for a terminal. It has colour only if it is written to one.
	Text Format = "text"
	// JSON is the whole report. An empty list is [], never null.
	JSON     Format = "json"
	Markdown Format = "markdown"
	// HTML is one file that loads nothing and runs no script.
	HTML Format = "html"
	// CSV is the report's main table, for a spreadsheet.
	CSV Format = "csv"
)

// Extension returns the usual ending of a file in the format, with its dot.
func (f Format) Extension() string {
	return cmp.Or(map[Format]string{Text: ".txt", Markdown: ".md"}[f], "."+string(f))
}

// Write writes the document in the format.
func (f Format) Write(w io.Writer, document Document) error {
	switch f {
	case Text:
		return document.outline().Text(w)
	case Markdown:
		return document.outline().Markdown(w)
	case HTML:
		return document.outline().HTML(w)
	case CSV:
		return document.outline().CSV(w)
	case JSON:
		return writeJSON(w, document)
	}
	return fmt.Errorf("unknown format %q", f)
}

// IsHTML reports whether a file begins as a report in [HTML] does.
func IsHTML(file io.Reader) bool {
	start, _ := io.ReadAll(io.LimitReader(file, 10_000))
	return bytes.Contains(start, []byte(" · Unscripted</title>\n<style>"))
}
