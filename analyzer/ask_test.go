package analyzer_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/unscripted-project/unscripted/analyzer"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/fixtures"
)

func TestAnAnswerSaysWhoCannotReadItsPassage(t *testing.T) {
	t.Parallel()
	site := variant{
		main: `<h1>Ferry</h1>` + story + `<h2>Can I bring a dog?</h2><p>Yes, on the open deck and at no charge.</p>
			<p><span data-nosnippet>Season tickets cost ninety pounds a year.</span></p>
			<h2>Parking</h2><h3>North</h3><p>Forty spaces, unlit.</p><table><tr><th>Vehicle<th>Fare</table>`,
		footer: `<a href="/winter">Winter</a> <p>Telephone enquiries are answered from eight to six.</p>`,
		script: `add('` + review + `'); document.querySelector('table').insertRow().innerHTML = '<td>Camper van<td>£30';
			 addEventListener('mousemove', () => add('Wheelchairs board by the stern ramp.'), {once: true})`,
		routes: fixtures.Routes{"/winter": fixtures.File(variant{
			head: `<meta name="googlebot" content="noindex">`, main: `<h1>Winter</h1>` + story + `<p>Gales may cancel sailings in January.</p>`,
		}.html())},
	}.serve(t)
	cases := []struct{ question, passage, barriers string }{
		{"bring a dog", "Yes, on the open deck", ""},
		{"When does the ferry leave the north quay?", "The ferry leaves", ""},
		{"telephone enquiries", "Telephone", ""},
		{"room for bicycles", "The crossing", "needs_javascript"},
		{"wheelchair ramp", "Wheelchairs", "needs_javascript needs_visitor"},
		{"cancelled sailings in January", "Gales", "page_excluded"},
		{"parking", "Forty spaces", ""},
		{"vehicle fare", "Camper van", "needs_javascript"},
		{"season ticket cost", "Season", "not_quotable"},
	}
	var questions []report.Question
	for _, c := range cases {
		questions = append(questions, report.Question{Text: c.question, Count: 10})
	}
	crawled := crawl(t.Context(), t, site.URL, analyzer.CrawlOptions{Owner: true})
	answers, err := analyzer.Ask(t.Context(), crawled, append(questions, report.Question{Text: "zoo", Count: 30}))
	if err != nil {
		t.Fatal(err)
	}
	for i, c := range cases {
		answer := answers.Questions[i]
		if answer.Status != report.Found {
			t.Fatalf("%q: %+v", c.question, answer)
		}
		var barriers []string
		for _, barrier := range answer.Passages[0].Barriers {
			barriers = append(barriers, string(barrier.Kind))
		}
		slices.Sort(barriers)
		if !strings.HasPrefix(answer.Passages[0].Text, c.passage) || strings.Join(barriers, " ") != c.barriers {
			t.Errorf("%q: %+v", c.question, answer.Passages[0])
		}
	}
	if d := answers.Demand; d.Total != 120 || d.Unread != 50 || d.Unknown != 30 || d.UnreadBy["chatgpt"] != 30 || strings.Contains(asJSON(answers.Findings), "zoo") {
		t.Errorf("the demand is %+v, and the findings %s", d, asJSON(answers.Findings))
	}
	crawled.HasText = false
	if _, err := analyzer.Ask(t.Context(), crawled, questions); !errors.Is(err, analyzer.ErrNoText) {
		t.Errorf("a crawl without text gives %v", err)
	}
}
