package main

import (
	"context"
	"fmt"
	"log/slog"

	"github.com/unscripted-project/unscripted/cmd/internal/jobs"
	"github.com/unscripted-project/unscripted/cmd/internal/store"
	"github.com/unscripted-project/unscripted/cmd/internal/urllist"
)

type importCommand struct {
	File     string `arg:"" help:"The domains: one on each line, or a column of a CSV file."`
	Column   string `placeholder:"NAME|N" help:"The column that holds the domains, if several could."`
	Database string `default:"unscripted.db" placeholder:"FILE|URL" help:"The service's database. Default: ${default}."`
	KeyName  string `default:"local" placeholder:"NAME" help:"The name of the API key whose catalogue it is, if the service has keys."`
}

func (c *importCommand) Run(ctx context.Context, out console) error {
	list, err := readURLList(c.File, urllist.Options{Column: c.Column}, out)
	if err != nil {
		return err
	}
	db, err := store.Open(ctx, c.Database)
	if err != nil {
		return err
	}
	defer db.Close()
	queue, err := jobs.NewQueue(ctx, db, jobs.Limits{}, slog.New(slog.NewTextHandler(out.stderr, nil)))
	if err != nil {
		return err
	}
	added, err := queue.Import(ctx, c.KeyName, list.Addresses)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(out.stdout, "Added %d of %d domains. The service's workers check them one at a time.\n", added, len(list.Addresses))
	return err
}
