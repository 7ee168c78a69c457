package server

import (
	"cmp"
	"errors"
	"slices"

	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/cmd/internal/jobs"
	"github.com/unscripted-project/unscripted/cmd/internal/store"
)

type history struct {
	URL  string
	Kind jobs.Kind
	listing
	// Done are the runs that can be chosen for a comparison. Before holds the id of the one before each.
	Done   []store.Analysis
	Before map[string]string
	Chart  chart
}

func (v visit) history() error {
	const mostChoices = 1000
	page := history{URL: v.r.FormValue("url"), Kind: jobs.KindOf(v.r.FormValue("kind")), Before: map[string]string{}}
	if page.URL == "" || page.Kind.ID == "" {
		return v.goTo("/")
	}
	if err := checkAddress(page.URL); err != nil {
		return err
	}
	var err error
	page.listing, err = v.list(page.URL, page.Kind.ID, 100)
	if err != nil {
		return err
	}
	if len(page.Analyses) == 0 {
		return store.ErrNotFound
	}
	latest, err := v.Queue.List(v.r.Context(), v.owner, page.URL, store.Filter{Kind: page.Kind.ID}, mostChoices)
	if err != nil {
		return err
	}
	page.Done = slices.DeleteFunc(append(latest, page.Analyses...), func(a store.Analysis) bool { return a.State != store.Done })
	slices.SortFunc(page.Done, func(a, b store.Analysis) int { return cmp.Compare(b.ID, a.ID) })
	page.Done = slices.CompactFunc(page.Done, func(a, b store.Analysis) bool { return a.ID == b.ID })
	for i := 1; i < len(page.Done); i++ {
		page.Before[page.Done[i-1].ID] = page.Done[i].ID
	}
	if len(page.Done) > 0 && page.Done[0].Summary != nil {
		page.URL = cmp.Or(page.Done[0].Summary.FinalURL, page.URL)
	}
	page.Chart = chartOf(page.Analyses)
	show(v, "history.html", page, nil)
	return nil
}

// A comparison is of two runs. Items is for the kinds whose reports make no diff.
type comparison struct {
	Before, After store.Analysis
	Items         []itemChange
}

func (v visit) changes() error {
	before, after, err := v.twoRuns(v.r.Context(), v.owner, v.r.FormValue("old"), v.r.FormValue("new"))
	if err != nil {
		return err
	}
	if before.Kind != after.Kind {
		return invalid(message.New("web.other-kinds", "these are different kinds of check. Choose two runs from one history"))
	}
	if before.ID > after.ID {
		before, after = after, before
	}
	v = v.reading(after.Analysis)
	if !jobs.KindOf(after.Kind).CanCompare {
		show(v, "changes.html", comparison{before.Analysis, after.Analysis, v.changedItems(before.document, after.document)}, nil)
		return nil
	}
	diff, err := report.Compare(before.document, after.document)
	if err != nil {
		return err
	}
	return showDocument(v, diff, "changes-bar", comparison{Before: before.Analysis, After: after.Analysis})
}

// news says what has changed since the run before.
type news struct {
	Before store.Analysis
	label
}

// newsOf returns nil for a page's first run. It prefers a run on the same screen.
func (v visit) newsOf(after run) (*news, error) {
	earlier, err := v.Queue.List(v.r.Context(), v.owner, after.URL, store.Filter{Kind: after.Kind, Before: after.ID}, 20)
	earlier = slices.DeleteFunc(earlier, func(a store.Analysis) bool { return a.State != store.Done })
	if err != nil || len(earlier) == 0 {
		return nil, err
	}
	isOnSameScreen := func(a store.Analysis) bool {
		return cmp.Or(a.Request.Device, "mobile") == cmp.Or(after.Request.Device, "mobile")
	}
	before, err := v.run(v.r.Context(), v.owner, earlier[max(0, slices.IndexFunc(earlier, isOnSameScreen))].ID)
	if errors.Is(err, store.ErrNotFound) {
		return nil, nil // it was deleted just now
	} else if err != nil {
		return nil, err
	}
	counts := countItems(v.changedItems(before.document, after.document))
	if diff, err := report.Compare(before.document, after.document); err == nil {
		counts = tally{len(diff.Worse), len(diff.Better), len(diff.Other), len(diff.NotChecked)}
		if diff.Inconclusive != "" {
			counts.unchecked = max(counts.unchecked, 1)
		}
	}
	found := &news{before.Analysis, counts.label()}
	if before.Score != nil && after.Score != nil {
		scores := message.New("web.news-score", "score {before} → {after}").Int("before", *before.Score).Int("after", *after.Score)
		found.Text = message.Commas(scores, found.Text)
	} else if before.Score != nil {
		found.Text = message.Commas(message.New("web.news-score-was", "the score was {before}").Int("before", *before.Score), found.Text)
	}
	return found, nil
}

// A tally counts changes.
type tally struct{ worse, better, other, unchecked int }

func (t tally) label() label {
	var better message.Message
	if t.better > 0 {
		better = message.New("web.news-better", "{n|# improvement|# improvements}").Int("n", t.better)
	}
	switch {
	case t.worse > 0:
		return label{message.Commas(message.New("web.news-worse", "{n|# setback|# setbacks}").Int("n", t.worse), better), bad}
	case t.unchecked > 0:
		return label{message.Commas(better, message.New("web.news-unchecked", "not all could be compared")), fair}
	case t.better > 0:
		return label{better, good}
	case t.other > 0:
		return label{message.New("web.news-other", "{n|# change|# changes}").Int("n", t.other), neutral}
	}
	return label{message.New("web.news-none", "nothing changed"), neutral}
}
