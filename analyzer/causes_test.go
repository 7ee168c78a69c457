package analyzer_test

import (
	"bytes"
	"image"
	"image/jpeg"
	"slices"
	"strings"
	"testing"

	"github.com/unscripted-project/unscripted/analyzer"
	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/fixtures"
	"github.com/unscripted-project/unscripted/render"
)

func TestEachLostPassageNamesItsCarrier(t *testing.T) {
	page := variant{
		head: `<script id="data" type="application/json">"{\"note\":\"Dogs travel free on the open deck\\nall year\"}"</script>
			<script defer src="/app.js"></script><script defer src="/other.js"></script>` + jsonLD(`{"description": "Tickets are sold on board only."}`),
		main: `<h1>Ferry</h1><p>Single fare: <b id="fare">0</b> EUR</p><div id="box" data-props='{"text":"Cars must be booked a day ahead"}'></div><iframe src="/frame"></iframe>`,
		routes: fixtures.Routes{
			"/app.js": fixtures.File(`add(JSON.parse(JSON.parse(data.text)).note); add(JSON.parse(box.dataset.props).text);
				add('Caf\xe9 open on the upper deck'); add(atob('Tm8gc2FpbGluZ3MgaW4gYSBnYWxl'));
				fetch('/graphql', {method: 'POST'}).then(r => r.json()).then(d => { fare.textContent = (d.cents / 100).toFixed(2); box.innerHTML = d.html; add(d.ja) })`),
			"/other.js": fixtures.File(`const sizes = [1250, 12.5]`),
			"/graphql":  fixtures.File(`{"cents": 1250, "html": "\u003cp\u003eTickets are \u003cb\u003esold\u003c/b\u003e on b&ouml;ard only.", "ja": "\u81ea\u8ee2\u8eca\u306f\u7121\u6599\u3067\u3059"}`),
			"/frame":    fixtures.File(`<p>Winter timetable starts in November</p>`),
		},
	}
	result := page.analyze(t)
	for text, want := range map[string]string{
		"Dogs travel": "data or a script inside the HTML", "Cars must": "data or a script inside the HTML",
		"Café open": "the script /app.js", "No sailings": "scripts that compute it", "Winter timetable": "the document /frame",
		"12.50": "POST /graphql", "Tickets are sold": "POST /graphql", "自転車": "POST /graphql",
	} {
		i := slices.IndexFunc(result.Passages, func(p report.Passage) bool { return p.Lost() && strings.Contains(p.Text, text) })
		if i < 0 {
			t.Errorf("%q is not lost", text)
		} else if got := describe(result, *result.Passages[i].Cause); got != want {
			t.Errorf("%q comes from %s, want %s", text, got, want)
		}
	}
}

func TestExpectedTexts(t *testing.T) {
	site := variant{main: `<h1>Ferry</h1><p>Fare <b>149.90</b> EUR</p>`, script: `add('Fare 49.90')`}.serve(t)
	result := analyzeWith(t, analyzer.Config{}, site.URL, analyzer.Options{Expect: []string{"fare 149.90 eur", "49.90", "Timetable"}})
	want := []report.Expectation{{Text: "fare 149.90 eur", Served: true, Rendered: true}, {Text: "49.90", Rendered: true},
		{Text: "Timetable"}}
	if !slices.Equal(result.Expected, want) {
		t.Errorf("expected = %+v", result.Expected)
	}
}

func TestTheScreenshotMarksWhereTheLostTextIs(t *testing.T) {
	fixtures.OnBothClocks(t, func(t *testing.T, pool *render.Pool) {
		site := variant{
			head:   `<meta name="viewport" content="width=device-width"><style>blockquote { margin-top: 3000px; padding: 30px; background: blue }</style>`,
			script: `add('` + review + `', 'blockquote')`,
		}.serve(t)
		shot := analyzeWith(t, analyzer.Config{Pool: pool}, site.URL, analyzer.Options{Screenshot: true}).Screenshot
		if shot == nil || len(shot.Marks) != 1 {
			t.Fatalf("screenshot = %.200s", asJSON(shot))
		}
		picture, err := jpeg.Decode(bytes.NewReader(shot.JPEG))
		if err != nil || picture.Bounds().Size() != image.Pt(shot.Width, shot.Height) {
			t.Fatalf("the picture is not a JPEG of %d by %d: %v", shot.Width, shot.Height, err)
		}
		if red, _, blue, _ := picture.At(shot.Marks[0].X+10, shot.Marks[0].Y+10).RGBA(); red > 0x2000 || blue < 0xe000 {
			t.Errorf("the mark %+v is not on the blue quotation", shot.Marks[0])
		}
	})
}

func TestRequestsForOneItemEachAreOneCause(t *testing.T) {
	result := variant{
		script: `for (const n of [7, 8]) fetch('/api/v1/reviews/' + n + '.json?lang=en').then(r => r.text()).then(add)`,
		routes: fixtures.Routes{"/api/v1/reviews/7.json": fixtures.File(review),
			"/api/v1/reviews/8.json": fixtures.File("We saw seals on the way back.")},
	}.analyze(t)
	if len(result.Findings) != 1 || !strings.HasSuffix(result.Findings[0].Title,
		"GET /api/v1/reviews/*.json") || len(result.Findings[0].Evidence) != 2 {
		t.Errorf("findings = %+v", result.Findings)
	}
}

func describe(p *report.Page, c report.Cause) string {
	return phrase.Cause(string(c.Kind), c.Method, phrase.Short(c.URL, p.FinalURL), c.Source.String()).String()
}
