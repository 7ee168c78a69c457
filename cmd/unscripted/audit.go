package main

import (
	"context"
	"errors"
	"time"

	"github.com/unscripted-project/unscripted/analyzer"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// auditFlags are those of every audit.
type auditFlags struct {
	Timeout time.Duration `placeholder:"TIME" help:"A time limit in place of the audit's own. What is done by then is still written."`

	Output  outputFlags  `embed:"" group:"Report"`
	Owner   ownerFlags   `embed:"" group:"Network"`
	Network networkFlags `embed:"" group:"Network"`
	Bot     botFlags     `embed:"" group:"Identity"`
}

type auditReport interface {
	report.Document
	Head() *report.Audit
}

// runAudit sets the analyzer up, lets adjust add to that if it is not nil, and writes what audit returns, even when interrupted.
// Its error is the command's: it is nil only if the site was audited.
func runAudit[R auditReport](
	ctx context.Context, flags *auditFlags, out console, adjust func(*analyzer.Config) error,
	audit func(*analyzer.Analyzer, analyzer.Options) (R, error),
) (result R, _ error) {
	config, configErr := configure(flags.Bot, flags.Network)
	options, optionsErr := flags.Owner.options()
	if err := errors.Join(flags.Output.check(), configErr, optionsErr); err != nil {
		return result, err
	}
	if adjust != nil {
		if err := adjust(&config); err != nil {
			return result, err
		}
	}
	if config.Pool != nil {
		defer config.Pool.Close()
	}
	a, err := analyzer.New(config)
	if err != nil {
		return result, err
	}
	progress := newProgress(out)
	options.Timeout, options.Progress, options.FileRead = flags.Timeout, progress.show, flags.Output.noteRead
	result, err = audit(a, options)
	progress.clear()
	if err != nil {
		return result, err
	}
	if err := flags.Output.write(result, out); err != nil {
		return result, err
	}
	if head := result.Head(); head.Outcome != report.Analyzed {
		return result, exit{exitNotAnalyzed, flags.Output.unlessShown(head.Reason)}
	}
	return result, ctx.Err()
}
