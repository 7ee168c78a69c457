package shop

import (
	"fmt"
	"slices"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/topic"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// mostShown bounds the evidence of one finding.
const mostShown = 10

func (s *Found) noticeFindings() []report.Finding {
	isNotice := func(p *chosen) bool { return p.isNotice() && !p.isBroken }
	if !s.finished || s.pages[0].Problem != "" || hasScriptedMenu(s.pages[0].document) || slices.ContainsFunc(s.pages, isNotice) {
		return nil
	}
	return []report.Finding{{
		ID: "legal-notice-missing", Severity: report.Warning, Grade: report.DisclosureRule,
		Title:       "No legal notice (特定商取引法に基づく表記) was found",
		Consequence: "Buyers must be able to reach the seller's details easily, and look for them under this name.",
		Evidence:    []string{s.searched()},
		Fix:         "Put the disclosures on one page, and link to it from every page's footer as 「特定商取引法に基づく表記」.",
	}}
}

func (s *Found) disclosureFindings(r *rule, d report.Disclosure, found []statement) []report.Finding {
	f := report.Finding{Subject: r.item, Severity: r.severity, Grade: report.DisclosureRule, Fix: r.fix}
	f.Evidence = []string{s.short(d.URL) + ": " + phrase.Quote(d.Evidence)}
	switch {
	case d.Status == report.DisclosureMissing:
		f.ID, f.Title = "disclosure-missing", "Not found: "+r.name
		f.Consequence, f.Evidence = strings.TrimSpace(r.law+" "+r.note), []string{d.Evidence}
	case d.Status == report.DisclosureUnclear:
		f.ID, f.Title, f.Consequence = "disclosure-unclear", "Unclear: "+r.name, d.Reason
		if f.Severity == report.Critical {
			f.Severity = report.Warning
		}
	case d.Status == report.DisclosurePresent && r.alsoLack != "" && s.doubt(r) == "" &&
		!slices.ContainsFunc(found, func(st statement) bool { return st.page.says(st.page.wording.rule(r.item).also, st) }):
		f.ID, f.Title, f.Consequence, f.Severity = "disclosure-incomplete", "May lack a detail: "+r.name, r.alsoLack, report.Info
	default:
		return nil
	}
	return []report.Finding{f}
}

// placeholderFindings reports what a template left on the pages of terms, beyond what the disclosures quote.
func (s *Found) placeholderFindings(disclosures []report.Disclosure) []report.Finding {
	var evidence []string
	for _, p := range s.pages {
		for _, l := range p.lines {
			isQuoted := func(d report.Disclosure) bool {
				return d.Status == report.DisclosureUnclear && strings.Contains(d.Evidence, p.wording.placeholder.FindString(l.text))
			}
			if len(evidence) < mostShown && !l.hidden && p.is(topic.Notice, topic.Shipping, topic.Returns) &&
				p.wording.placeholder.in(l.text) && !slices.ContainsFunc(disclosures, isQuoted) {
				evidence = append(evidence, s.short(p.URL)+": "+phrase.Quote(l.text))
			}
		}
	}
	if evidence == nil {
		return nil
	}
	return []report.Finding{{
		ID: "placeholder-left", Severity: report.Warning, Grade: report.DisclosureRule,
		Title:       "A template's placeholder seems to be left in the shop's terms",
		Consequence: "Buyers see a blank where a fact should be.",
		Evidence:    evidence,
		Fix:         "Replace it with the shop's own details, or remove the passage.",
	}}
}

// says looks in a statement, and in the whole of a page that is about nothing else.
func (p *chosen) says(detail pattern, s statement) bool {
	return detail.in(s.value) || p.is(topic.Returns) && slices.ContainsFunc(p.lines, func(l line) bool { return detail.in(l.text) })
}

var linkChecks = []struct {
	status report.LinkStatus
	// one and many finish the title.
	one, many string
	report.Finding
}{
	{report.LinkBroken, "is broken", "are broken", report.Finding{
		ID: "link-broken", Severity: report.Warning,
		Consequence: "A buyer who follows such a link gets an error.",
		Fix:         "Correct or remove each link, or redirect its address to the page that replaced it.",
	}},
	{report.LinkSoft404, "opens no real page", "open no real page", report.Finding{
		ID: "link-soft-404", Severity: report.Warning,
		Consequence: "The server reports success, but shows what it shows for a page that does not exist.",
		Fix:         "Correct or remove each link, and let the server answer 404 for pages that do not exist.",
	}},
	{report.LinkUnverified, "could not be verified", "could not be verified", report.Finding{
		ID: "link-unverified", Severity: report.Info,
		Consequence: "Our bot was kept out or got no clear answer. Such a link may well work for buyers.",
		Fix:         "Open each in a browser.",
	}},
}

func (s *Found) linkFindings(all []report.ShopLink) (findings []report.Finding) {
	for _, check := range linkChecks {
		matching := slices.DeleteFunc(slices.Clone(all), func(l report.ShopLink) bool { return l.Status != check.status })
		if len(matching) == 0 {
			continue
		}
		f := check.Finding
		f.Grade, f.Title = report.Measured, "1 link "+check.one
		if len(matching) > 1 {
			f.Title = fmt.Sprint(len(matching), " links ", check.many)
		}
		for _, l := range matching[:min(len(matching), mostShown)] {
			var pages []string
			for _, address := range l.FoundOn {
				pages = append(pages, s.short(address))
			}
			where := "on " + strings.Join(pages, ", ")
			if l.Text != "" {
				where = phrase.Quote(l.Text) + " " + where
			}
			f.Evidence = append(f.Evidence, fmt.Sprintf("%s (%s): %s", s.short(l.URL), where, l.Reason))
		}
		if more := len(matching) - mostShown; more > 0 {
			f.Evidence = append(f.Evidence, fmt.Sprintf("%d more are in the HTML, CSV and JSON reports", more))
		}
		findings = append(findings, f)
	}
	return findings
}

func sitemapFindings(files []report.Sitemap) (findings []report.Finding) {
	for _, file := range files {
		if file.Broken {
			findings = append(findings, report.Finding{
				ID: "sitemap-broken", Subject: file.URL, Severity: report.Info, Grade: report.Measured,
				Title:       "A sitemap cannot be read",
				Consequence: "Crawlers cannot use it to find the shop's pages.",
				Evidence:    []string{file.URL + ": " + file.Problem},
				Fix:         "Repair the file, or remove its mention from robots.txt or the sitemap index.",
			})
		}
	}
	return findings
}
