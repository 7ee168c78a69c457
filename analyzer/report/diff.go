package report

import (
	"errors"
	"fmt"
)

// A Diff is what changed from one report to another.
type Diff struct {
	SchemaVersion int    `json:"schema_version"`
	Kind          string `json:"kind"`
	URL           string `json:"url"`
	// Regression reports that something got worse.
	Regression bool `json:"regression"`
	// Inconclusive says why the lack of a regression would prove nothing, as when no page was read in both runs.
	Inconclusive string   `json:"inconclusive,omitempty"`
	Worse        []Change `json:"worse"`
	Better       []Change `json:"better"`
	// Other holds new findings that are only info, and changes that are neither better nor worse.
	Other []Change `json:"other"`
	// NotChecked holds what the older report has, and the newer one shows neither to be there nor to be fixed or gone.
	NotChecked []Change `json:"not_checked"`
	// Warnings say why the reports may not be comparable.
	Warnings []string `json:"warnings"`
	Worded
}

// A Change is one difference.
type Change struct {
	// What is outcome, page, render, engine, text, price, structured_data, canonical, score, finding or crawler,
	// or else the name of a card's field.
	What string `json:"what"`
	// ID is the engine's or the finding's id, the type of structured data, or the crawler's token.
	ID string `json:"id,omitempty"`
	// URL is the page of a crawl that it is about.
	URL  string `json:"url,omitempty"`
	Text string `json:"text"`
	// Before and After are the two values of an outcome, a verdict, a score, a severity or a canonical URL.
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`

	// page, engine and news are the parts of Text, by which like changes share a row.
	page, engine, news string
}

// The subjects of a change in a page or a crawl.
const (
	outcomeChange   = "outcome"
	pageChange      = "page"
	renderChange    = "render"
	engineChange    = "engine"
	textChange      = "text"
	priceChange     = "price"
	markupChange    = "structured_data"
	canonicalChange = "canonical"
	scoreChange     = "score"
	findingChange   = "finding"
	crawlerChange   = "crawler"
)

// Compare tells what got better and worse. What the newer report could not see is not checked, and never fixed or gone.
func Compare(before, after Document) (*Diff, error) {
	d := &Diff{SchemaVersion: SchemaVersion, Kind: "diff"}
	oldPage, newPage, arePages := both[*Page](before, after)
	oldCrawl, newCrawl, areCrawls := both[*Crawl](before, after)
	oldCard, newCard, areCards := both[*Card](before, after)
	switch {
	case arePages:
		d.comparePages(oldPage, newPage)
	case areCrawls:
		d.compareCrawls(oldCrawl, newCrawl)
	case areCards:
		d.compareCards(oldCard, newCard)
	default:
		return nil, errors.New("only two reports of a page, two of a crawl or two cards can be compared")
	}
	d.Regression = len(d.Worse) > 0
	return d, nil
}

func both[T Document](before, after Document) (was, now T, ok bool) {
	was, isFirst := before.(T)
	now, isSecond := after.(T)
	return was, now, isFirst && isSecond
}

func (d *Diff) warnIfDifferent(what, before, after string) {
	if before != after && before != "" && after != "" {
		d.Warnings = append(d.Warnings, fmt.Sprintf("%s (%s and %s), which may explain a change", what, before, after))
	}
}

// A direction is the list of a diff that a change belongs in.
type direction int

const (
	neutral direction = iota
	worse
	better
	unchecked
)

// onlyIf returns the direction if the condition holds, and else neutral.
func (way direction) onlyIf(condition bool) direction {
	if condition {
		return way
	}
	return neutral
}

// directionOf compares two states, each of which is good or not.
func directionOf(wasGood, isGood bool) direction {
	if isGood {
		return better.onlyIf(!wasGood)
	}
	return worse.onlyIf(wasGood)
}

// record takes a change whose Text names neither its page nor its engine, and puts those before it.
func (d *Diff) record(way direction, change Change) {
	change.news = change.Text
	change.Text = labelled(change.page, labelled(change.engine, change.news))
	switch way {
	case worse:
		d.Worse = append(d.Worse, change)
	case better:
		d.Better = append(d.Better, change)
	case unchecked:
		d.NotChecked = append(d.NotChecked, change)
	case neutral:
		d.Other = append(d.Other, change)
	}
}

func labelled(label, text string) string {
	if label == "" {
		return text
	}
	return label + ": " + text
}

func outcomeChanged(was, now Outcome) Change {
	return Change{What: outcomeChange, Before: string(was), After: string(now), Text: fmt.Sprintf("Outcome: %s → %s", was, now)}
}
