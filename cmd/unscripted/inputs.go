package main

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/alecthomas/kong"

	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/cmd/internal/files"
)

// refuseOverwrite fails if --output leads, by any path, to something that the command reads.
// Flags and arguments that name such things have the tag "input".
func refuseOverwrite(command *kong.Context) error {
	values := slices.Clone(command.Selected().Positional)
	for _, flag := range command.Flags() {
		values = append(values, flag.Value)
	}
	var output string
	inputs := []string{keptKeyFile()}
	for _, value := range values {
		if value.Name == "output" {
			output = value.Target.String()
		} else if value.Tag.Has("input") {
			inputs = append(inputs, namesIn(value)...)
		}
	}
	target, err := os.Stat(output)
	if output == "-" || err != nil || !target.Mode().IsRegular() {
		return nil //nolint:nilerr // there is no file to lose
	}
	for _, input := range inputs {
		info, err := statInput(input)
		switch {
		case err != nil:
		case os.SameFile(info, target):
			return errOverwrite(output)
		case info.IsDir() && isInside(output, info) && target.Size() > 0 && !isReport(output):
			return fmt.Errorf("--output %s would replace a file of the folder %s, which this command reads; choose another name", output, input)
		}
	}
	return nil
}

func errOverwrite(output string) error {
	return fmt.Errorf("--output %s would replace a file that this command reads; choose another name", output)
}

func namesIn(value *kong.Value) []string {
	switch names := value.Target.Interface().(type) {
	case []string:
		return names
	case map[string]string:
		return slices.Collect(maps.Values(names))
	}
	return []string{value.Target.String()}
}

func statInput(name string) (fs.FileInfo, error) {
	if name == "-" {
		return os.Stdin.Stat()
	}
	return os.Stat(name)
}

// isInside reports whether a file lies in the folder or below it, once links are followed.
func isInside(file string, folder fs.FileInfo) bool {
	path, err := filepath.Abs(file)
	if err == nil {
		path, err = filepath.EvalSymlinks(path)
	}
	for err == nil && path != filepath.Dir(path) {
		path = filepath.Dir(path)
		if parent, err := os.Stat(path); err == nil && os.SameFile(parent, folder) {
			return true
		}
	}
	return false
}

// reportMarks are in a report of a folder, in JSON, in CSV, and in the formats for people.
const reportMarks = `^\{\s*"schema_version"|^\x{feff}(text,region|url,final_url|url,risk),` +
	`|Unscripted\s+\S+\s+took\s|so\s+the\s+real\s+server\S+s\s+headers`

// isReport lets a second run write over the first one's report.
func isReport(file string) bool {
	content, err := files.ReadUpTo(file, 20<<20)
	return err == nil && (report.IsHTML(bytes.NewReader(content)) || regexp.MustCompile(reportMarks).Match(content))
}
