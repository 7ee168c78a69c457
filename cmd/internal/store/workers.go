package store

import (
	"context"
	"time"
)

// Heartbeat notes that a worker process is alive.
func (q Queries) Heartbeat(ctx context.Context, worker string, now time.Time) error {
	return q.exec(ctx, `INSERT INTO workers (id, alive_at) VALUES ($1, $2) ON CONFLICT (id) DO UPDATE SET alive_at = $2`,
		worker, now.UnixMilli())
}

// ReleaseDeadWorkers forgets the workers that have been silent since the given time, and frees their sites and jobs.
// River would rescue such a job only after its timeout. It returns how many jobs were freed.
//
// Each job gets a new and higher id, so that a worker that was only thought dead cannot end it under the one that takes it over.
func (s *Store) ReleaseDeadWorkers(ctx context.Context, silentSince time.Time) (freed int, _ error) {
	lastWorker, newID := `attempted_by[cardinality(attempted_by)]`, `DEFAULT`
	if s.IsEmbedded() {
		lastWorker, newID = `json_extract(attempted_by, '$[#-1]')`, `(SELECT max(id) + 1 FROM river_job)`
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
		if err != nil {
			return err
		}
		for _, id := range ids {
			if err := tx.exec(ctx, `UPDATE river_job SET id = `+newID+` WHERE id = $1`, id); err != nil {
				return err
			}
		}
		freed = len(ids)
		return nil
	})
	return freed, err
}
