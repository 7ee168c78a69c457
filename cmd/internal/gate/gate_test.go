package gate

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/unscripted-project/unscripted/analyzer/report"
)

func TestAMistakeNamesItsLine(t *testing.T) {
	for text, want := range map[string]string{
		"[[gate]]\nfail-under = 90":                      `line 2: "fail-under" is not a setting`,
		"[[gate]]\n\nfail_under = \"90\"":                "line 3: fail_under must be a whole number",
		"[[gate]]\nfail_under = 101":                     "line 2: fail_under must be a whole number from 0 to 100",
		"[[gate]]\nfail_under = 0.9":                     "line 2: fail_under must be a whole number",
		"[[gate]]\nrequire = \"google\"":                 "line 2: require must be a list",
		"[[gate]]\nrequire = [\n'google',\n'gogle',\n]":  `line 4: "gogle" in require is none of the engines`,
		"[[gate]]\nignore = ['no-index']":                `line 2: "no-index" in ignore is none of the findings`,
		"[[gate]]\nexpect = [1]":                         "line 2: expect must be a list of texts",
		"[[gate]]\nexpect = ['']":                        "line 2: \"\" in expect has no letter",
		"[[gate]]\nfail_on = 'error'":                    "line 2: fail_on must be",
		"[[gate]]\nallow_partial = 'true'":               "line 2: allow_partial must be true or false",
		"[[gate]]\npaths = ['app/']":                     "line 2: \"app/\" in paths must begin with /",
		"[[gate]]\npaths = ['/a$b']":                     "line 2: \"/a$b\" in paths can have $ only",
		"[[gate]]\npaths = []":                           "line 2: paths is empty",
		"[[gate]]\npaths = ['/']\n[[gate]]\nexpect = []": "line 1: this gate sets nothing",
		"[[gate]]\nfail_under = 1\nfail_under = 2":       "line 3: fail_under is given twice",
		"# mine\n[gate]\nfail_under = 1":                 "line 2: the heading",
		"fail_under = 1":                                 "line 1: \"fail_under\" must stand below",
		"[[gate]]\nrequire = [google]":                   "line 2: this is not TOML",
		"[[gate]]\nrequire = ['google'":                  "line 2: this is not TOML",
		"[[gate]]\nexpect = ['caf\xe9']":                 "line 2: the file is not in UTF-8",
		"# nothing":                                      "has no gate",
	} {
		if _, err := Parse("gates.toml", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("[[gate]]\npaths = ['/a*$']\nfail_under = 40\nrequire = [\"google\"]\nexpect = [\"\"\"a\nb\"\"\"]")
	f.Fuzz(func(t *testing.T, text string) {
		_, err := Parse("gates.toml", []byte(text))
		if mistake, ok := errors.AsType[Mistake](err); ok && (mistake.Place.Line < 1 || mistake.Place.Line > strings.Count(text, "\n")+1) {
			t.Errorf("%q: %v", text, err)
		}
	})
}

func setOf(t *testing.T, flags Settings, text string) Set {
	t.Helper()
	file, err := Parse("gates.toml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return New(flags, file)
}

func scored(path string, score int) report.CrawledPage {
	address := "https://shop.example" + path
	return report.CrawledPage{
		URL: address, FinalURL: address, Outcome: report.Analyzed, Survival: report.Survival{Score: &score}, Content: &report.Content{},
	}
}

func wantProblems(t *testing.T, problems []Problem, want ...string) {
	t.Helper()
	var got []string
	for _, problem := range problems {
		got = append(got, strings.TrimPrefix(problem.String(), "https://shop.example"))
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLaterGatesAndFlagsOverride(t *testing.T) {
	const file = `
		[[gate]]
		fail_under = 60
		expect = ["Imprint"]
		[[gate]]
		paths = ["/app/", "/*.htm$", "/日本/$", "/old/"]
		fail_under = 40
		[[gate]]
		paths = ["/app/login"]
		fail_under = 0
		expect = []`
	login := scored("/app/login", 0)
	login.Survival.Score = nil
	crawl := &report.Crawl{Pages: []report.CrawledPage{
		scored("/", 70), scored("/b", 70), scored("/app/a", 50), scored("/app/b", 30), scored("/c.htm", 50), scored("/%E6%97%A5%E6%9C%AC/index.html", 50), login,
	}}
	for i := range crawl.Pages[:6] {
		crawl.Pages[i].Expected = []report.Expectation{{Text: "Imprint", Served: true}}
	}
	result := setOf(t, Settings{}, file).Crawl(crawl, Scope{})
	wantProblems(t, result.Failures, "/app/b: the score, 30, is under 40")
	wantProblems(t, result.Unmatched, `the pattern "/old/" matches no page of this run`)
	wantProblems(t, setOf(t, Settings{FailUnder: new(90)}, file).Crawl(crawl, Scope{}).Failures,
		"/ and 1 more: the score, 70, is under 90", "/app/b: the score, 30, is under 40")

	set := setOf(t, Settings{Expect: []string{"Cart"}}, file)
	if got := fmt.Sprint(set.ExpectOn("/", "/"), set.ExpectOn("/", "/app/login")); got != "[Imprint Cart] []" {
		t.Errorf("the texts to expect are %s", got)
	}
}

func TestAFindingIsIgnoredOnlyOnItsPaths(t *testing.T) {
	crawl := &report.Crawl{Pages: []report.CrawledPage{scored("/thanks", 100), scored("/shop", 100)}}
	noindex := report.Finding{ID: "noindex", Severity: report.Critical, Title: "Kept out", Source: report.Source{File: "head.jsx", Line: 3}}
	crawl.AddFinding(&crawl.Pages[0], noindex)
	crawl.AddFinding(&crawl.Pages[1], noindex)
	crawl.Findings = []report.Finding{noindex, {ID: "sitemap-unreadable", Severity: report.Warning, Title: "Torn"}}
	failures := setOf(t, Settings{}, "[[gate]]\nfail_on = 'warning'\n[[gate]]\npaths = ['/thanks']\nignore = ['noindex']").Crawl(crawl, Scope{}).Failures
	wantProblems(t, failures, "warning finding sitemap-unreadable: Torn", "/shop: critical finding noindex: Kept out")
	if got := failures[len(failures)-1].Source; got != noindex.Source {
		t.Errorf("the source is %v", got)
	}
}

func TestPagesThatWereNotAnalyzed(t *testing.T) {
	unread := func(path string, outcome report.Outcome, status int) report.CrawledPage {
		p := scored(path, 0)
		p.Outcome, p.HTTPStatus, p.Reason, p.Content = outcome, status, "it failed", nil
		p.Engines = map[string]report.Verdict{"google": report.Excluded}
		p.Reasons = []report.SharedReasons{{Engines: []string{"google"}, Sentences: []string{"A rule."}}}
		return p
	}
	crawl := &report.Crawl{Pages: []report.CrawledPage{
		unread("/typo", report.HTTPError, 404), unread("/pricing", report.HTTPError, 404), unread("/down", report.HTTPError, 500), unread("/closed", report.Disallowed, 0),
	}}
	set := setOf(t, Settings{Require: []string{"google"}}, "[[gate]]\npaths = ['/pricing']\nexpect = ['Plans']")
	wantProblems(t, set.Crawl(crawl, Scope{}).Failures, `/pricing: "Plans" is not in the served text, since it failed`,
		"/down: it was not checked, since it failed; to accept that, use --allow-partial", "/closed: google is excluded: A rule.")
}

func TestALowScoreNamesTheLineThatLosesMost(t *testing.T) {
	lost := func(file string, chars int) report.Passage {
		return report.Passage{Region: report.Main, Status: report.Scripted, MissingChars: chars, Cause: &report.Cause{Source: report.Source{File: file, Line: 7}}}
	}
	p := &report.Page{Survival: report.Survival{Score: new(50)}, Passages: []report.Passage{lost("a.js", 30), lost("b.js", 20), lost("b.js", 20)}}
	failures := New(Settings{FailUnder: new(90)}, nil).Page(p).Failures
	if len(failures) != 1 || failures[0].Source.String() != "b.js:7" {
		t.Errorf("got %+v", failures)
	}
}
