package model

import (
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"strings"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
)

// A reply is what an API answered to one request.
type reply struct {
	host       string
	status     int
	retryAfter time.Duration
	body       []byte
}

type choice struct {
	Message struct {
		Content jsontext.Value `json:"content"`
		Refusal string         `json:"refusal"`
	} `json:"message"`
	FinishReason string `json:"finish_reason"`
}

// completion returns the model's words, or says why it gave none.
func (r reply) completion() (string, error) {
	var answer struct {
		Choices []choice       `json:"choices"`
		Error   jsontext.Value `json:"error"`
	}
	err := json.Unmarshal(r.body, &answer)
	if err != nil || len(answer.Choices) == 0 {
		// Some APIs send an error with status 200.
		return "", withReason(r.host+" sent no whole chat completion", messageIn(answer.Error, maxNesting))
	}
	first := answer.Choices[0]
	switch {
	case first.Message.Refusal != "":
		return "", withReason("the model refused", first.Message.Refusal)
	case first.FinishReason == "content_filter":
		return "", errors.New("the API's content filter withheld the answer")
	case first.FinishReason == "length":
		return "", errors.New("the answer was cut off at the model's limit on length")
	}
	return withoutThinking(textOf(first.Message.Content)), nil
}

// textOf reads a string, or a list of parts as Mistral's reasoning models send it.
func textOf(content jsontext.Value) (text string) {
	var parts []struct {
		Text string `json:"text"`
	}
	if json.Unmarshal(content, &text) == nil || json.Unmarshal(content, &parts) != nil {
		return text
	}
	var joined strings.Builder
	for _, part := range parts {
		joined.WriteString(part.Text)
	}
	return joined.String()
}

// withoutThinking drops the notes that a local model may put first, whose braces would pass for the answer.
func withoutThinking(text string) string {
	if _, answer, found := strings.Cut(text, "</think>"); found && strings.HasPrefix(strings.TrimSpace(text), "<think>") {
		return answer
	}
	return text
}

func (r reply) failure() error {
	status := phrase.Status(r.status)
	return withReason(r.host+" answered "+status, r.complaint())
}

func withReason(problem, reason string) error {
	if words := strings.Fields(strings.ToValidUTF8(reason, "\uFFFD")); len(words) > 0 {
		problem += ": " + strings.Join(words, " ")
	}
	return errors.New(problem)
}

// complaint returns what the body of an error says. A gateway's HTML page says no more than its status.
func (r reply) complaint() string {
	text := strings.TrimSpace(string(r.body))
	if strings.HasPrefix(text, "<") {
		return ""
	}
	return cmp.Or(messageIn(r.body, maxNesting), text)
}

// maxNesting is deeper than any API's error, and bounds the work on a hostile one.
const maxNesting = 8

// messageIn finds the words in an error of any shape: OpenAI's object, Gemini's list of them,
// LM Studio's string, and the list of fields under "detail" that Mistral and other Python servers send.
func messageIn(value jsontext.Value, depth int) string {
	var text string
	if depth == 0 || json.Unmarshal(value, &text) == nil {
		return text
	}
	var list []jsontext.Value
	if json.Unmarshal(value, &list) == nil {
		var messages []string
		for _, item := range list {
			messages = append(messages, messageIn(item, depth-1))
		}
		return strings.Trim(strings.Join(messages, "; "), "; ")
	}
	var object map[string]jsontext.Value
	_ = json.Unmarshal(value, &object) // anything else has no words
	for _, name := range []string{"error", "message", "detail", "msg"} {
		if message := messageIn(object[name], depth-1); message != "" {
			text = strings.TrimPrefix(text+": "+message, ": ")
		}
	}
	var field []string
	if json.Unmarshal(object["loc"], &field) == nil && len(field) > 0 {
		return strings.Join(field, ".") + ": " + text
	}
	return text
}
