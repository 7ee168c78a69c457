package jobs

import (
	"context"
	"time"

	"github.com/unscripted-project/unscripted/cmd/internal/store"
)

// While a job waits out a long Crawl-delay, robots.txt is read again, to learn whether the site still asks for it.
// The time between two readings doubles, from the first of these to the second.
const (
	soonestRecheck = 10 * time.Second
	latestRecheck  = 5 * time.Minute
)

// recheckTime is how long the readings may take.
const recheckTime = 6 * time.Second

// isWorthRechecking is false for a pause that would be nearly over by then.
func isWorthRechecking(pause store.Pause) bool {
	return len(pause.Origins) > 0 && pause.Ends.Sub(pause.RecheckAt) > soonestRecheck
}

// nextLook returns how long a job that was refused has no reason to ask again.
func nextLook(pause store.Pause) time.Duration {
	if isWorthRechecking(pause) {
		return max(0, time.Until(pause.RecheckAt))
	}
	return max(0, time.Until(pause.Ends))
}

// recheck shortens a pause to what the site asks for now, and returns it. Of all who wait, only one reads robots.txt.
func (w *Workers) recheck(ctx context.Context, site string, pause store.Pause) store.Pause {
	// The others look again when this one is done.
	claimed := pause
	claimed.RecheckAt = store.Now().Add(recheckTime)
	if w.ChangePause(ctx, site, pause, claimed) != nil {
		return claimed
	}
	checked := claimed
	delay, err := w.longestDelay(ctx, pause.Origins)
	if err == nil && pause.Began.Add(delay).Before(pause.Ends) {
		checked.Ends = pause.Began.Add(delay)
	}
	checked.RecheckAt = store.Now().Add(min(time.Since(pause.Began), latestRecheck))
	if w.ChangePause(ctx, site, claimed, checked) != nil {
		return claimed
	}
	return checked
}

func (w *Workers) longestDelay(ctx context.Context, origins []string) (longest time.Duration, _ error) {
	ctx, cancel := context.WithTimeout(ctx, recheckTime)
	defer cancel()
	for _, origin := range origins {
		delay, err := w.analyzer.CrawlDelay(ctx, origin)
		if err != nil {
			return 0, err
		}
		longest = max(longest, delay)
	}
	return longest, nil
}
