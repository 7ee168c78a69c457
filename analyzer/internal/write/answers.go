package write

import (
	"github.com/charmbracelet/x/ansi"

	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/message"
)

// An Answer is a question, with the passages that match it.
type Answer struct {
	Question, Label, Note string
	Tone                  Tone
	Quotes                []Quote
}

// A Quote is a passage of a page.
type Quote struct {
	Text, Heading string
	Page          Link
	Remarks       []string
}

// Start is as much of the text as a terminal or a pull request has room for.
func (q Quote) Start() string {
	const width = 400
	return ansi.Truncate(phrase.Printable(q.Text), width, "…")
}

func (q Quote) withPage() message.Message {
	return quotation.Text("page", q.Page.Name).Text("passage", q.Start())
}

// answers gives the best passage of each, or all of them if there are few questions.
func (t *terminal) answers(answers []Answer) {
	const shown, few = 25, 3
	for _, answer := range answers[:min(len(answers), shown)] {
		t.blank()
		t.paragraph(t.label(styles[answer.Tone], answer.Label), bold, answer.Question)
		if answer.Note != "" {
			t.paragraph(t.indent(), faint, answer.Note)
		}
		for i, quote := range answer.Quotes {
			if i > 0 && len(answers) > few {
				break
			}
			t.paragraph(t.indent(), plain, t.Say(quote.withPage()))
			for _, remark := range quote.Remarks {
				t.paragraph(t.indent(), yellow, remark)
			}
		}
	}
	if more := len(answers) - shown; more > 0 {
		t.blank()
		t.paragraph("  ", faint, t.Say(furtherQuestions.Int("n", more)))
	}
}

func (m *markdown) answers(answers []Answer) {
	if len(answers) > 0 {
		m.heading(message.New("write.questions", "Questions"))
	}
	for _, answer := range answers[:min(len(answers), MaxRows)] {
		m.block("### %s", answer.Question)
		m.block("**%s** %s", answer.Label, answer.Note)
		for _, quote := range answer.Quotes {
			m.line("- %s", m.Say(quote.withPage()))
			for _, remark := range quote.Remarks {
				m.line("  - %s", remark)
			}
		}
		m.line("")
	}
	if more := len(answers) - MaxRows; more > 0 {
		m.block("%s", m.Say(furtherQuestions.Int("n", more)))
	}
}
