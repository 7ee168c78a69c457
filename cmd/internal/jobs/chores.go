package jobs

import (
	"context"
	"errors"
	"time"

	"github.com/unscripted-project/unscripted/cmd/internal/store"
)

// DefaultHeartbeat is how often a worker says that it is alive.
const DefaultHeartbeat = 2 * time.Second

// deadAfter is how long a worker may be silent before its jobs are given to others.
func (w *Workers) deadAfter() time.Duration { return 5 * w.config.Heartbeat }

// doChores is run by every process. Each chore is safe to do twice.
func (w *Workers) doChores(ctx context.Context) {
	defer close(w.choresEnded)
	// After an outage of the database all workers look dead, so one judges the others only once it has been heard for a while.
	heardSince, lastBeat := time.Now(), time.Now()
	for {
		select {
		case <-time.After(w.config.Heartbeat):
		case <-ctx.Done():
			return
		}
		round, cancel := context.WithTimeout(ctx, w.deadAfter()/2)
		err := w.Heartbeat(round, w.id, time.Now())
		if err != nil || time.Since(lastBeat) > w.deadAfter() {
			heardSince = time.Now()
		}
		lastBeat = time.Now()
		if time.Since(heardSince) >= w.deadAfter() {
			err = w.releaseDeadWorkers(round)
		}
		err = errors.Join(err, w.queueDueWatches(round), w.queueCatalogueCheck(round), w.forgetOldAnalyses(round))
		if err != nil && ctx.Err() == nil {
			w.log.Error("the database does not answer", "error", err)
		}
		cancel()
	}
}

func (w *Workers) releaseDeadWorkers(ctx context.Context) error {
	freed, err := w.ReleaseDeadWorkers(ctx, time.Now().Add(-w.deadAfter()))
	if freed > 0 {
		w.log.Warn("took back the jobs of a dead worker", "jobs", freed)
	}
	return err
}

func (w *Workers) queueDueWatches(ctx context.Context) error {
	return w.InTx(ctx, func(tx store.Tx) error {
		due, err := tx.ClaimDueWatches(ctx, time.Now())
		for _, watch := range due {
			err = errors.Join(err, w.enqueue(ctx, tx, checkOf(watch)))
		}
		return err
	})
}

func (w *Workers) forgetOldAnalyses(ctx context.Context) error {
	if w.config.Retention == 0 {
		return nil
	}
	return unlessGone(w.DeleteAnalysesEndedBefore(ctx, time.Now().Add(-w.config.Retention)))
}
