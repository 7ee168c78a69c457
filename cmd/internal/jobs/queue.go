// Package jobs accepts work and sees it done: analyses, checks of watches, and webhooks. A job
// is stored together with the row that it is about, so that what was accepted is never lost.
package jobs

import (
	"context"
	"database/sql"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/cmd/internal/ownsites"
	"github.com/unscripted-project/unscripted/cmd/internal/store"
)

// River's queues. Each has its own workers, so that a long audit holds up no page, and no page a webhook.
const (
	pagesQueue    = "pages"
	auditsQueue   = "audits"
	watchesQueue  = "watches"
	webhooksQueue = "webhooks"
)

// oneAtATime queues no job while an equal one has not ended.
var oneAtATime = river.UniqueOpts{ByArgs: true, ByState: []rivertype.JobState{
	rivertype.JobStateAvailable, rivertype.JobStatePending, rivertype.JobStateRunning,
	rivertype.JobStateScheduled, rivertype.JobStateRetryable,
}}

// Limits bound what is accepted.
type Limits struct {
	// MaxQueued is how many analyses of each owner may wait.
	MaxQueued int
	// PerMinute is how many submissions each owner may make to this process. 0 means any number.
	PerMinute        int
	MinWatchInterval time.Duration
	// CanReview reports that the workers have a model.
	CanReview bool
	// OwnSites are read as their owner would, and only they can be monitored.
	OwnSites ownsites.List
}

// A Queue accepts work for the workers of all processes that share its store.
type Queue struct {
	*store.Store
	log     *slog.Logger
	river   *river.Client[*sql.Tx]
	limits  Limits
	rates   rates
	waiters waiters
	// secret is what each owner's webhook secret is derived from.
	secret string

	stopping chan struct{}
	// ReleaseWaiters makes [Queue.Await] return at once, from now on.
	ReleaseWaiters func()
}

// NewQueue starts no worker.
func NewQueue(ctx context.Context, s *store.Store, limits Limits, log *slog.Logger) (*Queue, error) {
	q := &Queue{Store: s, log: log, limits: limits, stopping: make(chan struct{})}
	q.ReleaseWaiters = sync.OnceFunc(func() { close(q.stopping) })
	var err error
	q.secret, err = s.Secret(ctx, "webhooks")
	if err != nil {
		return nil, err
	}
	q.river, err = river.NewClient(s.Driver, &river.Config{Logger: log})
	return q, err
}

func (q *Queue) enqueue(ctx context.Context, tx store.Tx, job river.JobArgs) error {
	inserted, err := q.river.InsertTx(ctx, tx.SQL, job, nil)
	if err == nil {
		q.Announce(inserted.Job.Queue)
	}
	return err
}

// An InvalidError is a request that cannot succeed as it stands. If Err is a message, the web page translates it.
type InvalidError struct{ Err error }

func (e InvalidError) Error() string { return e.Err.Error() }

// Message implements [message.Carrier].
func (e InvalidError) Message() message.Message { return message.OfError(e.Err) }

func invalid(format string, args ...any) error { return InvalidError{fmt.Errorf(format, args...)} }

// A BusyError is a request that may succeed later.
type BusyError struct {
	reason     string
	RetryAfter time.Duration
}

func (e BusyError) Error() string { return e.reason }
