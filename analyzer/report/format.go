package report

import (
	"bytes"
	"cmp"
	"fmt"
	"io"

	"github.com/unscripted-project/unscripted/analyzer/internal/write"
	"github.com/unscripted-project/unscripted/analyzer/message"
)

// A Document is a report of any kind.
type Document interface {
	// outline is what the formats for people show, and CSV.
	outline(words message.Printer) write.Outline
	// messages returns those behind its English sentences. It is nil for a report of the first release.
	messages() message.Messages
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

// A Reader is whom a report is written for. The zero value reads English, at a command line.
type Reader struct {
	Language message.Language
	// OnWeb is for one who has no command line. HTML is always written so.
	OnWeb bool
}

// Write writes the document in the format, in English.
func (f Format) Write(w io.Writer, document Document) error { return f.WriteFor(Reader{}, w, document) }

// WriteFor writes the document in the reader's language. JSON keeps its English, and CSV the names of its columns.
func (f Format) WriteFor(reader Reader, w io.Writer, document Document) error {
	switch f {
	case Text:
		return reader.outline(document).Text(w)
	case Markdown:
		return reader.outline(document).Markdown(w)
	case HTML:
		reader.OnWeb = true
		return reader.outline(document).HTML(w)
	case CSV:
		return reader.outline(document).CSV(w)
	case JSON:
		return writeJSON(w, document)
	}
	return fmt.Errorf("unknown format %q", f)
}

// Printer returns what words a report's sentences for the reader.
func (r Reader) Printer(document Document) message.Printer {
	return message.Printer{Language: r.Language, OnWeb: r.OnWeb, Stored: document.messages()}
}

func (r Reader) outline(document Document) write.Outline {
	words := r.Printer(document)
	var note string
	if words.Lang() != message.English && words.Stored == nil {
		note = words.Say(message.New("word.stays-english", "An earlier version saved this report, so it stays in English."))
		words.Language = message.English
	}
	o := document.outline(words)
	o.Words, o.Subject = words, legible(o.Subject)
	if note != "" {
		o.Caveats = append(o.Caveats, note)
	} else if words.Lang() != message.English {
		o.Small = append(o.Small, words.Say(message.New("word.translated", "The texts in this language are model-translated.")))
	}
	return o
}

// Worded is the part of every report that lets it be written in another language.
type Worded struct {
	// Messages holds the id and the arguments of each English sentence in the report, by that sentence.
	Messages message.Messages `json:"messages,omitzero"`
}

func (w *Worded) messages() message.Messages { return w.Messages }

// IsHTML reports whether a file begins as a report in [HTML] does.
func IsHTML(file io.Reader) bool {
	start, _ := io.ReadAll(io.LimitReader(file, 10_000))
	return bytes.Contains(start, []byte(" · Unscripted</title>\n<style>"))
}
