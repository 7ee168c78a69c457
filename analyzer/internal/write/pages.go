package write

import (
	"iter"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/message"
)

// A Site is the part of a report in which each of many pages can be opened.
type Site struct {
	// Gaps say what the report does not cover. They follow the fixes, since a site can have many.
	Gaps      []string
	Specimens []Specimen
	// Count is the number of pages, and Page makes the one at an index, the worst first.
	// Pages are made one by one, so that those of a large site are never all in memory.
	Count int
	Page  func(int) Page
}

// A Link leads to a page. Anchor is the page's place in this report, if it has one.
type Link struct{ Name, URL, Anchor string }

// A Specimen is the picture of one page that stands for many.
type Specimen struct {
	Title string
	Page  Link
	Picture
}

// A Page is one of a site's.
type Page struct {
	Link
	Title string
	// Result is a few words, and Gist a sentence.
	Result, Gist string
	Tone         Tone
	Caveats      []string
	Verdicts     []Verdict
	Losses       []Loss
	// LossNote says which losses are left out.
	LossNote string
	Findings []Finding
	// LinkedFrom holds the pages that link to a broken one.
	LinkedFrom []Link
}

// A Fold is a run of pages. The first is not folded, and has no numbers.
type Fold struct {
	// First and Last count from 1.
	First, Last int
	Pages       iter.Seq[Page]
}

// Folds keeps the list of a large site short.
func (s *Site) Folds() []Fold {
	const inView, inAFold = 20, 100
	run := func(from, to int) iter.Seq[Page] {
		return func(yield func(Page) bool) {
			for i := from; i < to; i++ {
				if !yield(s.Page(i)) {
					return
				}
			}
		}
	}
	folds := []Fold{{Pages: run(0, min(inView, s.Count))}}
	for from := inView; from < s.Count; {
		to := min(from-from%inAFold+inAFold, s.Count)
		folds = append(folds, Fold{First: from + 1, Last: to, Pages: run(from, to)})
		from = to
	}
	return folds
}

// table is the list of pages in a format that cannot fold.
func (s *Site) table(words message.Printer, rows int) Table {
	t := NewTable(words, message.New("write.pages", "Pages"),
		message.New("write.page", "Page"), message.New("write.result", "Result"), findingsTitle)
	for i := range min(s.Count, rows) {
		page := s.Page(i)
		var titles []string
		for _, f := range page.Findings {
			titles = append(titles, f.Title)
		}
		t.Add(page.Name, page.Result, strings.Join(titles, "; "))
	}
	if s.Count > rows {
		t.Note = words.Say(message.New("write.worst-pages", "These are the worst {n} of {total} pages. The HTML report opens them all.").
			Int("n", rows).Int("total", s.Count))
	}
	return t
}

// Names lists the links as text.
func Names(links []Link) string {
	names := make([]string, len(links))
	for i, link := range links {
		names[i] = link.Name
	}
	return strings.Join(names, ", ")
}
