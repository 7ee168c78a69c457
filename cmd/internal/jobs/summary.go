package jobs

import (
	"maps"
	"slices"

	"github.com/unscripted-project/unscripted/analyzer"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/cmd/internal/store"
)

// summarize copies to an analysis what lists show of its report.
func summarize(a *store.Analysis, document report.Document) {
	var s summary
	var findings []report.Finding
	if audit, ok := document.(interface{ Head() *report.Audit }); ok {
		a.Outcome, a.Partial, findings = string(audit.Head().Outcome), audit.Head().Incomplete, audit.Head().Findings
	}
	switch result := document.(type) {
	case *report.Page:
		a.Outcome, a.Score, a.Partial = string(result.Outcome), result.Survival.Score, result.Render.Status == report.Partial
		s.addPage(result)
	case *report.Crawl:
		a.Score = result.Survival.Median
		s.addCrawl(result)
	case *report.Shop:
		s.addShop(result)
	case *report.Images:
		a.Partial = a.Partial || result.IsPartial()
		s.addImages(result)
	case *report.Answers:
		s.addAnswers(result)
	}
	s.note(store.CriticalFindings, countSeverity(findings, report.Critical))
	s.note(store.Warnings, countSeverity(findings, report.Warning))
	if s.FinalURL != "" {
		s.FinalPage = analyzer.PageKey(s.FinalURL)
	}
	a.Page, a.Summary = analyzer.PageKey(a.URL), &s.Summary
}

// isClosed reports that some engine is shut out of a page.
func isClosed(document report.Document) bool {
	switch result := document.(type) {
	case *report.Page:
		return countEngines(result, report.Excluded) > 0
	case *report.Crawl:
		return countPages(result, report.Excluded) > 0
	}
	return false
}

type summary struct{ store.Summary }

// note keeps the first concern that holds of anything, so the gravest must come first.
func (s *summary) note(concern store.Concern, count int) {
	if s.Concern == "" && count > 0 {
		s.Concern, s.Count = concern, count
	}
}

func (s *summary) addPage(page *report.Page) {
	if page.HTTPStatus != 0 || len(page.Redirects) > 0 {
		s.FinalURL = page.FinalURL
	}
	s.note(store.EnginesExcluded, countEngines(page, report.Excluded))
	s.note(store.CriticalFindings, countSeverity(page.Findings, report.Critical))
	s.note(store.EnginesLimited, countEngines(page, report.Limited))
	s.note(store.EnginesUnknown, countEngines(page, report.Unknown))
}

func (s *summary) addCrawl(crawl *report.Crawl) {
	if len(crawl.Pages) > 0 && crawl.Pages[0].URL == crawl.URL && crawl.Pages[0].HTTPStatus != 0 {
		s.FinalURL = crawl.Pages[0].FinalURL
	}
	s.note(store.PagesLost, count(crawl.Pages, func(p report.CrawledPage) bool { return p.Survival.Score != nil && *p.Survival.Score < 50 }))
	s.note(store.PagesExcluded, countPages(crawl, report.Excluded))
	s.note(store.CriticalFindings, countSeverity(crawl.Findings, report.Critical))
	s.note(store.PagesLimited, countPages(crawl, report.Limited))
	s.note(store.PagesUnknown, countPages(crawl, report.Unknown))
}

func (s *summary) addShop(shop *report.Shop) {
	disclosures := func(status report.DisclosureStatus) int {
		return count(shop.Disclosures, func(d report.Disclosure) bool { return d.Status == status })
	}
	s.note(store.DisclosuresMissing, disclosures(report.DisclosureMissing))
	s.note(store.CriticalFindings, countSeverity(shop.Findings, report.Critical))
	s.note(store.DisclosuresInDoubt, disclosures(report.DisclosureUnclear)+disclosures(report.DisclosureNotChecked))
}

func (s *summary) addImages(audit *report.Images) {
	s.note(store.PicturesAtRisk, count(audit.Images, func(i report.Image) bool { return i.Risk == report.RiskHigh }))
	s.note(store.PicturesToReview, count(audit.Images, func(i report.Image) bool { return i.Risk == report.RiskReview }))
}

func (s *summary) addAnswers(answers *report.Answers) {
	s.note(store.AnswersUnread, count(answers.Questions, report.Answer.IsUnread))
	s.note(store.QuestionsUnanswered, count(answers.Questions, func(a report.Answer) bool { return a.Status != report.Found }))
}

func countEngines(page *report.Page, verdict report.Verdict) int {
	return count(page.Engines, func(e report.Engine) bool { return e.Verdict == verdict })
}

// countPages counts those on which some engine has the verdict.
func countPages(crawl *report.Crawl, verdict report.Verdict) int {
	return count(crawl.Pages, func(p report.CrawledPage) bool {
		return p.IsPage() && slices.Contains(slices.Collect(maps.Values(p.Engines)), verdict)
	})
}

func countSeverity(findings []report.Finding, severity report.Severity) int {
	return count(findings, func(f report.Finding) bool { return f.Severity == severity })
}

func count[T any](items []T, holds func(T) bool) (n int) {
	for _, item := range items {
		if holds(item) {
			n++
		}
	}
	return n
}
