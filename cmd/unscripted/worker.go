package main

import (
	"context"
	"errors"

	"github.com/unscripted-project/unscripted/cmd/internal/jobs"
)

type workerCommand struct {
	Service serviceFlags `embed:""`
}

func (c *workerCommand) Run(ctx context.Context, out console) error {
	if c.Service.workers() == 0 {
		return errors.New("--workers must be at least 1")
	}
	s, err := c.Service.open(ctx, jobs.Limits{}, out)
	if err != nil {
		return err
	}
	defer s.queue.Close()
	return s.run(ctx, nil, nil)
}
