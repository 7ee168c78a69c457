package lookup

import (
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/internal/web/fetch"
	"github.com/unscripted-project/unscripted/fixtures"
	"github.com/unscripted-project/unscripted/signer"
)

const (
	captures = `[["timestamp"], ["20050126045828"]]`
	comList  = `{"services": [[["com"], ["https://registry.test/"]]]}`
)

// inMemory sends every request to the routes, whatever its host.
func inMemory(t *testing.T, at Addresses, routes fixtures.Routes) (*Services, *fixtures.Server) {
	web := fixtures.InMemory(routes)
	s, err := New(&fetch.Client{Signer: signer.Transport{Key: signer.GenerateKey()}, Wire: web}, at)
	if err != nil {
		t.Fatal(err)
	}
	return s, web
}

func atOnce(n int, ask func()) {
	var all sync.WaitGroup
	for range n {
		all.Go(ask)
	}
	all.Wait()
}

func TestFortyCardsDrawOneRefusalFromEachService(t *testing.T) {
	refuse := fixtures.Status(429, "", "Retry-After", "3600")
	registry := fixtures.Serve(t, refuse)
	web := fixtures.Serve(t, fixtures.Routes{
		"/dns.json": fixtures.File(`{"services": [[["com"], ["` + registry.URL + `"]]]}`), "/cdx": refuse, "/icon/example.com": refuse,
	})
	s := services(t, web.URL, "", serveDNS(t))
	atOnce(40, func() {
		found := s.LookUp(t.Context(), "example.com")
		_, icon := s.Icon(t.Context(), "example.com", nil)
		for _, reason := range []string{found.WhyNo.Registration.String(), found.WhyNo.FirstArchived.String(), icon.String()} {
			if !strings.Contains(reason, "429") && !strings.Contains(reason, "asked for fewer requests") {
				t.Errorf("the reason is %q", reason)
			}
		}
	})
	asked := []int{len(registry.Requests()), len(web.Requests("/cdx")), len(web.Requests("/icon/example.com"))}
	if !slices.Equal(asked, []int{1, 1, 1}) {
		t.Errorf("the registry, the archive and the icon service got %v requests", asked)
	}
}

func TestHowLongAServiceRests(t *testing.T) {
	dated := func(w http.ResponseWriter, r *http.Request) {
		fixtures.Status(503, "", "Retry-After", time.Now().Add(5*time.Minute).UTC().Format(http.TimeFormat))(w, r)
	}
	for name, c := range map[string]struct {
		answer  http.HandlerFunc
		minutes []int
	}{
		"seconds":       {fixtures.Status(429, "", "Retry-After", "180"), []int{0, 3, 6}},
		"a date":        {dated, []int{0, 5}},
		"no time":       {fixtures.Status(429, ""), []int{0, 1, 3, 7}},
		"a 403 to rest": {fixtures.Status(403, "", "Retry-After", "240"), []int{0, 4}},
		"a bare 403":    {fixtures.Status(403, ""), []int{0, 1, 2, 3, 4, 5, 6, 7}},
	} {
		synctest.Test(t, func(t *testing.T) {
			s, web := inMemory(t, Addresses{Wayback: "https://archive.test/cdx"}, fixtures.Routes{"/cdx": c.answer})
			began := time.Now()
			for range 8 {
				_, _ = run(t.Context(), s, "example.com", s.firstArchived)
				time.Sleep(time.Minute)
			}
			var minutes []int
			for _, request := range web.Requests() {
				minutes = append(minutes, int(request.At.Sub(began).Minutes()))
			}
			if !slices.Equal(minutes, c.minutes) {
				t.Errorf("%s: asked in the minutes %v, want %v", name, minutes, c.minutes)
			}
		})
	}
}

func TestASlowServiceThatAnswersIsAskedSideBySide(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, _ := inMemory(t, Addresses{Wayback: "https://archive.test/cdx"}, fixtures.Routes{"/cdx": func(w http.ResponseWriter, _ *http.Request) {
			time.Sleep(5 * time.Second)
			_, _ = io.WriteString(w, captures)
		}})
		atOnce(40, func() {
			if year, reason := run(t.Context(), s, "example.com", s.firstArchived); year == nil {
				t.Error(reason)
			}
		})
	})
}

