package main

import (
	"fmt"
	"os"

	"github.com/unscripted-project/unscripted/analyzer/report"
)

type reportCommand struct {
	File   string      `input:"" arg:"" help:"A report that was saved as JSON, or - for stdin."`
	Output outputFlags `embed:""`
}

func (c *reportCommand) Validate() error { return c.Output.check() }

func (c *reportCommand) Run(out console) error {
	saved, err := readReport(c.File)
	if err != nil {
		return err
	}
	return c.Output.write(saved, out)
}

func readReport(name string) (report.Document, error) {
	file := os.Stdin
	if name != "-" {
		var err error
		file, err = os.Open(name)
		if err != nil {
			return nil, err
		}
		defer file.Close()
	}
	saved, err := report.Read(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return saved, nil
}
