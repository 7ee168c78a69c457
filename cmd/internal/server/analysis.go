package server

import (
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/unscripted-project/unscripted/cmd/internal/jobs"
	"github.com/unscripted-project/unscripted/cmd/internal/store"
)

// A Request asks for an analysis. It has no way to read a file or to loosen the address guard.
type Request struct {
	URL        string   `json:"url" doc:"The page, as a person would type it." example:"https://example.com/"`
	Kind       string   `json:"kind,omitempty" doc:"One page, which is the default, or an audit of its site."`
	Device     string   `json:"device,omitempty" enum:"mobile,desktop,both" doc:"The screen. The default is mobile; both is for a crawl."`
	NoRender   bool     `json:"no_render,omitzero" doc:"Read only the served HTML, which gives no score."`
	Screenshot bool     `json:"screenshot,omitzero" doc:"Store a picture of the page, which the HTML report shows."`
	Timeout    string   `json:"timeout,omitempty" example:"30s" doc:"The time limit: up to 2m for a page, not counting the wait for the site's turn, and up to 2h for an audit."`
	Expect     []string `json:"expect,omitempty" maxItems:"50" doc:"Texts of which the report says whether they are served."`
	MaxPages   int      `json:"max_pages,omitzero" minimum:"1" maximum:"1000" doc:"How many pages to request at most: 100 by default for a crawl, 500 for images."`
	Review     bool     `json:"review,omitzero" doc:"Have a model judge a shop's disclosures too, if the server has one."`
	Owner      bool     `json:"owner,omitzero" doc:"For images: I run the site or act for its owner, so only robots.txt rules that name the bot bind. It allows no private address."`
	Questions  []string `json:"questions,omitempty" maxItems:"1000" doc:"For answers: questions or search queries."`
	Counts     []int    `json:"counts,omitempty" maxItems:"1000" doc:"For answers: how often each of the questions is asked."`
	Callback   string   `json:"callback,omitempty" doc:"A URL that gets a signed webhook when the analysis has ended."`
	Lang       string   `json:"lang,omitempty" enum:"en,it,ja,ru" doc:"The report's language, unless another is asked for when it is written."`
}

// TransformSchema takes the kinds from their table.
func (Request) TransformSchema(_ huma.Registry, schema *huma.Schema) *huma.Schema {
	kind := schema.Properties["kind"]
	kind.Enum = nil
	for _, k := range jobs.Kinds {
		kind.Enum = append(kind.Enum, k.ID)
	}
	kind.PrecomputeMessages()
	return schema
}

// An Analysis is a request and what came of it.
type Analysis struct {
	ID             string      `json:"id"`
	State          store.State `json:"state" enum:"queued,running,done,failed"`
	Kind           string      `json:"kind"`
	URL            string      `json:"url"`
	Step           string      `json:"step,omitempty" doc:"What it is doing, or waiting for."`
	Error          string      `json:"error,omitempty" doc:"Why it failed."`
	Outcome        string      `json:"outcome,omitempty" doc:"The report's outcome."`
	Score          *int        `json:"score" doc:"The page's survival score, or the median of a crawl's."`
	Partial        bool        `json:"partial,omitzero" doc:"The render was partial, so that the score is an upper bound, or the audit is incomplete."`
	CallbackStatus string      `json:"callback_status,omitempty" doc:"delivered, or why the last try at the webhook failed."`
	CreatedAt      time.Time   `json:"created_at"`
	EndedAt        time.Time   `json:"ended_at,omitzero"`
	ExpiresAt      time.Time   `json:"expires_at,omitzero" doc:"When the service deletes it, if its operator has set a time."`
	Request        Request     `json:"request"`
}

func (s *server) present(a store.Analysis) Analysis {
	return Analysis{
		ID: a.ID, State: a.State, Kind: a.Kind, URL: a.URL, Step: a.Step, Error: a.Error, Outcome: a.Outcome, Score: a.Score,
		Partial: a.Partial, CallbackStatus: a.CallbackStatus, CreatedAt: a.CreatedAt, EndedAt: a.EndedAt,
		ExpiresAt: a.ExpiresAt(s.Bot.Retention), Request: Request(a.Request),
	}
}

// HasEnded reports whether the analysis is done or has failed.
func (a Analysis) HasEnded() bool { return !a.EndedAt.IsZero() }
