// Package write lays out an outline as text, Markdown, HTML or CSV. It knows no kind of report.
// In each format, a page's text stays text.
package write

import (
	"fmt"
	"image"
	"slices"
	"strconv"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/message"
)

// An Outline is a report as people read it. Any part may be empty, and each format shows those that suit it.
type Outline struct {
	// Words is for the labels that a format adds. All else is worded already.
	Words message.Printer
	// Name is the kind of report, and Subject what it is about.
	Name, Subject string
	At            time.Time

	Headline, Meaning string
	Tone              Tone
	Caveats           []string
	// Score, if set, leads the report.
	Score *Score
	// Profile, if set, is how the HTML shows the whole report.
	Profile *Profile
	// Site is set for a report on many pages.
	Site *Site

	Verdicts Verdicts
	// Urgent holds the findings to fix first, for a report that is too long to begin with them all.
	Urgent   *Urgent
	Findings []Finding
	// Losses are in the page's order.
	Losses     []Loss
	Picture    *Picture
	Comparison Comparison
	Answers    []Answer
	// Chart is for HTML. One of the tables should have its numbers.
	Chart *Chart
	// Gallery takes the place of the tables in HTML.
	Gallery []Shelf
	Tables  []Table
	// Digest gives a terminal one line for what the other formats have a table for.
	Digest []Fact

	// Small is the small print. Disclaimer follows it, except in a terminal.
	Small               []string
	Disclaimer, Version string
	// Sheet is the CSV, with a row for each thing and whole values.
	Sheet Table
}

// A Tone is a colour: a severity, a verdict, or "" for good news.
type Tone string

// The tones of bad news.
const (
	Critical Tone = "critical"
	Warning  Tone = "warning"
	Info     Tone = "info"
)

// A Score is a page's share of text that is served.
type Score struct {
	// Value is nil if there is none, and Label is then empty.
	Value        *int
	Label        string
	IsUpperBound bool
	// IsSecondary reports that the headline is worse news, and goes before it.
	IsSecondary bool
	// Title and Address are those of the page that was scored, to which the subject may redirect.
	Title, Address string
}

// Figure is the value of a score that has one, with a sign if it is an upper bound.
func (s *Score) Figure() string {
	if s.IsUpperBound {
		return fmt.Sprint("≤", *s.Value)
	}
	return strconv.Itoa(*s.Value)
}

// Verdicts are those of the engines, in groups.
type Verdicts struct {
	Groups []Verdict
	Note   string
	// RepeatHeadline leaves them out of a terminal.
	RepeatHeadline bool
}

// A Verdict is shared by several engines, for the same reasons.
type Verdict struct {
	Tone           Tone
	Names, Reasons []string
}

// Urgent may hold no finding, which is then said.
type Urgent struct{ Findings []Finding }

// A Finding is something to fix.
type Finding struct {
	ID, Grade               string
	Severity                Tone
	Title, Consequence, Fix string
	Evidence                []string
	// RepeatsLosses leaves the evidence out of a terminal, where the lost texts stand above it.
	RepeatsLosses bool
	// Line is the line of source to change, and Anchor the finding's place in the report of a site.
	Line, Anchor string
	// Pages lists the PageCount pages that have it, if the report holds them.
	PageCount int
	Pages     []Link
}

// A Loss is an excerpt of text that is not served, with what is served in its place, where it comes from and where it stands.
type Loss struct {
	Text, Served, From, Place string
	// Line is the line of source, which From names too.
	Line string
	// Rank counts from 0, for the one that matters most.
	Rank int
}

func (o Outline) gravestLosses(n int) []Loss {
	return slices.DeleteFunc(slices.Clone(o.Losses), func(loss Loss) bool { return loss.Rank >= n })
}

// A Picture is a screenshot, with the places of lost text.
type Picture struct {
	JPEG          []byte
	Width, Height int
	Marks         []image.Rectangle
	// HasLosses reports that there is lost text, marked or not.
	HasLosses bool
}

// A Comparison is the main text, as a crawler and as a visitor read it.
type Comparison struct {
	Rows    []ComparedRow
	LeftOut int
	// HasThirdReader reports that a crawler which renders differs from a visitor, and gets a column.
	HasThirdReader bool
}

// A ComparedRow is a passage, or else stands for Alike passages that all read.
type ComparedRow struct {
	// Status is served, changed, scripted or removed.
	Status                        string
	Text, ServedText, From, Place string
	Alike                         int
	// IsUncrawled reports that a crawler which renders lacks some of it, and IsPartlyCrawled that it has most.
	IsUncrawled, IsPartlyCrawled bool
}

// A Shelf is a part of a gallery.
type Shelf struct {
	Title string
	Tone  Tone
	Tiles []Tile
}

// A Tile is one picture of a gallery.
type Tile struct {
	URL, Name, Size string
	ShownOn         []Link
	Thumbnail       []byte
	Reasons, Copies []string
}

// A Profile is a card of facts.
type Profile struct {
	Icon []byte
	// HasTitle reports that the headline is not the subject again.
	HasTitle bool
	Sections []Section
}

// A Section is a part of a profile.
type Section struct {
	Title string
	Facts []Fact
}

// A Fact is a value with its name.
type Fact struct {
	Name, Value string
	// Tone is Info for what is not known.
	Tone Tone
	// Link, if set, is the start of Value.
	Link string
}

func (o Outline) smallPrint() string {
	return Sentences(o.Words, append(slices.Clone(o.Small), o.Disclaimer)...)
}
