//go:build soak

package main

import (
	"fmt"
	"net/http"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/unscripted-project/unscripted/fixtures"
)

// capped runs the program with 1.5 GB of data at most for each process, Chromium's too.
func capped(t *testing.T, args ...string) ran {
	cmd := program(t, args...)
	cmd.Path, cmd.Args = "/bin/sh", append([]string{"sh", "-c", `ulimit -d 1500000 && exec "$@"`, "sh"}, cmd.Args...)
	var stdout, stderr strings.Builder
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return ran{cmd.ProcessState.ExitCode(), stdout.String(), stderr.String()}
}

// redirects answers a path with so many redirects to itself, and then with the body.
func redirects(count int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if hops, _ := strconv.Atoi(r.URL.RawQuery); hops < count {
			fixtures.Redirect(fmt.Sprint(r.URL.Path, "?", hops+1))(w, r)
		} else {
			fixtures.File(body)(w, r)
		}
	}
}

func filled(start, filler string, size int) http.HandlerFunc {
	return fixtures.File((start + strings.Repeat(filler, size/len(filler)+1))[:size])
}

func TestSoakAPageJustPastEachLimit(t *testing.T) {
	const jsonLD, closed = plainPage + `<script type="application/ld+json">`, "User-agent: *\nDisallow: /"
	var leftOpen strings.Builder
	for i := range 400 {
		fmt.Fprintf(&leftOpen, "<b id=%d>", i)
	}
	for _, test := range []struct {
		limit string
		// page is plainPage if it is nil. It may ask for /part.js.
		page, part, robots http.HandlerFunc
		code               int
		says               string
	}{
		{limit: "size of robots.txt", robots: filled("User-agent: *\n", "Disallow: /*a*b\n", 500<<10+1), says: "500 KiB"},
		{limit: "time of robots.txt", robots: fixtures.Hang, code: exitNotAnalyzed, says: "robots.txt"},
		{limit: "last redirect of robots.txt", robots: redirects(5, closed), code: exitNotAnalyzed, says: "Disallow"},
		{limit: "redirects of robots.txt", robots: redirects(6, closed), says: "Survival 100"},
		{limit: "size of a page", page: filled(plainPage, "<p>"+strings.Repeat("The tide turns at noon. ", 20), 15_000_001), says: "first 15 MB"},
		{limit: "redirects of a page", page: redirects(11, plainPage), code: exitNotAnalyzed, says: "10"},
		{limit: "nesting", page: fixtures.File(strings.Repeat("<div>", 513) + "Deep down"), code: exitNotAnalyzed, says: "512"},
		{limit: "size of a subresource", page: withScript(`fetch('/part.js')`), part: filled("", " ", 15_000_001), says: "larger than 15 MB"},
		{limit: "time of a subresource", page: withScript(`fetch('/part.js')`), part: fixtures.Hang, says: "within 5 seconds"},
		{limit: "requests", page: withScript(`for (let i = 0; i < 501; i++) fetch('/part.js?' + i)`), part: fixtures.File(""), says: "more than 500 requests"},
		{limit: "bytes", page: withScript(`for (let i = 0; i < 10; i++) fetch('/part.js?' + i)`), part: filled("", " ", 10_000_001), says: "more than 100 MB"},
		{limit: "redirects by script", page: withScript(`const n = +location.search.slice(1); if (n < 6) location.search = n + 1`), says: "more than 5 times"},
		{limit: "elements", page: withScript(`document.body.innerHTML += '<i hidden></i>'.repeat(750001)`), code: exitNotAnalyzed, says: "more than 750000"},
		{limit: "elements served", page: filled(plainPage+"<div hidden>", "<br>", 15_000_000), code: exitNotAnalyzed, says: "more than 750000"},
		{limit: "elements that the parser makes", page: filled(plainPage+leftOpen.String(), "<p>a", 1_000_000), code: exitNotAnalyzed, says: "more than 750000"},
		{limit: "texts", page: withScript(`const p = document.createElement('p'); p.hidden = true; for (let i = 0; i < 750001; i++) p.append('a' + i); document.body.append(p)`), code: exitNotAnalyzed, says: "more than 750000"},
		{limit: "text", page: withScript(`for (let i = 0; i < 10; i++) document.body.setAttribute('a' + i, ('a' + i).repeat(2.5e6))`), code: exitNotAnalyzed, says: "50 million"},
		{limit: "heap", page: withScript(`for (const all = [];;) all.push(new Array(1e6).fill(0.5))`), code: exitNotAnalyzed, says: "memory"},
		{limit: "time of a script", page: withScript(`for (;;);`), code: exitNotAnalyzed, says: "does not end"},
		{limit: "scrolling", page: withScript(`const grow = () => document.body.insertAdjacentHTML('beforeend', '<p style="height: 200vh">More'); grow(); onscroll = grow`), says: "kept growing"},
		{limit: "changes", page: withScript(`setInterval(() => document.body.append(' More.'), 100)`), says: "never came to rest"},
		{limit: "nodes kept of a page that drops text", page: withScript(`document.body.innerHTML = '<div hidden>' + '<br>'.repeat(100000) +
			'</div><div style="height:8000px"><p id="row" style="position:absolute;inset:0 0 auto;height:800px"></div>';
			(onscroll = () => row.textContent = row.style.top = scrollY + 'px')()`), says: "screen by screen"},
		{limit: "size of structured data", page: filled(jsonLD+"[", `{"@type":"Thing"},`, 8<<20+200), says: "too large"},
		{limit: "depth of structured data", page: fixtures.File(jsonLD + strings.Repeat(`{"about":`, 51) + "1" + strings.Repeat("}", 51) + "</script>"), says: "too deeply nested"},
	} {
		t.Run(test.limit, func(t *testing.T) {
			routes := fixtures.Routes{"/": test.page, "/part.js": test.part, "/robots.txt": test.robots}
			if test.page == nil {
				routes["/"] = fixtures.File(plainPage)
			}
			capped(t, "analyze", fixtures.Serve(t, routes).URL, "--timeout", "2m").want(t, test.code, test.says)
		})
	}
}

func TestSoakAFileJustPastEachLimit(t *testing.T) {
	site := fixtures.Serve(t, fixtures.Routes{}).URL
	for _, test := range []struct {
		args []string
		size int64
		says string
	}{
		{[]string{"report"}, 200_000_000, "larger than 200 MB"},
		{[]string{"analyze", site, "--key"}, 1 << 20, "larger than 1 MiB"},
		{[]string{"analyze", site, "--ca-cert"}, 1 << 20, "larger than 1 MiB"},
		{[]string{"analyze", site, "--deny-sites"}, 1 << 20, "larger than 1 MiB"},
		{[]string{"crawl", site, "--urls"}, 16 << 20, "larger than 16 MiB"},
	} {
		name := writeFile(t, "large", "")
		if err := os.Truncate(name, test.size+1); err != nil {
			t.Fatal(err)
		}
		capped(t, append(test.args, name)...).want(t, exitUsage, test.says)
	}
}
