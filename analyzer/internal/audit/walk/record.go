package walk

import (
	"errors"
	"net/url"
	"regexp"
	"slices"

	"github.com/unscripted-project/unscripted/analyzer/internal/evidence"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/topic"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// A Visit is what came of asking for a page.
type Visit[T any] struct {
	Kept T
	// Messages are those of the sentences in Kept. The tour's book takes them in, so that equal ones are held once.
	Messages message.Messages
	Response *evidence.Response
	Outcome  report.Outcome
	FetchErr error
	// Served is nil if the page was not read.
	Served *page.Document
	// ScriptedLinks are those that a browser finds.
	ScriptedLinks []page.Link
	// Text, if set, is the side by which an endless series is recognised.
	Text *page.Document
}

// A record is all that the walk needs of a visit. A journal keeps it as JSON.
type record[T any] struct {
	Kept    T
	Outcome report.Outcome
	// IsElsewhere reports a redirect that was not followed.
	IsElsewhere bool `json:",omitzero"`
	// Text is nil if the visit gave none.
	Text []passageMark `json:",omitzero"`

	end              *url.URL
	served, scripted []link
}

type link struct {
	url *url.URL
	// isPrivate reports that it looks like the way to a sign-in, account, cart or search page.
	isPrivate bool
}

// recordOf keeps the links that lead to pages of the site at which the visit ended.
func recordOf[T any](v Visit[T]) *record[T] {
	r := &record[T]{Kept: v.Kept, Outcome: v.Outcome, IsElsewhere: errors.Is(v.FetchErr, errElsewhere), end: v.Response.URL}
	if v.Text != nil {
		r.Text = marksOf(v.Text)
	}
	site := weburl.Site(r.end)
	onSite := func(found []page.Link) (links []link) {
		for _, l := range found {
			if (l.URL.Host == r.end.Host || weburl.Site(l.URL) == site) && !topic.IsFile(l.URL) {
				links = append(links, link{l.URL, topic.IsPrivate(l)})
			}
		}
		return links
	}
	if v.Served != nil {
		r.served, r.scripted = onSite(servedLinks(v.Served)), onSite(v.ScriptedLinks)
	}
	return r
}

var refreshTarget = regexp.MustCompile(`(?i)^[\d. ]*[;, ] *(?:url *= *)?['"]?([^'"]+)`)

// servedLinks counts a meta refresh as a link.
func servedLinks(served *page.Document) []page.Link {
	links := slices.Clip(served.Links)
	for _, content := range served.Metas["refresh"] {
		if match := refreshTarget.FindStringSubmatch(content); match != nil {
			if to, err := weburl.Resolve(served.URL, match[1]); err == nil {
				links = append(links, page.Link{URL: to})
			}
		}
	}
	return links
}
