// Package sourcemap finds the line of a site's own code behind a place or a text in a built script (ECMA-426).
package sourcemap

import (
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"slices"
	"strconv"
	"sync"

	consumer "github.com/go-sourcemap/sourcemap"

	"github.com/unscripted-project/unscripted/analyzer/report"
)

// A Map describes one script. It is safe for concurrent use.
type Map struct{ sections []*section }

// A section is the part of a map for the script from one place on. Most maps have only one.
type section struct {
	start    position
	files    []file
	mappings func() *consumer.Consumer
}

// A position counts from 0, and its column in UTF-16 units.
type position struct {
	Line   int `json:"line"`
	Column int `json:"column"`
}

func (p position) isBefore(other position) bool {
	return p.Line < other.Line || p.Line == other.Line && p.Column < other.Column
}

type file struct {
	name      string
	isLibrary bool
	// code is nil if the map does not carry it.
	code *code
}

// encoded is a map as it is written.
type encoded struct {
	Version    int      `json:"version"`
	Root       string   `json:"sourceRoot"`
	Sources    []string `json:"sources"`
	Contents   []string `json:"sourcesContent"`
	Mappings   string   `json:"mappings"`
	Ignored    []int    `json:"ignoreList"`
	OldIgnored []int    `json:"x_google_ignoreList"`
	Sections   []struct {
		Offset position `json:"offset"`
		Map    encoded  `json:"map"`
	} `json:"sections"`
}

// Parse reads the map of the script at scriptPath, the path of its URL.
func Parse(data []byte, scriptPath string) (*Map, error) {
	// A first line that keeps the map from being run as a script is allowed.
	data = data[max(0, bytes.IndexByte(data, '{')):]
	var whole encoded
	if err := json.Unmarshal(data, &whole, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true)); err != nil {
		return nil, err
	}
	if whole.Version != 3 {
		return nil, errors.New("not a source map of version 3")
	}
	m := &Map{sections: []*section{newSection(position{}, whole, scriptPath)}}
	for _, part := range whole.Sections {
		m.sections = append(m.sections, newSection(part.Offset, part.Map, scriptPath))
	}
	return m, nil
}

func newSection(start position, e encoded, scriptPath string) *section {
	s := &section{start: start}
	for i, source := range e.Sources {
		f := file{name: projectPath(e.Root, source, scriptPath), isLibrary: isLibrary(e.Root + "/" + source)}
		if !f.isLibrary && i < len(e.Contents) && e.Contents[i] != "" {
			f.code = newCode(e.Contents[i])
		}
		s.files = append(s.files, f)
	}
	for _, i := range slices.Concat(e.Ignored, e.OldIgnored) {
		if 0 <= i && i < len(s.files) {
			s.files[i].isLibrary, s.files[i].code = true, nil
		}
	}
	mappings, files := e.Mappings, len(s.files)
	s.mappings = sync.OnceValue(func() *consumer.Consumer { return decode(mappings, files) })
	return s
}

// decode returns nil for mappings that are broken. The library gets one section at a time, since it confuses those
// that share a line, and each file's index for its name.
func decode(mappings string, files int) *consumer.Consumer {
	bare := encoded{Version: 3, Mappings: mappings}
	for i := range files {
		bare.Sources = append(bare.Sources, strconv.Itoa(i))
	}
	data, _ := json.Marshal(bare)
	decoded, _ := consumer.Parse("", data)
	return decoded
}

// At returns the line behind a place in the script, whose line and column count from 1.
// It is the zero value for a place in a library, or one that is not mapped.
func (m *Map) At(line, column int) report.Source {
	at := position{line - 1, column - 1}
	for _, s := range slices.Backward(m.sections) {
		if at.isBefore(s.start) {
			continue
		}
		if at.Line == s.start.Line {
			at.Column -= s.start.Column
		}
		return s.at(position{at.Line - s.start.Line, at.Column})
	}
	return report.Source{}
}

func (s *section) at(p position) (source report.Source) {
	// The library panics at a mapping that names a file which the map does not have.
	defer func() { _ = recover() }()
	if s.mappings() == nil {
		return source
	}
	type origin struct {
		index        string
		line, column int
	}
	lookUp := func(line, column int) (o origin) {
		o.index, _, o.line, o.column, _ = s.mappings().Source(line+1, column)
		return o
	}
	found := lookUp(p.Line, p.Column)
	// Before a line's first mapping, the library answers with the last one of an earlier line.
	isCarriedOver := found == lookUp(p.Line, -1)
	i, err := strconv.Atoi(found.index)
	if err != nil || isCarriedOver || s.files[i].isLibrary || found.line < 1 {
		return source
	}
	return report.Source{File: s.files[i].name, Line: found.line}
}
