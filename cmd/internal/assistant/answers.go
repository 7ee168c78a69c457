package assistant

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/cmd/internal/gate"
)

// fit shortens an answer to some 2,000 tokens, and returns it as JSON.
func fit(a answer) string {
	const longest = 8000
	for {
		text, _ := json.Marshal(a)
		if len(text) <= longest || !a.shorten() {
			return string(text)
		}
	}
}

// An abridged answer counts what it leaves out of its lists, each of which has its most important items first.
type abridged struct {
	LeftOut map[string]int `json:"left_out,omitempty" jsonschema:"how many items were cut from the end of each list"`
}

// cut drops the last quarter of a list that has more than least items, and reports whether it did.
func cut[T any](a *abridged, name string, list *[]T, least int) bool {
	keep := max(least, len(*list)*3/4)
	if keep >= len(*list) {
		return false
	}
	if a.LeftOut == nil {
		a.LeftOut = map[string]int{}
	}
	a.LeftOut[name] += len(*list) - keep
	*list = (*list)[:keep]
	return true
}

func excerpt(text string, width int) string {
	return ansi.Truncate(report.Printable(text), width, "…")
}

// A wording gives a report's sentences as a reader without a command line needs them.
type wording struct{ message.Printer }

func wordingOf(document report.Document) wording {
	return wording{report.Reader{OnWeb: true}.Printer(document)}
}

func (w wording) of(english string) string { return forAssistant(english, w.Of(english)) }

func (w wording) all(english []string) (all []string) {
	for _, text := range english {
		all = append(all, w.of(text))
	}
	return all
}

// quotedIn rewords the report's sentences within a gate's. The longest go first, since one may hold another.
func (w wording) quotedIn(english string) string {
	text := english
	for _, sentence := range slices.SortedFunc(maps.Keys(w.Stored), func(a, b string) int { return len(b) - len(a) }) {
		if strings.Contains(text, sentence) {
			text = strings.ReplaceAll(text, sentence, w.Of(sentence))
		}
	}
	return forAssistant(english, text)
}

func wordedError(err error) error {
	text := message.Printer{OnWeb: true}.Say(message.OfError(err))
	return errors.New(forAssistant(err.Error(), strings.Replace(text, "--from: ", "from: ", 1)))
}

// forAssistant adds what this server offers in place of the flags with which a command line claims a site.
func forAssistant(onCommandLine, onWeb string) string {
	const ownSite = "; if the site is the user's, they can name it as their own in this server's set-up, as in docs/fix.md"
	if strings.Contains(onCommandLine, "--owner") || strings.Contains(onCommandLine, "--allow-net") {
		return strings.TrimSuffix(excerpt(onWeb, 400), ".") + ownSite
	}
	return excerpt(onWeb, 500)
}

type finding struct {
	ID       string          `json:"id"`
	Severity report.Severity `json:"severity"`
	Title    string          `json:"title"`
	Evidence []string        `json:"evidence,omitempty"`
	Fix      string          `json:"fix"`
	Source   report.Source   `json:"source,omitzero"`
	Pages    int             `json:"pages,omitzero"`
}

func (w wording) findings(found []report.Finding) []finding {
	const mostEvidence = 2
	all := []finding{}
	for _, f := range found {
		all = append(all, finding{
			ID: f.ID, Severity: f.Severity, Title: excerpt(w.Of(f.Title), 300), Fix: w.of(f.Fix), Source: f.Source, Pages: f.Pages,
			Evidence: w.all(f.Evidence[:min(len(f.Evidence), mostEvidence)]),
		})
	}
	return all
}

// gateResult is nil in an answer to a question without gates.
type gateResult struct {
	Pass     bool     `json:"pass"`
	Failures []string `json:"failures,omitempty"`
	// Unmatched holds the patterns that match no page.
	Unmatched []string `json:"unmatched,omitempty"`
}

func (w wording) gateResult(result gate.Result) *gateResult {
	const most = 10
	words := func(problems []gate.Problem) (lines []string) {
		for problem := range slices.Values(problems[:min(len(problems), most)]) {
			problem.Flag = ""
			line := w.quotedIn(problem.String())
			if problem.Source.File != "" {
				line += " (see " + problem.Source.String() + ")"
			}
			lines = append(lines, line)
		}
		return lines
	}
	return &gateResult{Pass: len(result.Failures) == 0, Failures: words(result.Failures), Unmatched: words(result.Unmatched)}
}
