package main

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/japanese"

	"github.com/unscripted-project/unscripted/fixtures"
)

func TestAReportNeverReplacesAnInput(t *testing.T) {
	t.Parallel()
	page := writeFile(t, "index.html", plainPage)
	link := filepath.Join(t.TempDir(), "link.html")
	if err := errors.Join(os.Symlink(page, link), os.WriteFile(filepath.Join(filepath.Dir(page), "llms.txt"), []byte("# Ferry"), 0o600)); err != nil {
		t.Fatal(err)
	}
	for _, args := range [][]string{
		{"analyze", "--no-render", "--from", page, "-o", link},
		{"crawl", "--no-render", "--from", filepath.Dir(page), "-o", page},
		{"crawl", "--no-render", "--from", filepath.Dir(page), "-o", filepath.Join(filepath.Dir(page), "llms.txt")},
		{"report", page, "-o", link},
		{"analyze", "--no-render", "--from", shop, "--key", page, "-o", page},
	} {
		unscripted(t, args...).want(t, exitUsage, "would replace")
	}
	if content, _ := os.ReadFile(page); string(content) != plainPage {
		t.Errorf("the input became %.100s", content)
	}
	// An earlier report is neither an input nor a page of the site.
	for _, name := range slices.Repeat([]string{"report.html", "report.json", "report.md", "report.csv", "report"}, 2) {
		for _, command := range []string{"crawl", "analyze"} {
			unscripted(t, command, "--no-render", "--from", filepath.Dir(page), "-o", filepath.Join(filepath.Dir(page), name)).want(t, 0)
		}
	}
}

func TestNoErrorRepeatsASecret(t *testing.T) {
	t.Parallel()
	for _, args := range [][]string{
		{"analyze", "--from", shop, "--key", `{"kty":"OKP","d":"opensesame"}`},
		{"analyze", "--from", shop, "--proxy", "ftp://opensesame@proxy"},
		{"analyze", "--from", shop, "--header", "Authorization:", "Bearer", "opensesame"},
		{"analyze", "https://app:open/opensesame@example.com/"},
		{"analyze", "ftp://example.com/?key=opensesame"},
		{"serve", "--api-key", "opensesame"},
	} {
		if got := unscripted(t, args...); got.code != exitUsage || strings.Contains(got.stdout+got.stderr, "opensesame") {
			t.Errorf("%q ended with %d: %s", args, got.code, got.stderr)
		}
	}
}

func TestAHeaderGoesOnlyToAnOriginThatWasNamed(t *testing.T) {
	t.Parallel()
	stranger, own := fixtures.Serve(t, fixtures.File(plainPage)), fixtures.Serve(t, fixtures.File(plainPage))
	crawl := []string{"crawl", "--no-render", "--delay", "0", "--allow-net", "127.0.0.1", "--owner", "--header", "X-Token: opensesame",
		"--urls", writeFile(t, "urls.txt", stranger.URL+"\n"+own.URL)}
	unscripted(t, crawl...).want(t, exitUsage, "several origins")
	unscripted(t, append(crawl, own.URL)...).want(t, 0)
	if got := stranger.Requests("/")[0].Header.Get("X-Token") + "," + own.Requests("/")[0].Header.Get("X-Token"); got != ",opensesame" {
		t.Errorf("the stranger and the own site got %q", got)
	}
}

