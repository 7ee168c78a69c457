// Package model asks a language model, through an OpenAI-compatible API.
package model

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json/v2"
	"errors"
	"io"
	"net/http"
	"regexp"
	"strings"
	"sync/atomic"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/internal/web/fetch"
	"github.com/unscripted-project/unscripted/analyzer/message"
)

const (
	patience       = 90 * time.Second
	maxAnswerBytes = 1 << 20
	// longestWait is the Retry-After that a question sits out. After a longer one, up to longestRest, questions fail unsent.
	longestWait, longestRest = 20 * time.Second, time.Hour
)

// An API is one model at one address. It is safe for concurrent use.
type API struct {
	Client *http.Client
	// Endpoint is the URL of chat completions.
	Endpoint, APIKey, Model string

	// restUntil is the time that the last Retry-After named, in Unix milliseconds.
	restUntil atomic.Int64
}

type chatRequest struct {
	Model    string            `json:"model"`
	Store    *bool             `json:"store,omitzero"`
	Messages []chatMessage     `json:"messages"`
	Format   map[string]string `json:"response_format,omitzero"`
}

type chatMessage struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// Ask returns the model's answer, which is to be a JSON object. No error holds the key, which an API may repeat when it refuses it.
func (a *API) Ask(ctx context.Context, instructions, question string) (string, error) {
	answer, err := a.complete(ctx, chatMessage{"system", instructions}, chatMessage{"user", question})
	if err != nil && a.APIKey != "" && strings.Contains(err.Error(), a.APIKey) {
		err = errors.New(strings.ReplaceAll(err.Error(), a.APIKey, "[key]"))
	}
	return answer, err
}

// complete asks again without a field that the API refuses, and once after a short Retry-After.
func (a *API) complete(ctx context.Context, messages ...chatMessage) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	request := chatRequest{Model: a.Model, Store: new(false), Messages: messages, Format: map[string]string{"type": "json_object"}}
	hasWaited := false
	for {
		if err := a.sitOutRest(ctx); err != nil {
			return "", err
		}
		got, err := a.post(ctx, request)
		if err != nil {
			return "", err
		}
		if got.status == http.StatusOK {
			return got.completion()
		}
		if got.retryAfter > 0 {
			a.restUntil.Store(time.Now().Add(min(got.retryAfter, longestRest)).UnixMilli())
		}
		isBrieflyBusy := fetch.IsOverloaded(got.status) && got.retryAfter > 0 && got.retryAfter <= longestWait
		plainer, isPlainer := request.withoutRefused(got)
		switch {
		case isPlainer:
			request = plainer
		case isBrieflyBusy && !hasWaited:
			hasWaited = true
		default:
			return "", got.failure()
		}
	}
}

func (a *API) sitOutRest(ctx context.Context) error {
	until := time.UnixMilli(a.restUntil.Load())
	if time.Until(until) > longestWait {
		return message.New("shop.model-rests", "the API has asked for fewer requests, and gets none until {time} UTC").
			Text("time", until.UTC().Format(time.DateTime))
	}
	return fetch.SleepUntil(ctx, until)
}

var (
	namesStore  = regexp.MustCompile(`\bstore\b`)
	namesFormat = regexp.MustCompile(`(?i)response.format|json.object|json mode`)
)

// withoutRefused drops the optional fields that a reply objects to. Gemini and Mistral do not know store, nor LM Studio json_object.
func (r chatRequest) withoutRefused(got reply) (_ chatRequest, isPlainer bool) {
	if got.status != http.StatusBadRequest && got.status != http.StatusUnprocessableEntity {
		return r, false
	}
	complaint := got.complaint()
	if r.Store != nil && namesStore.MatchString(complaint) {
		r.Store, isPlainer = nil, true
	}
	if r.Format != nil && namesFormat.MatchString(complaint) {
		r.Format, isPlainer = nil, true
	}
	return r, isPlainer
}

func (a *API) post(ctx context.Context, request chatRequest) (reply, error) {
	body, err := json.Marshal(request)
	if err != nil {
		return reply{}, err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, a.Endpoint, bytes.NewReader(body))
	if err != nil {
		return reply{}, err
	}
	req.Header.Set("Content-Type", "application/json")
	if a.APIKey != "" {
		req.Header.Set("Authorization", "Bearer "+a.APIKey)
	}
	resp, err := a.Client.Do(req)
	if err != nil {
		return reply{}, cmp.Or(errors.Unwrap(err), err)
	}
	defer resp.Body.Close()
	got := reply{host: req.URL.Host, status: resp.StatusCode, retryAfter: fetch.RetryAfter(resp.Header)}
	got.body, err = io.ReadAll(io.LimitReader(resp.Body, maxAnswerBytes))
	if err != nil && ctx.Err() != nil {
		return got, message.New("shop.model-slow", "{host} did not finish answering in time").Text("host", got.host)
	}
	return got, nil // a body that broke off is found out when it is read
}
