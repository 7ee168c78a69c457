package jobs

import (
	"context"
	"errors"
	"slices"
	"time"
	"uuid"

	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/cmd/internal/store"
)

// RunWatch queues a check, unless one that was asked for has not ended.
func (q *Queue) RunWatch(ctx context.Context, owner, id string) (store.Watch, error) {
	return q.changeWatch(ctx, owner, id, func(tx store.Tx, w *store.Watch) error {
		if w.IsMonitor() && !q.Owns(w.URL) {
			return NotOwnedError{}
		}
		if err := q.rates.spend(owner, q.limits.PerMinute); err != nil {
			return err
		}
		w.IsPending = true
		return q.enqueue(ctx, tx, checkOf(*w))
	})
}

// AwaitWatch returns once a watch has no pending check, or after a few seconds.
func (q *Queue) AwaitWatch(ctx context.Context, owner, id string) {
	q.poll(ctx, 5*time.Second, func() bool {
		w, err := q.Watch(ctx, owner, id)
		return err != nil || !w.IsPending
	})
}

// TestWatch sends a test to a watch's callback. The event's status is empty if no worker has sent it in time.
func (q *Queue) TestWatch(ctx context.Context, owner, id string) (store.WatchEvent, error) {
	event := newEvent(store.News{What: store.Tested})
	_, err := q.changeWatch(ctx, owner, id, func(tx store.Tx, w *store.Watch) error {
		if w.Callback == "" {
			return InvalidError{message.New("watch.no-callback", "this watch has no webhook to test")}
		}
		if err := q.rates.spend(owner, q.limits.PerMinute); err != nil {
			return err
		}
		return q.alert(ctx, tx, *w, event)
	})
	if err != nil {
		return event, err
	}
	q.poll(ctx, 12*time.Second, func() bool {
		_, event, err = q.EventOfWatch(ctx, owner, event.ID)
		return err != nil || event.CallbackStatus != ""
	})
	return event, err
}

// AcceptChanges makes a monitor's latest run its baseline, so that what got worse counts as meant.
func (q *Queue) AcceptChanges(ctx context.Context, owner, id string) (store.Watch, error) {
	return q.changeWatch(ctx, owner, id, func(tx store.Tx, w *store.Watch) error {
		latest, err := tx.WatchReport(ctx, *w, store.Latest)
		if errors.Is(err, store.ErrNotFound) || err == nil && !whyUnread(latest).IsZero() {
			return InvalidError{message.New("watch.nothing-to-accept", "there is nothing to accept, since the last check read no page")}
		} else if err != nil {
			return err
		}
		if accepted := slices.Concat(w.Regressions, w.Unconfirmed); len(accepted) > 0 {
			if err := tx.AddWatchEvent(ctx, *w, newEvent(newsOf(store.Accepted, accepted, 0))); err != nil {
				return err
			}
		}
		w.Regressions, w.Unconfirmed, w.BaselineAt = nil, nil, w.CheckedAt
		return tx.SetWatchReport(ctx, *w, store.Baseline, latest)
	})
}

func newEvent(news store.News) store.WatchEvent {
	return store.WatchEvent{ID: uuid.NewV7().String(), At: store.Now(), News: news}
}

// alert adds an event to the history, and sends it if the watch has a callback.
func (q *Queue) alert(ctx context.Context, tx store.Tx, w store.Watch, event store.WatchEvent) error {
	if err := tx.AddWatchEvent(ctx, w, event); err != nil || w.Callback == "" {
		return err
	}
	return q.enqueue(ctx, tx, webhookJob{Owner: w.Owner, About: event.ID, IsTest: event.What == store.Tested})
}

func (q *Queue) poll(ctx context.Context, patience time.Duration, isDone func() bool) {
	for deadline := time.Now().Add(patience); !isDone() && time.Now().Before(deadline); {
		select {
		case <-time.After(100 * time.Millisecond):
		case <-q.stopping:
			return
		case <-ctx.Done():
			return
		}
	}
}
