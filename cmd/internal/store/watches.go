package store

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// A WatchKind says what a watch reads. The last two make it a monitor.
type WatchKind string

// The kinds.
const (
	RobotsWatch WatchKind = "robots"
	PageWatch   WatchKind = "page"
	CrawlWatch  WatchKind = "crawl"
)

// A Watch reads a robots.txt, a page or a site again and again.
type Watch struct {
	ID              string           `json:"id"`
	Kind            WatchKind        `json:"kind" enum:"robots,page,crawl"`
	URL             string           `json:"url"`
	MaxPages        int              `json:"max_pages,omitzero"`
	IntervalSeconds int64            `json:"interval_seconds"`
	Callback        string           `json:"callback,omitempty"`
	Lang            message.Language `json:"lang"`
	Crawlers        []report.Crawler `json:"crawlers" doc:"Each crawler's access when robots.txt was last readable."`
	Error           string           `json:"error,omitempty" doc:"Why the last check could not read what is watched."`
	IsPending       bool             `json:"pending" doc:"A check that was asked for has not ended."`
	CreatedAt       time.Time        `json:"created_at"`
	CheckedAt       time.Time        `json:"checked_at,omitzero"`
	NextCheckAt     time.Time        `json:"next_check_at"`
	Standing

	Owner string `json:"-"`
}

// Standing is what a watch remembers from one check to the next.
type Standing struct {
	Regressions []Regression    `json:"regressions" doc:"What an alert has told of, and is not mended."`
	Unconfirmed []Regression    `json:"unconfirmed" doc:"What only the last run has seen. The next one decides."`
	BaselineAt  time.Time       `json:"baseline_at,omitzero" doc:"The time of the run that later ones are compared with."`
	RulesReadAt time.Time       `json:"rules_read_at,omitzero" doc:"The last run at which robots.txt was no web page or notice."`
	IsClosed    bool            `json:"closed,omitzero" doc:"The last run found a page closed to an engine, whether or not that is new."`
	Why         message.Message `json:"error_message,omitzero" doc:"The error as a message."`
}

// A Regression is something that is worse than in the baseline.
type Regression struct {
	report.Change
	Message     message.Message `json:"message"`
	ShutOut     []string        `json:"shut_out,omitempty" doc:"The ids of the engines that cannot get a page which answers with an error."`
	ToldGravity int             `json:"told_gravity,omitzero" doc:"How grave it was at its last alert. Only a much graver one raises another."`
	SeemsMended bool            `json:"seems_mended,omitzero" doc:"The last run saw it gone. The next one decides."`
}

// SeemsMended reports that the last run saw a regression gone.
func (s Standing) SeemsMended() bool {
	return slices.ContainsFunc(s.Regressions, func(r Regression) bool { return r.SeemsMended })
}

// IsInDoubt reports that the last run saw a change which the next must confirm.
func (s Standing) IsInDoubt() bool { return len(s.Unconfirmed) > 0 || s.SeemsMended() }

// IsMonitor reports whether the watch reads more than robots.txt.
func (w Watch) IsMonitor() bool { return w.Kind == PageWatch || w.Kind == CrawlWatch }

// ReadsSameAs reports whether a check of one watch can stand for a check of the other.
func (w Watch) ReadsSameAs(other Watch) bool {
	return w.Kind == other.Kind && w.URL == other.URL && w.MaxPages == other.MaxPages
}

// Fail notes why a check could not read what is watched. The zero message says that it could.
func (w *Watch) Fail(why message.Message) { w.Error, w.Why = why.String(), why }

func (w Watch) subject() string { return hashOf(string(w.Kind) + " " + w.URL) }

const selectWatches = `SELECT id, kind, url, max_pages, interval_ms / 1000, callback, lang, crawlers, error, is_pending,
	created_at, checked_at, next_at, standing, owner FROM watches `

func (w *Watch) columns() []any {
	return []any{
		&w.ID, &w.Kind, &w.URL, &w.MaxPages, &w.IntervalSeconds, &w.Callback, &w.Lang, asJSON(&w.Crawlers), &w.Error, &w.IsPending,
		millis{&w.CreatedAt}, millis{&w.CheckedAt}, millis{&w.NextCheckAt}, asJSON(&w.Standing), &w.Owner,
	}
}

