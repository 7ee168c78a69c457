package assistant

import (
	"context"
	"fmt"
	"os"
	"regexp"
	"sync"

	"github.com/unscripted-project/unscripted/analyzer/report"
)

// recentReports keeps the last few, so that an assistant can compare them without writing a file.
type recentReports struct {
	mu   sync.Mutex
	byID map[string]report.Document
	made int
}

const keptReports = 20

func (r *recentReports) add(document report.Document) (id string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.byID == nil {
		r.byID = map[string]report.Document{}
	}
	r.made++
	id = fmt.Sprint("report-", r.made)
	r.byID[id] = document
	delete(r.byID, fmt.Sprint("report-", r.made-keptReports))
	return id
}

func (r *recentReports) get(id string) report.Document {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.byID[id]
}

type diffQuestion struct {
	Old string `json:"old" jsonschema:"the earlier report: its id from an answer, or a JSON file relative to the project"`
	New string `json:"new" jsonschema:"the later report, likewise"`
}

type diffAnswer struct {
	Regression   bool     `json:"regression"`
	Inconclusive string   `json:"inconclusive,omitempty" jsonschema:"why nothing could be compared"`
	Worse        []string `json:"worse"`
	Better       []string `json:"better"`
	NotChecked   []string `json:"not_checked,omitempty"`
	Other        []string `json:"other,omitempty"`
	Warnings     []string `json:"warnings,omitempty"`
	abridged
}

func (s *assistant) diffReports(_ context.Context, question diffQuestion) (*diffAnswer, error) {
	before, err := s.findReport(question.Old)
	if err != nil {
		return nil, err
	}
	after, err := s.findReport(question.New)
	if err != nil {
		return nil, err
	}
	diff, err := report.Compare(before, after)
	if err != nil {
		return nil, err
	}
	words := wordingOf(diff)
	texts := func(changes []report.Change) []string {
		all := []string{}
		for _, change := range changes {
			all = append(all, words.of(change.Text))
		}
		return all
	}
	return &diffAnswer{
		Regression: diff.Regression, Inconclusive: words.of(diff.Inconclusive), Worse: texts(diff.Worse), Better: texts(diff.Better),
		NotChecked: texts(diff.NotChecked), Other: texts(diff.Other), Warnings: words.all(diff.Warnings),
	}, nil
}

func (s *assistant) findReport(name string) (report.Document, error) {
	if document := s.reports.get(name); document != nil {
		return document, nil
	}
	if isID, _ := regexp.MatchString(`^report-\d+$`, name); isID {
		return nil, fmt.Errorf("there is no %s; only the last %d reports since this server started are kept", name, keptReports)
	}
	path, err := s.locate(name)
	if err != nil {
		return nil, err
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	document, err := report.Read(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, wordedError(err))
	}
	return document, nil
}

func (a *diffAnswer) hasFailed() bool { return a.Inconclusive != "" && !a.Regression }

func (a *diffAnswer) shorten() bool {
	return cut(&a.abridged, "other", &a.Other, 0) || cut(&a.abridged, "not_checked", &a.NotChecked, 3) ||
		cut(&a.abridged, "better", &a.Better, 3) || cut(&a.abridged, "worse", &a.Worse, 3)
}
