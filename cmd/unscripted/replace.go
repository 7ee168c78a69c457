package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/unscripted-project/unscripted/analyzer"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

type replaceCommand struct {
	Report  string `arg:"" help:"The report of images, saved as JSON."`
	Old     string `arg:"" help:"The picture to replace: its URL, path or file name in the report."`
	New     string `arg:"" help:"The file of the new picture."`
	Source  string `required:"" placeholder:"TEXT" help:"Where the new picture comes from: its maker, or a URL."`
	Licence string `required:"" aliases:"license" placeholder:"TEXT" help:"What lets you use it, such as 'own work' or 'CC BY 4.0'."`
	Into    string `default:"upload" placeholder:"FOLDER" help:"The folder that mirrors the site's paths. The default is upload."`
}

func (c *replaceCommand) Run(ctx context.Context, out console) error {
	document, err := readReport(c.Report)
	if err != nil {
		return err
	}
	audit, ok := document.(*report.Images)
	if !ok {
		return fmt.Errorf("%s is not a report of unscripted images", c.Report)
	}
	written, skipped, err := analyzer.Replacement{
		Old: c.Old, New: c.New, Source: c.Source, Licence: c.Licence, Folder: c.Into,
	}.Prepare(ctx, audit)
	for _, name := range written {
		fmt.Fprintln(out.stdout, report.Printable(filepath.Join(c.Into, name)))
	}
	for _, line := range skipped {
		out.say("Not replaced: " + line)
	}
	if err != nil {
		return err
	}
	if len(written) == 0 {
		return errors.New("none of the picture's files can be replaced by an upload")
	}
	out.say(fmt.Sprintf("Each has a passport beside it. Copy the contents of the folder %q to the site's root, "+
		"empty any cache, and run the audit again.", c.Into))
	return nil
}
