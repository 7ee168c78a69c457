package write

import (
	"io"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
)

const textWidth = 80

var (
	plain  = lipgloss.NewStyle()
	bold   = plain.Bold(true)
	faint  = plain.Faint(true)
	green  = bold.Foreground(lipgloss.Green)
	yellow = bold.Foreground(lipgloss.Yellow)
	red    = bold.Foreground(lipgloss.Red)
)

var styles = map[Tone]lipgloss.Style{
	Critical: red, Warning: yellow, Info: faint, "": green,
	"excluded": red, "limited": yellow, "unknown": bold, "eligible": green,
}

// A terminal lays out text. Whatever may come from a page goes through paragraph, which defuses it.
type terminal struct{ strings.Builder }

func (t *terminal) blank() { t.WriteByte('\n') }

// paragraph wraps text, with lead before its first line and as much space before the others.
func (t *terminal) paragraph(lead string, style lipgloss.Style, text string) {
	indent := strings.Repeat(" ", ansi.StringWidth(lead))
	for line := range strings.SplitSeq(wrap(phrase.Printable(text), textWidth-len(indent)), "\n") {
		t.WriteString(lead + style.Render(line) + "\n")
		lead = indent
	}
}

// wrap breaks lines at spaces only, so that a flag or an address can be copied. Text without spaces is cut to fit.
func wrap(text string, width int) string {
	var out strings.Builder
	used := 0
	for word := range strings.FieldsSeq(text) {
		if used > 0 && used+1+ansi.StringWidth(word) > width {
			out.WriteByte('\n')
			used = 0
		} else if used > 0 {
			out.WriteByte(' ')
			used++
		}
		if !strings.Contains(word, "://") {
			word = ansi.Hardwrap(word, width, false)
		}
		out.WriteString(word)
		used += ansi.StringWidth(word[strings.LastIndexByte(word, '\n')+1:])
	}
	return out.String()
}

// label returns a lead of a fixed width.
func label(style lipgloss.Style, word string) string {
	const width = 10
	word = ansi.Truncate(phrase.Printable(word), width-1, "")
	return "  " + style.Render(word) + strings.Repeat(" ", width-ansi.StringWidth(word))
}

var underLabel = label(plain, "")

func (t *terminal) heading(text string) {
	t.blank()
	t.paragraph("", bold, text)
}

// flush keeps the colours only if w is a terminal.
func (t *terminal) flush(w io.Writer) error {
	_, err := lipgloss.Fprint(w, t.String())
	return err
}
