package report

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"maps"
	"slices"

	"github.com/unscripted-project/unscripted/analyzer/message"
)

// A CrawledPage is the gist of a page's analysis.
type CrawledPage struct {
	URL        string   `json:"url"`
	FinalURL   string   `json:"final_url"`
	HTTPStatus int      `json:"http_status,omitzero"`
	Outcome    Outcome  `json:"outcome"`
	Reason     string   `json:"reason,omitempty"`
	Title      string   `json:"title"`
	Render     Rendered `json:"render"`
	Survival   Survival `json:"survival"`
	// Engines holds each engine's verdict by its id.
	Engines map[string]Verdict `json:"engines"`
	// Reasons explain the verdicts.
	Reasons []SharedReasons `json:"reasons,omitempty"`
	// Findings holds the ids of the page's own, and OwnFindings each of them in full.
	Findings    []string     `json:"findings"`
	OwnFindings []OwnFinding `json:"own_findings,omitempty"`
	// Lost holds the start of the largest lost passages, in the page's order. LostCount counts them all.
	Lost      []Passage `json:"lost,omitempty"`
	LostCount int       `json:"lost_count,omitzero"`
	// Caveats are sentences that say what was not seen of the page.
	Caveats []string `json:"caveats,omitempty"`
	// Expected answers for each text that the caller asked about.
	Expected []Expectation `json:"expected,omitempty"`
	// Content is left out if the page was not read.
	Content *Content `json:"content,omitempty"`
	// Text is left out too if the crawl does not hold it.
	Text *PageText `json:"text,omitempty"`
	// FoundOn is the first page that links to it.
	FoundOn string `json:"found_on,omitempty"`
	// LinkedFrom holds all the pages that link to one that answers with an error.
	LinkedFrom []string `json:"linked_from,omitempty"`
	InSitemap  bool     `json:"in_sitemap"`
	// OnlyByScript reports that no chain of served links leads to it from the first page, but one with scripted links does.
	OnlyByScript bool `json:"only_by_script"`
	// MobileLacks holds the start of the first main passages that only the desktop page shows, if both were rendered.
	MobileLacks []string `json:"mobile_lacks,omitempty"`
}

// Rendered is the gist of a [Render].
type Rendered struct {
	Status RenderStatus `json:"status"`
	Reason string       `json:"reason"`
	// ScriptErrors holds the start of the first uncaught errors.
	ScriptErrors []string `json:"script_errors,omitempty"`
}

// SharedReasons are the reasons of some engines, given by id, for one verdict.
type SharedReasons struct {
	Engines   []string `json:"engines"`
	Sentences []string `json:"sentences"`
}

// An OwnFinding is a finding of one page of a crawl.
type OwnFinding struct {
	ID       string   `json:"id"`
	Subject  string   `json:"subject,omitempty"`
	Severity Severity `json:"severity"`
	Title    string   `json:"title"`
	// Evidence is the first line of it.
	Evidence string `json:"evidence"`
	// Source is the line to change, if a source map tells it.
	Source Source `json:"source,omitzero"`
	// Remedy is a key of the crawl's remedies.
	Remedy string `json:"remedy"`
}

// A Remedy is the part of a finding that is the same on many pages.
type Remedy struct {
	Grade       Grade  `json:"grade"`
	Consequence string `json:"consequence"`
	Fix         string `json:"fix"`
}

// Gist returns the page as a crawl lists it, without its findings, which [Crawl.AddFinding] adds.
func (p *Page) Gist() CrawledPage { return p.GistIn(nil) }

// GistIn is [Page.Gist] for a page whose sentences the book has said. The book says the gist's own too.
func (p *Page) GistIn(book *message.Book) CrawledPage {
	const mostLost, mostErrors = 20, 5
	gist := p.summary()
	gist.Title, gist.Content = cut(gist.Title, 200), contentOf(p, compact)
	for _, caveat := range p.caveats(book.Said) {
		gist.Caveats = append(gist.Caveats, book.Say(caveat))
	}
	gist.Render.ScriptErrors = gist.Render.ScriptErrors[:min(len(gist.Render.ScriptErrors), mostErrors)]
	gist.Lost = largest(gist.Lost, mostLost, func(lost Passage) int { return lost.MissingChars })
	for i, lost := range gist.Lost {
		gist.Lost[i].Text, gist.Lost[i].ServedText = cut(lost.Text, 300), cut(lost.ServedText, 300)
	}
	return gist
}

