package report

import (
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
func (l *AccessLog) whatToFix(words message.Printer) []write.Finding {
	var pages []Finding
	for _, p := range l.Priorities[:min(len(l.Priorities), mostPriorities)] {
		id := "page-unread"
		if len(p.Findings) > 0 {
			id = strings.Join(p.Findings, ", ")
		}
		title := message.New("verify.priority-title", "{page}: {n|# visit|# visits} by {crawlers}").Text("page", l.short(p.URL)).
			Int("n", p.Visits).Part("crawlers", firstOf(p.Crawlers, 3))
		visits := message.New("verify.priority-visits", "Visits: {purposes}").Part("purposes", p.byPurpose())
		pages = append(pages, Finding{
			ID: id, Grade: Measured, Severity: Severity(p.tone()), Fix: p.Fix,
			Title: words.Say(title), Consequence: words.Say(p.consequence()), Evidence: append([]string{words.Say(visits)}, p.Reasons...),
		})
	}
	shown := outlineFindings(words, slices.Insert(slices.Clone(l.Findings), l.criticalFindings(), pages...))
	for i := range shown {
		shown[i].RepeatsLosses = false // a log's report lists no lost passages
	}
	return shown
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

func (p Priority) consequence() message.Message {
	if p.Verdict == Excluded {
		return message.New("verify.priority-excluded", "Real crawlers ask for this page, but it is kept out of their engines' answers.")
	}
	return message.New("verify.priority-limited",
		"Real crawlers fetch this page, but their engines miss main text on it, or may not quote it.")
}

func (l *AccessLog) priorityHeadline() message.Message {
	visits := 0
	for _, p := range l.Priorities {
		visits += p.Visits
	}
	return message.New("verify.priority-headline", "Real crawlers made {n|# visit|# visits} to {pages|# page|# pages} that they "+
		"cannot fully read").Int("n", visits).Int("pages", len(l.Priorities))
}

func (l *AccessLog) priorityTable(words message.Printer) write.Table {
	t := write.Table{
		Title: words.Say(message.New("verify.more-pages", "More pages that real crawlers fetch and cannot read")), Brief: true,
		Head: []string{
			words.Say(message.New("verify.page", "Page")), words.Say(message.New("verify.visits", "Visits")),
			words.Say(message.New("verify.purpose", "Purpose")), words.Say(message.New("verify.findings", "Findings")),
		},
	}
	for _, p := range l.Priorities[min(len(l.Priorities), mostPriorities):] {
		t.Add(l.short(p.URL), strconv.Itoa(p.Visits), words.Say(p.byPurpose()), strings.Join(p.Findings, ", "))
	}
	return t
}

func (l *AccessLog) neverFetchedTable(words message.Printer) write.Table {
	t := write.Table{
		Title: words.Say(message.New("verify.never-fetched", "Good pages that no real crawler fetched")),
		Head:  []string{words.Say(message.New("verify.page", "Page"))}, Brief: true,
		Note: words.Say(message.New("verify.never-fetched-note",
			"This holds for the days of this log. Link to these pages from those that are fetched, and list them in the sitemap.")),
	}
	if l.Crawl != nil {
		for _, address := range l.Crawl.NeverFetched {
			t.Add(l.short(address))
		}
	}
	return t
}

// prioritySheet is the CSV of a log that was joined to a crawl.
func (l *AccessLog) prioritySheet(words message.Printer) write.Table {
	t := write.Table{Head: strings.Fields("problem url visits for_user for_search for_training crawlers findings fix")}
	add := func(problem, address string, f Fetches, rest ...string) {
		counts := []string{problem, address, strconv.Itoa(f.Visits), strconv.Itoa(f.ForUser), strconv.Itoa(f.Indexing), strconv.Itoa(f.Training)}
		t.Add(append(counts, rest...)...)
	}
	for _, p := range l.Priorities {
		add("unread", p.URL, p.Fetches, strings.Join(p.Crawlers, " "), strings.Join(p.Findings, " "), words.Of(p.Fix))
	}
	for _, page := range l.NotFound {
		add("not_found", page.Path, page.Fetches, "", "", "")
	}
	for _, address := range l.Crawl.NeverFetched {
		add("never_fetched", address, Fetches{}, "", "", "")
	}
	return t
}
