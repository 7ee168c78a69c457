package server

import (
	"fmt"
	"slices"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/cmd/internal/jobs"
	"github.com/unscripted-project/unscripted/cmd/internal/questions"
	"github.com/unscripted-project/unscripted/cmd/internal/store"
)

func (v visit) home() error { return v.showHome(nil) }

func (v visit) showHome(problem error) error {
	list, err := v.list(v.r.Context(), v.owner, "", v.r.FormValue("cursor"), 25)
	if err == nil {
		show(v, "home.html", list, problem)
	}
	return err
}

func (v visit) submit() error {
	request := store.Request{URL: v.r.FormValue("url"), Kind: v.r.FormValue("kind")}
	// The form has every option, and each kind takes its own.
	kind := jobs.KindOf(request.Kind)
	request.Screenshot = kind.Takes("screenshot")
	request.Owner = kind.Takes("owner") && v.r.FormValue("owner") != ""
	if kind.Takes("device") {
		request.Device = v.r.FormValue("device")
	}
	if kind.Takes("questions") {
		asked, err := questions.Parse(v.r.FormValue("questions"))
		if err != nil {
			return v.showHome(jobs.InvalidError{Err: fmt.Errorf("the list of questions cannot be used: %w", err)})
		}
		for _, question := range asked {
			request.Questions, request.Counts = append(request.Questions, question.Text), append(request.Counts, question.Count)
		}
	}
	analysis, err := v.Queue.Submit(v.r.Context(), v.owner, request, "")
	if err != nil {
		return v.showHome(err)
	}
	return v.goTo("/analyses/" + analysis.ID)
}

// analysis shows the report, or else a page that reloads itself.
func (v visit) analysis() error {
	analysis, err := v.Queue.Await(v.r.Context(), v.owner, v.r.PathValue("id"), 500*time.Millisecond)
	if err != nil {
		return err
	}
	if analysis.State != store.Done {
		show(v, "progress.html", v.present(analysis), nil)
		return nil
	}
	page, err := v.report(v.r.Context(), v.owner, analysis.ID)
	if err != nil {
		return err
	}
	return showDocument(v, page, "report-bar", v.present(analysis))
}

func (v visit) download() error {
	page, err := v.report(v.r.Context(), v.owner, v.r.PathValue("id"))
	if err != nil {
		return err
	}
	format := report.Format(v.r.PathValue("format"))
	download, err := fileOf(page, format)
	if err != nil {
		return err
	}
	v.w.Header().Set("Content-Type", download.ContentType)
	v.w.Header().Set("Content-Disposition", "attachment; filename=report"+format.Extension())
	_, _ = v.w.Write(download.Body)
	return nil
}

func (v visit) deleteAnalysis() error {
	if err := v.Queue.DeleteAnalysis(v.r.Context(), v.owner, v.r.PathValue("id")); err != nil {
		return err
	}
	return v.goTo("/")
}

// A historyRow is an analysis, and the done one before it.
type historyRow struct {
	Analysis
	Previous string
}

func (v visit) history() error {
	list, err := v.list(v.r.Context(), v.owner, v.r.FormValue("url"), "", 100)
	if err != nil {
		return err
	}
	kind := jobs.KindOf(v.r.FormValue("kind"))
	list.Analyses = slices.DeleteFunc(list.Analyses, func(a Analysis) bool { return a.Kind != kind.ID })
	if len(list.Analyses) == 0 || v.r.FormValue("url") == "" {
		return v.goTo("/")
	}
	rows, previous := make([]historyRow, len(list.Analyses)), ""
	for i, analysis := range slices.Backward(list.Analyses) {
		rows[i].Analysis = analysis
		if analysis.State == store.Done && kind.CanCompare {
			rows[i].Previous, previous = previous, analysis.ID
		}
	}
	show(v, "history.html", struct {
		URL   string
		Rows  []historyRow
		Chart chart
	}{rows[0].URL, rows, chartOf(list.Analyses)}, nil)
	return nil
}

func (v visit) changes() error {
	diff, err := v.diff(v.r.Context(), v.owner, v.r.FormValue("old"), v.r.FormValue("new"))
	if err != nil {
		return err
	}
	return showDocument(v, diff, "nav", struct{}{})
}

// toneOf names the colour of a score.
func toneOf(a Analysis) string {
	switch {
	case *a.Score < 50:
		return "bad"
	case *a.Score < 90 || a.Partial:
		return "fair"
	}
	return "good"
}
