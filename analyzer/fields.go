package analyzer

import (
	"maps"
	"net/http"
	"net/url"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/judge/engine"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

func fieldsOf(document *page.Document, header http.Header) *report.Fields {
	fields := &report.Fields{
		Title: document.Title, Description: document.Meta("description"), Canonical: document.Canonical,
		Lang: document.Lang, Links: len(destinations(document)), Prices: document.Prices(),
	}
	for _, name := range engine.MetaNames(document) {
		for _, content := range document.Metas[name] {
			fields.Robots = append(fields.Robots, name+": "+content)
		}
	}
	for _, value := range header.Values("X-Robots-Tag") {
		fields.Robots = append(fields.Robots, "X-Robots-Tag: "+value)
	}
	// Streamed HTML keeps its headings in hidden blocks, so those count if the main text has none.
	for _, regions := range [][]page.Region{{page.Main}, {page.Navigation, page.Hidden}} {
		outline, isFirst := document.Outline(regions...), fields.Outline == nil
		for _, heading := range outline {
			if heading.Level == 1 && fields.H1 == "" {
				fields.H1 = heading.Text
			}
			if isFirst {
				fields.Outline = append(fields.Outline, report.Heading(heading))
			}
		}
	}
	for _, alternate := range document.Alternates {
		fields.Hreflang = append(fields.Hreflang, report.Alternate(alternate))
	}
	return fields
}

// destination drops a fragment, unless it is the route of an application.
func destination(u *url.URL) string {
	if strings.HasPrefix(u.Fragment, "/") || strings.HasPrefix(u.Fragment, "!") {
		address, _, _ := strings.Cut(u.String(), "?id=")
		return address
	}
	address, _, _ := strings.Cut(u.String(), "#")
	return address
}

// destinations returns the other pages that a document links to.
func destinations(document *page.Document) map[string]bool {
	addresses := map[string]bool{}
	for _, link := range document.Links {
		addresses[destination(link.URL)] = true
	}
	delete(addresses, destination(document.URL))
	return addresses
}

// scriptedLinks leaves out a served link to which a script has only added a query, as trackers do.
func scriptedLinks(raw, rendered *page.Document) (links []report.Link) {
	known := destinations(raw)
	served := maps.Clone(known)
	known[destination(rendered.URL)] = true
	for _, link := range rendered.Links {
		address := destination(link.URL)
		if bare, _, _ := strings.Cut(address, "?"); !known[address] && !served[bare] {
			known[address], links = true, append(links, report.Link{URL: address, Text: link.Text})
		}
	}
	return links
}
