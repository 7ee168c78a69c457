package judge_test

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/unscripted-project/unscripted/analyzer/internal/assemble"
	"github.com/unscripted-project/unscripted/analyzer/internal/gather"
	"github.com/unscripted-project/unscripted/analyzer/internal/judge"
	"github.com/unscripted-project/unscripted/analyzer/internal/judge/check"
	"github.com/unscripted-project/unscripted/analyzer/internal/judge/compare"
	"github.com/unscripted-project/unscripted/analyzer/internal/read"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/fetch"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/outcome"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/fixtures"
	"github.com/unscripted-project/unscripted/signer"
)

// judged analyzes a page that is served from memory, with the snapshot that was saved under the name.
func judged(t *testing.T, name string, v variant) *judge.Result {
	t.Helper()
	u, _ := url.Parse("https://ferry.example/" + v.fragment)
	client := &fetch.Client{Signer: signer.Transport{Key: signer.GenerateKey()}, Wire: fixtures.InMemory(v.site())}
	visit := client.Visit(t.Context(), fetch.Access{})
	defer visit.Close()
	gathered, err := gather.Page(t.Context(), gather.Job{
		Book: &message.Book{}, URL: u, At: cmp.Or(v.day, today), Visit: visit, Request: outcome.PageRequest(u),
		Transport: visit, WithRelated: true, OpenTab: func(string) (gather.Tab, error) { return savedTab{t, name}, nil },
	})
	if err != nil || gathered.RenderFailure != "" {
		t.Fatalf("%v %s", err, gathered.RenderFailure)
	}
	result := judge.Page(t.Context(), compare.Sides(read.Page(gathered.Page)))
	for _, note := range slices.Concat(result.Unread, result.Unchecked) {
		if strings.Contains(note, "a fault of this program") {
			t.Error(note)
		}
	}
	return result
}

func allCases() map[string]findingCase {
	cases := maps.Clone(findingCases)
	maps.Copy(cases, readerCases)
	return cases
}

func TestFindingsAndVerdicts(t *testing.T) {
	for name, c := range allCases() {
		t.Run(name, func(t *testing.T) {
			result := judged(t, name, c.variant)
			var found ids
			for _, f := range result.Findings {
				found = append(found, f.ID)
				for field, text := range map[string]string{"title": f.Title, "consequence": f.Consequence, "fix": f.Fix,
					"evidence": cmp.Or(f.Evidence...)} {
					if text == "" {
						t.Errorf("%s has no %s", f.ID, field)
					}
				}
			}
			checkMessages(t, result)
			if !slices.Equal(found, c.findings) {
				t.Errorf("findings = %q, want %q", found, c.findings)
			}
			for _, engine := range result.Engines {
				isChecked := slices.Contains(checked, engine.ID) || c.verdicts[engine.ID] != ""
				if want := cmp.Or(c.verdicts[engine.ID], report.Eligible); isChecked && engine.Verdict != want {
					t.Errorf("%s is %s, want %s: %q", engine.ID, engine.Verdict, want, engine.Reasons)
				}
			}
		})
	}
}

// checkMessages wants each sentence to be a message that can be worded in Japanese.
func checkMessages(t *testing.T, result *judge.Result) {
	t.Helper()
	page := assemble.Page(result)
	sentences := append([]string{page.Reason, page.Render.Reason, page.Survival.Reason}, page.NotChecked...)
	for _, f := range page.Findings {
		sentences = append(sentences, f.Title, f.Consequence, f.Fix)
		for _, line := range f.Evidence {
			if strings.Contains(line, " ") && !slices.Contains(page.Render.ScriptErrors, line) { // not an address or a script's own words
				sentences = append(sentences, line)
			}
		}
	}
	for _, engine := range page.Engines {
		sentences = append(sentences, engine.Reasons...)
	}
	for _, related := range page.Related {
		sentences = append(sentences, related.Reason)
	}
	japanese := message.Printer{Language: message.Japanese, Stored: message.UsedIn(result.Book, page)}
	for _, sentence := range sentences {
		if sentence != "" && japanese.Of(sentence) == sentence {
			t.Errorf("%q has no message", sentence)
		}
	}
}

func TestEveryCheckHasACase(t *testing.T) {
	var covered ids
	for _, c := range allCases() {
		covered = append(covered, c.findings...)
	}
	for _, c := range check.All {
		if !slices.Contains(covered, c.ID) {
			t.Errorf("no case has the finding %s", c.ID)
		}
	}
}

func TestRefusingOnlyGoogleExtendedIsNoFault(t *testing.T) {
	for name, want := range map[string]report.Severity{"Google-Extended": report.Info, "Apple follows": report.Critical} {
		if got := judged(t, name, findingCases[name].variant).Findings[0].Severity; got != want {
			t.Errorf("%s: severity = %s, want %s", name, got, want)
		}
	}
}

func TestEligibleBehindACDNSaysWhatWasNotChecked(t *testing.T) {
	engine := judged(t, "clean", variant{headers: []string{"Cf-Ray", "1"}}).Engines[0]
	if engine.Verdict != report.Eligible {
		t.Errorf("verdict = %s", engine.Verdict)
	}
	if !strings.Contains(strings.Join(engine.Reasons, " "), "AI Crawl Control") {
		t.Errorf("reasons = %q", engine.Reasons)
	}
}

func TestTheFixIsForTheFrameworkInUse(t *testing.T) {
	page := fromAPI("", "")
	page.head += `<script id="__NEXT_DATA__" type="application/json">{}</script>`
	page.main = `<h1>Ferry</h1><p>Our old site kept its scripts in /_nuxt/ and /wp-includes/.</p>`
	result := judged(t, "Next.js", page)
	if len(result.Platforms) != 1 || result.Platforms[0].Name != "Next.js" {
		t.Errorf("platforms = %+v", result.Platforms)
	}
	if fix := result.Findings[0].Fix; !strings.Contains(fix, "getServerSideProps") {
		t.Errorf("fix = %s", fix)
	}
}
