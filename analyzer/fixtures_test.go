package analyzer_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/unscripted-project/unscripted/analyzer"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/fixtures"
	"github.com/unscripted-project/unscripted/render"
)

func TestMain(m *testing.M) {
	defer fixtures.ClosePools()
	m.Run()
}

func TestFixtures(t *testing.T) {
	for _, page := range fixtures.Pages(t) {
		t.Run(page.Site+page.Path, func(t *testing.T) {
			t.Parallel()
			fixtures.OnBothClocks(t, func(t *testing.T, pool *render.Pool) {
				site := fixtures.Serve(t, fixtures.Site(page.Site))
				result := analyzeWith(t, analyzer.Config{Pool: pool}, site.URL+page.Path, analyzer.Options{})
				if result.Render.Status != report.Complete {
					t.Errorf("the render is %s: %s", result.Render.Status, result.Render.Reason)
				}
				checkScore(t, result, page.Expected)
				checkRegions(t, result, page.Expected)
				checkFindings(t, result, page.Expected.Findings)
			})
		})
	}
}

func checkScore(t *testing.T, result *report.Page, want fixtures.Expected) {
	if got, want := asJSON(result.Survival.Score), asJSON(want.Score); got != want {
		t.Errorf("score = %s, want %s", got, want)
	}
	var lost []string
	for _, passage := range result.Passages {
		if passage.Lost() {
			lost = append(lost, passage.Text)
		}
	}
	if !slices.EqualFunc(lost, want.Lost, strings.HasPrefix) {
		t.Errorf("lost passages = %q, want them to begin %q", lost, want.Lost)
	}
}

func checkRegions(t *testing.T, result *report.Page, want fixtures.Expected) {
	for region, texts := range want.Regions {
		for _, text := range texts {
			i := slices.IndexFunc(result.Passages, func(p report.Passage) bool { return strings.Contains(p.Text, text) })
			if i < 0 {
				t.Errorf("%q is in no passage", text)
			} else if got := result.Passages[i].Region; string(got) != region {
				t.Errorf("%q is in %s, want %s", text, got, region)
			}
		}
	}
}

// checkFindings fails on a surplus finding as on a missing one.
func checkFindings(t *testing.T, result *report.Page, want []string) {
	t.Helper()
	var got []string
	for _, f := range result.Findings {
		got = append(got, f.ID)
		if f.Title == "" || f.Consequence == "" || f.Fix == "" || len(f.Evidence) == 0 {
			t.Errorf("the finding is incomplete: %+v", f)
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("findings = %s, want %s", asJSON(got), asJSON(want))
	}
}

// analyzeWith fills in the loopback range and the local Chromium, and fails the test if there is no report.
func analyzeWith(t *testing.T, config analyzer.Config, url string, options analyzer.Options) *report.Page {
	t.Helper()
	if config.AllowNets == nil {
		config.AllowNets = fixtures.Loopback
	}
	if config.Pool == nil {
		config.Pool = fixtures.Pool(t, render.AutoClock)
	}
	a, err := analyzer.New(config)
	if err != nil {
		t.Fatal(err)
	}
	result, err := a.Analyze(t.Context(), url, options)
	if err != nil {
		t.Fatal(err)
	}
	checkSchema(t, result)
	for _, note := range result.NotChecked {
		if strings.Contains(note, "a fault of this program") {
			t.Error(note)
		}
	}
	return result
}

var reportSchema = sync.OnceValues(func() (*jsonschema.Resolved, error) {
	var schema jsonschema.Schema
	data, err := os.ReadFile("../docs/report.schema.json")
	if err := errors.Join(err, json.Unmarshal(data, &schema)); err != nil {
		return nil, err
	}
	return schema.Resolve(nil)
})

func checkSchema(t *testing.T, result *report.Page) {
	t.Helper()
	var written bytes.Buffer
	var document map[string]any
	schema, err := reportSchema()
	if err := errors.Join(err, report.JSON.Write(&written, result), json.Unmarshal(written.Bytes(), &document)); err != nil {
		t.Fatal(err)
	}
	if err := schema.Validate(document); err != nil {
		t.Errorf("the report does not fit its schema: %v", err)
	}
}

func asJSON[T any](value T) string {
	text, _ := json.Marshal(value)
	return string(text)
}
