package write

import (
	"io"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/message"
)

// Markdown writes a document for a pull request or an assistant.
func (o Outline) Markdown(w io.Writer) error {
	m := markdown{Printer: o.Words}
	m.headline(o)
	for _, note := range o.Caveats {
		m.block("> %s", note)
	}
	engines := NewTable(o.Words, enginesTitle,
		message.New("write.engine", "Engine"), message.New("write.verdict", "Verdict"), message.New("write.why", "Why"))
	engines.Note = o.Verdicts.Note
	for _, group := range o.Verdicts.Groups {
		engines.Add(strings.Join(group.Names, ", "), m.Say(group.Tone.Label()), Sentences(o.Words, group.Reasons...))
	}
	m.table(engines)
	if o.Site != nil {
		m.site(o)
	}
	m.findings(o.Findings)
	m.answers(o.Answers)
	m.losses(o)
	if o.Site != nil {
		m.table(o.Site.table(o.Words, MaxRows))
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

func (m *markdown) losses(o Outline) {
	lost := NewTable(o.Words, message.New("write.not-served", "Not in the served HTML"),
		message.New("write.passage", "Passage"), message.New("write.served-instead", "Served instead"),
		message.New("write.source", "From"), message.New("write.where", "Where"))
	if len(o.Losses) > MaxRows {
		lost.Note = m.Say(message.New("write.longest-rows", "The longest {n} of {total}; the JSON report has them all.").Int("n", MaxRows).
			Int("total", len(o.Losses)))
	}
	for _, loss := range o.gravestLosses(MaxRows) {
		lost.Add(phrase.Excerpt(loss.Text), phrase.Excerpt(loss.Served), loss.From, loss.Place)
	}
	m.table(lost)
}

func (m *markdown) heading(title message.Message) { m.block("## %s", m.Say(title)) }

func (m *markdown) headline(o Outline) {
	switch {
	case o.Score == nil:
		m.block("# %s: %s", o.Name, o.Subject)
		m.block("**%s** %s", closed(o.Words, o.Headline), o.Meaning)
		return
	case o.Score.Value == nil || o.Score.IsSecondary:
		m.block("# %s", o.Headline)
	default:
		first, size := utf8.DecodeRuneInString(o.Headline)
		headline := string(unicode.ToLower(first)) + o.Headline[size:]
		if m.Lang() == message.Japanese {
			headline = o.Headline // only a name can have a capital there
		}
		m.block("# %s", m.Say(message.New("write.score-headline", "Survival {score}: {headline}").Text("score", o.Score.Label).
			Text("headline", headline)))
	}
	m.block("%s", o.Score.Address)
	m.block("%s", o.Meaning)
}

// A markdown is a document being written. Whatever may come from a page must be an argument, never part of a format.
type markdown struct {
	strings.Builder
	message.Printer
}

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
		m.heading(urgentTitle)
		for _, f := range o.Urgent.Findings {
			m.line("1. **%s** %s", closed(o.Words, f.Title), f.Fix)
		}
		m.line("")
	}
	if len(o.Site.Gaps) > 0 {
		m.heading(gapsTitle)
	}
	for _, gap := range o.Site.Gaps {
		m.block("> %s", gap)
	}
}

func (m *markdown) findings(findings []Finding) {
	if len(findings) > 0 {
		m.heading(findingsTitle)
	}
	for _, f := range findings {
		m.block("### %s", f.Title)
		if m.OnWeb {
			m.block("**%s** · %s", m.Say(f.Severity.Label()), f.Grade)
		} else {
			m.block("**%s** · %s · %s", m.Say(f.Severity.Label()), f.Grade, f.ID)
		}
		m.block("%s", f.Consequence)
		for _, evidence := range f.Evidence {
			m.line("- %s", evidence)
		}
		m.block("\n**%s** %s", m.Say(fixLabel), f.Fix)
		if f.Line != "" {
			m.block("%s", m.Say(lineToChange.Text("line", f.Line)))
		}
		if len(f.Pages) > 1 {
			m.block("**%s** %s", m.Say(pagesLabel), Names(f.Pages))
		}
	}
}
