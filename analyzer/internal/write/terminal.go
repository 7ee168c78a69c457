package write

import (
	"io"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/message"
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
type terminal struct {
	strings.Builder
	message.Printer
}

func (t *terminal) blank() { t.WriteByte('\n') }

// paragraph wraps text, with lead before its first line and as much space before the others.
func (t *terminal) paragraph(lead string, style lipgloss.Style, text string) {
	indent := strings.Repeat(" ", ansi.StringWidth(lead))
	for line := range strings.SplitSeq(wrap(phrase.Printable(text), textWidth-len(indent)), "\n") {
		t.WriteString(lead + style.Render(line) + "\n")
		lead = indent
	}
}

// label returns a lead that is wide enough for every severity and verdict in the reader's language.
func (t *terminal) label(style lipgloss.Style, word string) string {
	width := 0
	for _, label := range toneLabels {
		width = max(width, ansi.StringWidth(t.Say(label))+2)
	}
	word = ansi.Truncate(phrase.Printable(word), width-1, "")
	return "  " + style.Render(word) + strings.Repeat(" ", width-ansi.StringWidth(word))
}

func (t *terminal) toneLabel(tone Tone) string { return t.label(styles[tone], t.Say(tone.Label())) }

// indent is the lead of what stands under a label.
func (t *terminal) indent() string { return t.label(plain, "") }

func (t *terminal) heading(text string) {
	t.blank()
	t.paragraph("", bold, text)
}

// flush keeps the colours only if w is a terminal.
func (t *terminal) flush(w io.Writer) error {
	_, err := lipgloss.Fprint(w, t.String())
	return err
}
