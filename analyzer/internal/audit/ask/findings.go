package ask

import (
	"slices"

	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// causes holds, for each barrier, the findings of a page that can lie behind it.
var causes = map[report.BarrierKind][]string{
	report.PageExcluded:    {"robots-blocks-search", "noindex", "noarchive", "withdrawn", "hash-route"},
	report.NeedsJavaScript: {"scripted-text", "scripted-price", "scripted-headline"},
	report.NeedsVisitor:    {"text-needs-visitor"},
	report.RemovedByScript: {"text-removed", "script-redirect"},
	report.Withheld:        {"resource-denied", "resource-too-large", "page-too-large"},
	report.NotQuotable:     {"quoting-limited"},
}

// An unreadPage is one on which a barrier stands before the best passages for some questions.
type unreadPage struct {
	page *report.CrawledPage
	report.Barrier
	questions []string
	// weight is the questions' counts, and at least one for each.
	weight int
}

type unreadPages []*unreadPage

func (all *unreadPages) add(at place, answer report.Answer) {
	for _, barrier := range at.Barriers {
		i := slices.IndexFunc(*all, func(u *unreadPage) bool { return u.page == at.page && u.Kind == barrier.Kind })
		if i < 0 {
			i, *all = len(*all), append(*all, &unreadPage{page: at.page, Barrier: barrier})
		}
		u := (*all)[i]
		u.questions, u.weight = append(u.questions, answer.Text), u.weight+max(1, answer.Count)
	}
}

// findings has the most asked first, each with the fix that the crawl gave for its page.
func (all *unreadPages) findings(book *message.Book, crawl *report.Crawl, answers *report.Answers) (findings []report.Finding) {
	slices.SortStableFunc(*all, func(a, b *unreadPage) int { return b.weight - a.weight })
	for _, u := range *all {
		name := phrase.Short(u.page.FinalURL, crawl.URL)
		title := message.New("answers.finding", "{page} has the best passage for {n|# question|# questions}, but some engines cannot read "+
			"it").Text("page", name).Int("n", len(u.questions))
		var quoted []string
		for _, question := range u.questions {
			quoted = append(quoted, book.Say(phrase.Quoted(question)))
		}
		finding := report.Finding{
			ID: "answer-unread", Subject: name + " " + string(u.Kind), Severity: report.Warning, Grade: report.Measured,
			Title: book.Say(title), Consequence: book.Say(answers.Explain(u.Barrier)), Evidence: phrase.SomeOf(book, quoted),
			Fix:  book.Say(message.New("answers.fix", "Put the passage in the served HTML, near its start, and let engines quote it.")),
			URLs: []string{u.page.URL},
		}
		own := crawl.FindingsOf(*u.page)
		if i := slices.IndexFunc(own, func(f report.Finding) bool { return slices.Contains(causes[u.Kind], f.ID) }); i >= 0 {
			finding.Fix = own[i].Fix
		}
		findings = append(findings, finding)
	}
	return findings
}
