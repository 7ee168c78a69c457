package main

import (
	"cmp"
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
	URL   string     `arg:"" optional:"" help:"Where to start. With --from, the URL that the files are served as."`
	Flags crawlFlags `embed:""`
}

func (c *crawlCommand) Validate() error { return c.Flags.check(c.URL) }

func (c *crawlCommand) Run(ctx context.Context, out console) error {
	return c.Flags.run(ctx, c.URL, out, func(crawl *report.Crawl) (auditReport, error) { return crawl, nil })
}

// crawlFlags are those of ask too.
type crawlFlags struct {
	From        string         `input:"" placeholder:"FOLDER" help:"Read every page of a build folder, and use no network."`
	URLs        string         `input:"" name:"urls" placeholder:"FILE" help:"Read the pages in this list, and no others: one on each line, or a column of a CSV file."`
	Column      string         `placeholder:"NAME|N" help:"The column of --urls that holds the addresses, if several could."`
	MaxPages    *int           `placeholder:"N" help:"How many pages to request at most. Default: ${maxPages}, or all those of --urls or --from."`
	Delay       *time.Duration `placeholder:"TIME" help:"The pause between two pages. Default: ${delay}, or none on your own site. Crawl-delay makes it longer, as does a server that slows."`
	Parallel    *int           `placeholder:"N" help:"How many pages to read at once, with --owner or --from. Default: one more than the cores and at most 8, or 1 with a --delay."`
	State       string         `placeholder:"FILE" help:"Keep each page's result in this file. After an interruption, the same command goes on from it."`
	KeepText    bool           `help:"Keep the pages' text in the JSON report, for ask, even if it is over 10 MB."`
	PageTimeout time.Duration  `default:"${timeout}" help:"Time limit for each page."`

	Device     string       `group:"Render" enum:"mobile,desktop,both" default:"mobile" help:"The screen: mobile, desktop, or both, which reports what the mobile page lacks."`
	NoRender   bool         `group:"Render" help:"Read only the served HTML. Gives no scores, and follows no scripted links."`
	Screenshot bool         `group:"Render" help:"Put pictures of the largest templates in the JSON report. The HTML report always has them."`
	Browser    browserFlags `embed:"" group:"Render"`
	Gates      gateFlags    `embed:"" group:"Gates, for every page (exit code 1)"`
	Preview    previewFlag  `embed:"" group:"Network"`
	Audit      auditFlags   `embed:""`
}

func (c *crawlFlags) check(url string) error {
	switch {
	case url == "" && c.From == "" && c.URLs == "":
		return errors.New("give a URL, a folder with --from, or a list with --urls")
	case c.MaxPages != nil && *c.MaxPages < 1 || c.Parallel != nil && *c.Parallel < 1:
		return errors.New("--max-pages and --parallel must be at least 1")
	case c.Delay != nil && *c.Delay < 0 || c.PageTimeout <= 0:
		return errors.New("--delay cannot be negative, and --page-timeout must be more than zero")
	case c.State != "" && isSameFile(c.State, c.Audit.Output.Output):
		return errors.New("--state and --output name the same file")
	}
	return c.Gates.check()
}

// run crawls, writes the report that conclude makes of it, and applies the gates to the crawl.
func (c *crawlFlags) run(ctx context.Context, url string, out console, conclude func(*report.Crawl) (auditReport, error)) error {
	c.Audit.Output.build = c.From
	gates, err := c.Gates.load(&c.Audit.Output, out)
	if err != nil {
		return err
	}
	options := c.options(gates)
	journal := &journalFile{name: c.State}
	if c.State != "" {
		defer journal.close()
		options.Journal = journal
	}
	var list urllist.List
	if c.URLs != "" {
		list, err = readURLList(c.URLs, urllist.Options{Column: c.Column, AllowPaths: url != "" || c.From != ""}, out)
		if err != nil {
			return fmt.Errorf("--urls: %w", err)
		}
		options.URLs = list.Addresses
	}
	addBrowser := func(config *analyzer.Config) error {
		if c.NoRender {
			return nil
		}
		return c.Browser.attach(config, c.Audit.Bot, 0, out.say)
	}
	var crawl *report.Crawl
	_, err = runAudit(ctx, &c.Audit, out, addBrowser, func(a *analyzer.Analyzer, shared analyzer.Options) (_ auditReport, err error) {
		options.Options = shared
		options.From, options.NoRender, options.PreviewOf = c.From, c.NoRender, c.Preview.PreviewOf
		options.ExpectOn = gates.ExpectOn
		options.Screenshot = c.Screenshot || c.Audit.Output.format() == report.HTML && !c.NoRender
		if !options.BothDevices {
			options.Device = render.Device(c.Device)
		}
		crawl, err = a.Crawl(ctx, url, options)
		if err != nil {
			return nil, err
		}
		return conclude(crawl)
	})
	if errors.Is(err, analyzer.ErrOtherJournal) {
		return fmt.Errorf("--state %s: %w; delete the file to start over", c.State, err)
	} else if err != nil {
		return err
	}
	if crawl.Outcome == report.Analyzed && !crawl.Incomplete {
		if err := journal.finish(); err != nil {
			return err
		}
	}
	return c.verdict(crawl, gates, list, out)
}

func (c *crawlFlags) options(gates gate.Set) analyzer.CrawlOptions {
	options := analyzer.CrawlOptions{
		MaxPages: *cmp.Or(c.MaxPages, new(0)), Parallel: *cmp.Or(c.Parallel, new(0)), PageTimeout: c.PageTimeout,
		BothDevices: c.Device == "both", ExpectKey: gates.ExpectKey(), KeepText: c.KeepText,
	}
	if c.Delay != nil {
		options.Delay = max(*c.Delay, time.Nanosecond) // the library takes zero for its default
	}
	return options
}

func (c *crawlFlags) verdict(crawl *report.Crawl, gates gate.Set, list urllist.List, out console) error {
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
