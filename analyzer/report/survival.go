package report

import (
	"strconv"
	"strings"
)

// Survival is the share of the rendered main text that is also in the served HTML.
type Survival struct {
	// Score runs from 0 to 100, rounded down. It is nil when there is nothing to measure, and Reason says why.
	Score  *int   `json:"score" jsonschema:"nullable,minimum=0,maximum=100"`
	Reason string `json:"reason,omitempty"`
	// ServedChars of MainChars make the score. Spaces and punctuation are not counted.
	ServedChars int `json:"served_chars"`
	MainChars   int `json:"main_chars"`
}

// A Passage is a block of text as a reader sees it.
type Passage struct {
	Text   string        `json:"text"`
	Region Region        `json:"region"`
	Status PassageStatus `json:"status"`
	// MissingChars is how much of it is not in the served HTML.
	MissingChars int `json:"missing_chars,omitzero"`
	// ServedText is what the served HTML has in place of a changed passage.
	ServedText string `json:"served_text,omitempty"`
	// Cause is set for a scripted or changed passage.
	Cause *Cause `json:"cause,omitempty"`
	// Heading is the nearest heading above a lost passage, and Selector picks its element in the rendered page.
	Heading  string `json:"heading,omitempty"`
	Selector string `json:"selector,omitempty"`
	// Needs is set if only a visitor gets the passage, and says what they do for it.
	Needs Need `json:"needs,omitempty"`
	// UncrawledChars is how much of it a crawler that renders does not get.
	UncrawledChars int `json:"uncrawled_chars,omitzero"`
}

// A Need is something that a visitor does and no crawler.
type Need string

// The needs.
const (
	// NeedsInput is a move of the pointer, a key, a touch or a turn of the wheel.
	NeedsInput  Need = "input"
	NeedsScroll Need = "scroll"
	NeedsClick  Need = "click"
)

// A Region is the part of the page that a passage belongs to. Only Main counts for the score.
type Region string

// The regions.
const (
	Main       Region = "main"
	Navigation Region = "navigation"
	Overlay    Region = "overlay"
	Hidden     Region = "hidden"
)

// A PassageStatus says on which side a passage was found.
type PassageStatus string

// The statuses of a passage.
const (
	Served PassageStatus = "served"
	// Changed replaces a served passage that is nearly the same.
	Changed PassageStatus = "changed"
	// Scripted is only in the rendered page.
	Scripted PassageStatus = "scripted"
	// Removed is only in the served HTML.
	Removed PassageStatus = "removed"
)

// Lost reports whether the passage is main content that a crawler without JavaScript does not get in full.
func (p Passage) Lost() bool {
	return p.Region == Main && (p.Status == Scripted || p.Status == Changed)
}

// A Cause is the response that carried a passage's text.
type Cause struct {
	Kind CauseKind `json:"kind"`
	// Method and URL are empty if the kind is unknown.
	Method string `json:"method"`
	URL    string `json:"url"`
	// Source is the line that made the request or holds the text, if a source map tells it.
	Source Source `json:"source,omitzero"`
}

// A Source is a line of the site's code as it was written. The zero value is an unknown one.
type Source struct {
	// File is relative to the project, as far as the source map says.
	File string `json:"file"`
	Line int    `json:"line"`
}

// String returns file:line, or "".
func (s Source) String() string {
	if s.File == "" {
		return ""
	}
	return s.File + ":" + strconv.Itoa(s.Line)
}

func (c Cause) withoutQuery() Cause {
	c.URL, _, _ = strings.Cut(c.URL, "?")
	return c
}

// A CauseKind is a way in which text reaches a page.
type CauseKind string

// The kinds of cause.
const (
	FromAPI    CauseKind = "api"
	FromScript CauseKind = "script"
	// FromFrame is another HTML document: a frame, or the page to which a script moved the browser.
	FromFrame CauseKind = "frame"
	// FromEmbedded is JSON, an inline script, a template or an attribute in the served HTML.
	FromEmbedded CauseKind = "embedded"
	// FromUnknown means that no response holds the text, so a script computed or decoded it.
	FromUnknown CauseKind = "unknown"
)

// A Loss is the main text that one group of causes keeps from crawlers. Its URL has no query, and a * where their paths differ.
type Loss struct {
	Cause
	Passages int `json:"passages"`
	// Share is the percentage of the main text, to one decimal.
	Share float64 `json:"share"`
}

// An Expectation is a text that should be in the served HTML.
type Expectation struct {
	Text   string `json:"text"`
	Served bool   `json:"served"`
	// Rendered reports that the rendered page has it.
	Rendered bool `json:"rendered"`
}

// A Screenshot is the rendered page from its top, without images and web fonts.
type Screenshot struct {
	JPEG   []byte `json:"jpeg"`
	Width  int    `json:"width"`
	Height int    `json:"height"`
	Marks  []Mark `json:"marks"`
}

// A Mark is where a lost passage is in the screenshot, in pixels.
type Mark struct {
	// Passage is its index in the report's passages.
	Passage int `json:"passage"`
	X       int `json:"x"`
	Y       int `json:"y"`
	Width   int `json:"width"`
	Height  int `json:"height"`
}
