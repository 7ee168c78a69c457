package verify

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/unscripted-project/unscripted/analyzer/internal/judge/engine"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// The findings that can be behind a verdict. Within a group the first is the cause, and the others follow from it.
var (
	notThePage = []string{"soft-404", "password-wall", "hash-route"}
	scripted   = []string{"scripted-text", "scripted-headline", "scripted-price", "text-needs-visitor"}

	excluding              = [][]string{{"robots-blocks-search"}, {"noindex"}, {"withdrawn"}, {"noarchive"}, notThePage}
	limitingWithoutScripts = [][]string{scripted, {"page-too-large"}, {"quoting-limited"}}
	limitingWithScripts    = [][]string{
		{"resource-denied"}, {"resource-too-large"}, {"text-needs-visitor"}, {"script-redirect", "text-removed"},
		{"page-too-large"}, {"quoting-limited"},
	}
)

// priorityOf counts only the crawlers whose own engine cannot read the page. It has no visits if there is none.
func (s *site) priorityOf(book *message.Book, page *sitePage) report.Priority {
	priority := report.Priority{URL: cmp.Or(page.FinalURL, page.URL), Verdict: report.Limited}
	if page.HTTPStatus == http.StatusNotFound || page.HTTPStatus == http.StatusGone {
		return priority
	}
	for c, visits := range page.visits {
		if page.isLostOn(c) {
			priority.Add(c.purpose, visits.total())
			priority.Crawlers, priority.UnreadBy = append(priority.Crawlers, c.Token), appendNew(priority.UnreadBy, c.engine)
		}
	}
	slices.Sort(priority.Crawlers)
	slices.Sort(priority.UnreadBy)

	var fixes []string
	for _, judged := range s.crawl.EnginesOf(page.CrawledPage) {
		if !slices.Contains(priority.UnreadBy, judged.ID) {
			continue
		}
		if judged.Verdict == report.Excluded {
			priority.Verdict = report.Excluded
		}
		vendor := vendorOf(judged)
		reason := message.New("verify.verdict-limited", "The crawl's verdict is limited.")
		if len(judged.Reasons) > 0 {
			reason = book.Said(judged.Reasons[0])
		} else if judged.Verdict == report.Excluded {
			reason = message.New("verify.verdict-excluded", "The crawl's verdict is excluded.")
		}
		reason = message.New("verify.engine-reason", "{engine}: {reason}").Text("engine", vendor.Name).Part("reason", reason)
		priority.Reasons = append(priority.Reasons, book.Say(reason))
		for _, cause := range causesOf(judged.Verdict, vendor, s.crawl.FindingsOf(page.CrawledPage)) {
			priority.Findings, fixes = appendNew(priority.Findings, cause.ID), appendNew(fixes, cause.Fix)
		}
	}
	var fix []message.Message
	for _, english := range fixes {
		fix = append(fix, book.Said(english))
	}
	priority.Fix = cmp.Or(book.Say(message.Sentences(fix...)),
		book.Say(message.New("verify.analyze-alone", "Analyze this page by itself, to see the cause and its fix.")))
	return priority
}

// isLostOn reports that the crawler did not get all of the page's text, or fetched it for an index that may not have it.
// A rule that keeps a page out of search takes nothing from a crawler that reads for a user or for training.
func (p *sitePage) isLostOn(c *crawler) bool {
	verdict := p.Engines[c.engine]
	if verdict != report.Excluded || c.purpose == report.ForSearch || p.Outcome != report.Analyzed {
		return verdict == report.Limited || verdict == report.Excluded
	}
	return slices.ContainsFunc(slices.Concat(notThePage, scripted), func(id string) bool { return slices.Contains(p.Findings, id) })
}

func vendorOf(judged report.Engine) engine.Vendor {
	for _, vendor := range engine.Known().Vendors {
		if vendor.ID == judged.ID {
			return vendor
		}
	}
	return engine.Vendor{Name: judged.Name}
}

// causesOf picks the findings that bear on one engine's verdict. Those that are mere info count only if there is no other.
func causesOf(verdict report.Verdict, vendor engine.Vendor, findings []report.Finding) (causes []report.Finding) {
	groups := limitingWithoutScripts
	if verdict == report.Excluded {
		groups = excluding
	} else if vendor.Scripts == "yes" {
		groups = limitingWithScripts
	}
	for _, ids := range groups {
		for _, id := range ids {
			if i := slices.IndexFunc(findings, func(f report.Finding) bool { return f.ID == id }); i >= 0 {
				causes = append(causes, findings[i])
				break
			}
		}
	}
	grave := slices.DeleteFunc(slices.Clone(causes), func(f report.Finding) bool { return f.Severity == report.Info })
	if len(grave) > 0 {
		return grave
	}
	return causes
}

func appendNew(list []string, item string) []string {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}
