package jobs

import (
	"context"
	"sync"
	"time"

	"github.com/unscripted-project/unscripted/cmd/internal/store"
)

// waiters are woken by this process's own writes, since River's events come late.
type waiters struct {
	mu sync.Mutex
	// ids holds what each waiter waits for.
	ids map[chan struct{}]string
}

func (w *waiters) add(id string) (woken chan struct{}, remove func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.ids == nil {
		w.ids = map[chan struct{}]string{}
	}
	woken = make(chan struct{}, 1)
	w.ids[woken] = id
	return woken, func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		delete(w.ids, woken)
	}
}

func (w *waiters) wake(id string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for woken, awaited := range w.ids {
		if awaited == id && len(woken) == 0 {
			woken <- struct{}{}
		}
	}
}

// IsStopping reports that [Queue.Await] no longer waits.
func (q *Queue) IsStopping() bool {
	select {
	case <-q.stopping:
		return true
	default:
		return false
	}
}

// Await returns the analysis once it has ended, or as it stands when patience runs out.
func (q *Queue) Await(ctx context.Context, owner, id string, patience time.Duration) (store.Analysis, error) {
	const lookAgain = 200 * time.Millisecond // for the work of other processes
	woken, remove := q.waiters.add(id)
	defer remove()
	for deadline := time.Now().Add(patience); ; {
		a, err := q.Analysis(ctx, owner, id)
		if err != nil || a.HasEnded() || !time.Now().Before(deadline) {
			return a, err
		}
		select {
		case <-woken:
		case <-time.After(min(lookAgain, time.Until(deadline))):
		case <-q.stopping:
			deadline = time.Time{}
		case <-ctx.Done():
			return a, ctx.Err()
		}
	}
}
