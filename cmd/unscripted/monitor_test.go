package main

import (
	"encoding/json/v2"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/unscripted-project/unscripted/cmd/internal/store"
	"github.com/unscripted-project/unscripted/fixtures"
)

// A changingSite answers each path with what was last deployed there.
type changingSite struct {
	url    string
	routes sync.Map
}

func newChangingSite(t *testing.T) *changingSite {
	site := &changingSite{}
	site.url = serveAt(t, "127.0.0.1", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		handler, _ := site.routes.LoadOrStore(r.URL.Path, http.NotFoundHandler())
		handler.(http.Handler).ServeHTTP(w, r)
	}))
	return site
}

func (s *changingSite) deploy(path string, handler http.HandlerFunc) { s.routes.Store(path, handler) }

const noindex = `<meta name="robots" content="noindex">`

func timetable(head, news string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = io.WriteString(w, `<!doctype html><html lang="en"><title>Ferries `+r.URL.Path+`</title>`+head+`<main><h1>Timetable</h1>
			<p>The morning ferry leaves the north pier at seven, and calls at both islands before it turns for home.</p>
			<p>Bicycles travel free on every crossing, but cars must be booked a day ahead at the harbour office.</p>
			<p>In winter the last boat sails at dusk, and none sails at all when the wind passes force eight.</p>
			<p>`+news+`</p></main>`)
	}
}

func outage(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusInternalServerError) }

// A monitor is a watch whose checks a test asks for, one by one.
type monitor struct {
	*process
	id string
	// told is how many of its events have been looked at.
	told int
}

func (p *process) monitor(body string) *monitor {
	p.t.Helper()
	m := &monitor{process: p, id: decode[store.Watch](p.call("POST /v1/watches", body).want(http.StatusCreated)).ID}
	m.settle()
	return m
}

func (m *monitor) settle() (happened []store.Happening) {
	m.t.Helper()
	until(m.t, "a check", func() bool { return !m.watch(m.id).IsPending })
	history := m.watch(m.id).History
	for _, event := range slices.Backward(history[:len(history)-m.told]) {
		if event.What != "" {
			happened = append(happened, event.What)
		}
	}
	m.told = len(history)
	return happened
}

func (m *monitor) check(when string, want ...store.Happening) {
	m.t.Helper()
	m.call("POST /v1/watches/"+m.id+"/run", "").want(http.StatusAccepted)
	if got := m.settle(); !slices.Equal(got, want) {
		m.t.Fatalf("%s: got %v, want %v: %+v", when, got, want, m.watch(m.id).Standing)
	}
}

func TestAMonitorAlertsOnceForEachRegressionAndOnceForItsEnd(t *testing.T) {
	t.Parallel()
	fixtures.OnBothDatabases(t, func(t *testing.T, database string) {
		site, receiver := newChangingSite(t), fixtures.Serve(t, fixtures.Routes{"/": fixtures.File("")})
		good := timetable("", "Dogs are welcome.")
		site.deploy("/", good)
		flags := []string{"--own-site", site.url, "--workers", "1"}
		api := start(t, "serve", database, flags...)
		if !store.IsFile(database) {
			start(t, "worker", database, flags...)
		}
		m := api.monitor(fmt.Sprintf(`{"url": %q, "kind": "page", "callback": %q}`, site.url, receiver.URL))

		first := m.watch(m.id).BaselineAt
		site.deploy("/", timetable("", "Cats are welcome too."))
		m.check("an edit")
		if !m.watch(m.id).BaselineAt.After(first) {
			t.Error("an edit did not move the baseline")
		}
		site.deploy("/", outage)
		m.check("one failed fetch")
		site.deploy("/", timetable(noindex, "Dogs are welcome."))
		m.check("noindex, seen once")
		m.check("noindex, seen twice", store.Regressed)

		_ = api.stop(syscall.SIGTERM)
		m.process = start(t, "serve", database, flags...)
		m.check("noindex, after a restart")
		site.deploy("/", outage)
		m.check("a failed fetch while it stands")
		site.deploy("/", timetable(noindex, "Dogs are welcome."))
		site.deploy("/robots.txt", fixtures.File("User-agent: OAI-SearchBot\nDisallow: /"))
		m.check("a block, seen once")
		m.check("a block, seen twice", store.Regressed)
		site.deploy("/robots.txt", fixtures.File("<html>Back soon"))
		m.check("a notice in place of robots.txt")
		m.check("that notice again")
		site.deploy("/robots.txt", http.NotFound)
		site.deploy("/", good)
		m.check("both mended, seen once")
		m.check("both mended", store.Mended)

		site.deploy("/", outage)
		m.check("down, seen once")
		m.check("down, seen twice", store.Regressed)
		m.call("POST /v1/watches/"+m.id+"/accept", "").want(422)
		site.deploy("/", good)
		m.check("up again, seen once")
		m.check("up again", store.Mended)

		until(t, "five webhooks", func() bool { return len(receiver.Requests()) == 5 })
		var texts string
		for _, sent := range receiver.Requests() {
			var body struct {
				Text string `json:"text"`
			}
			_ = json.Unmarshal([]byte(sent.Body), &body)
			texts += body.Text + "\n"
		}
		for _, want := range []string{"Google Search", "Now shut out: ChatGPT\n", "No longer shut out: ", "It cannot be read: "} {
			if !strings.Contains(texts, want) {
				t.Errorf("no alert has %q:\n%s", want, texts)
			}
		}
	})
}

