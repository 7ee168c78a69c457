package report

import "fmt"

// A RobotsHint points out something in a robots.txt, or in a question about one, that was probably not meant.
type RobotsHint struct {
	Kind HintKind `json:"kind"`
	// Line counts from 1. It is left out if the hint is about the crawler that was asked for.
	Line int `json:"line,omitzero"`
	// Text is the line or the name, as it was written.
	Text string `json:"text"`
	// Meant holds the rules or the crawlers that were probably meant, if any is known.
	Meant []string `json:"meant,omitempty"`
	// Message says in sentences what is wrong, and what to write.
	Message string `json:"message"`
}

// A HintKind is a kind of slip.
type HintKind string

// The kinds of slip.
const (
	MisspeltRule HintKind = "misspelt_rule"
	// IgnoredRule is spelt well and has no effect, like Noindex or a rule before any User-agent.
	IgnoredRule     HintKind = "ignored_rule"
	MisspeltCrawler HintKind = "misspelt_crawler"
	UnknownCrawler  HintKind = "unknown_crawler"
)

// String returns the likes of "line 2 (Noindex: /a): …", safe for a terminal.
func (h RobotsHint) String() string {
	if h.Line == 0 {
		return Printable(h.Message)
	}
	return Printable(fmt.Sprintf("line %d (%s): %s", h.Line, h.Text, h.Message))
}