func TestAGateSeesEveryPageOfAFolder(t *testing.T) {
	t.Parallel()
	site := filepath.Dir(writeFile(t, "index.html", plainPage+`<a href="/page0">First</a>`))
	files := map[string]string{"404.html": `<meta name="robots" content="noindex">`, "z.html": `<meta name="robots" content="noindex">`}
	files["index.htm"], files["js/error.html"], files[".v2/guide.html"] = plainPage, plainPage, plainPage
	if err := errors.Join(os.Mkdir(site+"/js", 0o700), os.Mkdir(site+"/.v2", 0o700), os.Symlink(".v2", site+"/docs"), os.Symlink(".", site+"/again")); err != nil {
		t.Fatal(err)
	}
	for i := range 120 {
		files[fmt.Sprint("page", i, ".html")] = plainPage
	}
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(site, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	got := unscripted(t, "crawl", "--from", site, "--no-render", "--fail-on", "critical", "--format", "csv")
	got.want(t, exitGateFailed, "/z.html", "noindex")
	if rows := strings.Count(got.stdout, "\n") - 1; rows != 125 {
		t.Errorf("%d pages were read, want all but the error page, and each once", rows)
	}
}

func TestTheDefaultCapDoesNotPassAGate(t *testing.T) {
	t.Parallel()
	home := plainPage
	for i := range 101 {
		home += fmt.Sprintf(`<a href="/page-%d">Page</a>`, i)
	}
	site := fixtures.Serve(t, fixtures.Routes{"/": fixtures.File(home)})
	crawl := []string{"crawl", site.URL, "--owner", "--no-render", "--delay", "0", "--fail-on", "critical", "--ignore", "page-error"}
	unscripted(t, crawl...).want(t, exitGateFailed, "the default limit left 2 addresses unread")
	unscripted(t, append(crawl, "--max-pages", "5")...).want(t, 0, "Addresses that were not read")
}

func TestNobodyIsAccusedOnGarbledText(t *testing.T) {
	t.Parallel()
	page, _ := japanese.ShiftJIS.NewEncoder().String(`<html lang="ja"><title>果樹園</title><h1>特定商取引法に基づく表記</h1><p>販売業者：株式会社あおば果樹園`)
	site := fixtures.Serve(t, fixtures.Routes{"/": fixtures.File(page, "Content-Type", "text/html")})
	const cause = "declares no encoding and is not UTF-8"
	audit := unscripted(t, "shop", site.URL, "--owner", "--format", "json")
	audit.want(t, 0, cause)
	if strings.Contains(audit.stdout, "disclosure-missing") {
		t.Errorf("the shop was accused: %s", audit.stdout)
	}
	card := unscripted(t, "card", site.URL, "--owner", "--no-lookups", "--format", "json")
	card.want(t, 0, cause)
	if strings.Contains(card.stdout, "\ufffd") {
		t.Errorf("the card is garbled: %s", card.stdout)
	}
	unscripted(t, "analyze", site.URL, "--owner", "--no-render", "--expect", "果樹園").want(t, exitGateFailed, "could not be decoded")
}

func TestRulesThatWereNotShownAreUnknown(t *testing.T) {
	t.Parallel()
	site := fixtures.Serve(t, fixtures.Status(http.StatusForbidden, ""))
	unscripted(t, "robots", site.URL, "--owner", "--agent", "GPTBot", "/").want(t, exitNotAnalyzed, "the rules are unknown")
}

func TestSigningOutEndsTheSessionOnEveryServer(t *testing.T) {
	t.Parallel()
	database := newDatabase(t)
	first, second := start(t, "serve", database, "--api-key", keyA, "--workers", "0"), start(t, "serve", database, "--api-key", keyA, "--workers", "0")
	signedIn := first.call("POST /sign-in", "key="+keyA, "Content-Type", "application/x-www-form-urlencoded").want(http.StatusSeeOther)
	cookie, _, _ := strings.Cut(signedIn.header.Get("Set-Cookie"), ";")
	second.call("GET /", "", "Cookie", cookie).want(http.StatusOK)
	first.call("POST /sign-out", "", "Cookie", cookie).want(http.StatusSeeOther)
	second.call("GET /", "", "Cookie", cookie).want(http.StatusSeeOther, "/sign-in")
}

func TestAKeySeesOnlyItsOwnCountsAndTheDateOfDeletion(t *testing.T) {
	t.Parallel()
	api := start(t, "serve", newDatabase(t), "--api-key", keyA, "--api-key", keyB, "--workers", "1", "--retention", "48h")
	site := fixtures.Serve(t, fixtures.File(plainPage))
	a := api.as(keyA).await(api.as(keyA).submit(urlBody(site.URL)))
	if got := a.ExpiresAt.Sub(a.EndedAt); got != 48*time.Hour {
		t.Errorf("it expires after %v", got)
	}
	until(t, "the count", func() bool {
		return strings.Contains(api.as(keyA).call("GET /metrics", "").body, "unscripted_analyses_total")
	})
	if others := api.as(keyB).call("GET /metrics", "").want(http.StatusOK).body; strings.Contains(others, "_total") {
		t.Errorf("the other key reads:\n%s", others)
	}
}
