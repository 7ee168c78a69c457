package jobs

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/unscripted-project/unscripted/analyzer"
	"github.com/unscripted-project/unscripted/cmd/internal/store"
)

// longestTurn frees a site whose worker could not say that it had left.
const longestTurn = maxPageTime + 30*time.Second

// A gate grants one page at a time per site across all processes. Each job has its own.
type gate struct {
	workers *Workers
	owner   string

	mu sync.Mutex
	// delaying holds, by site, the origins that have asked this job for a Crawl-delay.
	delaying map[string][]string
}

func (w *Workers) newGate(owner string) *gate {
	return &gate{workers: w, owner: owner, delaying: map[string][]string{}}
}

func (g *gate) noteCrawlDelay(origin string) {
	_, site, _ := analyzer.Locate(origin)
	g.mu.Lock()
	defer g.mu.Unlock()
	if !slices.Contains(g.delaying[site], origin) {
		g.delaying[site] = append(g.delaying[site], origin)
	}
}

func (g *gate) delayingOrigins(site string) []string {
	g.mu.Lock()
	defer g.mu.Unlock()
	return slices.Clone(g.delaying[site])
}

// siteBusy is the gate's refusal.
type siteBusy struct{ store.Pause }

func (siteBusy) Error() string { return "it is not the site's turn" }

// An impatientGate refuses a page's first site if it is busy, so that the worker can turn to another.
// It waits for a site that the page then redirects to, since that request would have to be made again.
type impatientGate struct {
	*gate
	hasEntered bool
}

func (g *impatientGate) Enter(ctx context.Context, site string) (leave func(pause time.Duration), _ error) {
	if g.hasEntered {
		return g.gate.Enter(ctx, site)
	}
	g.hasEntered = true
	return g.try(ctx, site)
}

func (g *gate) Enter(ctx context.Context, site string) (leave func(pause time.Duration), _ error) {
	// An audit looks again a little late, so that a single page that waits for the site comes first.
	const courtesy = 300 * time.Millisecond
	for {
		leave, err := g.try(ctx, site)
		if err == nil {
			return leave, nil
		}
		busy, _ := errors.AsType[siteBusy](err)
		select {
		case <-time.After(nextLook(busy.Pause) + courtesy):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (g *gate) try(ctx context.Context, site string) (leave func(pause time.Duration), _ error) {
	visitor := store.Visitor{Worker: g.workers.id, Owner: g.owner}
	turn, err := g.workers.TakeTurn(ctx, site, visitor, time.Now(), time.Now().Add(longestTurn))
	if err != nil {
		return nil, err
	}
	if turn.Granted {
		return func(pause time.Duration) { g.leave(ctx, site, pause) }, nil
	}
	if isWorthRechecking(turn.Pause) && !time.Now().Before(turn.Pause.RecheckAt) {
		return nil, siteBusy{g.workers.recheck(ctx, site, turn.Pause)}
	}
	return nil, siteBusy{turn.Pause}
}

func (g *gate) leave(ctx context.Context, site string, length time.Duration) {
	now := time.Now()
	pause := store.Pause{Began: now, Ends: now.Add(length), Origins: g.delayingOrigins(site), RecheckAt: now.Add(soonestRecheck)}
	free := func(ctx context.Context) error { return g.workers.LeaveTurn(ctx, site, g.workers.id, pause) }
	if persist(ctx, time.Second, free) != nil {
		go func() { _ = persist(ctx, longestTurn, free) }() // by then the turn has run out
	}
}

// snooze is how long a job waits that has others ahead of it. Those far back look less often.
func (b siteBusy) snooze(ahead int) time.Duration {
	const quickestPage = 100 * time.Millisecond
	pause := nextLook(b.Pause)
	if pause == 0 {
		ahead++ // the page that is being read
	}
	return pause + time.Duration(ahead)*quickestPage
}
