package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestGatesOnTextEnginesAndFindings(t *testing.T) {
	analyze := func(flags ...string) ran {
		return unscripted(t, append([]string{"analyze", "--from", shop}, flags...)...)
	}
	analyze("--expect", "tin, and the handle", "--require", "Google,copilot", "--fail-on", "critical", "--ignore", "scripted-price").want(t, 0)
	analyze("--expect", "£129.00", "--expect", "Teapot", "--require", "chatgpt", "--fail-on", "warning").want(t, exitGateFailed,
		`"£129.00" appears only after scripts`, `"Teapot" is not in`, "chatgpt is limited", "warning finding scripted-text")
	analyze("--require", "bing").want(t, exitUsage, "copilot")
	analyze("--ignore", "price").want(t, exitUsage, "scripted-price")
	analyze("--expect", " ").want(t, exitUsage, "a letter or a digit")
}

func TestAnEmptyVariableIsUnset(t *testing.T) {
	t.Setenv("UNSCRIPTED_FAIL_UNDER", "")
	t.Setenv("UNSCRIPTED_FORMAT", "")
	unscripted(t, "analyze", "--from", shop, "--no-render", "-o", "-").want(t, 0, "No score")
}

func TestSavedReports(t *testing.T) {
	dir := t.TempDir()
	good, bad, page := filepath.Join(dir, "good.json"), filepath.Join(dir, "bad.json"), filepath.Join(dir, "report.html")
	unscripted(t, "analyze", "--from", filepath.Join(shop, "about.html"), "-o", good).want(t, 0)
	unscripted(t, "analyze", "--from", shop, "--screenshot", "-o", bad).want(t, 0)

	unscripted(t, "report", bad, "--format", "markdown").want(t, 0, "# Survival 69/100", "GET /api/reviews.json")
	unscripted(t, "report", bad, "-o", page).want(t, 0)
	if html, _ := os.ReadFile(page); !strings.Contains(string(html), "data:image/jpeg;base64,") || strings.Count(string(html), `class="mark"`) != 4 {
		t.Error("the HTML report lacks the picture or its four marks")
	}
	unscripted(t, "report", page).want(t, exitUsage, "report.html", "--format json")

	unscripted(t, "diff", bad, bad).want(t, 0, "Nothing changed")
	unscripted(t, "diff", good, bad).want(t, exitGateFailed, "100/100 → 69/100", "ChatGPT", "eligible → limited")
	unscripted(t, "diff", bad, good).want(t, exitGateFailed, "Prices are gone: £129.00", "Not checked")
}
