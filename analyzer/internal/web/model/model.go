// Package model asks a language model, through an OpenAI-compatible API.
package model

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"encoding/json/v2"
)

const (
	patience       = 90 * time.Second
	maxAnswerBytes = 1 << 20
)

// An API is one model at one address.
type API struct {
	Client *http.Client
	// Endpoint is the URL of chat completions.
	Endpoint, APIKey, Model string
}

type chatRequest struct {
	Model    string            `json:"model"`
	Store    bool              `json:"store"`
	Messages []message         `json:"messages"`
	Format   map[string]string `json:"response_format"`
}

type message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// Ask returns the model's answer, which is to be a JSON object. No error holds the key, which an API may repeat when it refuses it.
func (r *API) Ask(ctx context.Context, instructions, question string) (string, error) {
	answer, err := r.complete(ctx, message{"system", instructions}, message{"user", question})
	if err != nil && r.APIKey != "" {
		err = errors.New(strings.ReplaceAll(err.Error(), r.APIKey, "[key]"))
	}
	return answer, err
}

func (r *API) complete(ctx context.Context, messages ...message) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	body, err := json.Marshal(chatRequest{Model: r.Model, Store: false, Messages: messages, Format: map[string]string{"type": "json_object"}})
	if err != nil {
		return "", err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, r.Endpoint, bytes.NewReader(body))
	if err != nil {
		return "", err
	}
	req.Header.Set("Content-Type", "application/json")
	if r.APIKey != "" {
		req.Header.Set("Authorization", "Bearer "+r.APIKey)
	}
	resp, err := r.Client.Do(req)
	if err != nil {
		return "", cmp.Or(errors.Unwrap(err), err)
	}
	defer resp.Body.Close()
	var answer struct {
		Choices []struct {
			Message message `json:"message"`
		} `json:"choices"`
		Error struct {
			Message string `json:"message"`
		} `json:"error"`
	}
	err = json.UnmarshalRead(io.LimitReader(resp.Body, maxAnswerBytes), &answer)
	switch {
	case resp.StatusCode != http.StatusOK:
		return "", errors.New(strings.TrimSuffix(fmt.Sprintf("%s answered %s: %s", req.URL.Host, resp.Status, answer.Error.Message), ": "))
	case err != nil || len(answer.Choices) == 0:
		return "", fmt.Errorf("%s sent no whole chat completion", req.URL.Host)
	}
	return answer.Choices[0].Message.Content, nil
}
