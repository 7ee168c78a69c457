package store

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"
	"time"
)

// A Request is what was asked for, as it is stored. Its JSON must stay readable for every later release.
type Request struct {
	URL        string   `json:"url"`
	Kind       string   `json:"kind,omitempty"`
	Device     string   `json:"device,omitempty"`
	NoRender   bool     `json:"no_render,omitzero"`
	Screenshot bool     `json:"screenshot,omitzero"`
	Timeout    string   `json:"timeout,omitempty"`
	Expect     []string `json:"expect,omitempty"`
	MaxPages   int      `json:"max_pages,omitzero"`
	Review     bool     `json:"review,omitzero"`
	Owner      bool     `json:"owner,omitzero"`
	Questions  []string `json:"questions,omitempty"`
	Counts     []int    `json:"counts,omitempty"`
	Callback   string   `json:"callback,omitempty"`
	Lang       string   `json:"lang,omitempty"`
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
	ID, Owner, Kind, URL, Site string
	State                      State
	Step, Error, Outcome       string
	Score                      *int
	Partial                    bool
	CallbackStatus             string
	CreatedAt, EndedAt         time.Time
	Request                    Request
	// Page is the key of URL, which its spellings share. It is only written.
	Page string
	// Summary is nil until the analysis has ended, and in one that an earlier release stored.
	Summary *Summary
}

// ExpiresAt returns when a retention deletes the analysis, or the zero time. A retention of 0 means for ever.
func (a Analysis) ExpiresAt(retention time.Duration) time.Time {
	if retention == 0 || !a.HasEnded() {
		return time.Time{}
	}
	return a.EndedAt.Add(retention)
}

// HasEnded reports whether the analysis is done or has failed.
func (a Analysis) HasEnded() bool { return a.State == Done || a.State == Failed }

const selectAnalyses = `SELECT id, state, kind, url, step, error, outcome, score, partial, callback_status,
	created_at, ended_at, request, owner, site, summary FROM analyses `

func (a *Analysis) columns() []any {
	return []any{
		&a.ID, &a.State, &a.Kind, &a.URL, &a.Step, &a.Error, &a.Outcome, &a.Score, &a.Partial, &a.CallbackStatus,
		millis{&a.CreatedAt}, millis{&a.EndedAt}, asJSON(&a.Request), &a.Owner, &a.Site, asJSON(&a.Summary),
	}
}

func hashOf(url string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(url))) }

// ErrKeyTaken means that the owner has an analysis with the same idempotency key.
var ErrKeyTaken = errors.New("the idempotency key is taken")

// AddAnalysis stores a queued analysis. The idempotency key may be empty.
func (q Queries) AddAnalysis(ctx context.Context, a Analysis, idempotencyKey string) error {
	err := q.change(ctx, `INSERT INTO analyses
		(id, owner, idempotency_key, kind, url, url_hash, site, request, state, created_at, page_hash)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, 'queued', $9, $10) ON CONFLICT DO NOTHING`,
		a.ID, a.Owner, sql.NullString{String: hashOf(idempotencyKey), Valid: idempotencyKey != ""},
		a.Kind, a.URL, hashOf(a.URL), a.Site, asJSON(&a.Request), a.CreatedAt.UnixMilli(), hashOf(a.Page))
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
	return s.erase(ctx, `DELETE FROM analyses WHERE id IN (SELECT id FROM analyses WHERE ended_at > 0 AND ended_at < $1 LIMIT 200)`,
		t.UnixMilli())
}

// CountQueued returns how many analyses wait, of all owners.
func (q Queries) CountQueued(ctx context.Context) (int, error) {
	return one(ctx, q, itself[int], `SELECT count(*) FROM analyses WHERE state = 'queued'`)
}

// CountQueuedOf returns how many of the owner's wait.
func (q Queries) CountQueuedOf(ctx context.Context, owner string) (int, error) {
	return one(ctx, q, itself[int], `SELECT count(*) FROM analyses WHERE state = 'queued' AND owner = $1`, owner)
}

// CountQueuedBefore returns how many of the same owner's older analyses of a page wait for the same site.
func (q Queries) CountQueuedBefore(ctx context.Context, a Analysis) (int, error) {
	return one(ctx, q, itself[int], `SELECT count(*) FROM analyses
		WHERE state = 'queued' AND site = $1 AND id < $2 AND kind = 'page' AND owner = $3`, a.Site, a.ID, a.Owner)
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
	if err == nil && a.Summary != nil {
		err = tx.SaveSummary(ctx, a)
	}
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
