// Package compare sets the served page against the rendered one: what is lost, and how far the render can be trusted.
package compare

import (
	"github.com/unscripted-project/unscripted/analyzer/internal/judge/cause"
	"github.com/unscripted-project/unscripted/analyzer/internal/judge/survival"
	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/internal/read"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// A Page is a page's facts, with its two sides compared.
type Page struct {
	*read.Facts
	Render   report.Render
	Survival report.Survival
	// The rest is empty unless the page was rendered.
	Passages      []cause.Passage
	Losses        []report.Loss
	LostPrices    []LostPrice
	ScriptedLinks []page.Link
}

// Sides compares them, as far as there are two.
func Sides(facts *read.Facts) *Page {
	p := &Page{Facts: facts, Render: renderOf(facts.Page)}
	if facts.Rendered == nil {
		p.Survival.Reason = p.Render.Reason
		return p
	}
	matches := survival.Compare(p.Raw.Passages, p.Rendered.Passages)
	p.Survival = survivalOf(matches, p.Raw.Document)
	p.Passages = cause.Trace(matches, p.Raw.Document, p.Snapshot)
	p.Losses = cause.Losses(p.Passages, p.Survival.MainChars)
	p.LostPrices = lostPrices(p.Passages, p.Raw.Document)
	p.ScriptedLinks = page.AddedLinks(p.Raw.Document, p.Rendered.Document)
	return p
}

func survivalOf(matches []survival.Match, raw *page.Document) (s report.Survival) {
	s.ServedChars, s.MainChars = survival.Tally(matches)
	switch {
	case raw.Garbling().IsUnreadable():
		s.Reason = "the page is garbled: " + raw.WhyGarbled()
	case s.MainChars == 0:
		s.Reason = "the rendered page has no main text to compare"
	default:
		s.Score = new(100 * s.ServedChars / s.MainChars)
	}
	return s
}

// LostHeadline returns the page's first H1 if a good part of it is not served.
func (p *Page) LostHeadline() (_ cause.Passage, isLost bool) {
	for _, passage := range p.Passages {
		if _, level := passage.Heading(); level == 1 && passage.Region == page.Main && passage.Status != survival.Removed {
			return passage, 4*passage.Missing > passage.Length
		}
	}
	return cause.Passage{}, false
}

// Describe names a cause so that it can follow the word "from".
func (p *Page) Describe(c report.Cause) string {
	return phrase.Source(string(c.Kind), c.Method, p.Short(c.URL))
}
