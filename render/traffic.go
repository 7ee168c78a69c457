package render

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/unscripted-project/unscripted/render/snapshot"
)

const (
	maxPerHost = 6
	// withheld marks a request that is refused without a record, since it can carry no text.
	withheld snapshot.Failure = "withheld"
)

// A failure is a request's failure as an error.
type failure snapshot.Failure

func (f failure) Error() string { return string(f) }

// An archive is what the tries at one page share: the responses so far, and the limits used up.
type archive struct {
	mu sync.Mutex
	// responses holds the answers to each request, in the order in which they came.
	responses       map[string][]snapshot.Exchange
	requests, bytes int
}

func newArchive() *archive { return &archive{responses: map[string][]snapshot.Exchange{}} }

// traffic keeps the books on the requests of one try.
type traffic struct {
	*archive
	// abandoned is closed once a request has been left open for good.
	abandoned        chan struct{}
	abandon          func()
	hasServiceWorker atomic.Bool

	exchanges []*snapshot.Exchange
	limits    []snapshot.Limit
	asked     map[string]int
	paths     map[string]int
	newsCount int
	hosts     map[string]chan struct{}
	open      int
	rule      rule
	// failed counts the requests that brought the page nothing, and media those for sound and video.
	failed, media int
	// idle is closed while no request is open.
	idle chan struct{}
}

// A rule says what the page may do, which is less the further it has been read.
type rule int

const (
	// staying keeps the tab on its document.
	staying rule = iota + 1
	// onlyGetting also sends nothing but GET.
	onlyGetting
	// leaving sends nothing at all, while the tab is given an empty page.
	leaving
)

func newTraffic(held *archive) *traffic {
	t := &traffic{
		archive: held, abandoned: make(chan struct{}), idle: make(chan struct{}),
		asked: map[string]int{}, paths: map[string]int{}, hosts: map[string]chan struct{}{},
	}
	t.abandon = sync.OnceFunc(func() { close(t.abandoned) })
	close(t.idle)
	return t
}

// begin marks a request as open until the returned function is called.
func (t *traffic) begin() (end func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.open++
	if t.open == 1 {
		t.idle = make(chan struct{})
	}
	return func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.open--
		if t.open == 0 {
			close(t.idle)
		}
	}
}

func (t *traffic) waiting() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.open > 0
}

// awaitIdle waits for the open requests. A page that always has one open is let go on after a while.
func (t *traffic) awaitIdle(ctx context.Context) error {
	t.mu.Lock()
	idle := t.idle
	t.mu.Unlock()
	select {
	case <-idle:
	case <-time.After(snapshot.RequestTimeout):
	case <-ctx.Done():
	}
	return ctx.Err()
}

// news counts the requests that show the page to be at work. Polling does not: a path counts three times.
func (t *traffic) news() int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.newsCount
}

// exchange books a request, and answers it from an earlier try or else by calling send, which
// is given its turn at the host. It reports false if a limit is used up.
func (t *traffic) exchange(
	try context.Context, request snapshot.Exchange, key string, send func() snapshot.Exchange,
) (snapshot.Exchange, bool) {
	t.mu.Lock()
	path, _, _ := strings.Cut(request.URL, "?")
	t.paths[path]++
	if t.paths[path] <= 3 {
		t.newsCount++
	}
	t.asked[key]++
	if held := t.responses[key]; t.asked[key] <= len(held) {
		defer t.mu.Unlock()
		t.exchanges = append(t.exchanges, new(held[t.asked[key]-1]))
		return held[t.asked[key]-1], true
	}
	t.requests++
	if t.requests > snapshot.MaxRequests {
		t.mu.Unlock()
		t.noteLimit(snapshot.TooManyRequests)
		return request, false
	}
	entry := &request
	entry.Failure = snapshot.StillOpen
	t.exchanges = append(t.exchanges, entry)
	t.mu.Unlock()

	result := send()

	t.mu.Lock()
	defer t.mu.Unlock()
	*entry = result
	if try.Err() == nil { // else the failure is ours, and the next try must ask again
		t.responses[key] = append(t.responses[key], result)
	}
	return result, true
}

// note records a request that was not sent.
func (t *traffic) note(refused snapshot.Exchange) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.exchanges) < 2*snapshot.MaxRequests {
		t.exchanges = append(t.exchanges, &refused)
	}
}

// slots returns the semaphore of a host.
func (t *traffic) slots(host string) chan struct{} {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.hosts[host] == nil {
		t.hosts[host] = make(chan struct{}, maxPerHost)
	}
	return t.hosts[host]
}

// spend counts bytes as they arrive, and fails once the render has had its share.
func (t *traffic) spend(n int) error {
	t.mu.Lock()
	t.bytes += n
	over := t.bytes > snapshot.MaxTotalBytes
	t.mu.Unlock()
	if !over {
		return nil
	}
	t.noteLimit(snapshot.TooManyBytes)
	return failure(snapshot.OverBudget)
}

func (t *traffic) noteLimit(limit snapshot.Limit) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !slices.Contains(t.limits, limit) {
		t.limits = append(t.limits, limit)
	}
}

func (t *traffic) record() (exchanges []snapshot.Exchange, limits []snapshot.Limit) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, exchange := range t.exchanges {
		exchanges = append(exchanges, *exchange)
	}
	return exchanges, slices.Clone(t.limits)
}

func (t *traffic) restrict(to rule) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.rule = to
}

// forbids reports whether the rule in force keeps a request from being sent.
func (t *traffic) forbids(req *request) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.rule == leaving {
		return req.kind != snapshot.Document || !strings.HasSuffix(req.url, blankPath)
	}
	return t.rule >= staying && req.kind == snapshot.Document || t.rule == onlyGetting && req.method != http.MethodGet
}

// count notes how a request was answered.
func (t *traffic) count(req *request, answer snapshot.Exchange) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if req.isMedia() {
		t.media++
	} else if req.kind != "" && (answer.Failure != "" || answer.Status >= http.StatusBadRequest) {
		t.failed++
	}
}

func (t *traffic) failures() int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.failed
}

// mediaLoads counts the first few, which another thread decodes in real time. A player may go on to the next for ever.
func (t *traffic) mediaLoads() int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return min(t.media, 3)
}
