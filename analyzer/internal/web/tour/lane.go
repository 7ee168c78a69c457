package tour

import (
	"context"
	"sync"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/internal/evidence"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/fetch"
)

const (
	longestBackOff = 2 * time.Minute
	maxOverloads   = 5 // in a row
)

// A lane paces the pages of one kind of site: a stranger's, or the user's own.
type lane struct {
	// most is how many pages it may have open, and pause the least time between two.
	most  int
	pause time.Duration
	// restsAlways leaves the server a rest after every page, and not only after a slow one.
	restsAlways bool

	mu sync.Mutex
	// width is how many it has open at most for now.
	width, open int
	// changed is closed when a page has ended.
	changed   chan struct{}
	next      time.Time
	backOff   time.Duration
	overloads int
	// calm counts the pages since the width last changed, or the server was strained.
	calm int
	// usual is how long the server takes when it is not strained.
	usual time.Duration
}

func newLane(most int, pause time.Duration, restsAlways bool) *lane {
	return &lane{most: most, width: most, pause: pause, restsAlways: restsAlways, changed: make(chan struct{})}
}

// enter waits until one more page may begin, and reports whether it may have company. With a Crawl-delay, none has.
func (l *lane) enter(ctx context.Context, crawlDelay time.Duration) (isShared bool, _ error) {
	for {
		l.mu.Lock()
		if crawlDelay > 0 {
			l.width = 1
		}
		changed, next, width, isTurnedAway := l.changed, l.next, l.width, l.overloads >= maxOverloads
		hasRoom := l.open < width
		if hasRoom && !isTurnedAway && !next.After(time.Now()) {
			l.open, l.next = l.open+1, time.Now().Add(l.pause)
			l.mu.Unlock()
			return width > 1, nil
		}
		l.mu.Unlock()

		deadline, hasDeadline := ctx.Deadline()
		switch {
		case isTurnedAway:
			return false, ErrTurnedAway
		case hasDeadline && next.After(deadline):
			return false, outOfTimeAfter(time.Until(next))
		case hasRoom:
			_ = fetch.SleepUntil(ctx, next)
		default:
			select {
			case <-changed:
			case <-ctx.Done():
			}
		}
		if ctx.Err() != nil {
			return false, context.Cause(ctx)
		}
	}
}

func (l *lane) leave(crawlDelay time.Duration) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.open--
	if next := time.Now().Add(max(l.pause, crawlDelay, l.backOff)); next.After(l.next) {
		l.next = next
	}
	close(l.changed)
	l.changed = make(chan struct{})
}

// adjust gives a server that slows fewer pages at once, and then twice as long to rest as it took. It comes back to speed step by step.
func (l *lane) adjust(resp *evidence.Response, took time.Duration, wasShared bool) {
	const slack, calmToWiden = 300 * time.Millisecond, 15
	l.mu.Lock()
	defer l.mu.Unlock()
	isSlow := l.usual > 0 && took > 3*l.usual+slack
	l.calm++
	if isSlow || fetch.IsOverloaded(resp.Status) {
		l.calm = 0
	}
	switch {
	case fetch.IsOverloaded(resp.Status) && wasShared:
		l.width, l.backOff = 1, max(l.backOff, time.Second, fetch.RetryAfter(resp.Header))
		return
	case fetch.IsOverloaded(resp.Status):
		l.width, l.overloads = 1, l.overloads+1
		l.backOff = max(min(2*max(l.backOff, l.pause, time.Second), longestBackOff), fetch.RetryAfter(resp.Header))
		return
	case isSlow && wasShared:
		l.width = max(1, l.width/2)
		return
	case isSlow || l.restsAlways:
		l.backOff = min(max(l.backOff/2, 2*took), longestBackOff)
	case l.backOff > slack:
		l.backOff /= 2
	case l.calm >= calmToWiden:
		l.width, l.calm, l.backOff = min(l.width+1, l.most), 0, 0
	default:
		l.backOff = 0
	}
	l.overloads = 0
	if l.usual == 0 {
		l.usual = took
	} else if took > 0 && (!wasShared || took < l.usual) {
		l.usual += (took - l.usual) / 8
	}
}
