package write

import (
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
)

// Markdown writes a document for a pull request or an assistant.
func (o Outline) Markdown(w io.Writer) error {
	var m markdown
	m.headline(o)
	for _, note := range o.Caveats {
		m.block("> %s", note)
	}
	engines := Table{Title: "Engines", Note: o.Verdicts.Note, Head: []string{"Engine", "Verdict", "Why"}}
	for _, group := range o.Verdicts.Groups {
		engines.Add(strings.Join(group.Names, ", "), string(group.Tone), strings.Join(group.Reasons, " "))
	}
	m.table(engines)
	if o.Site != nil {
		m.site(o)
	}
	m.findings(o.Findings)
	m.answers(o.Answers)
	lost := Table{Title: "Not in the served HTML", Head: []string{"Passage", "Served instead", "From", "Where"}}
	if len(o.Losses) > MaxRows {
		lost.Note = fmt.Sprintf("The longest %d of %d; the JSON report has them all.", MaxRows, len(o.Losses))
	}
	for _, loss := range o.gravestLosses(MaxRows) {
		lost.Add(phrase.Excerpt(loss.Text), phrase.Excerpt(loss.Served), loss.From, loss.Place)
	}
	m.table(lost)
	if o.Site != nil {
		m.table(o.Site.table(MaxRows))
	}
	for _, t := range o.tables(MaxRows) {
		m.table(t)
	}
	if o.smallPrint() != "" {
		m.block("---")
		m.block("%s", o.smallPrint())
	}
	return m.flush(w)
}

func (m *markdown) headline(o Outline) {
	switch {
	case o.Score == nil:
		m.block("# %s: %s", o.Name, o.Subject)
		m.block("**%s.** %s", o.Headline, o.Meaning)
		return
	case o.Score.Value == nil || o.Score.IsSecondary:
		m.block("# %s", o.Headline)
	default:
		m.block("# Survival %s: %s", o.Score.Label, strings.ToLower(o.Headline[:1])+o.Headline[1:])
	}
	m.block("%s", o.Score.Address)
	m.block("%s", o.Meaning)
}

// A markdown is a document being written. Whatever may come from a page must be an argument, never part of a format.
type markdown struct{ strings.Builder }

func (m *markdown) line(format string, texts ...string) {
	for _, text := range texts {
		before, after, _ := strings.Cut(format, "%s")
		m.WriteString(before + escapeMarkdown(text))
		format = after
	}
	m.WriteString(format + "\n")
}

func (m *markdown) block(format string, texts ...string) { m.line(format+"\n", texts...) }

func (m *markdown) flush(w io.Writer) error {
	_, err := io.WriteString(w, strings.TrimSuffix(m.String(), "\n"))
	return err
}

var (
	markdownEscapes = strings.NewReplacer(
		`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "|", `\|`, "~",
		`\~`, "$", `\$`, "<", "&lt;", ">", "&gt;", "&", "&amp;")
	blockOpening = regexp.MustCompile(`^(\d*)([-+=#]|[.)] )`)
	// In a pull request, @name would notify someone and #1 would link to an issue.
	mention = regexp.MustCompile(`(^|\W)([@#])(\w)`)
)

func escapeMarkdown(text string) string {
	text = blockOpening.ReplaceAllString(markdownEscapes.Replace(strings.TrimSpace(phrase.Printable(text))), `$1\$2`)
	return mention.ReplaceAllString(text, "$1$2&#8203;$3")
}

func (m *markdown) table(t Table) {
	if len(t.Rows) == 0 {
		return
	}
	m.block("## %s", t.Title)
	row := strings.Repeat("| %s ", len(t.Head)) + "|"
	m.line(row, t.Head...)
	m.line(strings.Repeat("|---", len(t.Head)) + "|")
	for _, cells := range t.Rows {
		m.line(row, cells...)
	}
	m.line("")
	if t.Note != "" {
		m.block("%s", t.Note)
	}
}

func (m *markdown) site(o Outline) {
	if o.Urgent != nil && len(o.Urgent.Findings) > 0 {
		m.block("## What to fix first")
		for _, f := range o.Urgent.Findings {
			m.line("1. **%s.** %s", f.Title, f.Fix)
		}
		m.line("")
	}
	if len(o.Site.Gaps) > 0 {
		m.block("## What this report does not cover")
	}
	for _, gap := range o.Site.Gaps {
		m.block("> %s", gap)
	}
}

func (m *markdown) findings(findings []Finding) {
	if len(findings) > 0 {
		m.block("## Findings")
	}
	for _, f := range findings {
		m.block("### %s", f.Title)
		m.block("**%s** · %s · %s", string(f.Severity), f.Grade, f.ID)
		m.block("%s", f.Consequence)
		for _, evidence := range f.Evidence {
			m.line("- %s", evidence)
		}
		m.block("\n**Fix:** %s", f.Fix)
		if f.Line != "" {
			m.block("The line to change is %s.", f.Line)
		}
		if len(f.Pages) > 1 {
			m.block("**Pages:** %s", Names(f.Pages))
		}
	}
}
