package report

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/write"
)

// A Diff is what changed from one report to another.
type Diff struct {
	SchemaVersion int    `json:"schema_version"`
	Kind          string `json:"kind"`
	URL           string `json:"url"`
	// Regression reports that something got worse.
	Regression bool     `json:"regression"`
	Worse      []Change `json:"worse"`
	Better     []Change `json:"better"`
	// Other holds new findings that are only info, and changes that are neither better nor worse.
	Other []Change `json:"other"`
	// Warnings say why the reports may not be comparable.
	Warnings []string `json:"warnings"`
}

// A Change is one difference.
type Change struct {
	// What is outcome, score, render, engine, crawler, finding or page, or else the name of a card's field.
	What string `json:"what"`
	// ID is the engine's or the finding's id, or the crawler's token.
	ID string `json:"id,omitempty"`
	// URL is the page of a crawl that it is about.
	URL  string `json:"url,omitempty"`
	Text string `json:"text"`
}

// Compare tells what got better and worse. What the newer report could not see counts as worse, never as fixed.
func Compare(before, after Document) (*Diff, error) {
	if was, ok := before.(*Page); ok {
		if now, ok := after.(*Page); ok {
			return comparePages(was, now), nil
		}
	}
	if was, ok := before.(*Crawl); ok {
		if now, ok := after.(*Crawl); ok {
			return compareCrawls(was, now), nil
		}
	}
	if was, ok := before.(*Card); ok {
		if now, ok := after.(*Card); ok {
			return compareCards(was, now), nil
		}
	}
	return nil, errors.New("only two reports of a page, two of a crawl or two cards can be compared")
}

func comparePages(before, after *Page) *Diff {
	d := &Diff{SchemaVersion: SchemaVersion, Kind: "diff", URL: after.URL}
	d.warnIfDifferent("the program's versions differ", before.Version, after.Version)
	d.warnIfDifferent("the URLs differ", before.URL, after.URL)
	d.warnIfDifferent("the devices differ", before.Render.Device, after.Render.Device)
	d.compareScores(before, after)
	d.compareEngines(before, after)
	d.compareFindings(before, after)
	d.Regression = len(d.Worse) > 0
	return d
}

func (d *Diff) warnIfDifferent(what, before, after string) {
	if before != after && before != "" && after != "" {
		d.Warnings = append(d.Warnings, fmt.Sprintf("%s (%s and %s), which may explain a change", what, before, after))
	}
}

// record files a change by the sign of its gain.
func (d *Diff) record(gain int, change Change) {
	switch {
	case gain < 0:
		d.Worse = append(d.Worse, change)
	case gain > 0:
		d.Better = append(d.Better, change)
	default:
		d.Other = append(d.Other, change)
	}
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

func (d *Diff) compareScores(before, after *Page) {
	if before.Outcome != after.Outcome {
		d.record(oneIf(after.Outcome == Analyzed)-oneIf(before.Outcome == Analyzed), Change{
			What: "outcome", Text: fmt.Sprintf("Outcome: %s → %s", before.Outcome, after.Outcome),
		})
	}
	points := func(p *Page) int { return *cmp.Or(p.Survival.Score, new(-1)) }
	if gain := points(after) - points(before); gain != 0 {
		if gain > 0 && after.Render.Status == Partial {
			gain = 0 // an upper bound that rises proves nothing
		}
		d.record(gain, Change{
			What: "score", Text: fmt.Sprintf("Survival: %s → %s", cmp.Or(before.scoreLabel(), "no score"), cmp.Or(after.scoreLabel(), "no score")),
		})
	}
	if before.Render.Status == Complete && after.Render.Status == Partial {
		d.record(-1, Change{What: "render", Text: "The render became partial: " + after.Render.Reason})
	}
}

func (d *Diff) compareEngines(before, after *Page) {
	for _, now := range after.Engines {
		i := slices.IndexFunc(before.Engines, func(e Engine) bool { return e.ID == now.ID })
		if i < 0 || before.Engines[i].Verdict == now.Verdict {
			continue
		}
		was := before.Engines[i].Verdict
		gain := now.Verdict.rank() - was.rank()
		if now.Verdict == Unknown && was != Eligible || was == Unknown && now.Verdict == Limited {
			gain = 0
		}
		d.record(gain, Change{What: "engine", ID: now.ID, Text: fmt.Sprintf("%s: %s → %s", now.Name, was, now.Verdict)})
	}
	for _, now := range after.Crawlers {
		i := slices.IndexFunc(before.Crawlers, func(c Crawler) bool { return c.Token == now.Token })
		if i >= 0 && before.Crawlers[i].Allowed != now.Allowed {
			d.record(0, Change{What: "crawler", ID: now.Token, Text: fmt.Sprintf("robots.txt: %s is now %s", now.Token, now.access())})
		}
	}
}

func (d *Diff) compareFindings(before, after *Page) {
	find := func(p *Page, f Finding) int {
		return slices.IndexFunc(p.Findings, func(other Finding) bool { return other.ID == f.ID && other.Subject == f.Subject })
	}
	for _, now := range after.Findings {
		if i := find(before, now); i < 0 {
			wouldHaveShown := before.sawAsMuchAs(after) || before.Raw != nil && now.Grade != Measured
			d.record(-oneIf(now.Severity.AtLeast(Warning) && wouldHaveShown), Change{
				What: "finding", ID: now.ID, Text: fmt.Sprintf("New (%s): %s", now.Severity, now.Title),
			})
		} else if was := before.Findings[i].Severity; was != now.Severity {
			d.record(was.rank()-now.Severity.rank(), Change{
				What: "finding", ID: now.ID, Text: fmt.Sprintf("%s → %s: %s", was, now.Severity, now.Title),
			})
		}
	}
	for _, was := range before.Findings {
		if find(after, was) < 0 && after.sawAsMuchAs(before) {
			d.record(1, Change{What: "finding", ID: was.ID, Text: "Fixed: " + was.Title})
		}
	}
}

func (p *Page) sawAsMuchAs(other *Page) bool {
	sight := func(p *Page) int {
		return oneIf(p.Raw != nil) + oneIf(p.Rendered != nil) + oneIf(p.Render.Status == Complete)
	}
	return sight(p) >= sight(other)
}

func (d *Diff) outline() write.Outline {
	o := write.Outline{
		Name: "Changes", Subject: d.URL, Headline: "Nothing changed", Sheet: write.Table{Head: []string{"change", "what", "id", "text"}},
	}
	for _, group := range []struct {
		title, headline string
		changes         []Change
	}{{"Other", "Nothing got worse", d.Other}, {"Better", "It got better", d.Better}, {"Worse", "Something got worse", d.Worse}} {
		t := write.Table{Title: group.title, Head: []string{"Change"}, Brief: true}
		for _, change := range group.changes {
			t.Add(change.Text)
			o.Sheet.Add(strings.ToLower(group.title), change.What, change.ID, change.Text)
			o.Headline = group.headline
		}
		o.Tables = append([]write.Table{t}, o.Tables...)
	}
	if d.Regression {
		o.Tone = write.Critical
	}
	for _, warning := range d.Warnings {
		o.Caveats = append(o.Caveats, sentence(warning))
	}
	return o
}
