package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/unscripted-project/unscripted/fixtures"
)

func TestAnAssistantCanFinishAFix(t *testing.T) {
	t.Parallel()
	const head, review = `<html lang=en><title>Kettle</title><main><h1>Kettle</h1><p>Beaten from one sheet of copper.</p>`,
		`<p>It boils in four minutes, and looks better with every year of use.</p>`
	var long strings.Builder
	for i := range 40 {
		fmt.Fprintf(&long, `<a href="/%s%d">Link</a>`, strings.Repeat("far-", 60), i)
	}
	dir := t.TempDir()
	err := os.CopyFS(dir, fstest.MapFS{
		"project/broken/index.html":  {Data: []byte(head + "<script>document.write('" + review + "')</script>")},
		"project/fixed/index.html":   {Data: []byte(head + review)},
		"project/crashed/index.html": {Data: []byte(head + "<script>missing()</script>")},
		"project/large/index.html":   {Data: []byte(head + long.String())},
		"project/gates.toml":         {Data: []byte("[[gate]]\nfail_under = 90")},
		"private/index.html":         {Data: []byte(head)},
	})
	if err != nil || os.Symlink("../private", filepath.Join(dir, "project/link")) != nil {
		t.Fatal("cannot lay out the project: ", err)
	}
	own, other := fixtures.Serve(t, fixtures.Site("shop")), fixtures.Serve(t, fixtures.Site("shop"))
	server := program(t, "mcp", "--root", filepath.Join(dir, "project"), "--own-site", own.URL)
	server.Env = append(server.Env, "UNSCRIPTED_ALLOW_NET=")
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: server}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()

	type arguments = map[string]any
	for _, call := range []struct {
		tool      string
		arguments arguments
		isError   bool
		want      string
	}{
		{"analyze_page", arguments{"from": "broken", "gates": "gates.toml"}, false, `"pass":false`},
		{"analyze_page", arguments{"from": "fixed", "gates": "gates.toml"}, false, `"pass":true`},
		{"analyze_page", arguments{"from": "crashed"}, false, `"report":"report-3"`},
		{"diff_reports", arguments{"old": "report-1", "new": "report-2"}, false, `"regression":false`},
		{"diff_reports", arguments{"old": "report-1", "new": "report-3"}, false, `"regression":true`},
		{"diff_reports", arguments{"old": "report-1", "new": "report-99"}, true, "there is no report-99"},
		{"crawl_site", arguments{"from": "large"}, false, `"left_out":{"pages":`},
		{"ask_site", arguments{"from": "broken", "questions": []string{"boils in minutes"}}, false, `"unread_by":["chatgpt"`},
		{"analyze_page", arguments{"url": own.URL}, false, "GET /api/reviews.json"},
		{"analyze_page", arguments{"url": other.URL}, true, "; if the site is the user's, they can name it as their own"},
		{"analyze_page", arguments{"url": "file:///etc/hostname"}, true, "only http and https"},
		{"analyze_page", arguments{"from": "../private"}, true, "not within the project's folder"},
		{"analyze_page", arguments{"from": "link"}, true, "not within the project's folder"},
		{"test_robots", arguments{"url": own.URL}, false, `"crawler":"GPTBot","purpose":"training","line":3`},
		{"test_robots", arguments{"url": own.URL, "agent": "OtherBot"}, false, `"allowed":["OtherBot"]`},
	} {
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: call.tool, Arguments: call.arguments})
		if err != nil {
			t.Fatal(err)
		}
		text := result.Content[0].(*mcp.TextContent).Text
		if result.IsError != call.isError || !strings.Contains(text, call.want) {
			t.Errorf("%s %v answered %s (error: %v)", call.tool, call.arguments, text, result.IsError)
		}
		if len(text) > 8000 || strings.Contains(text, " --") {
			t.Errorf("%s %v gave an answer that is long or names a flag: %s", call.tool, call.arguments, text)
		}
	}
}
