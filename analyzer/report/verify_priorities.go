package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/internal/write"
	"github.com/unscripted-project/unscripted/analyzer/message"
)

// mostPriorities is how many get a paragraph with their fix. The others are rows of a table.
const mostPriorities = 10

// whatToFix puts the most fetched unreadable pages first, after any crawler that is turned away altogether.
func (l *AccessLog) whatToFix() []write.Finding {
	var pages []write.Finding
	for _, p := range l.Priorities[:min(len(l.Priorities), mostPriorities)] {
		id := "page-unread"
		if len(p.Findings) > 0 {
			id = strings.Join(p.Findings, ", ")
		}
		pages = append(pages, write.Finding{
			ID: id, Grade: gradeNames[Measured].String(), Severity: p.tone(), Fix: p.Fix,
			Title:       fmt.Sprintf("%s: %s by %s", l.short(p.URL), phrase.Plural(p.Visits, "visit"), listSome(p.Crawlers, 3)),
			Consequence: p.consequence(),
			Evidence:    append([]string{"Visits: " + p.byPurpose()}, p.Reasons...),
		})
	}
	return slices.Insert(outlineFindings(message.Printer{}, l.Findings), l.criticalFindings(), pages...)
}

// criticalFindings counts them. They are the first.
func (l *AccessLog) criticalFindings() (n int) {
	for n < len(l.Findings) && l.Findings[n].Severity == Critical {
		n++
	}
	return n
}

func (l *AccessLog) short(address string) string {
	if l.Crawl == nil {
		return address
	}
	return phrase.Short(address, l.Crawl.URL)
}

func (p Priority) tone() write.Tone {
	if p.Verdict == Excluded {
		return write.Critical
	}
	return write.Warning
}

func (p Priority) consequence() string {
	if p.Verdict == Excluded {
		return "Real crawlers ask for this page, but it is kept out of their engines' answers."
	}
	return "Real crawlers fetch this page, but their engines miss main text on it, or may not quote it."
}

func (l *AccessLog) priorityHeadline() string {
	visits := 0
	for _, p := range l.Priorities {
		visits += p.Visits
	}
	return fmt.Sprintf("Real crawlers made %s to %s that they cannot fully read",
		phrase.Plural(visits, "visit"), phrase.Plural(len(l.Priorities), "page"))
}

func (l *AccessLog) priorityTable() write.Table {
	t := write.Table{
		Title: "More pages that real crawlers fetch and cannot read", Head: []string{"Page", "Visits", "Purpose", "Findings"}, Brief: true,
	}
	for _, p := range l.Priorities[min(len(l.Priorities), mostPriorities):] {
		t.Add(l.short(p.URL), strconv.Itoa(p.Visits), p.byPurpose(), strings.Join(p.Findings, ", "))
	}
	return t
}

func (l *AccessLog) neverFetchedTable() write.Table {
	t := write.Table{
		Title: "Good pages that no real crawler fetched", Head: []string{"Page"}, Brief: true,
		Note: "This holds for the days of this log. Link to these pages from those that are fetched, and list them in the sitemap.",
	}
	if l.Crawl != nil {
		for _, address := range l.Crawl.NeverFetched {
			t.Add(l.short(address))
		}
	}
	return t
}

// prioritySheet is the CSV of a log that was joined to a crawl.
func (l *AccessLog) prioritySheet() write.Table {
	t := write.Table{Head: strings.Fields("problem url visits for_user for_search for_training crawlers findings fix")}
	add := func(problem, address string, f Fetches, rest ...string) {
		counts := []string{problem, address, strconv.Itoa(f.Visits), strconv.Itoa(f.ForUser), strconv.Itoa(f.Indexing),
			strconv.Itoa(f.Training)}
		t.Add(append(counts, rest...)...)
	}
	for _, p := range l.Priorities {
		add("unread", p.URL, p.Fetches, strings.Join(p.Crawlers, " "), strings.Join(p.Findings, " "), p.Fix)
	}
	for _, page := range l.NotFound {
		add("not_found", page.Path, page.Fetches, "", "", "")
	}
	for _, address := range l.Crawl.NeverFetched {
		add("never_fetched", address, Fetches{}, "", "", "")
	}
	return t
}
