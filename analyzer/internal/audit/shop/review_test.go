package shop

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/internal/web/model"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/fixtures"
)

func completion(content string) http.HandlerFunc {
	return fixtures.File(fmt.Sprintf(`{"choices": [{"message": {"role": "assistant", "content": %q}}]}`, content))
}

func reviewed(t *testing.T, stub http.HandlerFunc) (a audited, judged []report.Finding) {
	reviewer := &model.API{Client: &http.Client{Transport: fixtures.InMemory(stub)}, Endpoint: "https://model.test/", APIKey: "the-secret", Model: "m"}
	a = audit(t, withNotice(asHTML("返品|到着後８日以内。場合によりお断りします。")), reviewer)
	a.want(t, "returns=present")
	if a.err != nil || len(a.Links) != 1 || a.Links[0].Status != report.LinkOK {
		t.Errorf("the audit was lost: %v, %+v", a.err, a.Links)
	}
	for _, f := range a.Findings {
		if f.Grade == report.ModelJudged {
			judged = append(judged, f)
		}
	}
	return a, judged
}

func TestReviewKeepsOnlyWhatIsOnThePage(t *testing.T) {
	a, judged := reviewed(t, completion("```json\n"+`{"findings": [
		{"item": "returns", "problem": "unclear", "url": "https://example.com/law", "quote": "8日以内。場合により", "explanation": "Which cases?"},
		{"item": "returns", "url": "https://example.com/law", "quote": "返品は一切できません", "explanation": "Made up."},
		{"item": "returns", "url": "https://example.com/", "quote": "お断りします", "explanation": "On another page."},
		{"item": "phone", "problem": "omission", "quote": "", "explanation": "No proof."},
		{"item": "colour", "quote": "お断りします", "explanation": "No item."}]}`+"\n```"))
	if len(judged) != 1 || judged[0].Evidence[1] != "The model: Which cases?" || a.Review.Dropped != 4 {
		t.Errorf("kept %+v; %+v", judged, a.Review)
	}
}

func TestFailedReviewLosesNothing(t *testing.T) {
	for name, stub := range map[string]http.HandlerFunc{
		"refusing": fixtures.Status(401, `{"error": {"message": "Incorrect key the-secret."}}`), "slow": fixtures.Hang,
		"chatting": completion("All is well."), "another form": completion(`{"issues": []}`), "no API": fixtures.File("<html>"),
	} {
		a, judged := reviewed(t, stub)
		if problem := a.Review.Problem; problem == "" || strings.Contains(problem, "the-secret") || judged != nil || a.took > 2*time.Minute {
			t.Errorf("%s: %q after %v", name, problem, a.took)
		}
	}
}

func TestTextPastTheLimitsOfAReviewIsNamed(t *testing.T) {
	full := "<p>" + strings.Repeat("あ", 6000)
	stub := fixtures.InMemory(completion(`{"findings": []}`))
	a := audit(t, fixtures.Routes{
		"/":    pageOf("ja", "<p>あ", noticeLink+`<a href="/a">Shipping</a> <a href="/b">Returns</a> <a href="/c">Contact us</a>`),
		"/law": pageOf("ja", full+"あ", ""), "/a": pageOf("ja", full, ""), "/b": pageOf("ja", full, ""), "/c": pageOf("ja", full, ""),
	}, &model.API{Client: &http.Client{Transport: stub}, Endpoint: "https://model.test/"})
	const want = "the model was sent at most 6000 characters of a page and 24000 in all, and so not the whole of /law, /"
	if sent := strings.Count(stub.Requests()[0].Body, "あ"); sent != 24_000 || !slices.Contains(a.NotChecked, want) {
		t.Errorf("%d characters were sent: %q", sent, a.NotChecked)
	}
}
