package crawl

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/internal/gather"
	"github.com/unscripted-project/unscripted/analyzer/internal/judge"
	"github.com/unscripted-project/unscripted/analyzer/internal/judge/compare"
	"github.com/unscripted-project/unscripted/analyzer/internal/read"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/fetch"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/tour"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/tour/tourtest"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/fixtures"
)

// crawlOwn crawls an owned site four pages at a time, on the fake clock.
func crawlOwn(t *testing.T, site http.Handler, journal *Journal) (result *report.Crawl, paths []string, err error) {
	synctest.Test(t, func(t *testing.T) {
		visit, server := tourtest.Start(t, "example.com", tour.Conduct{MaxPages: 100, OwnParallel: 4, SlowsDown: true}, site)
		analyze := func(ctx context.Context, u *url.URL, request fetch.Request) (Analysis, error) {
			gathered, err := gather.Page(ctx, gather.Job{URL: u, NoRender: true, Visit: visit.Visit, Request: request, Book: &message.Book{}})
			return Analysis{Result: gathered, Verdicts: judge.Page(ctx, compare.Sides(read.Page(gathered.Page)))}, err
		}
		var found Found
		found, err = Gather(t.Context(), visit, Plan{Parallel: 4, Journal: journal, Analyze: analyze})
		result, paths = Conclude(t.Context(), found), server.Paths()
		result.Messages = message.UsedIn(visit.Book, result)
	})
	return result, paths, err
}

// A busySite has 40 pages, and answers each as it does when so many are open.
type busySite struct {
	answer func(open int) (status int, took time.Duration)

	mu   sync.Mutex
	open int
	// crowds holds how many were open as each page began.
	crowds []int
}

func (s *busySite) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var pages []string
	for i := range 40 {
		pages = append(pages, fmt.Sprint("/p/", i))
	}
	if !slices.Contains(pages, r.URL.Path) {
		time.Sleep(50 * time.Millisecond)
		fixtures.Routes{"/": linking(append(pages, "/old")...), "/old": fixtures.Redirect("/p/39")}.ServeHTTP(w, r)
		return
	}
	s.mu.Lock()
	s.open++
	s.crowds = append(s.crowds, s.open)
	status, took := s.answer(s.open)
	s.mu.Unlock()
	time.Sleep(took)
	s.mu.Lock()
	s.open--
	s.mu.Unlock()
	w.WriteHeader(status)
	linking("/")(w, r)
}

func countAnalyzed(result *report.Crawl) int {
	return len(slices.DeleteFunc(slices.Clone(result.Pages), func(p report.CrawledPage) bool { return p.Outcome != report.Analyzed }))
}

func TestAnOwnedSiteGetsAsManyPagesAtOnceAsItBears(t *testing.T) {
	for name, answer := range map[string]func(open int) (int, time.Duration){
		"quick": func(int) (int, time.Duration) { return http.StatusOK, 50 * time.Millisecond },
		"slowing": func(open int) (int, time.Duration) {
			return http.StatusOK, time.Duration(open*open*open) * 70 * time.Millisecond
		},
		"refusing": func(open int) (int, time.Duration) {
			return map[bool]int{true: http.StatusTooManyRequests, false: http.StatusOK}[open > 1], 50 * time.Millisecond
		},
	} {
		site := &busySite{answer: answer}
		result, _, err := crawlOwn(t, site, nil)
		crowded := len(slices.DeleteFunc(slices.Clone(site.crowds), func(open int) bool { return open < 3 }))
		isPaced := slices.Max(site.crowds) <= 4 && (name == "quick") == (crowded > 10)
		if err != nil || countAnalyzed(result) != 41 || len(result.Pages) != 41 || !isPaced {
			t.Errorf("%s: %d of %d pages analyzed, with these open at once: %v (%v)", name, countAnalyzed(result), len(result.Pages),
				site.crowds, err)
		}
	}
}

func TestACrawlGoesOnFromItsJournal(t *testing.T) {
	site := func() http.Handler {
		return &busySite{answer: func(int) (int, time.Duration) { return http.StatusOK, 50 * time.Millisecond }}
	}
	whole, _, _ := crawlOwn(t, site(), nil)
	var entries [][]byte
	open := func(room int) *Journal {
		journal, err := NewJournal(slices.Clone(entries), func(_ context.Context, entry []byte) error {
			if len(entries) == room {
				return errors.New("the disk is full")
			}
			entries = append(entries, entry)
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
		return journal
	}
	if _, _, err := crawlOwn(t, site(), open(20)); err == nil {
		t.Fatal("a journal that cannot be written went unnoticed")
	}
	resumed, paths, err := crawlOwn(t, site(), open(-1))
	asJSON := func(result *report.Crawl) string {
		var text strings.Builder
		result.NotChecked = nil
		maps.DeleteFunc(result.Messages, func(_ string, m message.Message) bool { return m.ID == "crawl.recalled" })
		_ = report.JSON.Write(&text, result)
		return text.String()
	}
	pages := len(slices.DeleteFunc(paths, func(path string) bool { return !strings.HasPrefix(path, "/p/") }))
	if err != nil || pages > 40-18+1 || asJSON(resumed) != asJSON(whole) {
		t.Errorf("after %d requests (%v), the report is\n%s\nand not\n%s", pages, err, asJSON(resumed), asJSON(whole))
	}
}

func TestOnlyASeriesThatBringsNothingNewIsCutOff(t *testing.T) {
	const long = 25
	newItem := func(n int) string { return fmt.Sprintf(`<a href="/item/%d">Part %d</a>`, n, n) }
	for name, test := range map[string]struct {
		list     string
		body     func(n int) string
		lastPage int
	}{
		"new items":              {"/list?pg=%d", newItem, long},
		"new items, in a path":   {"/list/page/%d/", newItem, long},
		"new items, and filters": {"/list?pg=%d", func(n int) string { return filters(n) + newItem(n) }, long},
		"new short lines":        {"/list?pg=%d", func(n int) string { return fmt.Sprintf("<p>Dealer %c</p>", 'A'+n) }, long},
		"the same items":         {"/list?pg=%d", func(int) string { return newItem(1) }, 6},
		"the same, in a path":    {"/list/page/%d/", func(int) string { return newItem(1) }, 6},
	} {
		last := 0
		_, _, err := crawlOwn(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			var n int
			if _, err := fmt.Sscanf(r.URL.RequestURI(), test.list, &n); err != nil {
				linking(fmt.Sprintf(test.list, 1))(w, r)
				return
			}
			last = n
			fmt.Fprintf(w, `<!doctype html><h1>Page %d</h1>%s<p><a href="%s">Next</a>`, n, test.body(n), fmt.Sprintf(test.list, min(n+1, long)))
		}), nil)
		if err != nil || last != test.lastPage {
			t.Errorf("%s: the list was read to page %d (%v), want %d", name, last, err, test.lastPage)
		}
	}
}

func filters(n int) (links string) {
	for colour := range strings.FieldsSeq("red green blue") {
		links += fmt.Sprintf(`<a href="/list?colour=%s&from=%d">Colour</a>`, colour, n)
	}
	return links
}
