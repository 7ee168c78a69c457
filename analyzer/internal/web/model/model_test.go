package model

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/unscripted-project/unscripted/fixtures"
)

const completed = `{"choices": [{"message": {"content": "{}", "refusal": null}, "finish_reason": "stop"}]}`

func onLoopback(t *testing.T, answer http.HandlerFunc) (*API, *fixtures.Server) {
	server := fixtures.Serve(t, answer)
	return &API{Client: &http.Client{}, Endpoint: server.URL, APIKey: "opensesame", Model: "m"}, server
}

func inMemory(answer http.HandlerFunc) (*API, *fixtures.Server) {
	server := fixtures.InMemory(answer)
	return &API{Client: &http.Client{Transport: server}, Endpoint: "https://model.test/", Model: "m"}, server
}

// inTurn gives each answer once, and then a completion.
func inTurn(answers ...http.HandlerFunc) http.HandlerFunc {
	var asked atomic.Int32
	answers = append(answers, fixtures.File(completed))
	return func(w http.ResponseWriter, r *http.Request) { answers[min(int(asked.Add(1)), len(answers))-1](w, r) }
}

func TestOnlyAFieldThatIsRefusedIsLeftOut(t *testing.T) {
	const detail = `{"detail": [{"type": "extra_forbidden", "loc": ["body", "store"], "msg": "Extra inputs are not permitted"}]}`
	gemini := fixtures.Status(400, `[{"error": {"code": 400, "message": "Unknown name \"store\": Cannot find field."}}]`)
	lmStudio := fixtures.Status(400, `{"error": "'response_format.type' must be 'json_schema' or 'text'"}`)
	for name, c := range map[string]struct {
		refusals            []http.HandlerFunc
		hasStore, hasFormat bool
	}{
		"OpenAI":           {nil, true, true},
		"Gemini":           {[]http.HandlerFunc{gemini}, false, true},
		"Mistral":          {[]http.HandlerFunc{fixtures.Status(422, detail)}, false, true},
		"Mistral, wrapped": {[]http.HandlerFunc{fixtures.Status(422, `{"object": "error", "message": `+detail+`}`)}, false, true},
		"LM Studio":        {[]http.HandlerFunc{lmStudio}, true, false},
		"both":             {[]http.HandlerFunc{lmStudio, gemini}, false, false},
	} {
		api, server := onLoopback(t, inTurn(c.refusals...))
		answer, err := api.Ask(t.Context(), "Review.", "Text")
		asked := server.Requests()
		if answer != "{}" || len(asked) != len(c.refusals)+1 {
			t.Fatalf("%s: %q (%v) after %d requests", name, answer, err, len(asked))
		}
		last := asked[len(asked)-1].Body
		if strings.Contains(last, `"store":false`) != c.hasStore || strings.Contains(last, "json_object") != c.hasFormat {
			t.Errorf("%s was last sent %s", name, last)
		}
	}
}

func TestAFailureGivesItsReason(t *testing.T) {
	choice := func(inside string) http.HandlerFunc { return fixtures.File(`{"choices": [{` + inside + `}]}`) }
	for _, c := range []struct {
		answer   http.HandlerFunc
		ending   string
		requests int
	}{
		{fixtures.Status(401, `{"error": {"message": "Wrong key opensesame"}}`), "401 Unauthorized: Wrong key [key]", 1},
		{fixtures.Status(404, `[{"error": {"message": "No such model"}}]`), "404 Not Found: No such model", 1},
		{fixtures.Status(400, `{"error": "Bad Request", "message": "No model is loaded"}`), "No model is loaded", 1},
		{fixtures.Status(422, `{"detail": [{"loc": ["body", "messages"], "msg": "Long", "input": "Our store"}]}`), "body.messages: Long", 1},
		{fixtures.Status(400, `{"error": "store is unknown"}`), "store is unknown", 2},
		{fixtures.Status(403, `{"reason": "region"}`), `{"reason": "region"}`, 1},
		{fixtures.Status(429, "Out of\ncredit"), "429 Too Many Requests: Out of credit", 1},
		{fixtures.Status(502, "<html>Bad gateway</html>"), "502 Bad Gateway", 1},
		{fixtures.File(`{"error": "Unexpected endpoint"}`), "no whole chat completion: Unexpected endpoint", 1},
		{fixtures.File(completed[:30]), "no whole chat completion", 1},
		{choice(`"message": {"content": null, "refusal": "I cannot help"}`), "the model refused: I cannot help", 1},
		{choice(`"finish_reason": "content_filter"`), "withheld the answer", 1},
		{choice(`"message": {"content": "{"}, "finish_reason": "length"`), "limit on length", 1},
	} {
		api, server := onLoopback(t, c.answer)
		_, err := api.Ask(t.Context(), "Review.", "Text")
		if !strings.HasSuffix(fmt.Sprint(err), c.ending) || len(server.Requests()) != c.requests {
			t.Errorf("got %v after %d requests, want %s after %d", err, len(server.Requests()), c.ending, c.requests)
		}
	}
}

func TestAModelsThinkingIsNoPartOfItsAnswer(t *testing.T) {
	for _, content := range []string{
		`[{"type": "thinking", "thinking": [{"type": "text", "text": "{?"}]}, {"type": "text", "text": "{}"}]`, `"<think>{?</think>{}"`,
	} {
		api, _ := onLoopback(t, fixtures.File(`{"choices": [{"message": {"content": `+content+`}}]}`))
		if answer, err := api.Ask(t.Context(), "Review.", "Text"); answer != "{}" {
			t.Errorf("%s gave %q (%v)", content, answer, err)
		}
	}
}

func TestAShortRetryAfterIsSatOutOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		busy := fixtures.Status(429, "", "Retry-After", "5")
		api, server := inMemory(inTurn(busy))
		_, err := api.Ask(t.Context(), "Review.", "Text")
		if asked := server.Requests(); err != nil || asked[1].At.Sub(asked[0].At) != 5*time.Second {
			t.Errorf("asked %+v (%v)", asked, err)
		}
		api, server = inMemory(busy)
		if _, err := api.Ask(t.Context(), "Review.", "Text"); err == nil || len(server.Requests()) != 2 {
			t.Errorf("%d requests (%v)", len(server.Requests()), err)
		}
	})
}

func TestALongRetryAfterBindsLaterQuestions(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		api, _ := inMemory(inTurn(fixtures.Status(429, "", "Retry-After", "600")))
		for _, want := range []string{"429", "asked for fewer requests", "<nil>"} {
			if _, err := api.Ask(t.Context(), "Review.", "Text"); !strings.Contains(fmt.Sprint(err), want) {
				t.Errorf("got %v, want %s", err, want)
			}
			time.Sleep(5 * time.Minute)
		}
	})
}

func TestAnAPIThatHangsIsGivenUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		api, _ := inMemory(fixtures.Hang)
		began := time.Now()
		if _, err := api.Ask(t.Context(), "Review.", "Text"); err == nil || time.Since(began) != patience {
			t.Errorf("%v after %v", err, time.Since(began))
		}
	})
}

func TestAnAnswerThatStallsEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	api, _ := onLoopback(t, func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, completed[:30])
		_ = http.NewResponseController(w).Flush()
		cancel()
		fixtures.Hang(w, r)
	})
	if answer, err := api.Ask(ctx, "Review.", "Text"); err == nil {
		t.Errorf("got %q", answer)
	}
}
