package server

import (
	"context"
	"net/http"
	"sync"
	"time"

	"github.com/unscripted-project/unscripted/cmd/internal/jobs"
)

// Probes returns the routes for the operator alone, which need no key.
func Probes(queue *jobs.Queue, metrics *jobs.Metrics) http.Handler {
	mux := health(queue)
	mux.Handle("GET /metrics", metrics.Total())
	return mux
}

func health(queue *jobs.Queue) *http.ServeMux {
	mux := http.NewServeMux()
	alive := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("ok\n")) })
	ready := &readiness{queue: queue}
	mux.Handle("GET /healthz", alive)
	mux.Handle("GET /readyz", ready)
	// Cloud Run keeps some paths that end in z for itself.
	mux.Handle("GET /health", alive)
	mux.Handle("GET /ready", ready)
	return mux
}

// readiness remembers its answer for a second, since anyone may ask and each check is a write.
type readiness struct {
	queue *jobs.Queue

	mu        sync.Mutex
	checkedAt time.Time
	err       error
}

func (r *readiness) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	if r.check() != nil {
		writeProblem(w, http.StatusServiceUnavailable, "the database does not answer, or takes no writes")
		return
	}
	_, _ = w.Write([]byte("ok\n"))
}

func (r *readiness) check() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if time.Since(r.checkedAt) > time.Second {
		ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
		defer cancel()
		r.err = r.queue.CheckWritable(ctx)
		r.checkedAt = time.Now()
	}
	return r.err
}