// summary is the gist with nothing cut, and without content.
func (p *Page) summary() CrawledPage {
	gist := CrawledPage{
		URL: p.URL, FinalURL: p.FinalURL, HTTPStatus: p.HTTPStatus, Outcome: p.Outcome, Reason: p.Reason, Survival: p.Survival,
		Title: cmp.Or(p.Rendered, p.Raw, &Fields{}).Title, Render: Rendered{Status: p.Render.Status, Reason: p.Render.Reason},
		Engines: map[string]Verdict{}, Expected: p.Expected,
	}
	for _, text := range p.Render.ScriptErrors {
		gist.Render.ScriptErrors = append(gist.Render.ScriptErrors, cut(text, 200))
	}
	for _, engine := range p.Engines {
		gist.Engines[engine.ID] = engine.Verdict
		i := slices.IndexFunc(gist.Reasons, func(shared SharedReasons) bool { return slices.Equal(shared.Sentences, engine.Reasons) })
		if i < 0 {
			i, gist.Reasons = len(gist.Reasons), append(gist.Reasons, SharedReasons{Sentences: engine.Reasons})
		}
		gist.Reasons[i].Engines = append(gist.Reasons[i].Engines, engine.ID)
	}
	for _, passage := range p.Passages {
		if passage.Lost() {
			gist.Lost = append(gist.Lost, passage)
		}
	}
	gist.LostCount = len(gist.Lost)
	return gist
}

// cut returns a copy of the text's first characters, so that the rest can be freed.
func cut(text string, most int) string {
	start := fmt.Sprintf("%.*s", most, text)
	if len(start) < len(text) {
		start += "…"
	}
	return start
}

// largest returns that many of the items, in their order.
func largest[T any](items []T, most int, size func(T) int) (kept []T) {
	places := make([]int, len(items))
	for i := range places {
		places[i] = i
	}
	slices.SortStableFunc(places, func(a, b int) int { return cmp.Compare(size(items[b]), size(items[a])) })
	for _, i := range slices.Sorted(slices.Values(places[:min(len(places), most)])) {
		kept = append(kept, items[i])
	}
	return kept
}

// AddFinding gives one of the crawl's pages a finding of its own. Its long texts are kept once for all pages.
func (c *Crawl) AddFinding(p *CrawledPage, f Finding) {
	key := fmt.Sprintf("%s-%08x", f.ID, crc32.ChecksumIEEE([]byte(f.Consequence+f.Fix)))
	if c.Remedies == nil {
		c.Remedies = map[string]Remedy{}
	}
	c.Remedies[key] = Remedy{Grade: f.Grade, Consequence: f.Consequence, Fix: f.Fix}
	own := OwnFinding{ID: f.ID, Subject: f.Subject, Severity: f.Severity, Title: f.Title, Source: f.Source, Remedy: key}
	if len(f.Evidence) > 0 {
		own.Evidence = f.Evidence[0]
	}
	p.OwnFindings = append(p.OwnFindings, own)
	if !slices.Contains(p.Findings, f.ID) {
		p.Findings = append(p.Findings, f.ID)
	}
}

// FindingsOf returns a page's own findings. If the report holds only their ids, the site's gravest finding with each id stands in.
func (c *Crawl) FindingsOf(p CrawledPage) (findings []Finding) {
	for _, own := range p.OwnFindings {
		remedy := c.Remedies[own.Remedy]
		findings = append(findings, Finding{
			ID: own.ID, Subject: own.Subject, Severity: own.Severity, Title: own.Title, Evidence: []string{own.Evidence},
			Grade: remedy.Grade, Consequence: remedy.Consequence, Fix: remedy.Fix, Source: own.Source,
		})
	}
	if len(findings) > 0 {
		return findings
	}
	for _, id := range p.Findings {
		finding := Finding{ID: id, Severity: Info, Title: id}
		if i := slices.IndexFunc(c.Findings, func(f Finding) bool { return f.ID == id }); i >= 0 {
			site := c.Findings[i]
			finding.Severity, finding.Grade, finding.Consequence, finding.Fix = site.Severity, site.Grade, site.Consequence, site.Fix
		}
		findings = append(findings, finding)
	}
	return findings
}

// EnginesOf returns a page's verdicts, by the engines' ids. A report of the first release holds no reasons.
func (c *Crawl) EnginesOf(p CrawledPage) (engines []Engine) {
	for _, id := range slices.Sorted(maps.Keys(p.Engines)) {
		engines = append(engines, Engine{ID: id, Name: c.engineName(id), Verdict: p.Engines[id], Reasons: p.reasonsOf(id)})
	}
	return engines
}

// SiteFindings returns the findings that belong to none of the pages, such as a sitemap that cannot be read.
func (c *Crawl) SiteFindings() []Finding {
	isOnPage := map[string]bool{}
	for _, p := range c.Pages {
		for _, id := range p.Findings {
			isOnPage[id] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(c.Findings), func(f Finding) bool { return isOnPage[f.ID] })
}

// asPage returns the parts that a page's report has too.
func (p CrawledPage) asPage() *Page {
	return &Page{
		FinalURL: p.FinalURL, Outcome: p.Outcome, Survival: p.Survival, Passages: p.Lost,
		Render: Render{Status: p.Render.Status, Reason: p.Render.Reason},
	}
}