func TestAMonitorSaysThatAPageWasClosedFromTheStart(t *testing.T) {
	t.Parallel()
	site := newChangingSite(t)
	site.deploy("/", timetable(`<meta name="robots" content="noindex">`, "Dogs are welcome."))
	api := start(t, "serve", newDatabase(t), "--own-site", site.url, "--workers", "1")
	m := api.monitor(fmt.Sprintf(`{"url": %q, "kind": "page"}`, site.url))
	api.call("GET /watches/"+m.id, "").want(http.StatusOK, "closed to an engine").wantNo("nothing got worse")
}

func TestAPageIsMonitoredUnderOneSpelling(t *testing.T) {
	t.Parallel()
	site := newChangingSite(t)
	api := start(t, "serve", newDatabase(t), "--own-site", site.url, "--workers", "0")
	watch := func(kind, path string) answer {
		return api.call("POST /v1/watches", fmt.Sprintf(`{"url": %q, "kind": %q}`, site.url+path, kind))
	}
	first := decode[store.Watch](watch("page", "/").want(http.StatusCreated))
	watch("page", "/index.html?utm_source=mail").want(http.StatusOK, first.ID)
	watch("page", "/?day=2").want(http.StatusCreated)
	watch("robots", "/").want(http.StatusCreated)
	watch("robots", "/index.html").want(http.StatusCreated)
}

func TestACrawlMonitorAndAnAcceptedChange(t *testing.T) {
	t.Parallel()
	site := newChangingSite(t)
	site.deploy("/", timetable("", `See the <a href="/fares">fares</a>.`))
	site.deploy("/fares", timetable("", "Children pay half."))
	api := start(t, "serve", filepath.Join(t.TempDir(), "db"), "--own-site", site.url)
	m := api.monitor(fmt.Sprintf(`{"url": %q, "kind": "crawl"}`, site.url))
	site.deploy("/fares", timetable(noindex, "Children pay half."))
	m.check("noindex, seen once")
	m.check("noindex, seen twice", store.Regressed)
	site.deploy("/fares", outage)
	m.check("a failed fetch of that page")
	site.deploy("/fares", timetable(noindex, "Children pay half."))
	m.check("noindex again")
	m.call("POST /v1/watches/"+m.id+"/accept", "").want(200, `"regressions":[]`)
	m.check("accepted", store.Accepted)
	m.check("accepted, later")
	api.call("GET /watches/"+m.id+"/report", "").want(200, "/fares")
	api.call("GET /v1/analyses", "").want(200, `"analyses":[]`)
}

func TestAMonitorReadsNoPageOfAStranger(t *testing.T) {
	t.Parallel()
	site, stranger := newChangingSite(t), fixtures.Serve(t, fixtures.Routes{"/": timetable("", "")})
	database := filepath.Join(t.TempDir(), "db")
	api := start(t, "serve", database, "--own-site", site.url)
	api.call("POST /v1/watches", fmt.Sprintf(`{"url": %q, "kind": "crawl"}`, stranger.URL)).want(403)
	api.call("GET /bot", "").want(200, "own sites are monitored", `href="/"`)
	site.deploy("/moved", http.RedirectHandler(stranger.URL+"/", http.StatusFound).ServeHTTP)
	site.deploy("/contact", http.RedirectHandler(stranger.URL+"/", http.StatusFound).ServeHTTP)
	site.deploy("/robots.txt", fixtures.File("User-agent: *\nDisallow: /\nSitemap: "+stranger.URL+"/sitemap.xml"))
	links := fmt.Sprintf(`<a href="/contact">Contact</a> <a href="%s/about">About us</a>`, stranger.URL)
	site.deploy("/", timetable("", links))
	site.deploy("/script", timetable(fmt.Sprintf("<script>location = %q</script>", stranger.URL), ""))
	var m *monitor
	for _, kind := range []string{"page", "crawl"} {
		for _, path := range []string{"/moved", "/script", "/"} {
			m = api.monitor(fmt.Sprintf(`{"url": %q, "kind": %q}`, site.url+path, kind))
		}
	}
	api.call("PATCH /v1/watches/"+m.id, urlBody(stranger.URL)).want(403)
	if len(stranger.Requests()) > len(stranger.Requests("/robots.txt")) {
		t.Errorf("the stranger got %q", stranger.Paths())
	}
	api.wantFullScore(api.submit(urlBody(site.url))) // as its owner, whom the rule for all crawlers does not bind

	api.call("PATCH /v1/watches/"+m.id, `{"interval": "1m"}`).want(200)
	_ = api.stop(syscall.SIGTERM)
	site.deploy("/", func(http.ResponseWriter, *http.Request) {
		t.Error("a page was read after the operator stopped vouching")
	})
	m.process = start(t, "serve", database, "--min-watch-interval", "1s")
	m.call("POST /v1/watches/"+m.id+"/run", "").want(403)
	m.call("PATCH /v1/watches/"+m.id, `{"interval": "1s"}`).want(200)
	until(t, "the monitor to rest", func() bool { return strings.Contains(m.watch(m.id).Error, "--own-site") })
}

