package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/unscripted-project/unscripted/cmd/internal/store"
)

type forgetCommand struct {
	Name     string `arg:"" help:"The name of the API key."`
	Database string `default:"unscripted.db" placeholder:"FILE|URL" help:"The service's database. Default: ${default}."`
}

func (c *forgetCommand) Run(ctx context.Context, out console) error {
	if _, err := os.Stat(c.Database); err != nil && store.IsFile(c.Database) {
		return errors.New("there is no such database; name it with --database")
	}
	db, err := store.Open(ctx, c.Database)
	if err != nil {
		return err
	}
	defer db.Close()
	removed, err := db.OwnersWithoutKey(ctx)
	if err != nil {
		return err
	}
	if !slices.Contains(removed, c.Name) {
		return fmt.Errorf("nothing is stored under that name, or it still has a key: start serve without the key first. "+
			"The names that have data and no key are %q", removed)
	}
	if err := db.DeleteOwner(ctx, c.Name); err != nil {
		return err
	}
	_, err = fmt.Fprintln(out.stdout, "Deleted its analyses, watches and catalogue.")
	return err
}
