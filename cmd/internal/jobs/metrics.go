package jobs

import (
	"context"
	"math"
	"net/http"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/unscripted-project/unscripted/cmd/internal/store"
)

// Metrics count what this process does, for all owners together and for each alone.
type Metrics struct {
	queue *Queue
	total *counters

	mu      sync.Mutex
	byOwner map[string]*counters
}

type counters struct {
	registry           *prometheus.Registry
	analyses, webhooks *prometheus.CounterVec
	duration           *prometheus.HistogramVec
}

// NewMetrics also reports the length of the queue, which all processes share.
func NewMetrics(q *Queue) *Metrics {
	total := newCounters(q.CountQueued)
	total.registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	return &Metrics{queue: q, total: total, byOwner: map[string]*counters{}}
}

func newCounters(countQueued func(context.Context) (int, error)) *counters {
	c := &counters{
		registry: prometheus.NewRegistry(),
		analyses: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "unscripted_analyses_total", Help: "Analyses that have ended.",
		}, []string{"state", "outcome"}),
		webhooks: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "unscripted_webhook_tries_total", Help: "Tries at delivering a webhook.",
		}, []string{"result"}),
		duration: prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name: "unscripted_analysis_duration_seconds", Help: "The time of an analysis, without its wait in the queue.",
			Buckets: prometheus.ExponentialBuckets(0.05, 2, 18),
		}, []string{"kind"}),
	}
	queued := prometheus.NewGaugeFunc(prometheus.GaugeOpts{
		Name: "unscripted_queued_analyses", Help: "Analyses that wait for a worker or for their site's turn.",
	}, func() float64 {
		ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
		defer cancel()
		n, err := countQueued(ctx)
		if err != nil {
			return math.NaN()
		}
		return float64(n)
	})
	c.registry.MustRegister(c.analyses, c.webhooks, c.duration, queued)
	return c
}

// Total serves Prometheus the counts of all owners, and the process's own.
func (m *Metrics) Total() http.Handler {
	return promhttp.HandlerFor(m.total.registry, promhttp.HandlerOpts{})
}

// Of serves Prometheus one owner's counts.
func (m *Metrics) Of(owner string) http.Handler {
	return promhttp.HandlerFor(m.countersOf(owner).registry, promhttp.HandlerOpts{})
}

func (m *Metrics) countersOf(owner string) *counters {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.byOwner[owner] == nil {
		m.byOwner[owner] = newCounters(func(ctx context.Context) (int, error) { return m.queue.CountQueuedOf(ctx, owner) })
	}
	return m.byOwner[owner]
}

func (m *Metrics) noteEnd(a store.Analysis) {
	for _, c := range []*counters{m.total, m.countersOf(a.Owner)} {
		c.analyses.WithLabelValues(string(a.State), a.Outcome).Inc()
	}
}

func (m *Metrics) noteDuration(a store.Analysis, took time.Duration) {
	for _, c := range []*counters{m.total, m.countersOf(a.Owner)} {
		c.duration.WithLabelValues(a.Kind).Observe(took.Seconds())
	}
}

func (m *Metrics) noteWebhook(owner, result string) {
	for _, c := range []*counters{m.total, m.countersOf(owner)} {
		c.webhooks.WithLabelValues(result).Inc()
	}
}