// ErrWatched means that the owner has a watch of the same kind and URL.
var ErrWatched = errors.New("it is watched already")

// AddWatch stores a new watch.
func (q Queries) AddWatch(ctx context.Context, w Watch) error {
	err := q.change(ctx, `INSERT INTO watches (id, owner, kind, url, subject, max_pages, interval_ms, callback, lang, is_pending,
		created_at, next_at) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12) ON CONFLICT DO NOTHING`,
		w.ID, w.Owner, w.Kind, w.URL, w.subject(), w.MaxPages, 1000*w.IntervalSeconds, w.Callback, w.Lang, w.IsPending,
		w.CreatedAt.UnixMilli(), w.NextCheckAt.UnixMilli())
	if errors.Is(err, ErrNotFound) {
		return ErrWatched
	}
	return err
}

// Watch returns one of the owner's watches.
func (q Queries) Watch(ctx context.Context, owner, id string) (Watch, error) {
	return one(ctx, q, (*Watch).columns, selectWatches+`WHERE owner = $1 AND id = $2`, owner, text(id))
}

// LockWatch returns a watch that nobody else can change until the transaction ends.
func (tx Tx) LockWatch(ctx context.Context, owner, id string) (Watch, error) {
	if err := tx.change(ctx, `UPDATE watches SET error = error WHERE owner = $1 AND id = $2`, owner, text(id)); err != nil {
		return Watch{}, err
	}
	return tx.Watch(ctx, owner, id)
}

// Watches returns the owner's watches, newest first.
func (q Queries) Watches(ctx context.Context, owner string) ([]Watch, error) {
	return all(ctx, q, (*Watch).columns, selectWatches+`WHERE owner = $1 ORDER BY id DESC`, owner)
}

// CountWatches returns how many the owner has.
func (q Queries) CountWatches(ctx context.Context, owner string) (int, error) {
	return one(ctx, q, itself[int], `SELECT count(*) FROM watches WHERE owner = $1`, owner)
}

// DeleteWatch deletes one of the owner's watches, with its history and reports.
func (s *Store) DeleteWatch(ctx context.Context, owner, id string) error {
	return s.erase(ctx, `DELETE FROM watches WHERE owner = $1 AND id = $2`, owner, text(id))
}

// ClaimDueWatches schedules the next check of the watches that are due, and returns their ids, kinds and owners.
// Of several processes, one gets each. All get those that are pending, whose job may have been taken for a running one's twin.
func (tx Tx) ClaimDueWatches(ctx context.Context, now time.Time) ([]Watch, error) {
	columns := func(w *Watch) []any { return []any{&w.ID, &w.Kind, &w.Owner} }
	due, err := all(ctx, tx.Queries, columns,
		`UPDATE watches SET next_at = $1 + interval_ms WHERE next_at <= $1 AND `+hasKey+` RETURNING id, kind, owner`, now.UnixMilli())
	if err != nil {
		return nil, err
	}
	pending, err := all(ctx, tx.Queries, columns, `SELECT id, kind, owner FROM watches WHERE is_pending AND `+hasKey+` ORDER BY id LIMIT 20`)
	return append(due, pending...), err
}

// SaveWatch stores a watch that [Tx.LockWatch] returned.
func (tx Tx) SaveWatch(ctx context.Context, w Watch) error {
	return tx.change(ctx, `UPDATE watches SET subject = CASE WHEN kind = $2 AND url = $3 THEN subject ELSE $4 END, kind = $2, url = $3,
		max_pages = $5, interval_ms = $6, callback = $7, lang = $8, crawlers = $9, error = $10, is_pending = $11, checked_at = $12,
		next_at = $13, standing = $14 WHERE id = $1`,
		w.ID, w.Kind, w.URL, w.subject(), w.MaxPages, 1000*w.IntervalSeconds, w.Callback, w.Lang, asJSON(&w.Crawlers), text(w.Error),
		w.IsPending, max(0, w.CheckedAt.UnixMilli()), w.NextCheckAt.UnixMilli(), asJSON(&w.Standing))
}