func TestAServiceThatHangsHoldsNoCardPastItsPatience(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, _ := inMemory(t, Addresses{Wayback: "https://archive.test/cdx"}, fixtures.Routes{"/cdx": fixtures.Hang})
		began := time.Now()
		atOnce(5, func() {
			if _, reason := run(t.Context(), s, "example.com", s.firstArchived); !strings.Contains(reason.String(), "in time") {
				t.Errorf("the reason is %q", reason)
			}
		})
		if took := time.Since(began); took != patience {
			t.Errorf("took %v", took)
		}
	})
}

func TestTheInternetArchiveIsPaced(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, web := inMemory(t, Addresses{}, fixtures.Routes{"/cdx/search/cdx": fixtures.File(captures)})
		atOnce(4, func() { _, _ = run(t.Context(), s, "example.com", s.firstArchived) })
		if asked := web.Requests(); len(asked) != 4 || asked[3].At.Sub(asked[0].At) != 3*archivePause {
			t.Errorf("asked %+v", asked)
		}
	})
}

func TestAWHOISServerThatComplainsIsLeftAlone(t *testing.T) {
	const domain = "xn--e1afmkfd.xn--p1ai"
	for answer, rests := range map[string]bool{
		"You have exceeded allowed connection rate.":      true,
		"% Excessive querying is barred.\n" + whoisRecord: false,
		"No entries found": false,
	} {
		s := services(t, fixtures.Serve(t, fixtures.Routes{}).URL, serveWHOIS(t, answer), serveDNS(t))
		_, _ = run(t.Context(), s, domain, s.registration)
		if _, reason := run(t.Context(), s, domain, s.registration); strings.Contains(reason.String(), "asked for fewer requests") != rests {
			t.Errorf("after %.50q the reason is %q", answer, reason)
		}
	}
}

func TestYesterdaysListServesWhileTodaysIsRefused(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var lists atomic.Int32
		s, _ := inMemory(t, Addresses{}, fixtures.Routes{
			"/domain/example.com": fixtures.File(rdapRecord),
			"/rdap/dns.json": func(w http.ResponseWriter, _ *http.Request) {
				if lists.Add(1) > 1 {
					w.WriteHeader(http.StatusTooManyRequests)
				}
				_, _ = io.WriteString(w, comList)
			},
		})
		for _, wait := range []time.Duration{0, 25 * time.Hour, time.Second} {
			time.Sleep(wait)
			if found, reason := run(t.Context(), s, "example.com", s.registration); found == nil {
				t.Error(reason)
			}
		}
		if lists.Load() != 2 {
			t.Errorf("the list was asked for %d times", lists.Load())
		}
	})
}

func TestRegistriesOutsideTheList(t *testing.T) {
	record := fixtures.File(rdapRecord)
	routes := fixtures.Routes{
		"/rdap/dns.json":     fixtures.File(`{"services": [[["us"], ["https://registry.test/listed/"]]]}`),
		"/domain/example.de": record, "/rdap/domain/example.io": record, "/co/domain/example.com.co": record, "/listed/domain/example.us": record,
	}
	for _, c := range []struct{ list, domain, want string }{
		{"", "example.de", "Example Registrar"},
		{"", "example.io", "Example Registrar"},
		{"", "example.com.co", "Example Registrar"},
		{"", "example.us", "Example Registrar"},
		{"", "example.ch", "rdap.nic.ch has no record of it, but is not in IANA's list"},
		{"", "example.jp", "the list of RDAP servers names none for .jp"},
		{"https://mirror.test/rdap/dns.json", "example.de", "the list of RDAP servers names none for .de"},
	} {
		s, _ := inMemory(t, Addresses{RDAPBootstrap: c.list}, routes)
		if found, reason := run(t.Context(), s, c.domain, s.registration); !strings.Contains(gist(found)+reason.String(), c.want) {
			t.Errorf("%s: got %s%s, want %s", c.domain, gist(found), reason, c.want)
		}
	}
}
