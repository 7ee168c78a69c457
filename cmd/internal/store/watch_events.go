package store

import (
	"context"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// eventsKept is how much history a watch has.
const eventsKept = 500

// A WatchEvent is a check that found something else than the one before, or something that the owner did.
type WatchEvent struct {
	ID             string           `json:"id"`
	At             time.Time        `json:"at"`
	Crawlers       []report.Crawler `json:"crawlers"`
	Changes        []report.Crawler `json:"changes" doc:"The crawlers whose access changed, as they are now."`
	Error          string           `json:"error,omitempty" doc:"Why what is watched could not be read."`
	CallbackStatus string           `json:"callback_status,omitempty"`
	News
}

// News is what an event says besides what robots.txt does.
type News struct {
	What        Happening       `json:"what,omitempty" enum:"regressed,mended,accepted,test" doc:"Left out for a mere check."`
	Regressions []Regression    `json:"regressions,omitempty" doc:"The first of those that it is about."`
	More        int             `json:"more,omitzero" doc:"How many further ones it is about."`
	Remaining   int             `json:"remaining,omitzero" doc:"How many regressions stand besides."`
	Why         message.Message `json:"error_message,omitzero" doc:"The error as a message."`
}

// A Happening is a kind of event.
type Happening string

// The happenings.
const (
	Regressed Happening = "regressed"
	Mended    Happening = "mended"
	Accepted  Happening = "accepted"
	Tested    Happening = "test"
)

const selectEvents = `SELECT id, at, crawlers, changes, error, callback_status, news FROM watch_events `

func (e *WatchEvent) columns() []any {
	return []any{&e.ID, millis{&e.At}, asJSON(&e.Crawlers), asJSON(&e.Changes), &e.Error, &e.CallbackStatus, asJSON(&e.News)}
}

// AddWatchEvent adds to a watch's history, and drops the oldest entry of a long one.
func (tx Tx) AddWatchEvent(ctx context.Context, w Watch, e WatchEvent) error {
	err := tx.exec(ctx, `INSERT INTO watch_events (id, watch_id, at, crawlers, changes, error, news) VALUES ($1, $2, $3, $4, $5, $6, $7)`,
		e.ID, w.ID, e.At.UnixMilli(), asJSON(&e.Crawlers), asJSON(&e.Changes), text(e.Error), asJSON(&e.News))
	if err != nil {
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
