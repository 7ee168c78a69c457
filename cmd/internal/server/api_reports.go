package server

import (
	"bytes"
	"cmp"
	"context"

	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/cmd/internal/jobs"
	"github.com/unscripted-project/unscripted/cmd/internal/store"
)

type file struct {
	ContentType string `header:"Content-Type"`
	Body        []byte
}

var contentTypes = map[report.Format]string{
	report.JSON: "application/json", report.HTML: "text/html; charset=utf-8",
	report.Markdown: "text/markdown; charset=utf-8", report.Text: "text/plain; charset=utf-8", report.CSV: "text/csv; charset=utf-8",
}

func fileOf(document report.Document, format report.Format, language message.Language) (*file, error) {
	if contentTypes[format] == "" {
		return nil, store.ErrNotFound
	}
	var body bytes.Buffer
	err := format.WriteFor(report.Reader{Language: language, OnWeb: true}, &body, document)
	return &file{contentTypes[format], body.Bytes()}, err
}

// A run is an analysis that is done, with its report.
type run struct {
	store.Analysis
	document report.Document
}

func (s *server) run(ctx context.Context, owner, id string) (run, error) {
	analysis, err := s.Queue.Analysis(ctx, owner, id)
	if err != nil {
		return run{}, err
	}
	if analysis.State != store.Done {
		return run{}, errNoReport
	}
	stored, err := s.Queue.Report(ctx, analysis)
	if err != nil {
		return run{}, err
	}
	document, err := report.Read(bytes.NewReader(stored))
	return run{analysis, document}, err
}

func (s *server) twoRuns(ctx context.Context, owner, oldID, newID string) (before, after run, err error) {
	before, err = s.run(ctx, owner, oldID)
	if err == nil {
		after, err = s.run(ctx, owner, newID)
	}
	return before, after, err
}

// Writing is exported because huma sets no field of an embedded type that is not.
type Writing struct {
	Format report.Format    `query:"format" enum:"json,html,markdown,text,csv" default:"json"`
	Lang   message.Language `query:"lang" enum:"en,it,ja,ru" doc:"The default is the request's lang, or English. JSON stays English."`
}

func (w Writing) file(document report.Document, request store.Request) (*file, error) {
	return fileOf(document, w.Format, cmp.Or(w.Lang, message.Language(request.Lang)))
}

func (a api) getReport(ctx context.Context, owner string, in *struct {
	ID string `path:"id"`
	Writing
}) (*file, error) {
	found, err := a.run(ctx, owner, in.ID)
	if err != nil {
		return nil, err
	}
	return in.file(found.document, found.Request)
}

func (a api) getDiff(ctx context.Context, owner string, in *struct {
	Old string `query:"old" required:"true" doc:"The earlier analysis's id."`
	New string `query:"new" required:"true" doc:"The later one's. Its request gives the default language."`
	Writing
}) (*file, error) {
	before, after, err := a.twoRuns(ctx, owner, in.Old, in.New)
	if err != nil {
		return nil, err
	}
	diff, err := report.Compare(before.document, after.document)
	if err != nil {
		return nil, jobs.InvalidError{Err: err}
	}
	return in.file(diff, after.Request)
}
