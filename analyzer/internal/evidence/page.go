// Package evidence is what was gathered from a site, as plain data. All that follows is a function of it.
package evidence

import (
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/topic"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/render/snapshot"
)

// MaxPageBytes is how much of a page is read.
const MaxPageBytes = 15_000_000

// A Question is what the user asked about a page.
type Question struct {
	URL *url.URL
	// From is the folder or the recording that stands in for the site, or "". Recorded is set for the latter.
	From                 string
	Recorded             *report.Recorded
	Device               string
	NoRender, Screenshot bool
	Expect               []string
	// At is the time of asking, which decides the vendors' rules that hold.
	At time.Time
	// Book is told of each sentence that is made for the report.
	*message.Book
	// Bot is who asks.
	Bot report.Bot
}

// IsOnDisk reports whether a folder stands in for the site, whose answers then say nothing of its server.
func (q Question) IsOnDisk() bool { return q.From != "" && q.Recorded == nil }

// A Page is all that an analysis learns from outside.
type Page struct {
	Question
	Response *Response
	Outcome  report.Outcome
	// Reason explains any outcome but Analyzed.
	Reason string
	// Robots holds the robots.txt of every origin that was asked, by origin.
	Robots map[string]Robots

	// Served is nil if the page was not read, or if ParseFailure says that it could not be.
	Served       *page.Document
	ParseFailure string
	// Snapshot and Shown, its reading, are nil if the page was not rendered, or if RenderFailure says that it could not be.
	Snapshot      *snapshot.Snapshot
	Shown         *page.Document
	RenderFailure string
	// Crawled is the page as a rendering crawler gets it. It is Shown itself if a visitor gets no more.
	Crawled *page.Document

	Related []Related
}

// Related is a linked page that says who is behind the site.
type Related struct {
	report.Related
	Topic topic.Topic
	// Document is nil unless the page was read.
	Document *page.Document
}

// KindName names the kind of page, for a sentence that has the word "page" itself.
func (r Related) KindName() message.Message {
	switch r.Kind {
	case "contact":
		return message.New("read.kind.contact", "contact")
	case "legal":
		return message.New("read.kind.legal", "legal")
	}
	return message.New("read.kind.about", "about")
}

// Hops returns the URLs that a crawler must be allowed to reach the page: each redirect, and the page's own.
func (p *Page) Hops() (urls []*url.URL) {
	for _, hop := range p.Response.Redirects {
		urls = append(urls, hop.URL)
	}
	return append(urls, p.Response.URL)
}

// Exchanges returns the requests that the page made in the browser.
func (p *Page) Exchanges() []snapshot.Exchange {
	if p.Snapshot == nil {
		return nil
	}
	return p.Snapshot.Exchanges
}

// HasMoved reports whether the browser ended on another document than the one that was fetched.
func (p *Page) HasMoved() bool {
	return slices.ContainsFunc(p.Exchanges(), func(e snapshot.Exchange) bool {
		return e.Kind == snapshot.Document && e.Failure == "" && e.Status < http.StatusMultipleChoices
	})
}

// RobotsURL returns the address of the robots.txt that governs the page.
func (p *Page) RobotsURL() string { return weburl.Origin(p.Response.URL) + "/robots.txt" }

// Short writes an address on the page's own host as its path alone.
func (p *Page) Short(address string) string { return phrase.Short(address, p.Response.URL.String()) }
