package server

import (
	"errors"
	"net/url"
	"strconv"

	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/cmd/internal/jobs"
	"github.com/unscripted-project/unscripted/cmd/internal/store"
)

func (v visit) watches() error { return v.showWatches(nil) }

func (v visit) showWatches(problem error) error {
	watches, err := v.Queue.Watches(v.r.Context(), v.owner)
	if err != nil {
		return err
	}
	var shown []watchView
	for _, watch := range watches {
		shown = append(shown, viewOfWatch(WatchWithHistory{Watch: watch}))
	}
	show(v, "watches.html", struct {
		Watches []watchView
		Fields  watchForm
		Secret  string
	}{shown, v.watchFormOf(v.r.Form, problem), v.Queue.WebhookSecret(v.owner)}, problem)
	return nil
}

func (v visit) startWatch() error {
	if err := checkAddress(v.r.FormValue("url")); err != nil {
		return v.showWatches(err)
	}
	watch, err := v.Queue.StartWatch(v.r.Context(), v.owner, jobs.WatchRequest{
		URL: v.r.FormValue("url"), Kind: store.WatchKind(v.r.FormValue("kind")), Interval: v.r.FormValue("interval"),
		Callback: v.r.FormValue("callback"), Lang: v.words.Lang(),
	})
	if twin, hasTwin := errors.AsType[jobs.TwinError](err); hasTwin && twin.IsSame {
		watch.ID = twin.ID
	} else if err != nil {
		return v.showWatches(err)
	}
	return v.goToCheckedWatch(watch.ID)
}

// goToCheckedWatch waits a moment for the check, so that no page has to reload itself.
func (v visit) goToCheckedWatch(id string) error {
	v.Queue.AwaitWatch(v.r.Context(), v.owner, id)
	return v.goTo("/watches/" + id)
}

func (v visit) showWatch() error { return v.showWatchWith(nil) }

func (v visit) showWatchWith(problem error) error {
	whole, err := v.watch(v.r.Context(), v.owner, v.r.PathValue("id"))
	if err == nil {
		show(v, "watch.html", viewOfWatch(whole), problem)
	}
	return err
}

func (v visit) showWatchForm() error { return v.showWatchFormWith(nil) }

// showWatchFormWith shows what was typed if there is a problem with it, and else what is stored.
func (v visit) showWatchFormWith(problem error) error {
	watch, err := v.Queue.Watch(v.r.Context(), v.owner, v.r.PathValue("id"))
	if err != nil {
		return err
	}
	fields := v.r.Form
	if problem == nil {
		fields = url.Values{
			"url": {watch.URL}, "kind": {string(watch.Kind)}, "callback": {watch.Callback}, "alerts": {string(watch.Lang)},
			"interval": {strconv.FormatInt(watch.IntervalSeconds, 10) + "s"},
		}
	}
	form := v.watchFormOf(fields, problem)
	form.ID, form.HasKinds = watch.ID, form.HasKinds || watch.IsMonitor()
	show(v, "watch-edit.html", form, problem)
	return nil
}

func (v visit) editWatch() error {
	edit := jobs.WatchEdit{
		URL: given[string](v.r.Form, "url"), Kind: given[store.WatchKind](v.r.Form, "kind"), Interval: given[string](v.r.Form, "interval"),
		Callback: given[string](v.r.Form, "callback"), Lang: given[message.Language](v.r.Form, "alerts"),
	}
	if err := checkAddress(v.r.FormValue("url")); err != nil {
		return v.showWatchFormWith(err)
	}
	watch, err := v.Queue.EditWatch(v.r.Context(), v.owner, v.r.PathValue("id"), edit)
	if err != nil {
		return v.showWatchFormWith(err)
	}
	return v.goToCheckedWatch(watch.ID)
}

// given returns nil for a field that the form lacks.
func given[T ~string](form url.Values, name string) *T {
	if !form.Has(name) {
		return nil
	}
	return new(T(form.Get(name)))
}

func (v visit) runWatch() error {
	watch, err := v.Queue.RunWatch(v.r.Context(), v.owner, v.r.PathValue("id"))
	if err != nil {
		return v.showWatchWith(err)
	}
	return v.goToCheckedWatch(watch.ID)
}

func (v visit) testWatch() error {
	if _, err := v.Queue.TestWatch(v.r.Context(), v.owner, v.r.PathValue("id")); err != nil {
		return v.showWatchWith(err)
	}
	return v.goTo("/watches/" + v.r.PathValue("id") + "#history")
}

func (v visit) acceptWatch() error {
	watch, err := v.Queue.AcceptChanges(v.r.Context(), v.owner, v.r.PathValue("id"))
	if err != nil {
		return v.showWatchWith(err)
	}
	return v.goTo("/watches/" + watch.ID)
}

func (v visit) showWatchReport() error {
	watch, err := v.Queue.Watch(v.r.Context(), v.owner, v.r.PathValue("id"))
	if err != nil {
		return err
	}
	latest, err := v.Queue.WatchReport(v.r.Context(), watch, store.Latest)
	if err != nil {
		return err
	}
	return showDocument(v, latest, "watch-bar", watch)
}

func (v visit) askToDeleteWatch() error {
	watch, err := v.Queue.Watch(v.r.Context(), v.owner, v.r.PathValue("id"))
	if err == nil {
		show(v, "confirm.html", confirmation{
			Question:    message.New("watch.title-delete", "Delete this watch?"),
			Consequence: message.New("watch.about-delete", "Its history is deleted too. This cannot be undone."),
			Subject:     watch.URL, Back: "/watches/" + watch.ID,
		}, nil)
	}
	return err
}

func (v visit) deleteWatch() error {
	err := v.Queue.DeleteWatch(v.r.Context(), v.owner, v.r.PathValue("id"))
	if err != nil && !errors.Is(err, store.ErrNotFound) { // which the second of two clicks would be
		return err
	}
	return v.goTo("/watches")
}
