package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"runtime"
	"sync"
	"time"

	"github.com/unscripted-project/unscripted/analyzer"
	"github.com/unscripted-project/unscripted/cmd/internal/jobs"
	"github.com/unscripted-project/unscripted/cmd/internal/ownsites"
	"github.com/unscripted-project/unscripted/cmd/internal/server"
	"github.com/unscripted-project/unscripted/cmd/internal/store"
)

// serviceFlags are shared by serve and worker.
type serviceFlags struct {
	Database  string        `default:"unscripted.db" placeholder:"FILE|URL" help:"An SQLite file, or a postgres:// URL for several processes. Default: ${default}."`
	Workers   *int          `placeholder:"N" help:"How many pages this process analyzes at once. Default: two for each core."`
	Retention time.Duration `placeholder:"TIME" help:"Delete reports after this long, such as 720h. Without it, none is deleted. Give every process the same."`
	OwnSite   []string      `placeholder:"ORIGIN" help:"A site of your own, read as with --owner. It can be monitored. Repeatable."`
	Probes    string        `placeholder:"HOST:PORT" help:"Serve /healthz, /readyz and the /metrics of all keys here, without a key."`
	Grace     time.Duration `default:"20s" help:"How long running analyses may go on after SIGTERM, before they return to the queue."`
	LogFormat string        `enum:"text,json" default:"text" help:"text or json."`
	LogLevel  slog.Level    `default:"info" help:"debug, info, warn or error."`

	Browser browserFlags `embed:"" group:"Render"`
	Network networkFlags `embed:"" group:"Network"`
	Bot     botFlags     `embed:"" group:"Identity"`
	Review  reviewFlags  `embed:"" group:"Shops, for requests that ask for a review"`
	Lookups lookupFlags  `embed:"" group:"Cards"`
}

func (f serviceFlags) workers() int { return *cmp.Or(f.Workers, new(2*runtime.GOMAXPROCS(0))) }

// heartbeat is shorter in tests, which would else wait ten seconds for each dead worker.
var heartbeat = jobs.DefaultHeartbeat

// A service is the parts that serve and worker both run.
type service struct {
	flags   serviceFlags
	log     *slog.Logger
	config  analyzer.Config
	queue   *jobs.Queue
	metrics *jobs.Metrics
}

// open returns a service whose queue must be closed.
func (f serviceFlags) open(ctx context.Context, limits jobs.Limits, out console) (_ *service, err error) {
	if f.workers() < 0 || f.Retention < 0 || f.Grace < 0 {
		return nil, errors.New("--workers, --retention and --grace cannot be negative")
	}
	limits.OwnSites, err = ownsites.Parse(f.OwnSite)
	if err != nil {
		return nil, fmt.Errorf("--own-site: %w", err)
	}
	options := &slog.HandlerOptions{Level: f.LogLevel}
	s := &service{flags: f, log: slog.New(slog.NewTextHandler(out.stderr, options))}
	if f.LogFormat == "json" {
		s.log = slog.New(slog.NewJSONHandler(out.stderr, options))
	}
	s.config, err = configure(f.Bot, f.Network)
	if err != nil {
		return nil, err
	}
	f.Lookups.apply(&s.config)
	s.config.Reviewer = f.Review.reviewer()
	if f.workers() > 0 {
		if err := f.Browser.attach(&s.config, f.Bot, f.workers(), func(message string) { s.log.Warn(message) }); err != nil {
			return nil, err
		}
	}
	db, err := store.Open(ctx, f.Database)
	if err != nil {
		return nil, err
	}
	s.queue, err = jobs.NewQueue(ctx, db, limits, s.log)
	if err != nil {
		db.Close()
		return nil, err
	}
	s.metrics = jobs.NewMetrics(s.queue)
	return s, nil
}

// run works, and serves if there is a listener, until ctx ends. Running analyses and requests are then let finish.
func (s *service) run(ctx context.Context, listener net.Listener, handler http.Handler) error {
	if s.flags.Probes != "" {
		probes, err := net.Listen("tcp", s.flags.Probes)
		if err != nil {
			return fmt.Errorf("--probes: %w", err)
		}
		operator := &http.Server{Handler: server.Probes(s.queue, s.metrics), ReadHeaderTimeout: 10 * time.Second}
		defer operator.Close()
		go func() { _ = operator.Serve(probes) }()
		s.log.Info("probes on http://" + probes.Addr().String())
	}
	stopWorkers, err := s.startWorkers(ctx)
	if err != nil {
		return err
	}
	server := &http.Server{
		Handler: handler, ReadHeaderTimeout: 10 * time.Second, ReadTimeout: 30 * time.Second, WriteTimeout: 5 * time.Minute,
		IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 64 << 10, ErrorLog: slog.NewLogLogger(s.log.Handler(), slog.LevelWarn),
	}
	failed := make(chan error, 1)
	if listener != nil {
		go func() { failed <- server.Serve(listener) }()
		s.log.Info("listening on http://"+listener.Addr().String(), "workers", s.flags.workers())
	} else {
		s.log.Info("working", "workers", s.flags.workers())
	}
	select {
	case <-ctx.Done():
	case err = <-failed:
	}

	s.log.Info("stopping")
	var stopping sync.WaitGroup
	stopping.Go(func() {
		stopWorkers()
		s.queue.ReleaseWaiters()
	})
	patience, cancel := context.WithTimeout(context.Background(), s.flags.Grace+8*time.Second)
	defer cancel()
	if server.Shutdown(patience) != nil {
		server.Close()
	}
	stopping.Wait()
	return err
}

func (s *service) startWorkers(ctx context.Context) (stop func(), err error) {
	count := s.flags.workers()
	if count == 0 {
		return func() {}, nil
	}
	config := jobs.WorkerConfig{
		Analyzer: s.config, Pages: count, Retention: s.flags.Retention, Heartbeat: heartbeat, NoLookups: s.flags.Lookups.NoLookups,
	}
	pool := s.config.Pool
	var workers *jobs.Workers
	_, err = pool.Check(ctx)
	if err == nil {
		workers, err = s.queue.StartWorkers(ctx, config, s.metrics)
	}
	if err != nil {
		pool.Close()
		return nil, err
	}
	return func() {
		workers.Stop(s.flags.Grace)
		pool.Close()
	}, nil
}
