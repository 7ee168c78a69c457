package jobs

import (
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/riverqueue/river"
)

type webhookWorker struct {
	river.WorkerDefaults[webhookJob]
	*Workers
}

func (w webhookWorker) Work(ctx context.Context, job *river.Job[webhookJob]) error {
	m, err := w.messageOf(ctx, job.Args)
	if err != nil {
		return unlessGone(err)
	}
	err = w.post(ctx, job.Args, m)
	refused, _ := errors.AsType[refusal](err)
	switch {
	case err == nil:
		w.noteTry(ctx, job.Args, "delivered", "delivered")
		return nil
	case refused.status == http.StatusGone:
		w.noteTry(ctx, job.Args, "failed", fmt.Sprintf("given up: %v, which means that it is gone", err))
		return nil
	}
	w.noteTry(ctx, job.Args, "failed", fmt.Sprintf("try %d of %d failed: %v", job.Attempt, job.MaxAttempts, err))
	job.Args.notBefore = refused.retryAt
	return errNotDelivered
}

// NextRetry lets a receiver put the next try off, but not bring it forward.
func (webhookWorker) NextRetry(job *river.Job[webhookJob]) time.Time {
	usual := new(river.DefaultClientRetryPolicy).NextRetry(job.JobRow)
	if job.Args.notBefore.After(usual) {
		return job.Args.notBefore
	}
	return usual
}

func (w *Workers) noteTry(ctx context.Context, job webhookJob, result, status string) {
	w.metrics.noteWebhook(job.Owner, result)
	if err := w.SetCallbackStatus(ctx, job.About, status); err != nil {
		w.log.Error("cannot note a webhook's status", "id", job.About, "error", err)
	}
}

// A refusal is a receiver's answer other than 2xx.
type refusal struct {
	status  int
	retryAt time.Time
}

func (r refusal) Error() string { return fmt.Sprintf("the receiver answered %d", r.status) }

// retryTime reads a Retry-After, of which it grants up to a day. One that cannot be read gives the present.
func retryTime(header string) time.Time {
	var wait time.Duration
	if seconds, err := strconv.ParseUint(header, 10, 32); err == nil || errors.Is(err, strconv.ErrRange) {
		wait = time.Duration(seconds) * time.Second
	} else if date, err := http.ParseTime(header); err == nil {
		wait = time.Until(date)
	}
	return time.Now().UTC().Add(min(wait, day))
}

// errNotDelivered names no receiver, since River keeps a job's errors after its subject is deleted.
var errNotDelivered = errors.New("the webhook was not delivered")

func (w *Workers) post(ctx context.Context, job webhookJob, m delivery) error {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, m.url, bytes.NewReader(m.body))
	if err != nil {
		return err
	}
	timestamp := strconv.FormatInt(time.Now().Unix(), 10)
	signature := sign(w.webhookKey(job.Owner), job.About+"."+timestamp+"."+string(m.body))
	req.Header = http.Header{
		"Content-Type": {"application/json"}, "Webhook-Id": {job.About}, "Webhook-Timestamp": {timestamp},
		"Webhook-Signature": {"v1," + base64.StdEncoding.EncodeToString(signature)},
	}
	resp, err := w.webhooks.Do(req)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return failed.Err // without the URL, which may hold a token
	} else if err != nil {
		return err
	}
	resp.Body.Close()
	if resp.StatusCode >= http.StatusMultipleChoices {
		return refusal{resp.StatusCode, retryTime(resp.Header.Get("Retry-After"))}
	}
	return nil
}
