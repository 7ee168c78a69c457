package write

import (
	"cmp"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/unscripted-project/unscripted/analyzer/message"
)

// A Table has plain text in its cells.
type Table struct {
	Title, Note string
	Head        []string
	Rows        [][]string
	// Brief shows its first rows in the terminal too, where a short first cell becomes the row's label.
	Brief bool

	// tags holds the tones of cells, by row and column.
	tags map[[2]int]Tone
}

// NewTable returns one without rows.
func NewTable(words message.Printer, title message.Message, head ...message.Message) Table {
	t := Table{Title: words.Say(title)}
	for _, name := range head {
		t.Head = append(t.Head, words.Say(name))
	}
	return t
}

// MaxRows is how long a table gets in Markdown.
const MaxRows = 50

// Add appends a row.
func (t *Table) Add(cells ...string) { t.Rows = append(t.Rows, cells) }

// Tag shows a cell of the last row in a tone, where "" is good news.
func (t *Table) Tag(column int, tone Tone) {
	if t.tags == nil {
		t.tags = map[[2]int]Tone{}
	}
	t.tags[[2]int{len(t.Rows) - 1, column}] = tone
}

// ClassOf returns the HTML class of a cell's tone, or "" if it has none.
func (t Table) ClassOf(row, column int) Tone {
	if tone, isTagged := t.tags[[2]int{row, column}]; isTagged {
		return cmp.Or(tone, "good")
	}
	return ""
}

// First cuts the table to n rows, and says so.
func (t Table) First(words message.Printer, n int) Table {
	if len(t.Rows) > n {
		note := message.New("write.first-rows", "The first {n} of {total}; the JSON report has them all.")
		t.Note = Sentences(words, t.Note, words.Say(note.Int("n", n).Int("total", len(t.Rows))))
		t.Rows = t.Rows[:n]
	}
	return t
}

// tables returns those that have rows, each cut to n.
func (o Outline) tables(n int) (tables []Table) {
	for _, t := range o.Tables {
		if len(t.Rows) > 0 {
			tables = append(tables, t.First(o.Words, n))
		}
	}
	return tables
}

// IsWide reports that a phone has no room for the columns side by side, so that HTML gives each cell a line there.
func (t Table) IsWide() bool {
	const room, enoughToWrap = 42, 20
	needed := 0
	for column, head := range t.Head {
		widest := longestWord(head)
		for _, row := range t.Rows {
			if column < len(row) {
				widest = max(widest, longestWord(row[column]), min(ansi.StringWidth(row[column]), enoughToWrap))
			}
		}
		needed += widest + 1
	}
	return len(t.Head) > 1 && needed > room
}

func longestWord(text string) (width int) {
	for word := range strings.FieldsSeq(text) {
		for _, piece := range unbreakable(word) {
			width = max(width, ansi.StringWidth(piece))
		}
	}
	return width
}

// cellClass tells HTML which cells stay on one line, and which hold an address that is too long to stay whole.
func cellClass(cell string) string {
	switch {
	case ansi.StringWidth(cell) <= 14:
		return "short"
	case longestWord(cell) > 40:
		return "long"
	}
	return ""
}
