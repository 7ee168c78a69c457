package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"time"

	"github.com/unscripted-project/unscripted/cmd/internal/jobs"
	"github.com/unscripted-project/unscripted/cmd/internal/server"
)

type serveCommand struct {
	Listen           string        `placeholder:"HOST:PORT" help:"Default: 127.0.0.1:8080, or $$PORT, which is on all addresses if there is an API key."`
	APIKey           []string      `name:"api-key" placeholder:"[NAME:]SECRET" help:"A key that clients must send, and that sees only its own data. Repeatable. Required off loopback."`
	AllowHost        []string      `placeholder:"NAME" help:"A host name to answer to, besides localhost, IP addresses and that of --public-url. Repeatable."`
	RateLimit        *int          `placeholder:"N" help:"Submissions a minute for each API key; 0 for any number. Default: 120 if there are keys."`
	MaxQueue         int           `default:"10000" help:"How many analyses may wait, for each API key."`
	MinWatchInterval time.Duration `default:"1m" help:"The shortest interval of a watch."`

	Service serviceFlags `embed:""`
	Face    faceFlags    `embed:"" group:"Identity"`
}

func (c *serveCommand) Run(ctx context.Context, out console) error {
	keys, err := server.ParseKeys(c.APIKey)
	if err != nil {
		return err
	}
	limits := jobs.Limits{
		MaxQueued: c.MaxQueue, PerMinute: *cmp.Or(c.RateLimit, new(120*min(len(keys), 1))), MinWatchInterval: c.MinWatchInterval,
	}
	limits.CanReview = c.Service.Review.Review
	if limits.MaxQueued < 1 || limits.PerMinute < 0 {
		return errors.New("--max-queue must be at least 1, and --rate-limit at least 0")
	}
	listener, err := c.listen(len(keys) > 0)
	if err != nil {
		return err
	}
	defer listener.Close()
	s, err := c.Service.open(ctx, limits, out)
	if err != nil {
		return err
	}
	defer s.queue.Close()

	bot, err := c.Face.describe(s.config)
	if err != nil {
		return err
	}
	if pool := s.config.Pool; pool != nil {
		if err := refuseExposed(pool, c.Face.OtherKey...); err != nil {
			return err
		}
	}
	bot.IsService, bot.Retention, bot.UsesModel = true, c.Service.Retention, limits.CanReview
	bot.HasMonitors, bot.UsesLookups = s.queue.HasOwnSites(), !c.Service.Lookups.NoLookups
	handler, err := server.New(server.Config{Queue: s.queue, Metrics: s.metrics, Bot: bot, Keys: keys, Hosts: c.AllowHost, Log: s.log})
	if err != nil {
		return err
	}
	if err := s.queue.DeclareKeys(ctx, keys.Owners()); err != nil {
		return err
	}
	return s.run(ctx, listener, handler)
}

func (c *serveCommand) listen(hasKeys bool) (net.Listener, error) {
	address := cmp.Or(c.Listen, "127.0.0.1:"+cmp.Or(os.Getenv("PORT"), "8080"))
	if port := os.Getenv("PORT"); c.Listen == "" && port != "" && hasKeys {
		address = ":" + port
	}
	resolved, err := net.ResolveTCPAddr("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("--listen must be HOST:PORT: %w", err)
	}
	if !hasKeys && !resolved.IP.IsLoopback() {
		return nil, fmt.Errorf("%s can be reached from other machines, so it needs an --api-key", address)
	}
	listener, err := net.Listen("tcp", resolved.String())
	if err != nil {
		return nil, fmt.Errorf("%w; choose another address with --listen", err)
	}
	return listener, nil
}
