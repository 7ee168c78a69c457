package store

import (
	"context"
	"errors"
	"time"
)

// Heartbeat notes that a worker process is alive.
func (q Queries) Heartbeat(ctx context.Context, worker string, now time.Time) error {
	return q.exec(ctx, `INSERT INTO workers (id, alive_at) VALUES ($1, $2) ON CONFLICT (id) DO UPDATE SET alive_at = $2`,
		worker, now.UnixMilli())
}

// ReleaseDeadWorkers forgets the workers that have been silent since the given time, and frees their sites and jobs.
// River would rescue such a job only after its timeout. It returns how many jobs were freed.
func (s *Store) ReleaseDeadWorkers(ctx context.Context, silentSince time.Time) (freed int, _ error) {
	lastWorker := `attempted_by[cardinality(attempted_by)]`
	if s.IsEmbedded() {
		lastWorker = `json_extract(attempted_by, '$[#-1]')`
	}
	err := s.InTx(ctx, func(tx Tx) error {
		if err := tx.exec(ctx, `DELETE FROM workers WHERE alive_at < $1`, silentSince.UnixMilli()); err != nil {
			return err
		}
		err := tx.exec(ctx, `DELETE FROM turns WHERE free_at < $1 OR worker <> '' AND worker NOT IN (SELECT id FROM workers)`,
			silentSince.UnixMilli())
		if err != nil {
			return err
		}
		ids, err := all(ctx, tx.Queries, itself[int64],
			`UPDATE river_job SET state = 'available' WHERE state = 'running' AND `+lastWorker+` NOT IN (SELECT id FROM workers) RETURNING id`)
		freed = len(ids)
		return err
	})
	return freed, err
}

// A Turn is a site's state when a worker asked for it.
type Turn struct {
	Granted bool
	// PauseEnds is the zero time unless the site is pausing between two pages.
	PauseEnds time.Time
}

// TakeTurn gives the site to the worker if it is free, until it leaves it or at the latest until the given time.
func (q Queries) TakeTurn(ctx context.Context, site, worker string, now, until time.Time) (Turn, error) {
	err := q.change(ctx, `INSERT INTO turns (site, worker, free_at) VALUES ($1, $2, $3)
		ON CONFLICT (site) DO UPDATE SET worker = $2, free_at = $3 WHERE turns.free_at <= $4`, site, worker, until.UnixMilli(), now.UnixMilli())
	if !errors.Is(err, ErrNotFound) {
		return Turn{Granted: err == nil}, err
	}
	turn, err := one(ctx, q, func(t *Turn) []any { return []any{millis{&t.PauseEnds}} },
		`SELECT free_at FROM turns WHERE site = $1 AND worker = ''`, site)
	if errors.Is(err, ErrNotFound) {
		return Turn{}, nil
	}
	return turn, err
}

// LeaveTurn lets the next worker have the site from the given time.
func (q Queries) LeaveTurn(ctx context.Context, site, worker string, freeAt time.Time) error {
	return q.exec(ctx, `UPDATE turns SET worker = '', free_at = $3 WHERE site = $1 AND worker = $2`, site, worker, freeAt.UnixMilli())
}
