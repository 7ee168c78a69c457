package report

import (
	"errors"

	"github.com/unscripted-project/unscripted/analyzer/message"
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

	// book holds the sentences of both reports and its own, while it is made.
	book *message.Book
	// quotesEnglish reports that a report of the first release, which has no messages, is among the two.
	quotesEnglish bool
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
	// Of text that got worse, After is its percentage of the main text.
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`

	// page, engine and news are the parts of Text, by which like changes share a row.
	page, engine string
	news         message.Message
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
	d := &Diff{SchemaVersion: SchemaVersion, Kind: "diff", book: &message.Book{}}
	d.book.Add(before.messages())
	d.book.Add(after.messages())
	d.quotesEnglish = before.messages() == nil || after.messages() == nil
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
	d.Messages, d.book = message.UsedIn(d.book, d), nil
	return d, nil
}

func both[T Document](before, after Document) (was, now T, ok bool) {
	was, isFirst := before.(T)
	now, isSecond := after.(T)
	return was, now, isFirst && isSecond
}

// said returns the message behind a sentence of either report. One that this version would word otherwise stays as it is.
func (d *Diff) said(english string) message.Message {
	if m := d.book.Said(english); m.String() == english {
		return m
	}
	return message.Verbatim(english)
}

func (d *Diff) warn(warning message.Message) { d.Warnings = append(d.Warnings, d.book.Say(warning)) }

var (
	versionsDiffer = message.New("diff.versions-differ", "the program's versions differ")
	devicesDiffer  = message.New("diff.devices-differ", "the devices differ")
)

func (d *Diff) warnIfDifferent(what message.Message, before, after string) {
	if before != after && before != "" && after != "" {
		d.warn(message.New("diff.may-explain", "{difference} ({before} and {after}), which may explain a change").Part("difference", what).
			Text("before", before).Text("after", after))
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

// record takes a change whose news names neither its page nor its engine, and puts those before it in its Text.
func (d *Diff) record(way direction, change Change) {
	change.Text = d.book.Say(labelledAs(message.Verbatim(change.page), labelledAs(message.Verbatim(change.engine), change.news)))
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

// fromTo says how a value changed. Its name may say nothing.
func fromTo(name, was, now message.Message) message.Message {
	return labelledAs(name, message.New("diff.from-to", "{was} → {now}").Part("was", was).Part("now", now))
}

var outcomeName = message.New("diff.outcome", "Outcome")

func outcomeChanged(was, now Outcome) Change {
	news := fromTo(outcomeName, nameIn(outcomeLabels, was), nameIn(outcomeLabels, now))
	return Change{What: outcomeChange, Before: string(was), After: string(now), news: news}
}
