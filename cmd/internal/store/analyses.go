package store

import (
	"cmp"
	"context"
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"
	"time"
)

// A Request asks for an analysis. It has no way to read a file or to loosen the address guard.
type Request struct {
	URL        string   `json:"url" doc:"The page, as a person would type it." example:"https://example.com/"`
	Kind       string   `json:"kind,omitempty" enum:"page,crawl,shop,card,images" doc:"One page, which is the default, or an audit of its site."`
	Device     string   `json:"device,omitempty" enum:"mobile,desktop,both" doc:"The screen. The default is mobile; both is for a crawl."`
	NoRender   bool     `json:"no_render,omitzero" doc:"Read only the served HTML, which gives no score."`
	Screenshot bool     `json:"screenshot,omitzero" doc:"Store a picture of the page, which the HTML report shows."`
	Timeout    string   `json:"timeout,omitempty" example:"30s" doc:"The time limit: up to 2m for a page, not counting the wait for the site's turn, and up to 2h for an audit."`
	Expect     []string `json:"expect,omitempty" maxItems:"50" doc:"Texts of which the report says whether they are served."`
	MaxPages   int      `json:"max_pages,omitzero" minimum:"1" maximum:"1000" doc:"How many pages to request at most: 100 by default for a crawl, 500 for images."`
	Review     bool     `json:"review,omitzero" doc:"Have a model judge a shop's disclosures too, if the server has one."`
	Owner      bool     `json:"owner,omitzero" doc:"For images: I run the site or act for its owner, so only robots.txt rules that name the bot bind. It allows no private address."`
	Callback   string   `json:"callback,omitempty" doc:"A URL that gets a signed webhook when the analysis has ended."`
}

// A State is how far an analysis has come.
type State string

// The states.
const (
	Queued  State = "queued"
	Running State = "running"
	// Done has a report, whatever its outcome.
	Done State = "done"
	// Failed is a fault of the service, not of the site.
	Failed State = "failed"
)

// An Analysis is a request and what came of it.
type Analysis struct {
	ID             string    `json:"id"`
	State          State     `json:"state" enum:"queued,running,done,failed"`
	Kind           string    `json:"kind"`
	URL            string    `json:"url"`
	Step           string    `json:"step,omitempty" doc:"What it is doing, or waiting for."`
	Error          string    `json:"error,omitempty" doc:"Why it failed."`
	Outcome        string    `json:"outcome,omitempty" doc:"The report's outcome."`
	Score          *int      `json:"score" doc:"The page's survival score, or the median of a crawl's."`
	Partial        bool      `json:"partial,omitzero" doc:"The render was partial, so that the score is an upper bound, or the audit is incomplete."`
	CallbackStatus string    `json:"callback_status,omitempty" doc:"delivered, or why the last try at the webhook failed."`
	CreatedAt      time.Time `json:"created_at"`
	EndedAt        time.Time `json:"ended_at,omitzero"`
	ExpiresAt      time.Time `json:"expires_at,omitzero" doc:"When the service deletes it, if its operator has set a time."`
	Request        Request   `json:"request"`

	Owner string `json:"-"`
	Site  string `json:"-"`
}

// WithExpiry sets ExpiresAt. A retention of 0 means for ever.
func (a Analysis) WithExpiry(retention time.Duration) Analysis {
	if retention > 0 && a.HasEnded() {
		a.ExpiresAt = a.EndedAt.Add(retention)
	}
	return a
}

// HasEnded reports whether the analysis is done or has failed.
func (a Analysis) HasEnded() bool { return a.State == Done || a.State == Failed }

const selectAnalyses = `SELECT id, state, kind, url, step, error, outcome, score, partial, callback_status, created_at, ended_at, request, owner, site FROM analyses `

func (a *Analysis) columns() []any {
	return []any{
		&a.ID, &a.State, &a.Kind, &a.URL, &a.Step, &a.Error, &a.Outcome, &a.Score, &a.Partial, &a.CallbackStatus,
		millis{&a.CreatedAt}, millis{&a.EndedAt}, asJSON(&a.Request), &a.Owner, &a.Site,
	}
}

func hashOf(url string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(url))) }

// ErrKeyTaken means that the owner has an analysis with the same idempotency key.
var ErrKeyTaken = errors.New("the idempotency key is taken")

// AddAnalysis stores a queued analysis. The idempotency key may be empty.
func (q Queries) AddAnalysis(ctx context.Context, a Analysis, idempotencyKey string) error {
	err := q.change(ctx, `INSERT INTO analyses (id, owner, idempotency_key, kind, url, url_hash, site, request, state, created_at)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, 'queued', $9) ON CONFLICT DO NOTHING`,
		a.ID, a.Owner, sql.NullString{String: hashOf(idempotencyKey), Valid: idempotencyKey != ""},
		a.Kind, a.URL, hashOf(a.URL), a.Site, asJSON(&a.Request), a.CreatedAt.UnixMilli())
	if errors.Is(err, ErrNotFound) {
		return ErrKeyTaken
	}
	return err
}

// Analysis returns one of the owner's analyses.
func (q Queries) Analysis(ctx context.Context, owner, id string) (Analysis, error) {
	return one(ctx, q, (*Analysis).columns, selectAnalyses+`WHERE owner = $1 AND id = $2`, owner, text(id))
}

