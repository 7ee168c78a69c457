// Package observed holds what is known of one page, for the verdicts and the checks to judge.
package observed

import (
	"net/url"

	"github.com/unscripted-project/unscripted/analyzer/internal/judge/survival"
	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/markup"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/platform"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/fetch"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/render"
)

// A Page is plain data: judging it needs no I/O.
type Page struct {
	// Report has all but its engines and findings.
	Report   *report.Page
	Response *fetch.Response
	// Robots holds the robots.txt of every origin that was asked, by origin.
	Robots map[string]fetch.Robots

	// Raw is nil if the page was not read, and Rendered if it was not rendered.
	Raw, Rendered *Side
	Exchanges     []render.Exchange
	// CutShort reports that a limit of ours ended the render.
	CutShort bool
	// Matches lie behind the report's passages, one for one, if the page was rendered.
	Matches   []survival.Match
	Platforms []platform.Platform
}

// A Side is the served or the rendered page.
type Side struct {
	*page.Document
	Items    []markup.Item
	Problems []markup.Problem
}

// Fullest returns the rendered side, or else the raw one.
func (p *Page) Fullest() *Side {
	if p.Rendered != nil {
		return p.Rendered
	}
	return p.Raw
}

// Route returns the URLs that a crawler must be allowed to reach the page: each redirect, and the page's own.
func (p *Page) Route() (urls []*url.URL) {
	for _, hop := range p.Response.Redirects {
		urls = append(urls, hop.URL)
	}
	return append(urls, p.Response.URL)
}

// Short writes an address on the page's own host as its path alone.
func (p *Page) Short(address string) string { return phrase.Short(address, p.Report.FinalURL) }

// IsThin reports whether a side has less main text than a sentence or two.
func (s *Side) IsThin() bool { return s.MainLength() < 100 }

// LostHeadline returns the index of the page's first H1 if a good part of it is not served.
func (p *Page) LostHeadline() (passage int, lost bool) {
	for i, m := range p.Matches {
		if _, level := m.Heading(); level == 1 && m.Region == page.Main && m.Status != survival.Removed {
			return i, 4*m.Missing > m.Length
		}
	}
	return 0, false
}
