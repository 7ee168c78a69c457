package jobs

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"
	"uuid"

	"github.com/unscripted-project/unscripted/analyzer"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/cmd/internal/ownsites"
	"github.com/unscripted-project/unscripted/cmd/internal/store"
)

const (
	maxWatches      = 1000 // for each owner
	maxWatchedPages = 1000
)

// A WatchRequest asks for a watch.
type WatchRequest struct {
	URL      string           `json:"url" doc:"The page that is watched, or at which a crawl begins." example:"https://example.com/"`
	Kind     store.WatchKind  `json:"kind,omitempty" enum:"robots,page,crawl" doc:"The default is robots. The others need an own site."`
	MaxPages int              `json:"max_pages,omitzero" doc:"For a crawl. The default is 100."`
	Interval string           `json:"interval,omitempty" example:"24h" doc:"The time between two checks, such as 15m. The default is 24h."`
	Callback string           `json:"callback,omitempty" doc:"A URL that gets each alert as a signed webhook."`
	Lang     message.Language `json:"lang,omitempty" enum:"en,it,ja,ru" doc:"The language of the alerts."`
}

// A WatchEdit holds the settings that are to change.
type WatchEdit struct {
	URL      *string           `json:"url,omitempty"`
	Kind     *store.WatchKind  `json:"kind,omitempty" enum:"robots,page,crawl"`
	MaxPages *int              `json:"max_pages,omitempty"`
	Interval *string           `json:"interval,omitempty"`
	Callback *string           `json:"callback,omitempty" doc:"An empty one ends the webhooks."`
	Lang     *message.Language `json:"lang,omitempty" enum:"en,it,ja,ru"`
}

// Owns reports whether the operator vouches for an address's origin.
func (q *Queue) Owns(address string) bool { return q.limits.OwnSites.Has(address) }

// HasOwnSites reports whether anything can be monitored.
func (q *Queue) HasOwnSites() bool { return len(q.limits.OwnSites) > 0 }

// ShortestInterval is the least time between a watch's checks.
func (q *Queue) ShortestInterval() time.Duration { return max(q.limits.MinWatchInterval, time.Second) }

// A NotOwnedError refuses to monitor a stranger's site.
type NotOwnedError struct{}

func (e NotOwnedError) Error() string { return e.Message().String() }

// Message implements [message.Carrier].
func (NotOwnedError) Message() message.Message {
	return message.New("watch.not-owned",
		"pages are monitored only on a site that the operator names with --own-site; on any other, only robots.txt can be watched")
}

// A TwinError refuses a second watch of the same kind and page.
type TwinError struct {
	// ID is the first one's.
	ID string
	// IsSame reports that its settings are those that were asked for.
	IsSame bool
}

func (e TwinError) Error() string { return e.Message().String() }

// Message implements [message.Carrier].
func (TwinError) Message() message.Message {
	return message.New("watch.twin", "this is watched already; edit that watch instead")
}

// StartWatch stores a watch and queues its first check.
func (q *Queue) StartWatch(ctx context.Context, owner string, request WatchRequest) (store.Watch, error) {
	w, err := q.edited(store.Watch{ID: uuid.NewV7().String(), Owner: owner, CreatedAt: store.Now(), IsPending: true}, WatchEdit{
		URL: &request.URL, Kind: new(cmp.Or(request.Kind, store.RobotsWatch)), MaxPages: &request.MaxPages,
		Interval: new(cmp.Or(request.Interval, "24h")), Callback: &request.Callback, Lang: new(cmp.Or(request.Lang, message.English)),
	})
	if err != nil {
		return w, err
	}
	if w.IsMonitor() && !q.Owns(w.URL) {
		return w, NotOwnedError{}
	}
	if err := q.rates.spend(owner, q.limits.PerMinute); err != nil {
		return w, err
	}
	w.NextCheckAt = w.CreatedAt.Add(intervalOf(w))
	err = q.InTx(ctx, func(tx store.Tx) error {
		if err := refuseTwin(ctx, tx.Queries, w); err != nil {
			return err
		}
		if n, err := tx.CountWatches(ctx, owner); err != nil {
			return err
		} else if n >= maxWatches {
			return InvalidError{message.New("watch.too-many", "there are {n} watches already, which is the limit").Int("n", n)}
		}
		if err := tx.AddWatch(ctx, w); err != nil {
			return err
		}
		return q.enqueue(ctx, tx, checkOf(w))
	})
	if errors.Is(err, store.ErrWatched) { // by a request that came at the same moment
		err = cmp.Or(refuseTwin(ctx, q.Queries, w), err)
	}
	return w, err
}