// AnalysisByKey returns the analysis that the owner submitted with an idempotency key.
func (q Queries) AnalysisByKey(ctx context.Context, owner, idempotencyKey string) (Analysis, error) {
	return one(ctx, q, (*Analysis).columns, selectAnalyses+`WHERE owner = $1 AND idempotency_key = $2`, owner, hashOf(idempotencyKey))
}

// lastID sorts after every id. Ids are UUIDs of version 7, which sort by time.
const lastID = "ffffffff-ffff-ffff-ffff-ffffffffffff"

// Analyses returns the owner's analyses that are older than the one with the id before, newest first.
// An empty url or before does not restrict them.
func (q Queries) Analyses(ctx context.Context, owner, url, before string, limit int) ([]Analysis, error) {
	filter, args := "", []any{owner, cmp.Or(text(before), lastID), limit}
	if url != "" {
		filter, args = "AND url_hash = $4 ", append(args, hashOf(url))
	}
	return all(ctx, q, (*Analysis).columns, selectAnalyses+`WHERE owner = $1 AND id < $2 `+filter+`ORDER BY id DESC LIMIT $3`, args...)
}

// Report returns the JSON of a done analysis.
func (q Queries) Report(ctx context.Context, a Analysis) ([]byte, error) {
	return one(ctx, q, itself[[]byte], `SELECT json FROM reports WHERE analysis_id = $1`, a.ID)
}

// DeleteAnalysis deletes one of the owner's analyses, with its report. One that is running is stopped within seconds.
func (s *Store) DeleteAnalysis(ctx context.Context, owner, id string) error {
	return s.erase(ctx, `DELETE FROM analyses WHERE owner = $1 AND id = $2`, owner, text(id))
}

// DeleteAnalysesEndedBefore deletes a batch of them, and fails with ErrNotFound once there are none.
func (s *Store) DeleteAnalysesEndedBefore(ctx context.Context, t time.Time) error {
	return s.erase(ctx, `DELETE FROM analyses WHERE id IN (SELECT id FROM analyses WHERE ended_at > 0 AND ended_at < $1 LIMIT 200)`, t.UnixMilli())
}

// CountQueued returns how many analyses wait, of all owners.
func (q Queries) CountQueued(ctx context.Context) (int, error) {
	return one(ctx, q, itself[int], `SELECT count(*) FROM analyses WHERE state = 'queued'`)
}

// CountQueuedOf returns how many of the owner's wait.
func (q Queries) CountQueuedOf(ctx context.Context, owner string) (int, error) {
	return one(ctx, q, itself[int], `SELECT count(*) FROM analyses WHERE state = 'queued' AND owner = $1`, owner)
}

// CountQueuedBefore returns how many older analyses of a page wait for the same site.
func (q Queries) CountQueuedBefore(ctx context.Context, a Analysis) (int, error) {
	return one(ctx, q, itself[int], `SELECT count(*) FROM analyses WHERE state = 'queued' AND site = $1 AND id < $2 AND kind = 'page'`, a.Site, a.ID)
}

// HasVisited reports whether another of the same owner's analyses is reading the site, or has since the given time.
func (q Queries) HasVisited(ctx context.Context, a Analysis, since time.Time) bool {
	_, err := one(ctx, q, itself[int], `SELECT 1 FROM analyses WHERE owner = $1 AND site = $2 AND id <> $3
		AND (state = 'running' OR ended_at > $4) ORDER BY id DESC LIMIT 1`, a.Owner, a.Site, a.ID, since.UnixMilli())
	return err == nil
}

// SetProgress moves an analysis between queued and running. It fails with ErrNotFound if that has ended or is deleted.
func (q Queries) SetProgress(ctx context.Context, id string, state State, step string) error {
	return q.change(ctx, `UPDATE analyses SET state = $2, step = $3 WHERE id = $1 AND ended_at = 0`, id, state, text(step))
}

// EndAnalysis stores the result, and the report if there is one. It fails with ErrNotFound if the analysis has ended already or is deleted.
func (tx Tx) EndAnalysis(ctx context.Context, a Analysis, report []byte) error {
	err := tx.change(ctx, `UPDATE analyses SET state = $2, step = '', error = $3, outcome = $4, score = $5, ended_at = $6, partial = $7
		WHERE id = $1 AND ended_at = 0`,
		a.ID, a.State, text(a.Error), a.Outcome, a.Score, a.EndedAt.UnixMilli(), a.Partial)
	if err != nil || report == nil {
		return err
	}
	return tx.exec(ctx, `INSERT INTO reports (analysis_id, json) VALUES ($1, $2)`, a.ID, string(report))
}

// SetCallbackStatus notes how the webhook about an analysis or a watch's event has fared.
func (q Queries) SetCallbackStatus(ctx context.Context, id, status string) error {
	return errors.Join(
		q.exec(ctx, `UPDATE analyses SET callback_status = $2 WHERE id = $1`, id, text(status)),
		q.exec(ctx, `UPDATE watch_events SET callback_status = $2 WHERE id = $1`, id, text(status)))
}
