// Package read turns a page's evidence into facts: its structured data, who is behind it, and what it is built with.
// Neither it nor the packages below it do any I/O.
package read

import (
	"cmp"
	"fmt"
	"slices"

	"golang.org/x/net/html"

	"github.com/unscripted-project/unscripted/analyzer/internal/evidence"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/identity"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/markup"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/platform"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/topic"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/wall"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/render/snapshot"
)

// Facts are what a page says.
type Facts struct {
	*evidence.Page
	// Raw is nil if the page was not read, and Rendered if it was not rendered.
	Raw, Rendered *Side
	// AddedItems is the structured data that only the rendered page has.
	AddedItems []markup.Item
	Identity   identity.Identity
	Platforms  []platform.Platform
	// Unread says what could not be read, and why.
	Unread []string
}

// A Side is the served or the rendered page.
type Side struct {
	*page.Document
	Items    []markup.Item
	Problems []markup.Problem
	Wall     wall.Wall
}

// IsThin reports whether a side has less main text than a sentence or two.
func (s *Side) IsThin() bool { return s.MainLength() < 100 }

// Fullest returns the rendered side, or else the raw one.
func (f *Facts) Fullest() *Side { return cmp.Or(f.Rendered, f.Raw) }

// Page reads what was gathered.
func Page(gathered *evidence.Page) *Facts {
	f := &Facts{Page: gathered}
	if f.Recorded != nil && f.Recorded.ByBrowser {
		f.Unread = append(f.Unread, f.Say(message.New("read.by-browser",
			"a browser fetched this page, so whether the site serves crawlers the same was not checked")))
	}
	if f.Served == nil {
		return f
	}
	f.Raw = &Side{Document: f.Served, Wall: wall.In(f.Served, f.URL)}
	if f.Shown != nil {
		f.Rendered = &Side{Document: f.Shown, Wall: wall.In(f.Shown, f.URL)}
	}
	f.readPlatforms()
	f.attempt(message.New("read.part.markup", "structured data"), f.readMarkup)
	f.attempt(message.New("read.part.identity", "contact details"), f.readIdentity)
	return f
}

// attempt keeps a fault in reading one part of a page from losing the report.
func (f *Facts) attempt(part message.Message, read func()) {
	defer func() {
		if fault := recover(); fault != nil {
			f.Unread = append(f.Unread, f.Say(message.New("read.fault", "{part} could not be read, by a fault of this program: {fault}").
				Part("part", part).Text("fault", fmt.Sprint(fault))))
		}
	}()
	read()
}

func (f *Facts) readPlatforms() {
	roots := []*html.Node{f.Raw.Root}
	if f.Rendered != nil {
		roots = append(roots, f.Rendered.Root)
	}
	var scripts [][]byte
	for _, exchange := range f.Exchanges() {
		if exchange.Kind == snapshot.Script && weburl.OnSite(f.Response.URL, exchange.URL) {
			scripts = append(scripts, exchange.Body)
		}
	}
	f.Platforms = platform.Detect(roots, scripts)
}

func (f *Facts) readMarkup() {
	f.Raw.Items, f.Raw.Problems = markup.Read(f.Raw.Root, f.Raw.URL)
	if f.Rendered != nil {
		f.Rendered.Items, f.Rendered.Problems = markup.Read(f.Rendered.Root, f.Rendered.URL)
		f.AddedItems = markup.Added(f.Raw.Items, f.Rendered.Items)
	}
	for _, problem := range f.Fullest().Problems {
		if problem.Kind == markup.Truncated {
			f.Unread = append(f.Unread, f.Say(problem.Summary()))
		}
	}
}

func (f *Facts) readIdentity() {
	side := f.Fullest()
	sources := []identity.Source{{URL: side.URL, Root: side.Root, Passages: side.Passages, Items: side.Items}}
	// The page may itself be the one that says who is behind the site.
	if about, found := topic.Of(page.Link{URL: side.URL, Text: side.Title}); found && slices.Contains(topic.OfPublisher, about) {
		sources[0].Topic = about
	}
	for _, related := range f.Related {
		if related.Status == report.RelatedNotChecked {
			f.Unread = append(f.Unread, f.Say(message.New("read.related.unread", "the {kind} page was not read: {reason}").
				Part("kind", related.KindName()).Part("reason", f.Said(related.Reason))))
		}
		if related.Document != nil {
			sources = append(sources, identity.SourceOf(related.Document, related.Topic))
		}
	}
	f.Identity = identity.Extract(sources)
}
