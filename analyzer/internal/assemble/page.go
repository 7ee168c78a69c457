// Package assemble makes a page's report, once, from what was concluded. It decides nothing.
package assemble

import (
	"slices"

	"github.com/unscripted-project/unscripted/analyzer/internal/evidence"
	"github.com/unscripted-project/unscripted/analyzer/internal/judge"
	"github.com/unscripted-project/unscripted/analyzer/internal/judge/compare"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/platform"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// Page returns the report, without its version and times.
func Page(r *judge.Result) *report.Page {
	p := &report.Page{
		SchemaVersion: report.SchemaVersion, Kind: "page", Bot: r.Bot,
		URL: r.URL.String(), FinalURL: r.Response.URL.String(), From: r.From, Recorded: r.Recorded,
		HTTPStatus: r.Response.Status, Outcome: r.Outcome, Reason: r.Reason,
		Render: r.Render, Survival: r.Survival, Expected: r.Expected, Causes: r.Losses,
		Robots: robotsOf(r.Facts.Page), Crawlers: r.Crawlers, Identity: Identity(r.Identity),
		Passages: passagesOf(r.Page), Screenshot: screenshotOf(r.Page), NotChecked: slices.Concat(r.Unread, r.Unchecked),
	}
	for _, hop := range r.Response.Redirects {
		p.Redirects = append(p.Redirects, report.Redirect{URL: hop.URL.String(), Status: hop.Status})
	}
	if cdn, found := platform.CDNOf(r.Response.Header); found {
		p.CDN = cdn.Name
	}
	for _, assessment := range r.Engines {
		p.Engines = append(p.Engines, assessment.Engine)
	}
	for _, finding := range r.Findings {
		p.Findings = append(p.Findings, finding.Finding)
	}
	for _, detected := range r.Platforms {
		p.Platforms = append(p.Platforms, detected.Name)
	}
	for _, related := range r.Related {
		p.Related = append(p.Related, related.Related)
	}
	for _, link := range r.ScriptedLinks {
		p.ScriptedLinks = append(p.ScriptedLinks, report.Link{URL: page.Destination(link.URL), Text: link.Text})
	}
	if r.Raw != nil {
		p.Raw = fieldsOf(r.Raw.Document, r.Response.Header)
		p.StructuredData = append(markupOf(r.Raw.Items, true), markupOf(r.AddedItems, false)...)
	}
	if r.Rendered != nil {
		p.Rendered = fieldsOf(r.Rendered.Document, nil)
		if r.Screenshot && p.Screenshot == nil {
			p.NotChecked = append(p.NotChecked, r.Say(message.New("render.no-screenshot", "the browser gave no screenshot in time")))
		}
	}
	return p
}

func robotsOf(p *evidence.Page) report.Robots {
	answer := p.Robots[weburl.Origin(p.Response.URL)]
	result := report.Robots{URL: p.RobotsURL(), Status: answer.Status}
	for _, name := range []string{"Content-Signal", "Content-Usage"} {
		for _, value := range p.Response.Header.Values(name) {
			result.Signals = append(result.Signals, name+": "+value)
		}
	}
	if answer.File != nil {
		result.Signals = append(result.Signals, answer.Signals...)
	}
	return result
}

func passagesOf(p *compare.Page) (passages []report.Passage) {
	if p.Raw != nil && p.Rendered == nil {
		for _, served := range p.Raw.Passages {
			passages = append(passages, report.Passage{Text: served.Text, Region: report.Region(served.Region.String()), Status: report.Served})
		}
	}
	for _, compared := range p.Passages {
		passage := report.Passage{
			Text: compared.Text, Region: report.Region(compared.Region.String()), Status: report.PassageStatus(compared.Status.String()),
			MissingChars: compared.Missing, ServedText: compared.Original, UncrawledChars: compared.Uncrawled,
			Heading: compared.Under, Selector: compared.Selector,
		}
		if compared.Cause.Kind != "" {
			passage.Cause, passage.Needs = new(compared.Cause), compared.Needs
		}
		passages = append(passages, passage)
	}
	return passages
}

func screenshotOf(p *compare.Page) *report.Screenshot {
	if p.Snapshot == nil || p.Snapshot.Screenshot == nil {
		return nil
	}
	shot := p.Snapshot.Screenshot
	marked := &report.Screenshot{JPEG: shot.JPEG, Width: shot.Size.X, Height: shot.Size.Y}
	for i, passage := range p.Passages {
		if place, isShown := shot.Places[passage.Place]; isShown && passage.IsLost() {
			marked.Marks = append(marked.Marks, report.Mark{Passage: i, X: place.Min.X, Y: place.Min.Y, Width: place.Dx(), Height: place.Dy()})
		}
	}
	return marked
}
