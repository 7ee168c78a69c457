//go:build soak

package main

import (
	"compress/gzip"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/cmd/internal/server"
	"github.com/unscripted-project/unscripted/fixtures"
)

var soakSize = flag.Int("analyses", 2000, "how many analyses the soak makes")

// clients is how many requests are open at once. Each client has a loopback address, and so a site, of its own.
const clients = 8

// A trial is a page, and what a true report says of it, in the words of [gist].
type trial struct {
	site, path, timeout, want string
}

func gist(result report.Page) string {
	if result.Outcome != report.Analyzed {
		return string(result.Outcome)
	}
	if result.Survival.Score == nil {
		return "no score"
	}
	return fmt.Sprint(result.Render.Status, " ", *result.Survival.Score)
}

func withScript(script string) http.HandlerFunc {
	return fixtures.File(plainPage + "<script>" + script + "</script>")
}

var hostilePages = map[string]struct {
	handler       http.HandlerFunc
	timeout, want string
}{
	"/loop":      {withScript(`for (;;);`), "4s", "no score"},
	"/memory":    {withScript(`for (const all = [];;) all.push(new Array(1e6).fill(0.5))`), "4s", "no score"},
	"/busy-wait": {withScript(`for (const end = Date.now() + 50; Date.now() < end;);`), "60s", "complete 100"},
	"/dialogs":   {withScript(`for (let i = 0; i < 20; i++) { alert(i); open('/dialogs') } onbeforeunload = () => 'Stay'`), "60s", "complete 100"},
	"/flood":     {withScript(`for (let i = 0; i < 600; i++) fetch('/dialogs?' + i)`), "60s", "partial 100"},
	"/reloads":   {withScript(`onload = () => location.reload()`), "60s", "partial 100"},
	"/deep":      {fixtures.File(strings.Repeat("<div>", 600) + "Deep down"), "60s", "no score"},
	"/circle":    {fixtures.Redirect("/circle"), "60s", "http_error"},
	"/limited":   {fixtures.Status(http.StatusTooManyRequests, ""), "60s", "blocked"},
	"/silent":    {fixtures.Hang, "2s", "unreachable"},
	"/dropped":   {func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }, "60s", "unreachable"},
	"/bomb":      {endlessGzip, "60s", "partial 100"},
}

func endlessGzip(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "text/html")
	w.Header().Set("Content-Encoding", "gzip")
	body, _ := gzip.NewWriterLevel(w, gzip.BestSpeed)
	_, err := fmt.Fprint(body, plainPage, "</p><!--")
	for padding := []byte(strings.Repeat(" ", 1<<20)); err == nil; err = body.Flush() {
		_, _ = body.Write(padding)
	}
}

// A soak is a service under load, with the sites that it analyzes.
type soak struct {
	*process
	ordinary, hostile []trial
	// origins holds each site's origin for each client.
	origins [clients]map[string]string
}

func startSoak(t *testing.T, database string) *soak {
	s := &soak{process: start(t, "serve", database, "--allow-net", "127.0.0.0/8", "--rate-limit", "0")}
	routes := fixtures.Routes{}
	sites := map[string]http.Handler{"hostile": routes}
	for path, page := range hostilePages {
		routes[path], s.hostile = page.handler, append(s.hostile, trial{"hostile", path, page.timeout, page.want})
	}
	for _, page := range fixtures.Pages(t) {
		want := report.Page{Outcome: report.Analyzed, Render: report.Render{Status: report.Complete}, Survival: report.Survival{Score: page.Expected.Score}}
		sites[page.Site], s.ordinary = fixtures.Site(page.Site), append(s.ordinary, trial{page.Site, page.Path, "60s", gist(want)})
	}
	for client := range clients {
		s.origins[client] = map[string]string{}
		for name, handler := range sites {
			s.origins[client][name] = serveAt(t, fmt.Sprint("127.0.1.", 1+client), handler)
		}
	}
	return s
}

// analyze checks the report of each trial that is picked.
func (s *soak) analyze(count int, pick func(i int) trial, check func(trial, report.Page)) {
	var all sync.WaitGroup
	var next atomic.Int64
	for client := range clients {
		all.Go(func() {
			for i := int(next.Add(1)); i <= count; i = int(next.Add(1)) {
				page := pick(i)
				check(page, s.reportOn(s.origins[client][page.site]+page.path, page.timeout))
			}
		})
	}
	all.Wait()
}

// reportOn repeats its request while the database is away.
func (s *soak) reportOn(url, timeout string) report.Page {
	body, key := fmt.Sprintf(`{"url": %q, "timeout": %q}`, url, timeout), fmt.Sprint(rand.Uint64())
	var last answer
	until(s.t, "the end of "+url, func() bool {
		last = s.call("POST /v1/analyses", body, "Idempotency-Key", key, "Prefer", "wait=30")
		return last.status == http.StatusOK && decode[server.Analysis](last).HasEnded()
	})
	return decode[struct {
		Report report.Page `json:"report"`
	}](last.want(http.StatusOK, `"state":"done"`)).Report
}

func pgrep(args ...string) (pids []int) {
	output, _ := exec.Command("pgrep", args...).Output()
	for field := range strings.FieldsSeq(string(output)) {
		pid, _ := strconv.Atoi(field)
		pids = append(pids, pid)
	}
	return pids
}

