package server

import (
	"cmp"
	"errors"
	"net/url"
	"slices"
	"strconv"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/cmd/internal/jobs"
	"github.com/unscripted-project/unscripted/cmd/internal/store"
)

// A watchForm holds the fields that make or edit a watch.
type watchForm struct {
	// ID is empty for a new watch. TwinID is that of the watch which stands in its way.
	ID, TwinID, URL, Callback   string
	HasKinds                    bool
	Kinds, Intervals, Languages []watchChoice
}

type watchChoice struct {
	Value    string
	Label    message.Message
	IsChosen bool
}

func (v visit) watchFormOf(fields url.Values, problem error) watchForm {
	twin, _ := errors.AsType[jobs.TwinError](problem)
	form := watchForm{TwinID: twin.ID, URL: fields.Get("url"), Callback: fields.Get("callback"), HasKinds: v.Queue.HasOwnSites()}
	chosenKind := store.RobotsWatch
	if v.Queue.Owns(form.URL) {
		chosenKind = store.PageWatch
	}
	chosenKind = cmp.Or(store.WatchKind(fields.Get("kind")), chosenKind)
	for _, kind := range []store.WatchKind{store.RobotsWatch, store.PageWatch, store.CrawlWatch} {
		form.Kinds = append(form.Kinds, watchChoice{string(kind), nameOfWatchKind(kind), kind == chosenKind})
	}
	for _, language := range message.Languages {
		name := message.Verbatim(languageNames[language])
		form.Languages = append(form.Languages, watchChoice{string(language), name, string(language) == fields.Get("alerts")})
	}
	form.Intervals = intervalChoices(fields.Get("interval"), v.Queue.ShortestInterval())
	return form
}

// intervalChoices adds the chosen interval to the usual ones, since the API may have set another.
func intervalChoices(typed string, shortest time.Duration) (choices []watchChoice) {
	chosen, err := time.ParseDuration(typed)
	if err != nil || chosen < time.Second {
		chosen = max(24*time.Hour, shortest)
	}
	intervals := []time.Duration{15 * time.Minute, time.Hour, 24 * time.Hour, 7 * 24 * time.Hour, chosen}
	for _, interval := range slices.Compact(slices.Sorted(slices.Values(intervals))) {
		if interval >= shortest || interval == chosen {
			choices = append(choices, watchChoice{shortSpelling(interval), jobs.SpanInWords(interval), interval == chosen})
		}
	}
	return choices
}

// shortSpelling spells an interval as the API's examples do.
func shortSpelling(interval time.Duration) string {
	switch {
	case interval%time.Hour == 0:
		return strconv.Itoa(int(interval.Hours())) + "h"
	case interval%time.Minute == 0:
		return strconv.Itoa(int(interval.Minutes())) + "m"
	}
	return strconv.Itoa(int(interval.Seconds())) + "s"
}
