package jobs

import (
	"context"
	"time"
)

// DeclareKeys tells the workers which owners have an API key, until ctx ends. The watches, catalogue and webhooks of the others rest.
// Servers may have different keys: a name counts while any of them repeats it.
func (q *Queue) DeclareKeys(ctx context.Context, names []string) error {
	const interval = 20 * time.Second
	if err := q.NameKeys(ctx, names, time.Now()); err != nil {
		return err
	}
	if orphans, _ := q.OwnersWithoutKey(ctx); len(orphans) > 0 {
		q.log.Warn("data is stored under names that this server has no key for; unscripted forget NAME deletes it", "names", orphans)
	}
	go func() {
		for {
			select {
			case <-time.After(interval):
				_ = q.NameKeys(ctx, names, time.Now().Add(-3*interval)) // the chores report an outage
			case <-ctx.Done():
				return
			}
		}
	}()
	return nil
}
