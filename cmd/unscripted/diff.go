package main

import (
	"errors"

	"github.com/unscripted-project/unscripted/analyzer/report"
)

type diffCommand struct {
	Old    string      `input:"" arg:"" help:"The earlier report, as JSON."`
	New    string      `input:"" arg:"" help:"The later one."`
	Output outputFlags `embed:""`
}

func (c *diffCommand) Validate() error { return c.Output.check() }

func (c *diffCommand) Run(out console) error {
	before, oldErr := readReport(c.Old)
	after, newErr := readReport(c.New)
	if err := errors.Join(oldErr, newErr); err != nil {
		return err
	}
	diff, err := report.Compare(before, after)
	if err != nil {
		return err
	}
	if err := c.Output.write(diff, out); err != nil {
		return err
	}
	for _, warning := range diff.Warnings {
		out.say(c.Output.unlessShown(warning))
	}
	switch {
	case diff.Regression:
		return exit{exitGateFailed, c.Output.unlessShown("something got worse")}
	case diff.Inconclusive != "":
		return exit{exitNotAnalyzed, c.Output.unlessShown("too little could be compared: " + diff.Inconclusive)}
	case len(diff.NotChecked) > 0:
		out.say(c.Output.unlessShown("Nothing got worse in what could be checked. The diff lists what could not."))
	}
	return nil
}
