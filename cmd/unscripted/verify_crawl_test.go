package main

import (
	"strings"
	"testing"
)

func TestALogIsJoinedToACrawlOfTheFirstRelease(t *testing.T) {
	const saved = "../../analyzer/testdata/release-1/"
	line := func(day, path, status string) string {
		return `192.0.2.7 - - [` + day + `/Jun/2020:10:00:00 +0000] "GET ` + path + ` HTTP/1.1" ` + status + ` 5 "-" "ChatGPT-User/1.0"` + "\n"
	}
	log := writeFile(t, "access.log", strings.Repeat(line("01", "/?utm_source=chat", "200"), 20)+
		line("03", "/about.html", "403")+line("03", "/<b>gone", "404"))
	verify := func(flags ...string) ran {
		return unscripted(t, append([]string{"verify", "log", log, "--ranges", "ChatGPT-User=../../analyzer/testdata/ranges.txt"}, flags...)...)
	}
	verify("--crawl", saved+"crawl.json").want(t, 0, "20 visits to 1 page that they cannot fully read", "/: 20 visits by ChatGPT-User [scripted-text]",
		"20 for a user", "/%3Cb%3Egone", "- /contact.html - /legal.html", "Only the CDN's own log can")
	verify("--crawl", saved+"crawl.json", "--format", "csv").want(t, 0, "unread,https://shop.example/,20,20,0,0,ChatGPT-User,scripted-text,")
	verify("--format", "html").want(t, 0, "In all, visits: 22, refused: 1. Most visits: 20 on 1 Jun. Most refused: 1 on 3 Jun.", "2 Jun: not in the log")
	verify("--crawl", saved+"page.json").want(t, 2, "another kind of report")
}

func TestRobotsHintsLeaveTheAnswerAlone(t *testing.T) {
	result := unscripted(t, "robots", writeFile(t, "robots.txt", "User-agent: *\nNoindex: /a\x1b[2J\n"), "--agent", "ChatGPT", "/a")
	result.want(t, 0, "hint: No crawler is named ChatGPT", "hint: line 2 (Noindex: /a")
	if !strings.HasPrefix(result.stdout, "allowed ") || strings.Count(result.stdout, "\n") != 1 || strings.Contains(result.stderr, "\x1b") {
		t.Errorf("stdout = %q, stderr = %q", result.stdout, result.stderr)
	}
}