func refuseTwin(ctx context.Context, stored store.Queries, w store.Watch) error {
	others, err := stored.Watches(ctx, w.Owner)
	i := slices.IndexFunc(others, func(other store.Watch) bool { return other.ID != w.ID && areTwins(other, w) })
	if i < 0 {
		return err
	}
	twin := others[i]
	isSame := twin.MaxPages == w.MaxPages && twin.IntervalSeconds == w.IntervalSeconds && twin.Callback == w.Callback && twin.Lang == w.Lang
	return TwinError{twin.ID, isSame}
}

// areTwins takes the spellings of a page on one origin for one monitor. To robots.txt, each spelling may have its own rule.
func areTwins(a, b store.Watch) bool {
	if a.Kind != b.Kind || !a.IsMonitor() {
		return a.Kind == b.Kind && a.URL == b.URL
	}
	return ownsites.SameOrigin(a.URL, b.URL) && analyzer.PageKey(a.URL) == analyzer.PageKey(b.URL)
}

// EditWatch changes a watch's settings. One that is to read something else starts afresh, but keeps its history.
func (q *Queue) EditWatch(ctx context.Context, owner, id string, edit WatchEdit) (store.Watch, error) {
	return q.changeWatch(ctx, owner, id, func(tx store.Tx, w *store.Watch) (err error) {
		before := *w
		*w, err = q.edited(before, edit)
		if err != nil {
			return err
		}
		if w.IntervalSeconds != before.IntervalSeconds {
			w.NextCheckAt = cmp.Or(w.CheckedAt, store.Now()).Add(intervalOf(*w))
		}
		if w.ReadsSameAs(before) {
			return nil
		}
		if w.IsMonitor() && !q.Owns(w.URL) {
			return NotOwnedError{}
		}
		if err := cmp.Or(refuseTwin(ctx, tx.Queries, *w), q.rates.spend(owner, q.limits.PerMinute)); err != nil {
			return err
		}
		w.Standing, w.Crawlers, w.Error, w.CheckedAt, w.IsPending = store.Standing{}, nil, "", time.Time{}, true
		return cmp.Or(tx.DeleteWatchReports(ctx, *w), q.enqueue(ctx, tx, checkOf(*w)))
	})
}

// changeWatch stores what change makes of a watch, which nobody else changes meanwhile.
func (q *Queue) changeWatch(ctx context.Context, owner, id string, change func(store.Tx, *store.Watch) error) (store.Watch, error) {
	var w store.Watch
	err := q.InTx(ctx, func(tx store.Tx) (err error) {
		w, err = tx.LockWatch(ctx, owner, id)
		if err != nil {
			return err
		}
		if err := change(tx, &w); err != nil {
			return err
		}
		return tx.SaveWatch(ctx, w)
	})
	return w, err
}

func (q *Queue) edited(w store.Watch, edit WatchEdit) (_ store.Watch, err error) {
	if edit.URL != nil {
		w.URL, _, err = analyzer.Locate(*edit.URL)
		if err != nil {
			return w, InvalidError{err}
		}
		w.URL, _, _ = strings.Cut(w.URL, "#")
	}
	if edit.Interval != nil {
		w.IntervalSeconds, err = q.secondsOf(*edit.Interval)
		if err != nil {
			return w, err
		}
	}
	if edit.Callback != nil {
		w.Callback, err = callbackURL(*edit.Callback)
		if err != nil {
			return w, err
		}
	}
	w.Kind, w.Lang = *cmp.Or(edit.Kind, &w.Kind), *cmp.Or(edit.Lang, &w.Lang)
	if w.Kind != store.CrawlWatch {
		w.MaxPages = 0
	}
	w.MaxPages = *cmp.Or(edit.MaxPages, &w.MaxPages)
	switch {
	case w.Kind != store.RobotsWatch && !w.IsMonitor():
		return w, invalid("there is no kind %q", w.Kind)
	case !slices.Contains(message.Languages, w.Lang):
		return w, invalid("there is no language %q", w.Lang)
	case w.MaxPages < 0 || w.MaxPages > maxWatchedPages || w.MaxPages > 0 && w.Kind != store.CrawlWatch:
		return w, invalid("max_pages is for the kind crawl, and can be at most %d", maxWatchedPages)
	}
	return w, nil
}

func (q *Queue) secondsOf(typed string) (int64, error) {
	interval, err := time.ParseDuration(typed)
	if err != nil || interval < q.ShortestInterval() || interval > 366*day {
		refusal := message.New("watch.bad-interval", "interval must be a time such as 15m or 24h, from {shortest} to a year")
		return 0, InvalidError{refusal.Part("shortest", SpanInWords(q.ShortestInterval()))}
	}
	return int64(interval.Seconds()), nil
}

func intervalOf(w store.Watch) time.Duration { return time.Duration(w.IntervalSeconds) * time.Second }
