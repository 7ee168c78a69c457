package jobs

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"strings"
	"time"

	"github.com/riverqueue/river"

	"github.com/unscripted-project/unscripted/analyzer"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/cmd/internal/store"
)

// A webhookJob holds no address and no body, so that to delete its subject leaves neither behind.
type webhookJob struct {
	Owner string `json:"owner"`
	// About is the id of the analysis or the watch's event, and so of the message.
	About string `json:"about"`

	// IsTest asks for a single try, since someone waits for its result.
	IsTest bool `json:"is_test,omitempty"`

	// notBefore carries the receiver's Retry-After from a try to the choice of the next.
	notBefore time.Time
}

func (webhookJob) Kind() string { return "webhook" }

// InsertOpts allows ten tries, which River spreads over about four hours.
func (job webhookJob) InsertOpts() river.InsertOpts {
	if job.IsTest {
		return river.InsertOpts{Queue: webhooksQueue, MaxAttempts: 1}
	}
	return river.InsertOpts{Queue: webhooksQueue, MaxAttempts: 10}
}

// analysisEnded is a webhook's body. Receivers rely on its fields.
type analysisEnded struct {
	Event     string      `json:"event"`
	ID        string      `json:"id"`
	State     store.State `json:"state"`
	Kind      string      `json:"kind"`
	URL       string      `json:"url"`
	Error     string      `json:"error,omitempty"`
	Outcome   string      `json:"outcome,omitempty"`
	Score     *int        `json:"score"`
	Partial   bool        `json:"partial,omitzero"`
	CreatedAt time.Time   `json:"created_at"`
	EndedAt   time.Time   `json:"ended_at"`
	ExpiresAt time.Time   `json:"expires_at,omitzero"`
	Request   request     `json:"request"`
}

type request struct {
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

type delivery struct {
	url  string
	body []byte
}

// messageOf fails with ErrNotFound if the subject has been deleted, or its owner's key removed.
func (w *Workers) messageOf(ctx context.Context, job webhookJob) (delivery, error) {
	if err := w.CheckHasKey(ctx, job.Owner); err != nil {
		return delivery{}, err
	}
	a, err := w.Analysis(ctx, job.Owner, job.About)
	if err == nil {
		return newMessage(a.Request.Callback, analysisEnded{
			Event: "analysis.ended", ID: a.ID, State: a.State, Kind: a.Kind, URL: a.URL, Error: a.Error, Outcome: a.Outcome, Score: a.Score,
			Partial: a.Partial, CreatedAt: a.CreatedAt, EndedAt: a.EndedAt, ExpiresAt: a.ExpiresAt(w.config.Retention), Request: request(a.Request),
		})
	} else if !errors.Is(err, store.ErrNotFound) {
		return delivery{}, err
	}
	watch, event, err := w.EventOfWatch(ctx, job.Owner, job.About)
	if err != nil {
		return delivery{}, err
	}
	return alertOf(watch, event)
}

func newMessage[T analysisEnded | alertBody | textOnly](url string, content T) (delivery, error) {
	body, err := json.Marshal(content, jsontext.AllowInvalidUTF8(true))
	return delivery{url, body}, err
}

// WebhookSecret returns the secret that signs an owner's webhooks, as Standard Webhooks libraries take it.
func (q *Queue) WebhookSecret(owner string) string {
	return "whsec_" + base64.StdEncoding.EncodeToString(q.webhookKey(owner))
}

func (q *Queue) webhookKey(owner string) []byte { return sign([]byte(q.secret), owner) }

func sign(key []byte, text string) []byte {
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte(text))
	return mac.Sum(nil)
}

// callbackURL refuses a mere word, which would pass for the name of a host.
func callbackURL(typed string) (string, error) {
	if strings.TrimSpace(typed) == "" {
		return "", nil
	}
	url, _, err := analyzer.Locate(typed)
	if err != nil || !strings.ContainsAny(typed, ".:") {
		return "", InvalidError{message.New("watch.bad-callback", "the callback must be a whole address, such as https://example.com/hook")}
	}
	return url, nil
}
