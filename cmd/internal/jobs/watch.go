package jobs

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
	"time"
	"uuid"

	"github.com/riverqueue/river"

	"github.com/unscripted-project/unscripted/analyzer"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/cmd/internal/store"
)

const maxWatches = 1000 // for each owner

// A WatchRequest asks for a watch.
type WatchRequest struct {
	URL      string `json:"url" doc:"The page whose access is watched. Only its robots.txt is ever read." example:"https://example.com/"`
	Interval string `json:"interval,omitempty" example:"24h" doc:"The time between two checks, such as 15m. The default is 24h."`
	Callback string `json:"callback,omitempty" doc:"A URL that gets a signed webhook when a crawler's access changes."`
}

// StartWatch stores a watch and queues its first check.
func (q *Queue) StartWatch(ctx context.Context, owner string, request WatchRequest) (w store.Watch, err error) {
	const longest = 366 * 24 * time.Hour
	interval, err := time.ParseDuration(cmp.Or(request.Interval, "24h"))
	if shortest := max(q.limits.MinWatchInterval, time.Second); err != nil || interval < shortest || interval > longest {
		return w, invalid("interval must be a time such as 15m or 24h, from %v to a year", shortest)
	}
	w = store.Watch{ID: uuid.NewV7().String(), Owner: owner, IntervalSeconds: int64(interval.Seconds()), CreatedAt: store.Now()}
	w.NextCheckAt = w.CreatedAt.Add(interval)
	w.URL, _, err = analyzer.Locate(request.URL)
	if err != nil {
		return w, InvalidError{err}
	}
	w.Callback, err = callbackURL(request.Callback)
	if err != nil {
		return w, err
	}
	if err := q.rates.spend(owner, q.limits.PerMinute); err != nil {
		return w, err
	}
	return w, q.InTx(ctx, func(tx store.Tx) error {
		if n, err := tx.CountWatches(ctx, owner); err != nil {
			return err
		} else if n >= maxWatches {
			return invalid("there are %d watches already, which is the limit", n)
		}
		if err := tx.AddWatch(ctx, w); err != nil {
			return err
		}
		return q.enqueue(ctx, tx, watchJob{owner, w.ID})
	})
}

type watchJob struct {
	Owner string `json:"owner"`
	ID    string `json:"id"`
}

func (watchJob) Kind() string { return "watch" }

func (watchJob) InsertOpts() river.InsertOpts {
	return river.InsertOpts{Queue: watchesQueue, MaxAttempts: 3, UniqueOpts: oneAtATime}
}

// checkWatch records an unreadable robots.txt, but takes it for no change of access: it may be passing, or only for our bot.
func (w *Workers) checkWatch(ctx context.Context, job *river.Job[watchJob]) error {
	before, err := w.Watch(ctx, job.Args.Owner, job.Args.ID)
	if err != nil {
		return unlessGone(err)
	}
	// The watches of a slow site take one worker, not all.
	_, site, _ := analyzer.Locate(before.URL)
	if _, busy := w.watched.LoadOrStore(site, true); busy {
		return river.JobSnooze(time.Second + rand.N(5*time.Second))
	}
	defer w.watched.Delete(site)
	crawlers, err := w.readAccess(ctx, before.URL)
	if ctx.Err() != nil {
		return river.JobSnooze(0)
	}
	now := before
	now.CheckedAt, now.Error = store.Now(), ""
	event := store.WatchEvent{ID: uuid.NewV7().String(), At: now.CheckedAt}
	if err != nil {
		now.Error, event.Error = err.Error(), err.Error()
	} else {
		now.Crawlers, event.Crawlers, event.Changes = crawlers, crawlers, changes(before.Crawlers, crawlers)
	}
	isNews := before.CheckedAt.IsZero() || len(event.Changes) > 0 || (now.Error == "") != (before.Error == "")

	return unlessGone(w.InTx(ctx, func(tx store.Tx) error {
		if err := tx.SaveCheck(ctx, now, before.CheckedAt); err != nil || !isNews {
			return err
		}
		if err := tx.AddWatchEvent(ctx, now, event); err != nil || len(event.Changes) == 0 || now.Callback == "" {
			return err
		}
		return w.enqueue(ctx, tx, webhookJob{Owner: now.Owner, About: event.ID})
	}))
}

func (w *Workers) readAccess(ctx context.Context, url string) ([]report.Crawler, error) {
	robots, err := w.analyzer.FetchRobots(ctx, url, analyzer.Options{})
	if err != nil {
		return nil, err
	}
	return robots.Crawlers(url)
}

// changes leaves out a crawler that a newer release has added to the roster.
func changes(before, now []report.Crawler) []report.Crawler {
	return slices.DeleteFunc(slices.Clone(now), func(c report.Crawler) bool {
		return !slices.ContainsFunc(before, func(was report.Crawler) bool { return was.Token == c.Token && was.Allowed != c.Allowed })
	})
}
