package main

import (
	"encoding/json/jsontext"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/unscripted-project/unscripted/fixtures"
)

func TestAGatesFileOnACrawl(t *testing.T) {
	t.Parallel()
	site := fixtures.Serve(t, fixtures.Routes{"/": fixtures.File(plainPage + `<a href="/pricing">More</a>`), "/pricing": fixtures.File("<p>From 9 euros")})
	crawl := func(gates string) ran {
		return unscripted(t, "crawl", site.URL, "--allow-net", "127.0.0.1", "--delay", "0", "--no-render", "--gates", writeFile(t, "gates.toml", gates))
	}
	crawl("[[gate]]\nrequire = ['gogle']").want(t, exitUsage, `gates.toml, line 2: "gogle"`)
	if n := len(site.Requests()); n > 0 {
		t.Errorf("%d requests were made before the mistake was found", n)
	}
	crawl("\ufeff[[gate]]\r\npaths = ['/pricing', '/blog/']\r\nexpect = ['9 euros']\r\n").want(t, 0, `line 2: the pattern "/blog/" matches no page`)
	crawl("[[gate]]\npaths = ['/pricing']\nexpect = ['7 euros']").want(t, exitGateFailed, `/pricing: "7 euros" is not in the served text`)
}

func TestInGitHubActionsOnlyTheGatesWriteCommands(t *testing.T) {
	t.Parallel()
	page := writeFile(t, "index.html", `<meta name="robots" content="noindex"><link rel="canonical" href="https://other.test/##[warning]x"><p>::warning::x`)
	commands := regexp.MustCompile(`(?m)^\s*::\w+|##\[`)
	for _, format := range []string{"text", "json", "csv", "markdown", "html"} {
		var stdout, stderr strings.Builder
		args := []string{"analyze", "https://shop.example/", "--from", filepath.Dir(page), "--no-render", "--require", "google", "--format", format}
		code := run(t.Context(), args, console{&stdout, &stderr, true})
		found := commands.FindAllString(stdout.String()+"\n"+stderr.String(), -1)
		if code != exitGateFailed || len(found) != 1 || strings.TrimSpace(found[0]) != "::error" {
			t.Errorf("%s: exit code %d, commands %q", format, code, found)
		}
		if format == "json" && !jsontext.Value(stdout.String()).IsValid() {
			t.Errorf("the report is not JSON:\n%s", stdout.String())
		}
	}
}

func TestADiffThatComparedNothingFails(t *testing.T) {
	t.Parallel()
	const refused = "../../analyzer/testdata/release-1/page-refused.json"
	unscripted(t, "diff", refused, refused).want(t, exitNotAnalyzed, "Too little could be compared")
}
