package report

import (
	"cmp"
	"math"
	"net/url"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/internal/write"
	"github.com/unscripted-project/unscripted/analyzer/message"
)

// An Audit is what the report of every audit begins with.
type Audit struct {
	SchemaVersion int `json:"schema_version"`
	// Version is the program's.
	Version    string    `json:"version"`
	Kind       string    `json:"kind"`
	AnalyzedAt time.Time `json:"analyzed_at"`
	DurationMS int64     `json:"duration_ms"`
	URL        string    `json:"url"`
	// From is the folder that stood in for the site.
	From string `json:"from,omitempty"`
	// Outcome is Analyzed if the site could be audited, and else that of its first page.
	Outcome Outcome `json:"outcome"`
	Reason  string  `json:"reason,omitempty"`
	// Incomplete reports that the audit ended before its work was done.
	Incomplete       bool   `json:"incomplete"`
	IncompleteReason string `json:"incomplete_reason,omitempty"`

	Bot      Bot       `json:"bot"`
	Findings []Finding `json:"findings"`
	// NotChecked says what is left out of this report, and why.
	NotChecked []string `json:"not_checked"`
	Worded
}

// Head returns the part that all audits have.
func (a *Audit) Head() *Audit { return a }

// A Sitemap is a file that robots.txt or an index names, or that was found in its usual place.
type Sitemap struct {
	URL     string `json:"url"`
	Entries int    `json:"entries"`
	// Problem says why it was not read, or not whole. Broken reports that this is the file's fault.
	Problem string `json:"problem,omitempty"`
	Broken  bool   `json:"broken,omitzero"`
}

// begin returns an outline with what all audits show. The headline stands unless the site could not be audited.
func (a *Audit) begin(words message.Printer, name, headline, meaning string) write.Outline {
	o := write.Outline{
		Name: name, Subject: a.URL, At: a.AnalyzedAt, Headline: headline, Meaning: meaning, Findings: outlineFindings(words, a.Findings),
	}
	if len(a.Findings) > 0 && a.Findings[0].Severity != Info {
		o.Tone = o.Findings[0].Severity
	}
	if a.Outcome != Analyzed {
		title := or(outcomeTitles[a.Outcome], message.New("audit.not-audited", "The site was not audited"))
		o.Headline, o.Meaning, o.Tone = words.Say(title), words.Sentence(words.Of(a.Reason)), write.Critical
	} else if a.Incomplete {
		caveat := message.New("audit.incomplete", "Incomplete: {reason}.").Text("reason", words.Of(a.IncompleteReason))
		o.Caveats, o.Tone = []string{words.Say(caveat)}, cmp.Or(o.Tone, write.Warning)
	}
	for _, part := range a.NotChecked {
		o.Caveats = append(o.Caveats, legible(words.Sentence(words.Of(part))))
	}
	o.Small = []string{words.Say(a.took())}
	return o
}

func (a *Audit) took() message.Message {
	const twoMinutes = 120_000
	if a.DurationMS >= twoMinutes {
		return message.New("audit.took-minutes", "Unscripted {version} took {n} min.").Text("version", a.Version).
			Number("n", math.Round(seconds(a.DurationMS)/60))
	}
	return message.New("audit.took", "Unscripted {version} took {n} s.").Text("version", a.Version).Number("n", seconds(a.DurationMS))
}

// short writes an address on the audited host as its path alone.
func (a *Audit) short(address string) string { return shortened(address, a.URL) }

// readable is short with a name in other letters as people wrote it.
func (a *Audit) readable(address string) string {
	u, err := url.Parse(address)
	if own, ownErr := url.Parse(a.URL); err == nil && ownErr == nil && weburl.WithoutWWW(u.Host) == weburl.WithoutWWW(own.Host) {
		address = u.RequestURI()
	}
	return phrase.Excerpt(phrase.Unescaped(address))
}
