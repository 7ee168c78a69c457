package verify

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/report"
)

func (t *tally) findings() (findings []report.Finding) {
	genuine := t.visits[report.Genuine].Visits
	if t.refused.Visits > 0 {
		f := t.finding("crawler-refused", t.refused)
		f.Consequence = "A crawler cannot read or cite a page that it is refused, whatever robots.txt allows."
		f.Fix = "Unless you mean to refuse these pages, find the firewall, bot-protection or rate-limit rule that answers, " +
			"and exempt the crawler's published addresses from it."
		if t.refusedByCDN > 0 {
			where := fmt.Sprintf("The CDN itself refused %d of them, so the rule is in its settings", t.refusedByCDN)
			f.Evidence = slices.Insert(f.Evidence, 0, where)
		}
		// A few refusals are mostly of pages that are closed to everyone.
		if t.refused.Visits*10 >= genuine {
			f.Severity = report.Critical
		}
		findings = append(findings, f)
	}
	if t.failed.Visits > 0 && t.failed.Visits*20 >= genuine {
		f := t.finding("crawler-errors", t.failed)
		f.Consequence = "A crawler reads nothing from a server error, and may come less often."
		f.Fix = "Look up these requests in the server's error log. Some rate limiters answer 503."
		findings = append(findings, f)
	}
	if t.crawler.onlyTrains() {
		for i := range findings {
			findings[i].Severity = report.Info
			findings[i].Consequence = "This crawler gathers training data. To keep it out takes no page out of an engine's answers."
			findings[i].Fix = "None is needed if you mean to stay out of training data."
		}
	}
	if t.notFound.Visits >= 3 && t.notFound.Visits*10 >= t.pageVisits {
		findings = append(findings, t.notFoundFinding())
	}
	if impostors := t.visits[report.Impostor]; impostors.Visits > 0 {
		f := report.Finding{
			ID: "crawler-impostors", Subject: t.crawler.Token, Severity: report.Info, Grade: report.VendorRule,
			Title: fmt.Sprintf("Impostors made %d of the %d visits as %s (answered %s)",
				impostors.Visits, t.total, t.crawler.Token, impostors),
			Consequence: "They pass any rule that trusts the name, and they inflate the crawler's share of your statistics.",
			Fix: "Let crawlers in by their published addresses, not by their user agent. " +
				"Do not block the name: that blocks the real one too.",
		}
		for _, a := range t.topAddresses(report.Impostor, 5) {
			f.Evidence = append(f.Evidence, fmt.Sprintf("%s ×%d: %s", a.Address, a.Visits, a.Evidence[len(a.Evidence)-1]))
		}
		findings = append(findings, f)
	}
	return findings
}

func (t *tally) notFoundFinding() report.Finding {
	f := t.finding("crawler-not-found", t.notFound)
	f.Title = fmt.Sprintf("The real %s was answered 404 on %d of its %d visits to pages", t.crawler.Token, t.notFound.Visits, t.pageVisits)
	f.Consequence = "The engine knows addresses that lead nowhere, and has nothing to cite for them."
	f.Fix = "Redirect each address with 301 to the page that it stands for, and correct the links to it. Answer 410 if it is gone for good."
	switch t.crawler.purpose {
	case report.ForUser:
		f.Consequence = "Each was a fetch for someone's question, which was then answered without your page."
	case report.ForTraining:
		f.Severity, f.Consequence = report.Info, "This crawler gathers training data, so no answer lacks a page because of it."
	}
	return f
}

func (t *tally) finding(id string, bad trouble) report.Finding {
	var statuses, pages []string
	for _, status := range slices.Sorted(maps.Keys(bad.Statuses)) {
		statuses = append(statuses, strconv.Itoa(status))
	}
	for _, page := range bad.pages.top(3) {
		pages = append(pages, fmt.Sprintf("%s (%s)", page.Path, page.LoggedVisits))
	}
	return report.Finding{
		ID: id, Subject: t.crawler.Token, Severity: report.Warning, Grade: report.VendorRule,
		Title: fmt.Sprintf("The real %s was answered %s on %d of its %d visits", t.crawler.Token,
			strings.Join(statuses, " or "), bad.Visits, t.visits[report.Genuine].Visits),
		Evidence: []string{
			"Most often: " + strings.Join(pages, ", "),
			fmt.Sprintf("Last at %s: %d to %s for %s", bad.lastSeen(), bad.latest.status, bad.latest.addr, bad.latestPath),
		},
	}
}
