package verify

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

func (t *tally) findings(book *message.Book) (findings []report.Finding) {
	genuine := t.visits[report.Genuine].Visits
	if t.refused.Visits > 0 {
		f := t.finding(book, "crawler-refused", t.refused)
		f.Consequence = book.Say(message.New("verify.refused-why",
			"A crawler cannot read or cite a page that it is refused, whatever robots.txt allows."))
		f.Fix = book.Say(message.New("verify.refused-fix", "Unless you mean to refuse these pages, find the firewall, bot-protection "+
			"or rate-limit rule that answers, and exempt the crawler's published addresses from it."))
		if t.refusedByCDN > 0 {
			where := book.Say(message.New("verify.refused-by-cdn", "The CDN itself refused {n} of them, so the rule is in its settings").
				Int("n", t.refusedByCDN))
			f.Evidence = slices.Insert(f.Evidence, 0, where)
		}
		// A few refusals are mostly of pages that are closed to everyone.
		if t.refused.Visits*10 >= genuine {
			f.Severity = report.Critical
		}
		findings = append(findings, f)
	}
	if t.failed.Visits > 0 && t.failed.Visits*20 >= genuine {
		f := t.finding(book, "crawler-errors", t.failed)
		f.Consequence = book.Say(message.New("verify.errors-why", "A crawler reads nothing from a server error, and may come less often."))
		f.Fix = book.Say(message.New("verify.errors-fix", "Look up these requests in the server's error log. Some rate limiters answer 503."))
		findings = append(findings, f)
	}
	if t.crawler.onlyTrains() {
		for i := range findings {
			findings[i].Severity = report.Info
			findings[i].Consequence = book.Say(message.New("verify.training-why",
				"This crawler gathers training data. To keep it out takes no page out of an engine's answers."))
			findings[i].Fix = book.Say(message.New("verify.training-fix", "None is needed if you mean to stay out of training data."))
		}
	}
	if t.notFound.Visits >= 3 && t.notFound.Visits*10 >= t.pageVisits {
		findings = append(findings, t.notFoundFinding(book))
	}
	if impostors := t.visits[report.Impostor]; impostors.Visits > 0 {
		f := report.Finding{
			ID: "crawler-impostors", Subject: t.crawler.Token, Severity: report.Info, Grade: report.VendorRule,
			Title: book.Say(message.New("verify.impostors-title", "Impostors made {n} of the {all} visits as {crawler} (answered "+
				"{statuses})").Int("n", impostors.Visits).Int("all", t.total).Text("crawler", t.crawler.Token).Text("statuses", impostors.String())),
			Consequence: book.Say(message.New("verify.impostors-why",
				"They pass any rule that trusts the name, and they inflate the crawler's share of your statistics.")),
			Fix: book.Say(message.New("verify.impostors-fix", "Let crawlers in by their published addresses, not by their user "+
				"agent. Do not block the name: that blocks the real one too.")),
		}
		for _, a := range t.topAddresses(report.Impostor, 5) {
			f.Evidence = append(f.Evidence, book.Say(message.New("verify.impostor-address", "{address} ×{n}: {evidence}").
				Text("address", a.Address).Int("n", a.Visits).Part("evidence", book.Said(a.Evidence[len(a.Evidence)-1]))))
		}
		findings = append(findings, f)
	}
	return findings
}

func (t *tally) notFoundFinding(book *message.Book) report.Finding {
	f := t.finding(book, "crawler-not-found", t.notFound)
	f.Title = book.Say(message.New("verify.not-found-title", "The real {crawler} was answered 404 on {n} of its {all} visits to pages").
		Text("crawler", t.crawler.Token).Int("n", t.notFound.Visits).Int("all", t.pageVisits))
	f.Consequence = book.Say(message.New("verify.not-found-why",
		"The engine knows addresses that lead nowhere, and has nothing to cite for them."))
	f.Fix = book.Say(message.New("verify.not-found-fix", "Redirect each address with 301 to the page that it stands for, and "+
		"correct the links to it. Answer 410 if it is gone for good."))
	switch t.crawler.purpose {
	case report.ForUser:
		f.Consequence = book.Say(message.New("verify.not-found-for-user",
			"Each was a fetch for someone's question, which was then answered without your page."))
	case report.ForTraining:
		f.Severity = report.Info
		f.Consequence = book.Say(message.New("verify.not-found-for-training",
			"This crawler gathers training data, so no answer lacks a page because of it."))
	}
	return f
}

func (t *tally) finding(book *message.Book, id string, bad trouble) report.Finding {
	var statuses message.Message
	var pages []string
	for _, status := range slices.Sorted(maps.Keys(bad.Statuses)) {
		if statuses.IsZero() {
			statuses = message.Verbatim(strconv.Itoa(status))
		} else {
			statuses = message.New("verify.or", "{a} or {b}").Part("a", statuses).Int("b", status)
		}
	}
	for _, page := range bad.pages.top(3) {
		pages = append(pages, fmt.Sprintf("%s (%s)", page.Path, page.LoggedVisits))
	}
	return report.Finding{
		ID: id, Subject: t.crawler.Token, Severity: report.Warning, Grade: report.VendorRule,
		Title: book.Say(message.New("verify.answered-title", "The real {crawler} was answered {statuses} on {n} of its {all} visits").
			Text("crawler", t.crawler.Token).Part("statuses", statuses).Int("n", bad.Visits).Int("all", t.visits[report.Genuine].Visits)),
		Evidence: []string{
			book.Say(message.New("verify.most-often", "Most often: {pages}").Part("pages", message.Commas(message.Each(pages)...))),
			book.Say(message.New("verify.last-seen", "Last at {time} UTC: {status} to {address} for {path}").
				Text("time", bad.latest.at.Format(time.DateTime)).Int("status", bad.latest.status).Text("address", bad.latest.addr.String()).
				Text("path", bad.latestPath)),
		},
	}
}
