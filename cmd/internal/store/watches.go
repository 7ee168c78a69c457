package store

import (
	"context"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/report"
)

// eventsKept is how much history a watch has.
const eventsKept = 500

// A Watch reads a site's robots.txt again and again, and nothing else.
type Watch struct {
	ID              string           `json:"id"`
	URL             string           `json:"url"`
	IntervalSeconds int64            `json:"interval_seconds"`
	Callback        string           `json:"callback,omitempty"`
	Crawlers        []report.Crawler `json:"crawlers" doc:"Each crawler's access when robots.txt was last readable."`
	Error           string           `json:"error,omitempty" doc:"Why the last check could not read robots.txt."`
	CreatedAt       time.Time        `json:"created_at"`
	CheckedAt       time.Time        `json:"checked_at,omitzero"`
	NextCheckAt     time.Time        `json:"next_check_at"`

	Owner string `json:"-"`
}

const selectWatches = `SELECT id, url, interval_ms / 1000, callback, crawlers, error, created_at, checked_at, next_at, owner FROM watches `

func (w *Watch) columns() []any {
	return []any{
		&w.ID, &w.URL, &w.IntervalSeconds, &w.Callback, asJSON(&w.Crawlers), &w.Error,
		millis{&w.CreatedAt}, millis{&w.CheckedAt}, millis{&w.NextCheckAt}, &w.Owner,
	}
}

// A WatchEvent is a check that found something else than the one before.
type WatchEvent struct {
	ID             string           `json:"id"`
	At             time.Time        `json:"at"`
	Crawlers       []report.Crawler `json:"crawlers"`
	Changes        []report.Crawler `json:"changes" doc:"The crawlers whose access changed, as they are now."`
	Error          string           `json:"error,omitempty" doc:"Why robots.txt could not be read."`
	CallbackStatus string           `json:"callback_status,omitempty"`
}

const selectEvents = `SELECT id, at, crawlers, changes, error, callback_status FROM watch_events `

func (e *WatchEvent) columns() []any {
	return []any{&e.ID, millis{&e.At}, asJSON(&e.Crawlers), asJSON(&e.Changes), &e.Error, &e.CallbackStatus}
}

// AddWatch stores a new watch.
func (q Queries) AddWatch(ctx context.Context, w Watch) error {
	return q.exec(ctx, `INSERT INTO watches (id, owner, url, interval_ms, callback, created_at, next_at) VALUES ($1, $2, $3, $4, $5, $6, $7)`,
		w.ID, w.Owner, w.URL, 1000*w.IntervalSeconds, w.Callback, w.CreatedAt.UnixMilli(), w.NextCheckAt.UnixMilli())
}

// Watch returns one of the owner's watches.
func (q Queries) Watch(ctx context.Context, owner, id string) (Watch, error) {
	return one(ctx, q, (*Watch).columns, selectWatches+`WHERE owner = $1 AND id = $2`, owner, text(id))
}

// Watches returns the owner's watches, newest first.
func (q Queries) Watches(ctx context.Context, owner string) ([]Watch, error) {
	return all(ctx, q, (*Watch).columns, selectWatches+`WHERE owner = $1 ORDER BY id DESC`, owner)
}

// CountWatches returns how many the owner has.
func (q Queries) CountWatches(ctx context.Context, owner string) (int, error) {
	return one(ctx, q, itself[int], `SELECT count(*) FROM watches WHERE owner = $1`, owner)
}

// DeleteWatch deletes one of the owner's watches, with its history.
func (s *Store) DeleteWatch(ctx context.Context, owner, id string) error {
	return s.erase(ctx, `DELETE FROM watches WHERE owner = $1 AND id = $2`, owner, text(id))
}

// ClaimDueWatches schedules the next check of the watches that are due, and returns their ids and owners.
// Of several processes, one gets each.
func (tx Tx) ClaimDueWatches(ctx context.Context, now time.Time) ([]Watch, error) {
	return all(ctx, tx.Queries, func(w *Watch) []any { return []any{&w.ID, &w.Owner} },
		`UPDATE watches SET next_at = $1 + interval_ms WHERE next_at <= $1 AND `+hasKey+` RETURNING id, owner`, now.UnixMilli())
}

// SaveCheck stores what a check found. It fails with ErrNotFound if another has been saved since the previous one.
func (tx Tx) SaveCheck(ctx context.Context, w Watch, previous time.Time) error {
	return tx.change(ctx, `UPDATE watches SET crawlers = $2, error = $3, checked_at = $4 WHERE id = $1 AND checked_at = $5`,
		w.ID, asJSON(&w.Crawlers), text(w.Error), w.CheckedAt.UnixMilli(), max(0, previous.UnixMilli()))
}

// AddWatchEvent adds to a watch's history, and drops the oldest entry of a long one.
func (tx Tx) AddWatchEvent(ctx context.Context, w Watch, e WatchEvent) error {
	if err := tx.exec(ctx, `INSERT INTO watch_events (id, watch_id, at, crawlers, changes, error) VALUES ($1, $2, $3, $4, $5, $6)`,
		e.ID, w.ID, e.At.UnixMilli(), asJSON(&e.Crawlers), asJSON(&e.Changes), text(e.Error)); err != nil {
		return err
	}
	return tx.exec(ctx, `DELETE FROM watch_events WHERE watch_id = $1 AND id NOT IN
		(SELECT id FROM watch_events WHERE watch_id = $1 ORDER BY id DESC LIMIT $2)`, w.ID, eventsKept)
}

// WatchEvents returns a watch's history, newest first.
func (q Queries) WatchEvents(ctx context.Context, w Watch) ([]WatchEvent, error) {
	return all(ctx, q, (*WatchEvent).columns, selectEvents+`WHERE watch_id = $1 ORDER BY id DESC`, w.ID)
}

// EventOfWatch returns one of the owner's events, with its watch.
func (q Queries) EventOfWatch(ctx context.Context, owner, id string) (Watch, WatchEvent, error) {
	w, err := one(ctx, q, (*Watch).columns,
		selectWatches+`WHERE owner = $1 AND id = (SELECT watch_id FROM watch_events WHERE id = $2)`, owner, id)
	if err != nil {
		return w, WatchEvent{}, err
	}
	e, err := one(ctx, q, (*WatchEvent).columns, selectEvents+`WHERE id = $1`, id)
	return w, e, err
}