// browsers returns the process group of each of the service's browsers.
func (s *soak) browsers() (groups []int) {
	for _, pid := range pgrep("-f", s.temporary) {
		if group, err := syscall.Getpgid(pid); err == nil && !slices.Contains(groups, group) {
			groups = append(groups, group)
		}
	}
	return groups
}

// killAtRandom kills one process of one browser every two seconds or so, until done is closed. It returns each kill's browser.
func (s *soak) killAtRandom(done <-chan struct{}) (victims []int) {
	for {
		select {
		case <-done:
			return victims
		case <-time.After(rand.N(4 * time.Second)):
		}
		if browsers := s.browsers(); len(browsers) > 0 {
			browser := browsers[rand.N(len(browsers))]
			if parts := pgrep("-g", strconv.Itoa(browser)); len(parts) > 0 && syscall.Kill(parts[rand.N(len(parts))], syscall.SIGKILL) == nil {
				victims = append(victims, browser)
			}
		}
	}
}

type usage struct{ goroutines, descriptors, residentMB, liveHeapMB, browsers, files int }

// atRest measures the service after ordinary pages: enough for each worker to have a warm browser,
// and for the collector to have run twice, since its figures are those of its last run.
func (s *soak) atRest() usage {
	metric := func(name string) int {
		value, _ := strconv.ParseFloat(regexp.MustCompile(`(?m)^` + name + ` (.*)`).FindStringSubmatch(s.call("GET /metrics", "").body)[1], 64)
		return int(value)
	}
	const collections = "go_gc_duration_seconds_count"
	for enough := metric(collections) + 2; metric(collections) < enough; {
		s.analyze(4*clients, func(int) trial { return s.ordinary[0] }, func(trial, report.Page) {})
	}
	time.Sleep(5 * time.Second)
	files, _ := os.ReadDir(s.temporary)
	return usage{
		goroutines: metric("go_goroutines"), descriptors: metric("process_open_fds"), browsers: len(s.browsers()), files: len(files),
		residentMB: metric("process_resident_memory_bytes") / 1e6,
		liveHeapMB: metric("go_memstats_next_gc_bytes") / (100 + metric("go_gc_gogc_percent")) / 1e4,
	}
}

func TestSoak(t *testing.T) {
	const rounds = 4
	postgres := fixtures.StartPostgres(t)
	s, began := startSoak(t, postgres.URL), time.Now()
	before := s.atRest()
	t.Logf("at first: %+v", before)

	var victims []int
	var unscored atomic.Int32
	for round := range rounds {
		done, killer := make(chan struct{}), sync.WaitGroup{}
		killer.Go(func() { victims = append(victims, s.killAtRandom(done)...) })
		s.analyze(*soakSize/rounds, func(i int) trial {
			if round == 1 && i == *soakSize/rounds/2 {
				postgres.Restart()
			}
			if i%10 == 0 {
				return s.hostile[i/10%len(s.hostile)]
			}
			return s.ordinary[rand.N(len(s.ordinary))]
		}, func(page trial, result report.Page) {
			switch got := gist(result); {
			case got == page.want:
			case result.Render.Status == report.Failed && got == "no score": // true as well, after a third kill
				unscored.Add(1)
				t.Logf("%s%s has no score: %s", page.site, page.path, result.Render.Reason)
			default:
				t.Errorf("%s%s is %q, want %q: %s %+v", page.site, page.path, got, page.want, result.Reason, result.Render)
			}
		})
		close(done)
		killer.Wait()
		now := s.atRest()
		t.Logf("after %d analyses: %+v", (round+1)**soakSize/rounds, now)
		const pooled = 20 // connections to the database and from this test come and go
		if now.goroutines > before.goroutines+pooled || now.descriptors > before.descriptors+pooled || now.browsers > before.browsers || now.files > before.files {
			t.Errorf("something leaks")
		}
		if now.liveHeapMB > 3*before.liveHeapMB {
			t.Errorf("the heap has grown")
		}
	}

	browsers := append(s.browsers(), victims...)
	if err := s.stop(syscall.SIGTERM); err != nil {
		t.Errorf("the service ended with %v", err)
	}
	for _, browser := range browsers {
		until(t, "a browser's processes to end", func() bool { return pgrep("-g", strconv.Itoa(browser), "-r", "D,R,S,T") == nil })
	}
	if left, _ := os.ReadDir(s.temporary); len(left) > 0 {
		t.Errorf("%v is left behind", left)
	}
	t.Logf("%v, %d kills, %d pages left without a score", time.Since(began).Round(time.Second), len(victims), unscored.Load())
}

func TestSoakOnePageKeepsItsScoreOnALoadedMachine(t *testing.T) {
	for range 2 * runtime.NumCPU() {
		if err := exec.CommandContext(t.Context(), "sh", "-c", "while :; do :; done").Start(); err != nil {
			t.Fatal(err)
		}
	}
	s := startSoak(t, newDatabase(t))
	s.analyze(*soakSize/10, func(int) trial { return trial{"shop", "/", "60s", "complete 69"} }, func(page trial, result report.Page) {
		if got := gist(result); got != page.want {
			t.Errorf("got %q, want %q: %+v", got, page.want, result.Render)
		}
	})
}