func TestAWatchIsEditedTestedAndNotMadeTwice(t *testing.T) {
	t.Parallel()
	fixtures.OnBothDatabases(t, func(t *testing.T, database string) {
		site, receiver := newChangingSite(t), fixtures.Serve(t, fixtures.Routes{"/": fixtures.File("")})
		rules := fixtures.File("User-agent: OAI-SearchBot\nDisallow: /")
		site.deploy("/robots.txt", rules)
		api := start(t, "serve", database)
		m := api.monitor(urlBody(site.url))
		path := "/v1/watches/" + m.id
		api.call("POST /v1/watches", urlBody(site.url+"/#top")).want(200, m.id)
		api.call("POST /v1/watches", fmt.Sprintf(`{"url": %q, "interval": "1h"}`, site.url)).want(409, path)
		api.call("POST "+path+"/test", "").want(422)
		api.call("PATCH "+path, `{"callback": "yes"}`).want(422)
		api.call("PATCH "+path, fmt.Sprintf(`{"callback": %q, "lang": "it"}`, receiver.URL)).want(200, `"interval_seconds":86400`)
		for _, notice := range []string{"<!doctype html><h1>Back soon</h1>", "Down for maintenance."} {
			site.deploy("/robots.txt", fixtures.File(notice))
			m.check("a notice")
			site.deploy("/robots.txt", rules)
			m.check("the rules again")
		}
		api.call("POST "+path+"/test", "").want(200, `"callback_status":"delivered"`)
		site.deploy("/robots.txt", fixtures.File(""))
		m.check("the end of the rules", store.Tested)
		until(t, "the alert", func() bool { return len(receiver.Requests()) > 1 })
		if sent := receiver.Requests(); len(sent) != 2 || !strings.Contains(sent[1].Body, "per la ricerca: ChatGPT (OAI-SearchBot)") {
			t.Errorf("the receiver got %+v", sent)
		}

		const form = "application/x-www-form-urlencoded"
		api.call("POST /watches/"+m.id+"/edit", "url=a.test&interval=15m&callback=yes", "Content-Type", form).
			want(422, `value="a.test"`, `value="15m" selected`, `value="yes"`)
		api.call("GET /watches/"+m.id+"/delete", "").want(200, "Delete this watch?")
		api.call("GET /watches/"+m.id, "", "Accept-Language", "ja").want(200, "今すぐ確認", "ChatGPT")
	})
}

func TestAMonitorTellsAgainOfWhatGetsMuchWorse(t *testing.T) {
	t.Parallel()
	site := newChangingSite(t)
	keep := func(paragraphs int) {
		all := []string{
			"The morning ferry leaves the north pier at seven, and calls at both islands.",
			"Bicycles travel free on every crossing, but cars must be booked a day ahead.",
			"In winter the last boat sails at dusk, and none sails when the wind is high.",
			"Season tickets are sold at the harbour office, which closes early on Fridays.",
			"Dogs may come on the open deck, if they are kept on a short lead at all times.",
		}
		site.deploy("/", fixtures.File(`<!doctype html><title>Ferries</title><main><p>`+strings.Join(all[:paragraphs], "<p>")))
	}
	api := start(t, "serve", newDatabase(t), "--own-site", site.url, "--workers", "1")
	m := api.monitor(fmt.Sprintf(`{"url": %q, "kind": "page"}`, site.url))
	m.check("a page that has never been there")
	api.call("GET /watches/"+m.id, "").want(http.StatusOK, "could not be read", "typing mistake").wantNo("got worse")
	keep(5)
	m.check("the first run that reads it")
	wantLoss := func(least, most int) {
		t.Helper()
		standing := m.watch(m.id).Regressions
		if share, _ := strconv.Atoi(standing[0].After); len(standing) != 1 || share < least || share > most {
			t.Errorf("want one loss of %d to %d%%: %+v", least, most, standing)
		}
	}
	keep(3)
	m.check("a loss, seen once")
	m.check("a loss, seen twice", store.Regressed)
	keep(2)
	m.check("a little more, seen once")
	m.check("a little more, seen twice")
	wantLoss(55, 65)
	keep(1)
	m.check("much more, seen once")
	m.check("much more, seen twice", store.Regressed)
	m.check("no change")
	wantLoss(75, 85)

	site.deploy("/", http.NotFound)
	m.check("gone, seen once")
	m.check("gone, seen twice", store.Regressed)
	api.call("GET /watches/"+m.id, "").want(http.StatusOK, "it now answers with the error 404", "Now shut out: Amazon, Apple, ChatGPT")
}
