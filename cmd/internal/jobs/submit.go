package jobs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"time"
	"uuid"

	"github.com/unscripted-project/unscripted/analyzer"
	"github.com/unscripted-project/unscripted/cmd/internal/store"
)

// Submit queues an analysis. With an idempotency key that the owner has used before, it returns that analysis instead.
func (q *Queue) Submit(ctx context.Context, owner string, request store.Request, idempotencyKey string) (store.Analysis, error) {
	a, err := newAnalysis(owner, request)
	if err != nil {
		return a, err
	}
	if request.Review && !q.limits.CanReview {
		return a, invalid("this server has no model to review with")
	}
	if idempotencyKey != "" {
		if earlier, err := q.replay(ctx, a, idempotencyKey); !errors.Is(err, store.ErrNotFound) {
			return earlier, err
		}
	}
	if err := q.rates.spend(owner, q.limits.PerMinute); err != nil {
		return a, err
	}
	err = q.InTx(ctx, func(tx store.Tx) error {
		if queued, err := tx.CountQueuedOf(ctx, owner); err != nil {
			return err
		} else if queued >= q.limits.MaxQueued {
			return BusyError{fmt.Sprintf("the queue is full, with %d analyses", queued), 10 * time.Second}
		}
		if err := tx.AddAnalysis(ctx, a, idempotencyKey); err != nil {
			return err
		}
		if a.Kind != pageKind {
			return q.enqueue(ctx, tx, auditJob{owner, a.ID})
		}
		return q.enqueue(ctx, tx, analysisJob{owner, a.ID})
	})
	if errors.Is(err, store.ErrKeyTaken) {
		return q.replay(ctx, a, idempotencyKey)
	}
	return a, err
}

func (q *Queue) replay(ctx context.Context, a store.Analysis, idempotencyKey string) (store.Analysis, error) {
	earlier, err := q.AnalysisByKey(ctx, a.Owner, idempotencyKey)
	if err == nil && !reflect.DeepEqual(earlier.Request, a.Request) {
		err = invalid("this Idempotency-Key was used for another request")
	}
	return earlier, err
}

func newAnalysis(owner string, request store.Request) (a store.Analysis, err error) {
	a = store.Analysis{
		ID: uuid.NewV7().String(), Owner: owner, State: store.Queued, Kind: cmp.Or(request.Kind, pageKind), CreatedAt: store.Now(),
	}
	a.URL, a.Site, err = analyzer.Locate(request.URL)
	if err != nil {
		return a, InvalidError{err}
	}
	a.Page = analyzer.PageKey(a.URL)
	request.Callback, err = callbackURL(request.Callback)
	if err != nil {
		return a, err
	}
	if len(request.Expect) == 0 {
		request.Expect = nil // as it is read back
	}
	request.Kind = a.Kind
	if a.Kind == cardKind {
		request.URL, err = newDomainOf(request.URL)
		if err != nil {
			return a, err
		}
	} else {
		request.URL = a.URL
	}
	a.Request = request
	_, err = optionsOf(request)
	return a, err
}
