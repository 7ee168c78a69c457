package assistant

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/charmbracelet/x/ansi"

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

var flagAdvice = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^--[a-z-]+: | \(--[a-z][^)]*\)|[;,] [^;,.(]*(?:, [^;,.(]*)? --[a-z][^;()]*`)
})

// plain drops the advice about a flag from one of the analyzer's explanations, since an assistant has no command line.
func plain(text string) string {
	const ownSite = "; if the site is the user's, they can name it as their own in this server's set-up, as in docs/ci.md"
	return excerpt(flagAdvice().ReplaceAllStringFunc(text, func(advice string) string {
		if strings.Contains(advice, "--owner") || strings.Contains(advice, "--allow-net") {
			return ownSite
		}
		return ""
	}), 500)
}

func plainAll(texts []string) (all []string) {
	for _, text := range texts {
		all = append(all, plain(text))
	}
	return all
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

func findingsOf(found []report.Finding) []finding {
	const mostEvidence = 2
	all := []finding{}
	for _, f := range found {
		all = append(all, finding{
			ID: f.ID, Severity: f.Severity, Title: excerpt(f.Title, 300), Fix: plain(f.Fix), Source: f.Source, Pages: f.Pages,
			Evidence: plainAll(f.Evidence[:min(len(f.Evidence), mostEvidence)]),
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

func gateResultOf(result gate.Result) *gateResult {
	const most = 10
	words := func(problems []gate.Problem) (lines []string) {
		for problem := range slices.Values(problems[:min(len(problems), most)]) {
			line := plain(problem.String())
			if problem.Source.File != "" {
				line += " (see " + problem.Source.String() + ")"
			}
			lines = append(lines, line)
		}
		return lines
	}
	return &gateResult{Pass: len(result.Failures) == 0, Failures: words(result.Failures), Unmatched: words(result.Unmatched)}
}
