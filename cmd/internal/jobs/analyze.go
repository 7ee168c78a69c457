package jobs

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/riverqueue/river"

	"github.com/unscripted-project/unscripted/analyzer"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/cmd/internal/store"
)

// maxTries ends an analysis that keeps failing, or keeps killing its worker. Snoozing is no try,
// and a crawl that has made progress starts counting again.
const maxTries = 3

// keepTrying is how long a result is held while the database does not answer.
const keepTrying = 20 * time.Second

type analysisJob struct {
	Owner string `json:"owner"`
	ID    string `json:"id"`
}

func (analysisJob) Kind() string { return "analysis" }

func (analysisJob) InsertOpts() river.InsertOpts { return river.InsertOpts{Queue: pagesQueue} }

type auditJob analysisJob

func (auditJob) Kind() string { return "audit" }

// InsertOpts leaves it to maxTries to end an audit, since River counts the attempts that made progress too.
func (auditJob) InsertOpts() river.InsertOpts {
	return river.InsertOpts{Queue: auditsQueue, MaxAttempts: math.MaxInt16}
}

// An auditWorker is given more time than other jobs.
type auditWorker struct {
	river.WorkerDefaults[auditJob]
	*Workers
}

func (auditWorker) Timeout(*river.Job[auditJob]) time.Duration { return maxAuditTime + time.Minute }

// NextRetry does not grow with the job's errors, since a crawl may have made progress between them.
func (auditWorker) NextRetry(*river.Job[auditJob]) time.Time {
	return time.Now().UTC().Add(5 * time.Second)
}

func (w auditWorker) Work(ctx context.Context, job *river.Job[auditJob]) error {
	return w.analyze(ctx, &river.Job[analysisJob]{JobRow: job.JobRow, Args: analysisJob(job.Args)})
}

func (w *Workers) analyze(ctx context.Context, job *river.Job[analysisJob]) error {
	a, err := w.Analysis(ctx, job.Args.Owner, job.Args.ID)
	if err != nil || a.HasEnded() {
		return unlessGone(err)
	}
	var kept *journal
	if KindOf(a.Kind).crawls {
		kept, err = w.openJournal(ctx, store.JournalWriter{AnalysisID: a.ID, JobID: job.ID, Attempt: job.Attempt})
		if err != nil {
			return unlessGone(err)
		}
	}
	if kept.triesAt(job.Attempt) > maxTries {
		cause := "its worker died"
		if len(job.Errors) > 0 {
			cause = job.Errors[len(job.Errors)-1].Error
		}
		return w.fail(ctx, a, cause)
	}
	began := time.Now()
	result, err := w.run(ctx, a, kept)
	// An audit that a shutdown has cut short is left to the next worker.
	err = cmp.Or(err, ctx.Err())
	if err == nil {
		w.metrics.noteDuration(a, time.Since(began))
		return w.succeed(ctx, a, result)
	}

	if errors.Is(err, store.ErrNotFound) && kept != nil {
		return nil // it was deleted, or is another worker's now
	}
	if busy, ok := errors.AsType[siteBusy](err); ok {
		return w.awaitTurn(ctx, a, busy)
	}
	if errors.Is(err, context.Canceled) {
		err = river.JobSnooze(0)
	} else {
		w.log.Error("an analysis failed", "id", a.ID, "try", job.Attempt, "error", err)
		if kept.triesAt(job.Attempt) == maxTries {
			return w.fail(ctx, a, err.Error())
		}
	}
	if err := persist(ctx, keepTrying, func(ctx context.Context) error { return w.SetProgress(ctx, a.ID, store.Queued, "") }); err != nil {
		return unlessGone(err)
	}
	return err
}

// awaitTurn gives the worker back. Neither of its queries is needed for that, so their errors do not matter.
func (w *Workers) awaitTurn(ctx context.Context, a store.Analysis, busy siteBusy) error {
	var step string
	// A pause after another owner's page would tell of that page.
	if time.Until(busy.Ends) > 5*time.Second && w.HasVisited(ctx, a, time.Now().Add(-day)) {
		step = delayStep + ", until " + busy.Ends.Format("15:04:05 UTC") + " or later"
	}
	if a.State != store.Queued || a.Step != step {
		_ = w.SetProgress(ctx, a.ID, store.Queued, step)
	}
	ahead, _ := w.CountQueuedBefore(ctx, a)
	return river.JobSnooze(busy.snooze(ahead))
}

// run writes each step to the store beside the analysis, which does not wait for that. It stops one that has been deleted.
func (w *Workers) run(ctx context.Context, a store.Analysis, kept *journal) (report.Document, error) {
	options, err := optionsOf(a.Request)
	if err != nil {
		return nil, err
	}
	wanted, abandon := context.WithCancel(ctx)
	steps, written := make(chan analyzer.Step, 8), make(chan struct{})
	go func() {
		defer close(written)
		w.follow(ctx, a, steps, abandon)
	}()
	defer func() {
		close(steps)
		<-written
		abandon()
	}()
	options.Progress = func(step analyzer.Step) { steps <- step }
	t := w.newTask(a, options)
	t.journal = kept
	return KindOf(a.Kind).run(wanted, t)
}

// follow writes the latest step until steps is closed, and again every so often, to learn of a deletion.
func (w *Workers) follow(ctx context.Context, a store.Analysis, steps <-chan analyzer.Step, abandon func()) {
	var doing string
	for {
		select {
		case step, open := <-steps:
			if !open {
				return
			}
			doing = lineOf(step)
		case <-time.After(w.config.Heartbeat):
		}
		if len(steps) == 0 && errors.Is(w.SetProgress(ctx, a.ID, store.Running, doing), store.ErrNotFound) {
			abandon()
		}
	}
}

func (w *Workers) succeed(ctx context.Context, a store.Analysis, result report.Document) error {
	var written bytes.Buffer
	if err := report.JSON.Write(&written, result); err != nil {
		return err
	}
	stored := jsontext.Value(written.Bytes())
	if err := stored.Compact(); err != nil {
		return err
	}
	a.State = store.Done
	summarize(&a, result)
	return w.end(ctx, a, stored)
}

func (w *Workers) fail(ctx context.Context, a store.Analysis, cause string) error {
	a.State, a.Error = store.Failed, fmt.Sprintf("given up after %d tries: %s", maxTries, cause)
	return w.end(ctx, a, nil)
}

func (w *Workers) end(ctx context.Context, a store.Analysis, report []byte) error {
	a.Step, a.EndedAt = "", store.Now()
	err := persist(ctx, keepTrying, func(ctx context.Context) error {
		return w.InTx(ctx, func(tx store.Tx) error {
			err := tx.EndAnalysis(ctx, a, report)
			if err == nil && KindOf(a.Kind).crawls {
				err = tx.DeleteJournal(ctx, a.ID)
			}
			if err != nil || a.Request.Callback == "" {
				return err
			}
			return w.enqueue(ctx, tx, webhookJob{Owner: a.Owner, About: a.ID})
		})
	})
	if err != nil {
		return unlessGone(err)
	}
	w.waiters.wake(a.ID)
	w.metrics.noteEnd(a)
	w.log.Info("analysis ended", "id", a.ID, "site", a.Site, "state", a.State, "outcome", a.Outcome, "took", a.EndedAt.Sub(a.CreatedAt))
	return nil
}
