package shop

import (
	"slices"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/topic"
	"github.com/unscripted-project/unscripted/analyzer/message"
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
		Title: s.Say(message.New("shop.notice-title", "No legal notice (特定商取引法に基づく表記) was found")),
		Consequence: s.Say(message.New("shop.notice-why",
			"Buyers must be able to reach the seller's details easily, and look for them under this name.")),
		Evidence: []string{s.searched()},
		Fix: s.Say(message.New("shop.notice-fix",
			"Put the disclosures on one page, and link to it from every page's footer as 「特定商取引法に基づく表記」.")),
	}}
}

func (s *Found) disclosureFindings(r *rule, d report.Disclosure, found []statement) []report.Finding {
	f := report.Finding{Subject: r.item, Severity: r.severity, Grade: report.DisclosureRule, Fix: s.Say(r.fix)}
	f.Evidence = []string{s.quoteOn(d.URL, d.Evidence)}
	switch {
	case d.Status == report.DisclosureMissing:
		f.ID, f.Title = "disclosure-missing", s.Say(message.New("shop.missing-title", "Not found: {item}").Part("item", r.name))
		f.Consequence, f.Evidence = s.Say(message.Sentences(r.law, r.note)), []string{d.Evidence}
	case d.Status == report.DisclosureUnclear:
		f.ID, f.Consequence = "disclosure-unclear", d.Reason
		f.Title = s.Say(message.New("shop.unclear-title", "Unclear: {item}").Part("item", r.name))
		if f.Severity == report.Critical {
			f.Severity = report.Warning
		}
	case d.Status == report.DisclosurePresent && !r.alsoLack.IsZero() && s.doubt(r) == "" &&
		!slices.ContainsFunc(found, func(st statement) bool { return st.page.says(st.page.wording.rule(r.item).also, st) }):
		f.ID, f.Consequence, f.Severity = "disclosure-incomplete", s.Say(r.alsoLack), report.Info
		f.Title = s.Say(message.New("shop.incomplete-title", "May lack a detail: {item}").Part("item", r.name))
	default:
		return nil
	}
	return []report.Finding{f}
}

func (s *Found) quoteOn(address, text string) string {
	return s.Say(message.New("shop.quote-on", "{page}: “{quote}”").Text("page", s.short(address)).Part("quote", s.Said(phrase.Excerpt(text))))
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
				evidence = append(evidence, s.quoteOn(p.URL, l.text))
			}
		}
	}
	if evidence == nil {
		return nil
	}
	return []report.Finding{{
		ID: "placeholder-left", Severity: report.Warning, Grade: report.DisclosureRule,
		Title:       s.Say(message.New("shop.placeholder-title", "A template's placeholder seems to be left in the shop's terms")),
		Consequence: s.Say(message.New("shop.placeholder-why", "Buyers see a blank where a fact should be.")),
		Evidence:    evidence,
		Fix:         s.Say(message.New("shop.placeholder-fix", "Replace it with the shop's own details, or remove the passage.")),
	}}
}

// says looks in a statement, and in the whole of a page that is about nothing else.
func (p *chosen) says(detail pattern, s statement) bool {
	return detail.in(s.value) || p.is(topic.Returns) && slices.ContainsFunc(p.lines, func(l line) bool { return detail.in(l.text) })
}

var linkChecks = []struct {
	status   report.LinkStatus
	id       string
	severity report.Severity
	// title takes the number of links as n.
	title, consequence, fix message.Message
}{
	{
		status: report.LinkBroken, id: "link-broken", severity: report.Warning,
		title:       message.New("shop.broken-title", "{n|# link is|# links are} broken"),
		consequence: message.New("shop.broken-why", "A buyer who follows such a link gets an error."),
		fix:         message.New("shop.broken-fix", "Correct or remove each link, or redirect its address to the page that replaced it."),
	},
	{
		status: report.LinkSoft404, id: "link-soft-404", severity: report.Warning,
		title:       message.New("shop.soft-title", "{n|# link opens|# links open} no real page"),
		consequence: message.New("shop.soft-why", "The server reports success, but shows what it shows for a page that does not exist."),
		fix:         message.New("shop.soft-fix", "Correct or remove each link, and let the server answer 404 for pages that do not exist."),
	},
	{
		status: report.LinkUnverified, id: "link-unverified", severity: report.Info,
		title:       message.New("shop.unverified-title", "{n|# link|# links} could not be verified"),
		consequence: message.New("shop.unverified-why", "Our bot was kept out or got no clear answer. Such a link may well work for buyers."),
		fix:         message.New("shop.unverified-fix", "Open each in a browser."),
	},
}

func (s *Found) linkFindings(all []report.ShopLink) (findings []report.Finding) {
	for _, check := range linkChecks {
		matching := slices.DeleteFunc(slices.Clone(all), func(l report.ShopLink) bool { return l.Status != check.status })
		if len(matching) == 0 {
			continue
		}
		f := report.Finding{
			ID: check.id, Severity: check.severity, Grade: report.Measured,
			Title: s.Say(check.title.Int("n", len(matching))), Consequence: s.Say(check.consequence), Fix: s.Say(check.fix),
		}
		for _, l := range matching[:min(len(matching), mostShown)] {
			f.Evidence = append(f.Evidence, s.Say(s.linkEvidence(l)))
		}
		if more := len(matching) - mostShown; more > 0 {
			f.Evidence = append(f.Evidence,
				s.Say(message.New("shop.more-links", "{n} more are in the HTML, CSV and JSON reports").Int("n", more)))
		}
		findings = append(findings, f)
	}
	return findings
}

func (s *Found) linkEvidence(l report.ShopLink) message.Message {
	var pages []message.Message
	for _, address := range l.FoundOn {
		pages = append(pages, message.Verbatim(s.short(address)))
	}
	line := message.New("shop.link-on", "{link} (on {pages}): {reason}")
	if l.Text != "" {
		line = message.New("shop.named-link-on", "{link} ({text} on {pages}): {reason}").Part("text", phrase.Quoted(l.Text))
	}
	return line.Text("link", s.short(l.URL)).Part("pages", message.Commas(pages...)).Part("reason", s.Said(l.Reason))
}

func (s *Found) sitemapFindings(files []report.Sitemap) (findings []report.Finding) {
	for _, file := range files {
		if file.Broken {
			problem := message.New("shop.sitemap-problem", "{address}: {problem}").Text("address", file.URL).Part("problem", s.Said(file.Problem))
			findings = append(findings, report.Finding{
				ID: "sitemap-broken", Subject: file.URL, Severity: report.Info, Grade: report.Measured,
				Title:       s.Say(message.New("shop.sitemap-title", "A sitemap cannot be read")),
				Consequence: s.Say(message.New("shop.sitemap-why", "Crawlers cannot use it to find the shop's pages.")),
				Evidence:    []string{s.Say(problem)},
				Fix:         s.Say(message.New("shop.sitemap-fix", "Repair the file, or remove its mention from robots.txt or the sitemap index.")),
			})
		}
	}
	return findings
}
