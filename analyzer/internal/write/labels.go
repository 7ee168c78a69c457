package write

import "github.com/unscripted-project/unscripted/analyzer/message"

var toneLabels = map[Tone]message.Message{
	Critical:   message.New("write.critical", "critical"),
	Warning:    message.New("write.warning", "warning"),
	Info:       message.New("write.info", "info"),
	"eligible": message.New("write.eligible", "eligible"),
	"limited":  message.New("write.limited", "limited"),
	"excluded": message.New("write.excluded", "excluded"),
	"unknown":  message.New("write.unknown", "unknown"),
}

// Label names a severity or a verdict.
func (t Tone) Label() message.Message {
	if label, isKnown := toneLabels[t]; isKnown {
		return label
	}
	return message.Verbatim(string(t))
}

// What both a terminal and Markdown say.
var (
	enginesTitle     = message.New("write.engines", "Engines")
	findingsTitle    = message.New("write.findings", "Findings")
	urgentTitle      = message.New("write.fix-first", "What to fix first")
	gapsTitle        = message.New("write.gaps", "What this report does not cover")
	fixLabel         = message.New("write.fix-label", "Fix:")
	pagesLabel       = message.New("write.pages-label", "Pages:")
	lineToChange     = message.New("write.line-to-change", "The line to change is {line}.")
	furtherQuestions = message.New("write.further-questions", "Further questions, which the HTML and CSV reports show: {n}")
	quotation        = message.New("write.quotation", "{page}: “{passage}”")
)

// Sentences joins those that are worded already, and leaves out empty ones.
func Sentences(words message.Printer, sentences ...string) string {
	return words.Say(message.Sentences(message.Each(sentences)...))
}

// closed puts a full stop after a title.
func closed(words message.Printer, title string) string {
	return words.Say(message.New("write.closed", "{title}.").Text("title", title))
}
