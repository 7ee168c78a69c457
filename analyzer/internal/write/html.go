package write

import (
	"bufio"
	"embed"
	"encoding/base64"
	"html/template"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/icon"
	"github.com/unscripted-project/unscripted/analyzer/message"
)

//go:embed html
var htmlFiles embed.FS

// templates holds them for each language that has been needed.
var templates sync.Map

func templatesIn(language message.Language) *template.Template {
	parsed, isParsed := templates.Load(language)
	if !isParsed {
		words := message.Printer{Language: language, OnWeb: true}
		parsed, _ = templates.LoadOrStore(language, template.Must(template.New("").Funcs(template.FuncMap{
			"say":        words.InTemplate,
			"worded":     words.Say,
			"sentences":  func(all []string) string { return Sentences(words, all...) },
			"lang":       func() message.Language { return language },
			"join":       strings.Join,
			"names":      Names,
			"cellClass":  cellClass,
			"dataURL":    dataURL,
			"smallPrint": Outline.smallPrint,
		}).ParseFS(htmlFiles, "html/*")))
	}
	return parsed.(*template.Template)
}

// HTML writes one file that loads nothing and runs no script.
func (o Outline) HTML(w io.Writer) error {
	o.Tables = o.tables(1000)
	if o.Site != nil {
		o.Tables = slices.DeleteFunc(o.Tables, func(t Table) bool { return t.Brief }) // the list of pages says the same
	}
	out := bufio.NewWriter(w)
	if err := templatesIn(o.Words.Lang()).ExecuteTemplate(printableWriter{out}, "outline.html", o); err != nil {
		return err
	}
	return out.Flush()
}

// A printableWriter defuses text, since the file may be shown in a terminal too. A template writes no part of a character.
type printableWriter struct{ out *bufio.Writer }

func (w printableWriter) Write(text []byte) (int, error) {
	for line := range strings.Lines(string(text)) {
		content, isWhole := strings.CutSuffix(line, "\n")
		content = phrase.Printable(content)
		if isWhole {
			content += "\n"
		}
		if _, err := w.out.WriteString(content); err != nil {
			return 0, err
		}
	}
	return len(text), nil
}

// dataURL returns the source for an img element, in which an SVG runs no script and loads nothing.
// It is empty for bytes that are no picture.
func dataURL(data []byte) template.URL {
	mediaType := icon.MediaType(data)
	if mediaType == "" {
		return ""
	}
	return template.URL("data:" + mediaType + ";base64," + base64.StdEncoding.EncodeToString(data))
}

// ByTone joins the groups that have one verdict, whatever their reasons.
func (v Verdicts) ByTone() (joined []Verdict) {
	for _, group := range v.Groups {
		if last := len(joined) - 1; last >= 0 && joined[last].Tone == group.Tone {
			joined[last].Names = slices.Concat(joined[last].Names, group.Names)
		} else {
			joined = append(joined, Verdict{Tone: group.Tone, Names: group.Names})
		}
	}
	return joined
}

// StripHeight is that of the strips into which a picture is cut, so that each fits a screen or a sheet.
func (p *Picture) StripHeight() int {
	const tallest = 1000
	strips := (p.Height + tallest - 1) / tallest
	return (p.Height + strips - 1) / strips
}

// Strips returns the top edge of the first strip, and of those with a mark.
func (p *Picture) Strips() []int {
	const most = 6
	edges := []int{0}
	for _, mark := range p.Marks {
		for _, y := range []int{mark.Min.Y, mark.Max.Y - 1} {
			edges = append(edges, y-y%p.StripHeight())
		}
	}
	slices.Sort(edges)
	edges = slices.Compact(edges)
	return edges[:min(len(edges), most)]
}
