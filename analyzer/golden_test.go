package analyzer_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/sebdah/goldie/v2"

	"github.com/unscripted-project/unscripted/analyzer"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/fixtures"
	"github.com/unscripted-project/unscripted/render"
)

const sites = "../fixtures/sites/"

// samples make a report of each kind from the bundled sites.
var samples = map[string]func(context.Context, *analyzer.Analyzer) (report.Document, error){
	"page": func(ctx context.Context, a *analyzer.Analyzer) (report.Document, error) {
		return a.Analyze(ctx, "https://shop.example/", analyzer.Options{From: sites + "shop", Expect: []string{"kettle"}})
	},
	"page-not-rendered": func(ctx context.Context, a *analyzer.Analyzer) (report.Document, error) {
		return a.Analyze(ctx, "https://shop.example/", analyzer.Options{From: sites + "shop", NoRender: true})
	},
	"page-refused": func(ctx context.Context, a *analyzer.Analyzer) (report.Document, error) {
		return a.Analyze(ctx, "https://denied.example/", analyzer.Options{})
	},
	"crawl": func(ctx context.Context, a *analyzer.Analyzer) (report.Document, error) {
		return a.Crawl(ctx, "https://shop.example/", analyzer.CrawlOptions{From: sites + "shop"})
	},
	"shop": func(ctx context.Context, a *analyzer.Analyzer) (report.Document, error) {
		return a.Shop(ctx, "https://shop.example/", analyzer.ShopOptions{From: sites + "shop"})
	},
	"card": func(ctx context.Context, a *analyzer.Analyzer) (report.Document, error) {
		return a.Card(ctx, "shop.example", analyzer.CardOptions{From: sites + "shop"})
	},
	"images": func(ctx context.Context, a *analyzer.Analyzer) (report.Document, error) {
		return a.Images(ctx, "https://ferry.example/", analyzer.ImagesOptions{From: sites + "gallery"})
	},
	"visitor": func(ctx context.Context, a *analyzer.Analyzer) (report.Document, error) {
		return a.VerifyAddress(ctx, "192.0.2.7", "OAI-SearchBot", sampleRanges)
	},
	"access-log": func(ctx context.Context, a *analyzer.Analyzer) (report.Document, error) {
		const line = `%s - - [01/Jun/2020:10:00:00 +0000] "GET /shop HTTP/1.1" %d 5 "-" "OAI-SearchBot/1.0"` + "\n"
		log := fmt.Sprintf(line+line+line, "192.0.2.7", 200, "192.0.2.7", 403, "198.51.100.9", 200)
		return a.VerifyLogs(ctx, maps.All(map[string]io.Reader{"access.log": strings.NewReader(log)}), sampleRanges)
	},
}

var sampleRanges = analyzer.VerifyOptions{Ranges: map[string]string{"OAI-SearchBot": "testdata/ranges.txt"}}

// changing matches the values that differ from run to run, or with the browser.
var changing = regexp.MustCompile(`("(?:analyzed_at|duration_ms|key_id|version|clock)": )[^,\n]+`)

// TestGoldenReports pins what the analyses find. make golden rewrites the files.
func TestGoldenReports(t *testing.T) {
	a, err := analyzer.New(analyzer.Config{Pool: fixtures.Pool(t, render.AutoClock), DeniedSites: []string{"denied.example"}})
	if err != nil {
		t.Fatal(err)
	}
	for name, sample := range samples {
		t.Run(name, func(t *testing.T) {
			document, err := sample(t.Context(), a)
			if err != nil {
				t.Fatal(err)
			}
			golden(t).Assert(t, name+".json", changing.ReplaceAll(written(t, report.JSON, document), []byte("${1}null")))
		})
	}
}

// TestGoldenFormats opens the reports that the first release saved, and pins how each format shows them.
func TestGoldenFormats(t *testing.T) {
	documents := map[string]report.Document{}
	files, _ := filepath.Glob("testdata/release-1/*.json")
	for _, file := range files {
		saved, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		document, err := report.Read(bytes.NewReader(saved))
		if err != nil {
			t.Fatalf("%s: %v", file, err)
		}
		if lost := fixtures.LostFrom(t, saved, written(t, report.JSON, document)); lost != nil {
			t.Errorf("%s has lost %q", file, lost)
		}
		documents[strings.TrimSuffix(filepath.Base(file), ".json")] = document
	}
	diff, err := report.Compare(documents["page-not-rendered"], documents["page"])
	if err != nil {
		t.Fatal(err)
	}
	documents["diff"] = diff
	golden(t).Assert(t, "diff.json", written(t, report.JSON, diff))

	// The style sheet is the same in all, and is no part of the layout.
	styles := regexp.MustCompile(`(?s)<style>.*</style>`)
	for name, document := range documents {
		for _, format := range []report.Format{report.Text, report.Markdown, report.HTML, report.CSV} {
			golden(t).Assert(t, name+format.Extension(), styles.ReplaceAll(written(t, format, document), nil))
		}
	}
}

func golden(t *testing.T) *goldie.Goldie {
	return goldie.New(t, goldie.WithFixtureDir("testdata/golden"), goldie.WithNameSuffix(""))
}

func written(t *testing.T, format report.Format, document report.Document) []byte {
	t.Helper()
	var out bytes.Buffer
	if err := format.Write(&out, document); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}
