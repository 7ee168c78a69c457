package main

import (
	"context"
	"fmt"

	"github.com/unscripted-project/unscripted/analyzer"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

type imagesCommand struct {
	URL      string `arg:"" help:"Where to start."`
	MaxPages int    `default:"${maxImagePages}" help:"How many pages to request at most."`
	Licensed string `input:"" placeholder:"FOLDER" help:"Pictures that you may use. Their copies on the site are cleared."`
	Flagged  string `input:"" placeholder:"FOLDER" help:"Pictures that you may not use. Those like them are of high risk."`

	Audit auditFlags `embed:""`
}

func (c *imagesCommand) Validate() error {
	if c.MaxPages < 1 || c.MaxPages > analyzer.MaxImagePages {
		return fmt.Errorf("--max-pages must be from 1 to %d", analyzer.MaxImagePages)
	}
	return nil
}

func (c *imagesCommand) Run(ctx context.Context, out console) error {
	_, err := runAudit(ctx, &c.Audit, out, nil, func(a *analyzer.Analyzer, shared analyzer.Options) (*report.Images, error) {
		return a.Images(ctx, c.URL, analyzer.ImagesOptions{Options: shared, MaxPages: c.MaxPages, Licensed: c.Licensed, Flagged: c.Flagged})
	})
	return err
}
