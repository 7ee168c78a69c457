package model

import (
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"strings"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/message"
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
		return "", withReason(message.New("shop.model-broke-off", "{host} sent no whole chat completion").Text("host", r.host),
			messageIn(answer.Error, maxNesting))
	}
	first := answer.Choices[0]
	switch {
	case first.Message.Refusal != "":
		return "", withReason(message.New("shop.model-refused", "the model refused"), first.Message.Refusal)
	case first.FinishReason == "content_filter":
		return "", message.New("shop.model-filtered", "the API's content filter withheld the answer")
	case first.FinishReason == "length":
		return "", message.New("shop.model-cut-off", "the answer was cut off at the model's limit on length")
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
	return withReason(message.New("shop.model-answered", "{host} answered {status}").Text("host", r.host).
		Text("status", phrase.Status(r.status)), r.complaint())
}

func withReason(problem message.Message, reason string) error {
	if words := strings.Fields(strings.ToValidUTF8(reason, "\uFFFD")); len(words) > 0 {
		return message.New("shop.model-because", "{problem}: {reason}").Part("problem", problem).Text("reason", strings.Join(words, " "))
	}
	return problem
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
		if inner := messageIn(object[name], depth-1); inner != "" {
			text = strings.TrimPrefix(text+": "+inner, ": ")
		}
	}
	var field []string
	if json.Unmarshal(object["loc"], &field) == nil && len(field) > 0 {
		return strings.Join(field, ".") + ": " + text
	}
	return text
}
