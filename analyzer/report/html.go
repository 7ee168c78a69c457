package report

import (
	"bytes"
	"embed"
	"encoding/base64"
	"html/template"
	"io"
	"math"
	"slices"
	"strings"
	"sync"
)

//go:embed html
var htmlFiles embed.FS

var htmlTemplates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"join":   strings.Join,
		"plural": plural,
		"grade":  func(g Grade) string { return gradeNames[g] },
	}).ParseFS(htmlFiles, "html/*"))
})

func (p *Page) writeHTML(w io.Writer) error {
	view := pageView{
		Page: p, ScoreSeverity: p.scoreSeverity(), Caveats: p.caveats(), Groups: p.engineGroups(), OptOuts: p.trainingOptOuts(),
		Picture: p.picture(), Details: p.details(), Small: append(p.provenance(), blindSpots),
	}
	view.Title, view.Meaning = p.headline()
	view.Rows, view.RowsLeftOut = p.sideBySide()
	for _, f := range p.Findings {
		if len(view.Top) < 3 && f.Severity != Info && !slices.ContainsFunc(view.Top, func(other Finding) bool { return other.ID == f.ID }) {
			view.Top = append(view.Top, f)
		}
	}
	return writeTemplate(w, "page.html", view)
}

func writeTemplate[T any](w io.Writer, name string, view T) error {
	var out strings.Builder
	if err := htmlTemplates().ExecuteTemplate(&out, name, view); err != nil {
		return err
	}
	// The file may be shown in a terminal too.
	for line := range strings.Lines(out.String()) {
		if _, err := io.WriteString(w, Printable(strings.TrimSuffix(line, "\n"))+"\n"); err != nil {
			return err
		}
	}
	return nil
}

type pageView struct {
	*Page
	Title, Meaning, OptOuts string
	ScoreSeverity           Severity
	Caveats, Small          []string
	Groups                  []engineGroup
	Top                     []Finding
	Picture                 *picture
	Rows                    []comparedRow
	RowsLeftOut             int
	Details                 []table
}

// A picture is the screenshot, cut into strips that fit a screen or a sheet.
type picture struct {
	*Screenshot
	Source      template.URL
	StripHeight int
	// Strips holds the top edge of the first strip, and of those with a mark.
	Strips []int
}

func (p *Page) picture() *picture {
	const maxStrips, tallest = 6, 1000
	shot := p.Screenshot
	if shot == nil || shot.Width <= 0 || shot.Height <= 0 || shot.Height > math.MaxInt32 {
		return nil
	}
	strips := (shot.Height + tallest - 1) / tallest
	pic := &picture{Screenshot: shot, StripHeight: (shot.Height + strips - 1) / strips, Strips: []int{0}}
	pic.Source = template.URL("data:image/jpeg;base64," + base64.StdEncoding.EncodeToString(shot.JPEG))
	for _, mark := range shot.Marks {
		for _, y := range []int{mark.Y, mark.Y + mark.Height - 1} {
			pic.Strips = append(pic.Strips, y-y%pic.StripHeight)
		}
	}
	slices.Sort(pic.Strips)
	pic.Strips = slices.Compact(pic.Strips)
	pic.Strips = pic.Strips[:min(len(pic.Strips), maxStrips)]
	return pic
}

// A comparedRow is a passage as a crawler and as a visitor read it, or else stands for several that both read alike.
type comparedRow struct {
	Passage
	From  string
	Alike int
}

// sideBySide returns the main text, with long stretches that are served cut down to their ends.
func (p *Page) sideBySide() (rows []comparedRow, leftOut int) {
	const mostRows = 150
	if p.Rendered == nil {
		return nil, 0
	}
	main := slices.DeleteFunc(slices.Clone(p.Passages), func(passage Passage) bool { return passage.Region != Main })
	for len(main) > 0 && len(rows) < mostRows {
		served := slices.IndexFunc(main, func(passage Passage) bool { return passage.Status != Served })
		if served < 0 {
			served = len(main)
		}
		if served > 4 {
			rows = append(rows, comparedRow{Passage: main[0]}, comparedRow{Passage: main[1]}, comparedRow{Alike: served - 3})
			main = main[served-1:]
		}
		rows, main = append(rows, comparedRow{Passage: main[0], From: p.causeOf(main[0])}), main[1:]
	}
	return rows, len(main)
}

// IsHTML reports whether a file begins as a report in [HTML] does.
func IsHTML(file io.Reader) bool {
	start, _ := io.ReadAll(io.LimitReader(file, 10_000))
	return bytes.Contains(start, []byte(" · Unscripted</title>\n<style>"))
}
