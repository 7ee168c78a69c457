package report

import (
	"slices"

	"github.com/unscripted-project/unscripted/analyzer/internal/write"
	"github.com/unscripted-project/unscripted/analyzer/message"
)

// A Finding is something to fix, with its proof.
type Finding struct {
	// ID names the check, and never changes.
	ID string `json:"id"`
	// Subject tells apart the findings of one check, and is the same from run to run.
	Subject  string   `json:"subject,omitempty"`
	Severity Severity `json:"severity"`
	Grade    Grade    `json:"grade"`
	Title    string   `json:"title"`
	// Consequence says in plain words why it matters.
	Consequence string   `json:"consequence"`
	Evidence    []string `json:"evidence"`
	Fix         string   `json:"fix"`
	// Source is the line to change, if a source map tells it.
	Source Source `json:"source,omitzero"`
	// Pages is how many pages of a crawl have it.
	Pages int `json:"pages,omitzero"`
	// URLs holds them all, the gravest first.
	URLs []string `json:"urls,omitempty"`
}

// A Severity is how much a finding matters.
type Severity string

// The severities.
const (
	Critical Severity = "critical"
	Warning  Severity = "warning"
	Info     Severity = "info"
)

func (s Severity) rank() int { return slices.Index([]Severity{Info, Warning, Critical}, s) }

// AtLeast reports whether s is as grave as other, or graver.
func (s Severity) AtLeast(other Severity) bool { return s.rank() >= other.rank() }

// A Grade is the kind of evidence that a check rests on.
type Grade string

// The grades.
const (
	// VendorRule is behaviour that an engine's vendor documents.
	VendorRule Grade = "vendor_rule"
	// Measured is a difference between the served and the rendered page.
	Measured Grade = "measured"
	// Advice helps a machine to understand the page, but has no measured effect on citations.
	Advice Grade = "advice"
)

var gradeNames = map[Grade]message.Message{
	VendorRule:     message.New("page.grade-vendor", "vendor rule"),
	Measured:       message.New("page.grade-measured", "measured"),
	Advice:         message.New("page.grade-advice", "advice"),
	DisclosureRule: message.New("page.grade-disclosure", "disclosure rule"),
	ModelJudged:    message.New("page.grade-model", "model-judged"),
}

func outlineFindings(words message.Printer, findings []Finding) (shown []write.Finding) {
	for _, f := range findings {
		shown = append(shown, write.Finding{
			ID: f.ID, Grade: words.Say(gradeNames[f.Grade]), Severity: write.Tone(f.Severity), PageCount: f.Pages,
			Title: legible(words.Of(f.Title)), Consequence: words.Of(f.Consequence), Fix: words.Of(f.Fix),
			Evidence:      textsOf(words.OfAll(f.Evidence), legible),
			RepeatsLosses: f.ID == "scripted-text" && f.Pages == 0,
		})
	}
	return shown
}
