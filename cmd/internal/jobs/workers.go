package jobs

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"log/slog"
	"net/http"
	"sync"
	"time"
	"uuid"

	"github.com/riverqueue/river"

	"github.com/unscripted-project/unscripted/analyzer"
	"github.com/unscripted-project/unscripted/cmd/internal/store"
)

// WorkerConfig sets up the workers of one process.
type WorkerConfig struct {
	// Analyzer's Gate is replaced by the one that all processes share.
	Analyzer analyzer.Config
	// Pages is how many are analyzed at once, and also how many audits run beside them.
	Pages int
	// Retention is how long an ended analysis is kept. 0 means for ever.
	Retention time.Duration
	// Heartbeat 0 means [DefaultHeartbeat]. All processes must have the same.
	Heartbeat time.Duration
	// NoLookups keeps cards from asking outside services.
	NoLookups bool
}

// Workers do the jobs of a Queue.
type Workers struct {
	*Queue
	id       string
	config   WorkerConfig
	analyzer *analyzer.Analyzer
	webhooks *http.Client
	client   *river.Client[*sql.Tx]
	metrics  *Metrics
	// watched holds the sites whose robots.txt this process is reading for a watch.
	watched sync.Map

	endChores   context.CancelFunc
	choresEnded chan struct{}
}

// StartWorkers works until [Workers.Stop] is called.
func (q *Queue) StartWorkers(ctx context.Context, config WorkerConfig, metrics *Metrics) (_ *Workers, err error) {
	config.Heartbeat = cmp.Or(config.Heartbeat, DefaultHeartbeat)
	w := &Workers{Queue: q, id: uuid.NewV7().String(), config: config, metrics: metrics, choresEnded: make(chan struct{})}
	config.Analyzer.Gate = w.newGate("")
	w.analyzer, err = analyzer.New(config.Analyzer)
	if err != nil {
		return nil, err
	}
	w.webhooks = w.analyzer.Client()

	workers := river.NewWorkers()
	river.AddWorker(workers, auditWorker{Workers: w})
	river.AddWorker(workers, river.WorkFunc(w.analyze))
	river.AddWorker(workers, river.WorkFunc(w.checkWatch))
	river.AddWorker(workers, monitorWorker{Workers: w})
	river.AddWorker(workers, webhookWorker{Workers: w})
	river.AddWorker(workers, river.WorkFunc(w.checkCatalogue))
	const poll = 100 * time.Millisecond // how a snoozed job is found
	queues := map[string]river.QueueConfig{
		pagesQueue:    {MaxWorkers: config.Pages, FetchCooldown: time.Millisecond, FetchPollInterval: poll},
		auditsQueue:   {MaxWorkers: config.Pages},
		watchesQueue:  {MaxWorkers: 16},
		webhooksQueue: {MaxWorkers: 32},
	}
	w.client, err = river.NewClient(newFairDriver(q.Store, queues), &river.Config{
		ID: w.id, Workers: workers, Logger: slog.New(warningsOnly{q.log.Handler()}), Queues: withSpares(queues),
		JobTimeout: longestTurn, RescueStuckJobsAfter: longestTurn + time.Minute, CompletedJobRetentionPeriod: 10 * time.Minute,
	})
	if err != nil {
		return nil, err
	}
	// Without a first heartbeat, its jobs would pass for a dead worker's.
	if err := q.Heartbeat(ctx, w.id, time.Now()); err != nil {
		return nil, err
	}
	ctx = context.WithoutCancel(ctx)
	if err := w.client.Start(ctx); err != nil {
		return nil, err
	}
	ctx, w.endChores = context.WithCancel(ctx)
	go w.doChores(ctx)
	return w, nil
}

// Stop takes no more jobs, and lets those in hand finish for as long as grace. The rest go back to the queue.
func (w *Workers) Stop(grace time.Duration) {
	patient, cancel := context.WithTimeout(context.Background(), grace)
	defer cancel()
	if w.client.Stop(patient) != nil {
		firm, cancel := context.WithTimeout(context.Background(), 5*time.Second)
		defer cancel()
		if err := w.client.StopAndCancel(firm); err != nil {
			w.log.Error("some jobs did not stop; another worker will take them over", "error", err)
		}
	}
	w.endChores()
	<-w.choresEnded
}

// persist tries a write for a while, even during a shutdown, so that it outlasts a restart of the database.
func persist(ctx context.Context, patience time.Duration, write func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
	defer cancel()
	for {
		err := write(ctx)
		if err == nil || errors.Is(err, store.ErrNotFound) {
			return err
		}
		select {
		case <-time.After(500 * time.Millisecond):
		case <-ctx.Done():
			return err
		}
	}
}

// unlessGone ends a job quietly whose row was deleted, or dealt with by another worker.
func unlessGone(err error) error {
	if errors.Is(err, store.ErrNotFound) {
		return nil
	}
	return err
}

// warningsOnly keeps River's routine out of the log.
type warningsOnly struct{ slog.Handler }

func (h warningsOnly) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && h.Handler.Enabled(ctx, level)
}
