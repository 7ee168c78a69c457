package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/unscripted-project/unscripted/analyzer"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/cmd/internal/gate"
	"github.com/unscripted-project/unscripted/cmd/internal/urllist"
	"github.com/unscripted-project/unscripted/render"
)

type crawlCommand struct {
	URL      string        `arg:"" optional:"" help:"Where to start. With --from, the URL that the files are served as."`
	From     string        `input:"" placeholder:"FOLDER" help:"Read every page of a build folder, and use no network."`
	URLs     string        `input:"" name:"urls" placeholder:"FILE" help:"Read the pages in this list, and no others: one on each line, or a column of a CSV file."`
	Column   string        `placeholder:"NAME|N" help:"The column of --urls that holds the addresses, if several could."`
	MaxPages *int          `placeholder:"N" help:"How many pages to request at most. Default: ${maxPages}, or all those of --urls or --from."`
	Delay    time.Duration `default:"${delay}" help:"The pause between two pages. Crawl-delay makes it longer, as does a server that slows."`

	Device   string       `group:"Render" enum:"mobile,desktop,both" default:"mobile" help:"The screen: mobile, desktop, or both, which reports what the mobile page lacks."`
	NoRender bool         `group:"Render" help:"Read only the served HTML. Gives no scores, and follows no scripted links."`
	Browser  browserFlags `embed:"" group:"Render"`
	Gates    gateFlags    `embed:"" group:"Gates, for every page (exit code 1)"`
	Preview  previewFlag  `embed:"" group:"Network"`
	Audit    auditFlags   `embed:""`
}

func (c *crawlCommand) Validate() error {
	switch {
	case c.URL == "" && c.From == "" && c.URLs == "":
		return errors.New("give a URL, a folder with --from, or a list with --urls")
	case c.MaxPages != nil && *c.MaxPages < 1 || c.Delay < 0:
		return errors.New("--max-pages must be at least 1, and --delay cannot be negative")
	}
	return c.Gates.check()
}

func (c *crawlCommand) Run(ctx context.Context, out console) error {
	gates, err := c.Gates.load(&c.Audit.Output, out)
	if err != nil {
		return err
	}
	// The library takes a delay of zero for its default.
	options := analyzer.CrawlOptions{Delay: max(c.Delay, time.Nanosecond), BothDevices: c.Device == "both"}
	if c.MaxPages != nil {
		options.MaxPages = *c.MaxPages
	}
	var list urllist.List
	if c.URLs != "" {
		list, err = readURLList(c.URLs, urllist.Options{Column: c.Column, AllowPaths: c.URL != "" || c.From != ""}, out)
		if err != nil {
			return fmt.Errorf("--urls: %w", err)
		}
		options.URLs = list.Addresses
	}
	addBrowser := func(config *analyzer.Config) error {
		if c.NoRender {
			return nil
		}
		return c.Browser.attach(config, c.Audit.Bot, 1, out.say)
	}
	result, err := runAudit(ctx, &c.Audit, out, addBrowser, func(a *analyzer.Analyzer, shared analyzer.Options) (*report.Crawl, error) {
		options.Options = shared
		options.From, options.NoRender, options.PreviewOf = c.From, c.NoRender, c.Preview.PreviewOf
		options.ExpectOn = gates.ExpectOn
		if !options.BothDevices {
			options.Device = render.Device(c.Device)
		}
		return a.Crawl(ctx, c.URL, options)
	})
	if err != nil {
		return err
	}
	return c.verdict(result, gates, list, out)
}

func (c *crawlCommand) verdict(crawl *report.Crawl, gates gate.Set, list urllist.List, out console) error {
	scope := gate.Scope{HasOwnLimit: c.MaxPages != nil}
	for _, row := range list.Skipped {
		if row.IsMistyped {
			scope.MistypedLines = append(scope.MistypedLines, row.Line)
		}
	}
	result := gates.Crawl(crawl, scope)
	if gates.CanFail() && len(result.Failures) == 0 {
		c.Audit.Output.sayLeftOut(crawl.NotChecked, out)
		if result.NotAnalyzed > 0 {
			out.say(fmt.Sprintf("Not covered by the gate: pages that were not analyzed, each with its reason in the report: %d", result.NotAnalyzed))
		}
	}
	return c.Audit.Output.conclude(result, out)
}
