package jobs

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/unscripted-project/unscripted/cmd/internal/store"
)

// longestTurn frees a site whose worker could not say that it had left.
const longestTurn = maxPageTime + 30*time.Second

// A gate grants one page at a time per site across all processes.
type gate struct {
	queue  *Queue
	worker string
}

// siteBusy is the gate's refusal.
type siteBusy struct{ store.Turn }

func (siteBusy) Error() string { return "it is not the site's turn" }

// An impatientGate refuses a page's first site if it is busy, so that the worker can turn to another.
// It waits for a site that the page then redirects to, since that request would have to be made again.
type impatientGate struct {
	gate
	hasEntered bool
}

func (g *impatientGate) Enter(ctx context.Context, site string) (leave func(pause time.Duration), _ error) {
	if g.hasEntered {
		return g.gate.Enter(ctx, site)
	}
	g.hasEntered = true
	return g.try(ctx, site)
}

func (g gate) Enter(ctx context.Context, site string) (leave func(pause time.Duration), _ error) {
	// An audit looks again a little late, so that a single page that waits for the site comes first.
	const courtesy = 300 * time.Millisecond
	for {
		leave, err := g.try(ctx, site)
		if err == nil {
			return leave, nil
		}
		busy, _ := errors.AsType[siteBusy](err)
		select {
		case <-time.After(max(0, time.Until(busy.PauseEnds)) + courtesy):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (g gate) try(ctx context.Context, site string) (leave func(pause time.Duration), _ error) {
	turn, err := g.queue.TakeTurn(ctx, site, g.worker, time.Now(), time.Now().Add(longestTurn))
	if !turn.Granted {
		return nil, cmp.Or[error](err, siteBusy{turn})
	}
	return func(pause time.Duration) {
		freeAt := time.Now().Add(pause)
		free := func(ctx context.Context) error { return g.queue.LeaveTurn(ctx, site, g.worker, freeAt) }
		if persist(ctx, time.Second, free) != nil {
			go func() { _ = persist(ctx, longestTurn, free) }() // by then the turn has run out
		}
	}, nil
}

// snooze is how long a job waits that has others ahead of it. Those far back look less often.
func (b siteBusy) snooze(ahead int) time.Duration {
	const quickestPage = 100 * time.Millisecond
	pause := max(0, time.Until(b.PauseEnds))
	if pause == 0 {
		ahead++ // the page that is being read
	}
	return pause + time.Duration(ahead)*quickestPage
}
