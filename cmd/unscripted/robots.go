package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/cmd/internal/files"
)

type robotsCommand struct {
	Source  string   `arg:"" name:"file-or-url" help:"A robots.txt on disk, or any http(s) URL of the site."`
	Targets []string `arg:"" name:"target" help:"Paths or URLs to judge."`
	Agent   string   `required:"" placeholder:"NAME" help:"The crawler's name, such as GPTBot."`

	Owner   ownerFlags   `embed:"" group:"Network"`
	Network networkFlags `embed:"" group:"Network"`
	Bot     botFlags     `embed:"" group:"Identity"`
}

func (c *robotsCommand) Run(ctx context.Context, out console) error {
	file, err := c.load(ctx)
	if err != nil {
		return err
	}
	var lines strings.Builder
	var outcome error
	for _, target := range c.Targets {
		verdict, err := file.Check(c.Agent, target)
		if analyzer.IsSiteFailure(err) {
			return exit{exitNotAnalyzed, err.Error()}
		} else if err != nil {
			return err
		}
		if !verdict.Allowed {
			outcome = exit{code: exitGateFailed}
		}
		word, reason, _ := strings.Cut(verdict.String(), " ")
		fmt.Fprintf(&lines, "%-10s  %s  %s\n", word, report.Printable(target), reason)
	}
	if _, err := fmt.Fprint(out.stdout, lines.String()); err != nil {
		return err
	}
	// Hints go to stderr, since scripts read the first word of each line of stdout.
	for _, hint := range file.Hints(c.Agent) {
		fmt.Fprintln(out.stderr, "hint:", hint)
	}
	return outcome
}

func (c *robotsCommand) load(ctx context.Context) (*analyzer.Robots, error) {
	if !strings.Contains(c.Source, "://") {
		// More than the parser takes, so that it can tell a file that goes on.
		data, err := files.ReadUpTo(c.Source, 1<<20)
		if err != nil {
			return nil, fmt.Errorf("%w; for a site, begin with https://", err)
		}
		return analyzer.ParseRobots(data), nil
	}
	options, err := c.Owner.options()
	if err != nil {
		return nil, err
	}
	config, err := configure(c.Bot, c.Network)
	if err != nil {
		return nil, err
	}
	a, err := analyzer.New(config)
	if err != nil {
		return nil, err
	}
	file, err := a.FetchRobots(ctx, c.Source, options)
	if analyzer.IsSiteFailure(err) {
		return nil, exit{exitNotAnalyzed, err.Error()}
	}
	return file, err
}
