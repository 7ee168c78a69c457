package crawl

import (
	"encoding/json/v2"
	"fmt"
	"net/url"
	"reflect"
	"slices"
	"testing"

	"github.com/unscripted-project/unscripted/analyzer/internal/audit/walk"
	"github.com/unscripted-project/unscripted/analyzer/internal/judge/check"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/fixtures"
)

var home = &url.URL{Scheme: "https", Host: "example.com", Path: "/"}

// A loss is one page's scripted-text finding.
type loss struct {
	page, subject, carrier, fix string
	share                       float64
	line                        int
}

func foundWith(losses ...loss) (found Found) {
	found.Start = home
	for _, l := range losses {
		u, _ := home.Parse(l.page)
		finding := check.Finding{
			ID: scriptedTextID, Subject: l.subject, Carrier: l.carrier, Fix: l.fix, Share: l.share,
			Severity: report.Warning, Title: "own", Evidence: []string{"text"},
		}
		if l.share >= 50 {
			finding.Severity = report.Critical
		}
		if l.line > 0 {
			finding.Source = report.Source{File: "a.js", Line: l.line}
		}
		kept := gist{URL: u.String(), Outcome: report.Analyzed, PageFindings: []check.Finding{finding}}
		found.Pages = append(found.Pages, walk.Page[gist]{Node: &walk.Node{URL: u}, Kept: kept})
	}
	return found
}

func TestOnlyPagesWithOneCauseShareAFinding(t *testing.T) {
	apart := []string{"/a: own", "/b: own"}
	for name, c := range map[string]struct {
		a, b loss
		want []string
	}{
		"a word and a whole page": {loss{subject: "embedded", share: 3}, loss{subject: "embedded", share: 93}, apart},
		"two elements":            {loss{subject: "embedded", carrier: "#faq"}, loss{subject: "embedded", carrier: "#prices"}, apart},
		"two scripts":             {loss{subject: "script", carrier: "/faq.js"}, loss{subject: "script", carrier: "/prices.js"}, apart},
		"two requests":            {loss{subject: "GET /api/plans"}, loss{subject: "GET /api/team"}, apart},
		"two platforms":           {loss{subject: "embedded", fix: "WordPress"}, loss{subject: "embedded", fix: "Next.js"}, apart},
		"two sites": {
			loss{subject: "embedded"}, loss{page: "https://other.test/b", subject: "embedded"}, []string{"/a: own", "https://other.test/b: own"},
		},
		"a script for each page": {
			loss{subject: "script", carrier: "/js/a.x1.js", share: 20}, loss{subject: "script", carrier: "/js/b.y2.js", share: 22},
			[]string{"2 pages lose 21% of their text, on average, to the script /js/*.js"},
		},
		"one request from one line": {
			loss{subject: "GET /api", share: 12, line: 7}, loss{subject: "GET /api", share: 80, line: 7},
			[]string{"2 pages lose between 12% and 80% of their text to GET /api, requested at a.js:7"},
		},
		"one request from two lines": {
			loss{subject: "GET /api", share: 12, line: 7}, loss{subject: "GET /api", share: 12, line: 9},
			[]string{"2 pages lose 12% of their text, on average, to GET /api"},
		},
	} {
		c.a.page = "/a"
		if c.b.page == "" {
			c.b.page = "/b"
		}
		var got []string
		for _, finding := range Conclude(t.Context(), foundWith(c.a, c.b)).Findings {
			got = append(got, finding.Title)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: %q", name, got)
		}
	}
}

func TestAFindingListsAllItsPagesAndTheirCaveats(t *testing.T) {
	var losses []loss
	for letter := 'a'; letter <= 'l'; letter++ {
		losses = append(losses, loss{page: fmt.Sprintf("/p/%c", letter), subject: fmt.Sprintf("GET /api/key%c", letter)})
	}
	found := foundWith(losses...)
	found.book = &message.Book{}
	for i := range 2 {
		found.Pages[i].Kept.Caveats = []string{found.book.Say(message.Sentence(message.Verbatim("a script did not load")))}
	}
	result := Conclude(t.Context(), found)
	if len(result.Findings) != 1 || len(result.Findings[0].URLs) != 12 || result.Findings[0].Subject != "GET /api/*" {
		t.Errorf("findings = %+v", result.Findings)
	}
	if want := []string{"on 2 pages, such as /p/a: a script did not load"}; !slices.Equal(result.NotChecked, want) {
		t.Errorf("not checked = %q", result.NotChecked)
	}
}

func TestABrokenLinkNamesAllItsPages(t *testing.T) {
	result, _ := crawlInMemory(t, 10, fixtures.Routes{"/": linking("/gone", "/a", "/b"), "/a": linking("/gone", "/gone"), "/b": linking()})
	i := slices.IndexFunc(result.Pages, func(p report.CrawledPage) bool { return p.Outcome == report.HTTPError })
	if want := []string{"https://example.com/", "https://example.com/a"}; !slices.Equal(result.Pages[i].LinkedFrom, want) {
		t.Errorf("linked from %q", result.Pages[i].LinkedFrom)
	}
}

func TestAGistKeepsItsFindingsAndPictureAsJSON(t *testing.T) {
	kept := foundWith(loss{page: "/a", subject: "script", carrier: "/a.js", share: 12.5, line: 3}).Pages[0].Kept
	kept.Picture = &report.Picture{JPEG: []byte{0xff, 0xd8}, Width: 4, Height: 3, Marks: []report.Box{{X: 1, Width: 2}}}
	written, err := json.Marshal(kept)
	if err != nil {
		t.Fatal(err)
	}
	var read gist
	if err := json.Unmarshal(written, &read); err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(read.PageFindings, kept.PageFindings) || !reflect.DeepEqual(read.Picture, kept.Picture) {
		t.Errorf("read back %+v", read)
	}
}

func TestSmallSectionsLeavePicturesForALargeOne(t *testing.T) {
	var sampler Sampler
	taken := func(pattern string) (n int) {
		for i := range 1000 {
			if sampler.Takes(home.JoinPath(fmt.Sprintf(pattern, i))) {
				n++
			}
		}
		return n
	}
	if small, large := taken("small-%d/page"), taken("large/%d"); small != 20 || large != 10 {
		t.Errorf("%d pictures of the small sections, and %d of the large one", small, large)
	}
}
