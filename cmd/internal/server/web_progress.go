package server

import (
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/unscripted-project/unscripted/cmd/internal/jobs"
	"github.com/unscripted-project/unscripted/cmd/internal/store"
)

// progress is an analysis that has no report.
type progress struct {
	store.Analysis
	jobs.Progress
}

func progressOf(a store.Analysis) progress { return progress{a, jobs.ProgressOf(a.Step)} }

// streamProgress fills a frame of the waiting page with each new step, of which the style shows the last, until the analysis ends.
// A browser starts a page's refresh only once its frames have loaded. So without any script, the waiting page keeps its focus
// and its clicks, and still gives way to the report.
func (v visit) streamProgress() error {
	analysis, err := v.Queue.Analysis(v.r.Context(), v.owner, v.r.PathValue("id"))
	if err != nil {
		return err
	}
	v.w.Header().Set("Content-Type", "text/html; charset=utf-8")
	v.w.Header().Set("Content-Security-Policy", contentPolicy+"; frame-ancestors 'self'")
	v.w.Header().Set("X-Accel-Buffering", "no") // or nginx would hold the steps back
	templates, stream := pagesIn(v.reading(analysis).words.Lang()), http.NewResponseController(v.w)
	err = templates.ExecuteTemplate(v.w, "steps", nil)
	var shown store.Analysis
	for err == nil && !analysis.HasEnded() {
		_ = stream.SetWriteDeadline(time.Now().Add(time.Minute))
		if analysis.State != shown.State || analysis.Step != shown.Step {
			shown, err = analysis, templates.ExecuteTemplate(v.w, "step", progressOf(analysis))
		} else {
			_, err = io.WriteString(v.w, "\n") // a proxy ends a silent answer
		}
		if errors.Join(err, stream.Flush()) != nil || v.Queue.IsStopping() {
			break
		}
		analysis, err = v.Queue.Await(v.r.Context(), v.owner, analysis.ID, time.Second)
	}
	return nil //nolint:nilerr // the waiting page loads again, and tells of any error
}

// cancel spares an analysis that has ended in the meantime, since deleting a report asks first.
func (v visit) cancel() error {
	analysis, err := v.Queue.Analysis(v.r.Context(), v.owner, v.r.PathValue("id"))
	if err == nil && analysis.HasEnded() {
		return v.goTo("/analyses/" + analysis.ID)
	}
	if err == nil {
		err = v.Queue.DeleteAnalysis(v.r.Context(), v.owner, analysis.ID)
	}
	// The second of two clicks finds nothing.
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return err
	}
	return v.goTo("/")
}
