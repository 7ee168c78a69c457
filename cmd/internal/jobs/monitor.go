package jobs

import (
	"context"
	"errors"
	"time"

	"github.com/riverqueue/river"

	"github.com/unscripted-project/unscripted/analyzer"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/cmd/internal/store"
)

// confirmAfter is how soon a monitor looks again at a change that it has seen once.
const confirmAfter = time.Minute

type monitorJob struct {
	Owner string          `json:"owner"`
	ID    string          `json:"id"`
	Reads store.WatchKind `json:"reads"`
}

func (monitorJob) Kind() string { return "monitor" }

func (job monitorJob) InsertOpts() river.InsertOpts {
	options := river.InsertOpts{Queue: pagesQueue, MaxAttempts: maxTries + 1, UniqueOpts: oneAtATime}
	if job.Reads == store.CrawlWatch {
		options.Queue = auditsQueue
	}
	return options
}

type monitorWorker struct {
	river.WorkerDefaults[monitorJob]
	*Workers
}

func (monitorWorker) Timeout(*river.Job[monitorJob]) time.Duration { return maxAuditTime + time.Minute }

func (w monitorWorker) Work(ctx context.Context, job *river.Job[monitorJob]) error {
	watch, err := w.Watch(ctx, job.Args.Owner, job.Args.ID)
	switch {
	case err != nil || watch.Kind != job.Args.Reads:
		return unlessGone(err)
	case !w.Owns(watch.URL):
		return w.saveNoRun(ctx, watch, NotOwnedError{}.Message())
	case job.Attempt > maxTries:
		return w.saveNoRun(ctx, watch, message.New("watch.service-failed", "the service could not finish the check"))
	}
	result, err := w.runMonitor(ctx, watch)
	if busy, isBusy := errors.AsType[siteBusy](err); isBusy {
		return river.JobSnooze(busy.snooze(1))
	}
	switch {
	case errors.Is(ctx.Err(), context.Canceled):
		return river.JobSnooze(0)
	case errors.Is(err, store.ErrNotFound):
		return nil
	case err != nil:
		w.log.Error("a monitor's run failed", "id", watch.ID, "try", job.Attempt, "error", err)
		return errors.New("the run failed") // River keeps a job's errors after its watch is deleted
	}
	return w.saveCheck(ctx, watch, func(ctx context.Context, tx store.Tx, now *store.Watch) error { return w.noteRun(ctx, tx, now, result) })
}

// A monitorRun is what one check of a monitor saw.
type monitorRun struct {
	report report.Document
	// lacksRules reports that other text stood in place of robots.txt.
	lacksRules bool
}

// runMonitor fails with ErrNotFound if the watch is deleted, or edited to read something else, meanwhile.
func (w *Workers) runMonitor(ctx context.Context, watch store.Watch) (result monitorRun, err error) {
	ctx, abandon := context.WithCancelCause(ctx)
	defer abandon(nil)
	go w.abandonIfGone(ctx, watch, abandon)

	request := store.Analysis{Owner: watch.Owner, Kind: string(watch.Kind), Request: store.Request{URL: watch.URL}}
	t := w.newTask(request, analyzer.Options{OnlyOn: w.Owns})
	if watch.Kind == store.CrawlWatch {
		t.options.Timeout = maxAuditTime
		result.report, err = t.analyzer.Crawl(ctx, watch.URL, analyzer.CrawlOptions{Options: t.options, MaxPages: watch.MaxPages})
	} else {
		result.report, err = t.analyzer.Analyze(ctx, watch.URL, t.options)
	}
	if err == nil {
		robots, err := w.analyzer.FetchRobots(ctx, watch.URL, t.options)
		result.lacksRules = err == nil && robots.IsOtherText()
	}
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return result, err
}

func (w *Workers) abandonIfGone(ctx context.Context, watch store.Watch, abandon context.CancelCauseFunc) {
	for {
		select {
		case <-time.After(w.config.Heartbeat):
		case <-ctx.Done():
			return
		}
		now, err := w.Watch(ctx, watch.Owner, watch.ID)
		if errors.Is(err, store.ErrNotFound) || err == nil && !now.ReadsSameAs(watch) {
			abandon(store.ErrNotFound)
		}
	}
}

// saveNoRun notes why the service did not look. That is not the site's fault, so it raises no alert.
func (w *Workers) saveNoRun(ctx context.Context, watch store.Watch, why message.Message) error {
	return w.saveCheck(ctx, watch, func(ctx context.Context, tx store.Tx, now *store.Watch) error { return noteFailure(ctx, tx, now, why) })
}

// noteFailure puts a failure into the history, unless the last check had the same.
func noteFailure(ctx context.Context, tx store.Tx, watch *store.Watch, why message.Message) error {
	if watch.Why.ID == why.ID {
		return nil
	}
	watch.Fail(why)
	event := newEvent(store.News{Why: why})
	event.Error = watch.Error
	return tx.AddWatchEvent(ctx, *watch, event)
}

// noteRun compares a run with the baseline, raises the alerts that are due, and moves the baseline if nothing is worse.
func (w *Workers) noteRun(ctx context.Context, tx store.Tx, watch *store.Watch, run monitorRun) error {
	baseline, err := tx.WatchReport(ctx, *watch, store.Baseline)
	if unlessGone(err) != nil {
		return err
	}
	why := whyUnread(run.report)
	if baseline == nil && !why.IsZero() {
		if err := noteFailure(ctx, tx, watch, why); err != nil {
			return err
		}
	}
	seen, err := compareRun(baseline, run.report)
	if err != nil {
		return err
	}
	if !run.lacksRules && why.IsZero() {
		watch.RulesReadAt = watch.CheckedAt
	}
	// While a notice of maintenance stands in for its rules, a site looks better than it is.
	if run.lacksRules && watch.CheckedAt.Sub(watch.RulesReadAt) < day+intervalOf(*watch) {
		seen.isInconclusive = true
	}
	wasSettled := !watch.IsInDoubt()
	for _, news := range seen.applyTo(&watch.Standing) {
		if err := w.alert(ctx, tx, *watch, newEvent(news)); err != nil {
			return err
		}
	}
	watch.Fail(why)
	watch.IsClosed = isClosed(run.report)
	// Only the first doubt brings a run forward, so that a shaky site is not read every minute.
	soon := watch.CheckedAt.Add(confirmAfter)
	if wasSettled && watch.IsInDoubt() && soon.Before(watch.NextCheckAt) {
		watch.NextCheckAt = soon
	}
	if len(seen.worse) == 0 && len(watch.Regressions) == 0 && !seen.isInconclusive {
		if err := moveBaseline(ctx, tx, watch, run.report); err != nil {
			return err
		}
	}
	return tx.SetWatchReport(ctx, *watch, store.Latest, run.report)
}

func moveBaseline(ctx context.Context, tx store.Tx, watch *store.Watch, to report.Document) error {
	if watch.BaselineAt.IsZero() {
		if err := tx.AddWatchEvent(ctx, *watch, newEvent(store.News{})); err != nil {
			return err
		}
	}
	watch.BaselineAt = watch.CheckedAt
	return tx.SetWatchReport(ctx, *watch, store.Baseline, to)
}
