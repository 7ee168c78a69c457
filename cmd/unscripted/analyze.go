package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/unscripted-project/unscripted/analyzer"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/cmd/internal/files"
	"github.com/unscripted-project/unscripted/cmd/internal/gate"
	"github.com/unscripted-project/unscripted/render"
)

type analyzeCommand struct {
	URL     string        `arg:"" optional:"" help:"The page. With --from, the URL that the files are served as."`
	From    string        `input:"" placeholder:"PATH" help:"Read a build folder, a saved page or a recording (.har) from disk, and use no network."`
	Timeout time.Duration `default:"${timeout}" help:"Time limit for the whole analysis. A report is still written."`

	Screenshot bool   `group:"Report" help:"Put a picture of the page in the JSON report. The HTML report always has one."`
	Record     string `group:"Report" placeholder:"FILE.har" help:"Also write every request and response to this file, without secrets, for --from."`

	Preview previewFlag  `embed:"" group:"Network"`
	Output  outputFlags  `embed:"" group:"Report"`
	Gates   gateFlags    `embed:"" group:"Gates (exit code 1)"`
	Render  renderFlags  `embed:"" group:"Render"`
	Owner   ownerFlags   `embed:"" group:"Network"`
	Network networkFlags `embed:"" group:"Network"`
	Bot     botFlags     `embed:"" group:"Identity"`
}

type renderFlags struct {
	Device   render.Device `enum:"mobile,desktop" default:"mobile" help:"The screen: mobile or desktop."`
	NoRender bool          `help:"Read only the served HTML. Gives no score."`
	Browser  browserFlags  `embed:""`
}

func (c *analyzeCommand) Validate() error {
	switch {
	case c.URL == "" && c.From == "":
		return errors.New("give a URL, or a file or folder with --from")
	case c.Timeout <= 0:
		return errors.New("--timeout must be more than zero")
	case c.Record != "" && !strings.EqualFold(filepath.Ext(c.Record), ".har"):
		return errors.New("--record needs a file name that ends in .har")
	case c.Record != "" && (isSameFile(c.Record, c.From) || isSameFile(c.Record, c.Output.Output)):
		return errors.New("--record names a file that this command reads or writes already; choose another name")
	}
	if _, err := os.Stat(filepath.Dir(c.Record)); err != nil {
		return fmt.Errorf("--record: %w", err)
	}
	return errors.Join(c.Gates.check(), allAmong("--ignore", c.Gates.Findings.Ignore, analyzer.FindingIDs()), c.Output.check())
}

func (c *analyzeCommand) Run(ctx context.Context, out console) error {
	if c.From == "" && namesLocalPage(c.URL) {
		return fmt.Errorf("%s is on this computer; to analyze it, use --from %[1]s", c.URL)
	}
	c.Output.build = c.From
	gates, err := c.Gates.load(&c.Output, out)
	if err != nil {
		return err
	}
	config, err := configure(c.Bot, c.Network)
	if err != nil {
		return err
	}
	options, err := c.Owner.options()
	if err != nil {
		return err
	}
	if !c.Render.NoRender {
		if err := c.Render.Browser.attach(&config, c.Bot, 0, out.say); err != nil {
			return err
		}
	}
	a, err := analyzer.New(config)
	if err != nil {
		return err
	}
	options.From, options.Timeout, options.Device, options.NoRender = c.From, c.Timeout, c.Render.Device, c.Render.NoRender
	options.ExpectOn, options.Screenshot = gates.ExpectOn, c.Screenshot || c.Output.format() == report.HTML && !c.Render.NoRender
	options.PreviewOf = c.Preview.PreviewOf
	var recording bytes.Buffer
	if c.Record != "" {
		options.Record = &recording
	}
	progress := newProgress(out)
	options.Progress, options.FileRead = progress.show, c.Output.noteRead
	result, err := a.Analyze(ctx, c.URL, options)
	progress.clear()
	if err != nil {
		return err
	}
	if err := c.Output.write(result, out); err != nil {
		return err
	}
	if c.Record != "" {
		if err := files.Replace(c.Record, recording.Bytes()); err != nil {
			return fmt.Errorf("--record: %w", err)
		}
		out.say("Wrote " + c.Record)
	}
	return c.verdict(result, gates, out)
}

// verdict turns a report into the exit code.
func (c *analyzeCommand) verdict(result *report.Page, gates gate.Set, out console) error {
	if result.Outcome != report.Analyzed {
		return exit{exitNotAnalyzed, c.Output.unlessShown(result.Reason)}
	}
	if err := c.Output.conclude(gates.Page(result), out); err != nil {
		return err
	}
	if result.Render.Status == report.Failed {
		return exit{exitNotAnalyzed, c.Output.unlessShown(result.Render.Reason)}
	}
	return nil
}
