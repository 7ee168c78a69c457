package report

import (
	"bytes"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"
	"golang.org/x/text/encoding/unicode"
)

const hostile = "# Jam \x1b[2J\u009b\u202e</td><img src=x onerror=go()> ![a](b) | *c* `d`\n\n- e @team"

func hostileReport() *Page {
	fields := &Fields{Title: hostile, H1: hostile, Outline: []Heading{{1, hostile}}}
	cause := Cause{FromAPI, hostile, hostile, Source{hostile, 7}}
	return &Page{
		SchemaVersion: SchemaVersion, Kind: "page", URL: hostile, FinalURL: hostile, From: hostile, Version: hostile, Outcome: Analyzed,
		Render:   Render{Status: Partial, Reason: hostile, ScriptErrors: []string{hostile}, NotLoaded: []NotLoaded{{URL: hostile, Reason: hostile}}},
		Survival: Survival{Score: new(40)}, Raw: &Fields{}, Rendered: fields, Causes: []Loss{{Cause: cause}}, NotChecked: []string{hostile},
		Engines:        []Engine{{Name: hostile, Verdict: hostile, Reasons: []string{hostile}}},
		Findings:       []Finding{{ID: hostile, Severity: hostile, Title: hostile, Consequence: hostile, Evidence: []string{hostile}, Fix: hostile}},
		Passages:       []Passage{{Text: hostile, Region: Main, Status: Changed, ServedText: hostile, Cause: &cause}},
		StructuredData: []Markup{{Types: []string{hostile}}}, Identity: Identity{Names: []Fact{{hostile, hostile, hostile}}},
	}
}

func written(t *testing.T, format Format, document Document) string {
	t.Helper()
	var out strings.Builder
	if err := format.Write(&out, document); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestAPagesTextStaysText(t *testing.T) {
	p := hostileReport()
	d, _ := Compare(&Page{Version: "v1"}, p)
	markdown := written(t, Markdown, p) + written(t, Markdown, d)
	var converted strings.Builder
	if err := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(html.WithUnsafe())).Convert([]byte(markdown), &converted); err != nil {
		t.Fatal(err)
	}
	for format, c := range map[string]struct {
		output    string
		forbidden []string
	}{
		"text":     {written(t, Text, p) + written(t, Text, d), nil},
		"html":     {written(t, HTML, p) + written(t, HTML, d), []string{"<img"}},
		"markdown": {converted.String(), []string{"<img", "<em>", "<code>", "<h1>Jam", "<li>e", "@team"}},
	} {
		if !strings.Contains(c.output, "Jam") {
			t.Errorf("%s does not show the text", format)
		}
		for _, mark := range append(c.forbidden, "\x1b", "\u009b", "\u202e") {
			if strings.Contains(c.output, mark) {
				t.Errorf("%s lets %q through", format, mark)
			}
		}
	}
}

func TestASavedReportReadsBackWhole(t *testing.T) {
	saved := written(t, JSON, hostileReport())
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(saved, "\n", "\r\n"))
	for _, file := range []string{saved, "\ufeff" + saved, utf16} {
		p, err := Read(strings.NewReader(file))
		if err != nil || written(t, JSON, p) != saved {
			t.Errorf("%.20q was not read back whole: %v", file, err)
		}
	}
}

func TestWhatIsNoReportIsRefusedWithItsCause(t *testing.T) {
	for file, want := range map[string]string{
		"":                                      "not a whole report",
		`{"schema_version": 1, "kind": "pa`:     "not a whole report",
		"<!doctype html>":                       "not a whole report",
		`{"name": "site"}`:                      "not a report of",
		`{"schema_version": 2, "kind": "page"}`: "newer unscripted",
		`{"schema_version": 1, "kind": "page", "survival": {"score": 900}}`: "damaged",
	} {
		if _, err := Read(bytes.NewBufferString(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: error %v, want %q", file, err, want)
		}
	}
}

func TestNoCellOfACSVIsAFormula(t *testing.T) {
	p := &Page{Passages: []Passage{{Text: "=1+1", ServedText: "\t@SUM(A1)"}, {Text: "a;-2", ServedText: "a-b, c"}}}
	const want = "\ufefftext,region,status,served_text,cause,cause_url,needs,heading,selector,source\n" +
		"'=1+1,,,' @SUM(A1),,,,,,\na;'-2,,,\"a-b, c\",,,,,,\n"
	if got := written(t, CSV, p); got != want {
		t.Errorf("got %q", got)
	}
}

func TestTheWorstNewsComesFirst(t *testing.T) {
	page := &Page{
		Outcome: Analyzed, Render: Render{Status: Complete}, Survival: Survival{Score: new(100)},
		Findings: []Finding{{ID: "noindex", Severity: Critical, Title: "noindex keeps the page out"}},
	}
	crawl := &Crawl{
		Kind: "crawl", Outcome: Analyzed, Survival: SiteSurvival{Median: new(100), Lowest: new(100)},
		Pages: []CrawledPage{{Outcome: Analyzed, Survival: page.Survival, Engines: map[string]Verdict{"google": Excluded}}},
	}
	for _, format := range []Format{Text, Markdown, HTML} {
		got := written(t, format, page)
		if strings.Contains(got, "Nothing is lost") || strings.Contains(got, "hero good") || !strings.Contains(got, "noindex keeps") {
			t.Errorf("the page in %v:\n%s", format, got)
		}
		if got := written(t, format, crawl); !strings.Contains(got, "shut out of 1 of 1 page") || strings.Contains(got, "summary good") {
			t.Errorf("the crawl in %v:\n%s", format, got)
		}
	}
}
