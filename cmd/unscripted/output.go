package main

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"

	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/cmd/internal/actions"
	"github.com/unscripted-project/unscripted/cmd/internal/files"
)

type outputFlags struct {
	Format *report.Format   `enum:"text,json,markdown,html,csv" placeholder:"FORMAT" help:"text, json, markdown, html or csv. The default follows the extension of --output, else text."`
	Output string           `short:"o" placeholder:"FILE" help:"Write the report to a file instead of stdout."`
	Lang   message.Language `enum:"en,it,ja,ru" default:"en" help:"The report's language: en, it, ja or ru. JSON stays in English, and can be written in any of them later."`
	// build is the folder of --from, or "".
	build string
	// wasRead reports that the file at Output has been served as part of a site.
	wasRead atomic.Bool
}

func (o *outputFlags) toStdout() bool { return o.Output == "" || o.Output == "-" }

func (o *outputFlags) format() report.Format {
	if o.Format != nil {
		return *o.Format
	}
	for _, format := range []report.Format{report.JSON, report.Markdown, report.HTML, report.CSV} {
		if strings.EqualFold(filepath.Ext(o.Output), format.Extension()) {
			return format
		}
	}
	return report.Text
}

// check finds the usual slips before any work is done.
func (o *outputFlags) check() error {
	if o.toStdout() {
		return nil
	}
	if info, err := os.Stat(o.Output); err == nil && info.IsDir() {
		return fmt.Errorf("--output %s is a folder", o.Output)
	}
	if _, err := os.Stat(filepath.Dir(o.Output)); err != nil {
		return fmt.Errorf("--output: %w", err)
	}
	return nil
}

// noteRead is told of each file that --from serves.
func (o *outputFlags) noteRead(file fs.FileInfo) {
	if target, err := os.Stat(o.Output); err == nil && os.SameFile(file, target) {
		o.wasRead.Store(true)
	}
}

func (o *outputFlags) write(result report.Document, out console) error {
	if o.toStdout() {
		return o.print(result, out)
	}
	if o.wasRead.Load() {
		return errOverwrite(o.Output)
	}
	if err := files.ReplaceWith(o.Output, func(w io.Writer) error { return o.writeTo(w, result) }); err != nil {
		return fmt.Errorf("--output: %w", err)
	}
	out.say("Wrote " + o.Output)
	return nil
}

// print keeps a page's text from becoming a command of GitHub Actions.
func (o *outputFlags) print(result report.Document, out console) error {
	if !out.inActions {
		return o.writeTo(out.stdout, result)
	}
	var written bytes.Buffer
	if err := o.writeTo(&written, result); err != nil {
		return err
	}
	defuse := actions.Defuse
	if o.format() == report.JSON {
		defuse = actions.DefuseJSON
	}
	_, err := out.stdout.Write(defuse(written.Bytes()))
	return err
}

func (o *outputFlags) writeTo(w io.Writer, result report.Document) error {
	return o.format().WriteFor(report.Reader{Language: o.Lang}, w, result)
}

// unlessShown returns the message, unless the user has just read it in the report.
func (o *outputFlags) unlessShown(message string) string {
	if o.toStdout() && o.format() == report.Text {
		return ""
	}
	return message
}

// sayLeftOut keeps a gate from passing in silence on a report that does not cover everything.
func (o *outputFlags) sayLeftOut(notChecked []string, out console) {
	for _, note := range notChecked {
		out.say(o.unlessShown("Not covered by the gate: " + note))
	}
}
