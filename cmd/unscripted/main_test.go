package main

import (
	"encoding/json/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/fixtures"
)

const shop = "../../fixtures/sites/shop"

// asProgram, when set, makes the test binary run as the program, for tests that need a process of it.
const asProgram = "TEST_AS_PROGRAM"

// TestMain keeps the tests out of the user's own folders.
func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		heartbeat = 750 * time.Millisecond
		main()
	}
	home, err := os.MkdirTemp("", "home")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(home)
	defer fixtures.ClosePools()
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"} {
		_ = os.Setenv(name, home)
	}
	m.Run()
}

type ran struct {
	code           int
	stdout, stderr string
}

func unscripted(t *testing.T, args ...string) ran {
	var stdout, stderr strings.Builder
	code := run(t.Context(), args, console{stdout: &stdout, stderr: &stderr})
	return ran{code, stdout.String(), stderr.String()}
}

func (r ran) want(t *testing.T, code int, words ...string) {
	t.Helper()
	output := strings.Join(strings.Fields(r.stdout+r.stderr), " ")
	for _, word := range words {
		if !strings.Contains(output, word) {
			t.Errorf("the output lacks %q:\n%.3000s%.1000s", word, r.stdout, r.stderr)
		}
	}
	if r.code != code {
		t.Errorf("exit code %d, want %d:\n%.3000s%.1000s", r.code, code, r.stdout, r.stderr)
	}
}

func (r ran) page(t *testing.T) (page report.Page) {
	t.Helper()
	if err := json.Unmarshal([]byte(r.stdout), &page); err != nil {
		t.Fatalf("%v:\n%s%s", err, r.stdout, r.stderr)
	}
	return page
}

func writeFile(t *testing.T, name, content string) string {
	t.Helper()
	name = filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return name
}

func TestWrongUsageNamesItsCause(t *testing.T) {
	site := fixtures.Serve(t, fixtures.Routes{})
	for args, cause := range map[string]string{
		"analyze":                                    "give a URL",
		"analyze ftp://127.0.0.1/":                   "only http and https",
		"analyze http://[":                           "cannot use the URL",
		"analyze " + shop + "/index.html":            "--from",
		"analyze --from nowhere":                     "no such file",
		"analyze URL --fail-under 101":               "0 to 100",
		"analyze URL --key nowhere":                  "cannot read the key",
		"analyze URL --key main.go":                  "not a JSON Web Key",
		"analyze URL --public-url bot.example":       "--key",
		"analyze URL --bot-name Googlebot":           "another crawler",
		"analyze URL --header A:b":                   "--owner",
		"analyze URL --owner --header User-Agent:me": "cannot set User-Agent",
		"analyze URL --allow-net everything":         "10.0.0.0/8",
		"analyze URL --ca-cert main.go":              "no certificate",
		"analyze URL --chromium nowhere":             "--chromium",
		"analyze URL --output nowhere/report.json":   "--output",
		"robots nowhere --agent GPTBot /":            "no such file",
	} {
		t.Run(args, func(t *testing.T) {
			unscripted(t, strings.Fields(strings.Replace(args, "URL", site.URL, 1))...).want(t, exitUsage, cause)
		})
	}
	if len(site.Requests()) > 0 {
		t.Errorf("the site was asked for %q", site.Paths())
	}
}

func TestTheTextReportAndItsGate(t *testing.T) {
	result := unscripted(t, "analyze", "--from", shop, "--fail-under", "69")
	result.want(t, 0, "Survival 69/100", "£129.00", "Two winters on the range")
	if strings.Contains(result.stdout+result.stderr, "\x1b") {
		t.Error("there are escape sequences without a terminal")
	}
	unscripted(t, "analyze", "--from", shop, "--fail-under", "70").want(t, exitGateFailed, "under 70")
	unscripted(t, "analyze", "--from", shop, "--fail-under", "0", "--no-render").want(t, exitGateFailed, "needs a score")
}

func TestAPartialRenderFailsTheGate(t *testing.T) {
	page := writeFile(t, "saved page.htm", `<p>Ferry times</p><script src="missing.js"></script>`)
	unscripted(t, "analyze", "--from", page, "--fail-under", "50").want(t, exitGateFailed, "at most 100", "missing.js")
	unscripted(t, "analyze", "--from", page, "--fail-under", "50", "--allow-partial").want(t, 0)
}

func TestAPrivateAddressNeedsAFlag(t *testing.T) {
	site := fixtures.Serve(t, fixtures.Site("shop"))
	typed := " " + strings.TrimPrefix(site.URL, "http://") + " "
	unscripted(t, "analyze", typed, "--no-render").want(t, exitNotAnalyzed, "--allow-net")
	unscripted(t, "analyze", typed, "--no-render", "--owner").want(t, 0)
	t.Setenv("UNSCRIPTED_ALLOW_NET", "127.0.0.1")
	unscripted(t, "analyze", typed, "--no-render").want(t, 0)
}

func TestKeys(t *testing.T) {
	keyID := func(flags ...string) string {
		return unscripted(t, append([]string{"analyze", "--from", shop, "--no-render", "--format", "json"}, flags...)...).page(t).Bot.KeyID
	}
	if first, second := keyID(), keyID(); first != second {
		t.Errorf("the key of the first run, %s, was not kept: %s", first, second)
	}

	name := filepath.Join(t.TempDir(), "key.json")
	id := strings.TrimSpace(unscripted(t, "keygen", name).stdout)
	unscripted(t, "keygen", name).want(t, exitUsage, "never overwritten")
	if info, err := os.Stat(name); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the key file is %v, %v", info, err)
	}
	jwk, _ := os.ReadFile(name)
	withBOM := writeFile(t, "key.json", "\ufeff"+string(jwk)+"\r\n")
	t.Setenv(keyVariable, string(jwk))
	if fromFile, fromVariable := keyID("--key", withBOM), keyID(); fromFile != id || fromVariable != id {
		t.Errorf("key ids %s and %s, want %s", fromFile, fromVariable, id)
	}
}

func TestRobotsCommand(t *testing.T) {
	site := fixtures.Serve(t, fixtures.Site("shop"))
	unscripted(t, "robots", shop+"/robots.txt", "--agent", "GPTBot", "/").want(t, exitGateFailed, "disallowed / (line 3: Disallow: /)")
	unscripted(t, "robots", site.URL, "--owner", "--agent", "ClaudeBot", site.URL+"/kettles").want(t, 0, "allowed")
}

func TestARobotsFileThatIsNoPlainText(t *testing.T) {
	for content, want := range map[string]string{
		"{\\rtf1\\ansi\nUser-agent: *\\\nDisallow: /a\\\n}": "not plain text",
		"PK\x03\x04\x00\x00":           "not plain text",
		"U\x00s\x00e\x00r\x00":         "not plain text",
		"\xff\xfeU\x00s\x00e\x00r\x00": "(no rule matches)",
	} {
		name := writeFile(t, "robots.txt", content)
		unscripted(t, "robots", name, "--agent", "GPTBot", "/a").want(t, 0, want)
	}
}
