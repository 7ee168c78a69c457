package server

import (
	"context"
	"encoding/json/jsontext"
	"net/http"
	"reflect"
	"regexp"
	"strconv"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/cmd/internal/store"
)

func (a api) addAnalyses() {
	submit := handle(a, "create-analysis", "POST /v1/analyses", "Queue an analysis", http.StatusAccepted, a.createAnalysis)
	submit.Responses["200"] = &huma.Response{
		Description: "It ended within the time that Prefer allowed", Content: submit.Responses["202"].Content,
	}
	handle(a, "list-analyses", "GET /v1/analyses", "List analyses, newest first, without their reports", http.StatusOK, a.listAnalyses)
	handle(a, "get-analysis", "GET /v1/analyses/{id}", "Get an analysis, with its report once it is done", http.StatusOK, a.getAnalysis)
	handle(a, "get-report", "GET /v1/analyses/{id}/report", "Get the report alone, in any format", http.StatusOK, a.getReport)
	handle(a, "delete-analysis", "DELETE /v1/analyses/{id}", "Delete an analysis and its report", http.StatusNoContent, a.deleteAnalysis)
	handle(a, "get-diff", "GET /v1/diff", "Tell what got better and worse between two analyses", http.StatusOK, a.getDiff)
}

// AnalysisWithReport is named for the OpenAPI document.
type AnalysisWithReport struct {
	Analysis
	Report storedReport `json:"report,omitzero"`
}

// A storedReport is sent as it was stored.
type storedReport struct{ jsontext.Value }

func (r storedReport) IsZero() bool { return r.Value == nil }

func (storedReport) Schema(registry huma.Registry) *huma.Schema {
	page := registry.Schema(reflect.TypeFor[report.Page](), false, "")
	for _, side := range []string{"raw", "rendered"} {
		if fields := page.Properties[side]; fields.Ref != "" {
			page.Properties[side] = &huma.Schema{OneOf: []*huma.Schema{fields, {Type: "null"}}}
		}
	}
	return registry.Schema(reflect.TypeFor[report.Page](), true, "")
}

// Patience is exported because huma sets no field of an embedded type that is not.
type Patience struct {
	Prefer string `header:"Prefer" example:"wait=30" doc:"wait=N waits up to N seconds, at most 120, for the analysis to end."`
}

var waitPreference = regexp.MustCompile(`(?i)\bwait\s*=\s*"?(\d{1,9})`)

func (p Patience) duration() time.Duration {
	var seconds int
	if match := waitPreference.FindStringSubmatch(p.Prefer); match != nil {
		seconds, _ = strconv.Atoi(match[1])
	}
	return time.Duration(min(seconds, 120)) * time.Second
}

type submission struct {
	Patience
	IdempotencyKey string `header:"Idempotency-Key" maxLength:"255" doc:"Makes a retry safe: the same key gets the same analysis."`
	Body           Request
}

type submitted struct {
	Status   int
	Location string `header:"Location"`
	Body     AnalysisWithReport
}

func (a api) createAnalysis(ctx context.Context, owner string, in *submission) (*submitted, error) {
	analysis, err := a.Queue.Submit(ctx, owner, store.Request(in.Body), in.IdempotencyKey)
	if err != nil {
		return nil, err
	}
	out := &submitted{http.StatusAccepted, "/v1/analyses/" + analysis.ID, AnalysisWithReport{Analysis: a.present(analysis)}}
	if in.duration() == 0 && !analysis.HasEnded() {
		return out, nil
	}
	// It has been accepted, and the client must learn its id even if the wait fails.
	if awaited, err := a.await(ctx, owner, analysis.ID, in.duration()); err == nil {
		out.Body = awaited
		if awaited.HasEnded() {
			out.Status = http.StatusOK
		}
	}
	return out, nil
}

func (a api) await(ctx context.Context, owner, id string, patience time.Duration) (whole AnalysisWithReport, err error) {
	analysis, err := a.Queue.Await(ctx, owner, id, patience)
	whole.Analysis = a.present(analysis)
	if err == nil && whole.State == store.Done {
		whole.Report.Value, err = a.Queue.Report(ctx, analysis)
	}
	return whole, err
}

func (a api) getAnalysis(ctx context.Context, owner string, in *struct {
	ID string `path:"id"`
	Patience
}) (*body[AnalysisWithReport], error) {
	whole, err := a.await(ctx, owner, in.ID, in.duration())
	return &body[AnalysisWithReport]{whole}, err
}

// An AnalysisList is one page of analyses.
type AnalysisList struct {
	Analyses []Analysis `json:"analyses"`
	Next     string     `json:"next,omitempty" doc:"The cursor of the next page, if there is one."`
}

func (a api) listAnalyses(ctx context.Context, owner string, in *struct {
	URL    string `query:"url" doc:"Only the analyses of this page, however its address was typed."`
	Cursor string `query:"cursor" doc:"The previous page's next."`
	Limit  int    `query:"limit" default:"50" minimum:"1" maximum:"200"`
}) (*body[AnalysisList], error) {
	var list AnalysisList
	found, err := a.Queue.List(ctx, owner, in.URL, store.Filter{Before: in.Cursor}, in.Limit+1)
	if len(found) > in.Limit {
		found, list.Next = found[:in.Limit], found[in.Limit-1].ID
	}
	for _, analysis := range found {
		list.Analyses = append(list.Analyses, a.present(analysis))
	}
	return &body[AnalysisList]{list}, err
}

func (a api) deleteAnalysis(ctx context.Context, owner string, in *byID) (*struct{}, error) {
	return nil, a.Queue.DeleteAnalysis(ctx, owner, in.ID)
}
