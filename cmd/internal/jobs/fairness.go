package jobs

import (
	"context"
	"database/sql"
	"errors"
	"strings"
	"sync/atomic"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver"

	"github.com/unscripted-project/unscripted/cmd/internal/store"
)

// One owner may fill all of a queue's workers, with jobs that take minutes or hours. So each queue has spare
// workers, which take one job for each owner who has none running. River knows them as a queue of their own.
const (
	spareWorkers = 16
	spareSuffix  = "_spare"
)

// withSpares adds each queue's spare workers. Their polling reaches the database only while the queue is full.
func withSpares(queues map[string]river.QueueConfig) map[string]river.QueueConfig {
	all := map[string]river.QueueConfig{}
	for name, config := range queues {
		all[name] = config
		all[name+spareSuffix] = river.QueueConfig{MaxWorkers: spareWorkers, FetchPollInterval: 200 * time.Millisecond}
	}
	return all
}

// A fairDriver makes owners take turns, by replacing the query with which River fetches jobs.
type fairDriver struct {
	riverdriver.Driver[*sql.Tx]
	executor fairExecutor
}

func newFairDriver(s *store.Store, queues map[string]river.QueueConfig) fairDriver {
	executor := fairExecutor{Executor: s.Driver.GetExecutor(), store: s, isFull: map[string]*atomic.Bool{}}
	for name := range queues {
		executor.isFull[name] = new(atomic.Bool)
	}
	return fairDriver{s.Driver, executor}
}

func (d fairDriver) GetExecutor() riverdriver.Executor { return d.executor }

type fairExecutor struct {
	riverdriver.Executor
	store *store.Store
	// isFull tells for each queue whether its last fetch left no worker of this process idle.
	isFull map[string]*atomic.Bool
}

func (e fairExecutor) JobGetAvailable(
	ctx context.Context, params *riverdriver.JobGetAvailableParams,
) (*riverdriver.JobGetAvailableResult, error) {
	queue, isSpare := strings.CutSuffix(params.Queue, spareSuffix)
	result := &riverdriver.JobGetAvailableResult{}
	if isSpare && !e.isFull[queue].Load() {
		return result, nil
	}
	for moreAreDue := true; moreAreDue && len(result.Jobs) < params.MaxToLock; {
		job, err := e.store.ClaimJob(ctx, store.Claim{Queue: queue, Worker: params.ClientID, OnlyStarved: isSpare})
		// With an error, River would drop the jobs that are already claimed.
		if err != nil && !errors.Is(err, store.ErrNotFound) && len(result.Jobs) == 0 {
			return nil, err
		}
		if err != nil {
			break
		}
		result.Jobs, moreAreDue = append(result.Jobs, &job.JobRow), job.MoreAreDue
	}
	if !isSpare {
		e.isFull[queue].Store(len(result.Jobs) == params.MaxToLock)
	}
	return result, nil
}
