// Package walk goes through a site by its links and its lists, and reads each page once. The crawl and the audit of images share it.
package walk

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"regexp"
	"slices"

	"github.com/unscripted-project/unscripted/analyzer/internal/address"
	"github.com/unscripted-project/unscripted/analyzer/internal/evidence"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/topic"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/fetch"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/outcome"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/tour"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// MaxSitemaps is how many files of them are read.
const MaxSitemaps = 20

// A Plan says what to read, and how. T is what the caller keeps of a page.
type Plan[T any] struct {
	// Only, if set, are the pages to read. No link or list is then followed.
	Only []*url.URL
	// MaxBeyondFiles, if set, is how many pages of a folder's site may be read besides one for each HTML file.
	MaxBeyondFiles int
	// Visit takes a turn on the tour, and fetches a page with the request. Its error ends the walk.
	Visit func(context.Context, *url.URL, fetch.Request) (Visit[T], error)
	// Lists reads the site's lists of pages, after the first page. add reports whether there was room.
	Lists func(ctx context.Context, first Visit[T], add func(*url.URL) bool) ([]report.Sitemap, error)
}

// A Visit is what came of asking for a page.
type Visit[T any] struct {
	Kept     T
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

// errElsewhere stops a redirect to a page that has been read, or to another site.
var errElsewhere = errors.New("it redirects to a page that is not read here")

type walker[T any] struct {
	*tour.Tour
	plan     Plan[T]
	frontier *frontier
	files    folderFiles
	pages    []Page[T]
	sitemaps []report.Sitemap
	moved    []report.Move
	// refused counts the pages that may not be requested.
	refused int
	// private holds, by key, the links that are never followed.
	private map[string]*url.URL
	// beyond holds the parts of the site that a folder or a preview does not stand in for.
	beyond map[string]bool
}

// Run returns what it has read, also with an error.
func Run[T any](ctx context.Context, t *tour.Tour, plan Plan[T]) (Result[T], error) {
	w := &walker[T]{Tour: t, plan: plan, frontier: newFrontier(t.Start), private: map[string]*url.URL{}, beyond: map[string]bool{}}
	err := w.begin(ctx)
	for err == nil {
		// Links come first, so that a file is read at the address by which the site knows it.
		n := w.frontier.next()
		if n == nil {
			n = w.files.next(w.frontier)
		}
		if n == nil {
			break
		}
		if w.passOver(ctx, n) {
			n.taken = true
		} else {
			_, err = w.visit(ctx, n)
		}
	}
	if errors.Is(err, tour.ErrNoMorePages) {
		return w.result(true), nil
	}
	return w.result(false), err
}

// begin queues the listed pages, or else reads the first page, which shows where the site is, and then the site's lists.
func (w *walker[T]) begin(ctx context.Context) (err error) {
	if w.plan.Only != nil {
		for _, u := range w.plan.Only {
			w.frontier.addExactly(u)
		}
		return nil
	}
	w.files, err = listFiles(w.Folder())
	if err != nil {
		return err
	}
	first, err := w.visit(ctx, w.frontier.add(w.Start, nil))
	if err != nil || len(w.pages) == 0 {
		return err
	}
	w.sitemaps, err = w.plan.Lists(ctx, first, w.addListed)
	return err
}

// isWithin reports whether u is to be read, and notes a part of the site that cannot be.
func (w *walker[T]) isWithin(u *url.URL) bool {
	const mostNoted = 100
	if w.OnSite(u) && !w.Covers(u) && len(w.beyond) < mostNoted {
		part := weburl.Origin(u)
		if part == weburl.Origin(w.Start) {
			part = u.EscapedPath()
		}
		w.beyond[part] = true
	}
	return w.OnSite(u) && w.Covers(u)
}

func (w *walker[T]) addListed(u *url.URL) bool {
	if len(w.frontier.nodes) >= MaxAddresses/2 {
		return false
	}
	if topic.IsFile(u) || !w.isWithin(u) {
		return true
	}
	if n := w.frontier.add(u, nil); n != nil {
		n.InSitemap = true
	}
	return true
}

// passOver counts and leaves out a page of an endless series, and a refused one once the report has enough of those.
func (w *walker[T]) passOver(ctx context.Context, n *Node) bool {
	switch {
	case w.files.isUnread(n.URL):
		return false
	case w.frontier.repeats.leadsNowhere(n):
		w.frontier.skipped++
		return true
	case w.plan.MaxBeyondFiles > 0 && len(w.pages)-len(w.files.read) >= w.plan.MaxBeyondFiles:
		w.frontier.overflow++
		return true
	case w.Permit(ctx, n.URL) == nil || ctx.Err() != nil:
		return false
	}
	w.refused++
	return w.refused > w.MaxPages
}

func (w *walker[T]) visit(ctx context.Context, n *Node) (Visit[T], error) {
	known := max(len(w.frontier.nodes), len(w.files.waiting))
	w.Progress(n.URL.String(), len(w.pages), min(w.MaxPages, known))
	v, err := w.plan.Visit(ctx, n.URL, w.requestFor(n))
	if err != nil {
		return v, err
	}
	n.taken = true
	asked, end := n.URL, v.Response.URL
	if len(w.pages) == 0 && w.plan.Only == nil && v.Outcome == report.Analyzed {
		w.Start, w.frontier.home = end, address.Host(end)
	}
	if address.Key(end) != address.Key(n.URL) && w.OnSite(end) {
		n = w.afterRedirect(n, end)
	}
	if errors.Is(v.FetchErr, errElsewhere) {
		w.moved = append(w.moved, report.Move{URL: asked.String(), To: end.String()})
		return v, nil
	}
	w.pages = append(w.pages, Page[T]{Node: n, Kept: v.Kept})
	w.files.markRead(n.URL)
	if v.Text != nil {
		w.frontier.repeats.note(n, v.Text)
	}
	if v.Served != nil && w.plan.Only == nil {
		n.served, n.scripted = w.follow(servedLinks(v.Served), n), w.follow(v.ScriptedLinks, n)
	}
	return v, nil
}

// afterRedirect returns the node of the address at which a page ended.
func (w *walker[T]) afterRedirect(from *Node, end *url.URL) *Node {
	to := w.frontier.add(end, nil)
	if to == nil {
		return from
	}
	to.taken = true
	to.FoundOn = cmp.Or(to.FoundOn, from.FoundOn)
	to.InSitemap = to.InSitemap || from.InSitemap
	from.served = []*Node{to}
	return to
}

// requestFor keeps a redirect from fetching a page again, or from leaving the site. The first page may move anywhere.
func (w *walker[T]) requestFor(n *Node) fetch.Request {
	request := outcome.PageRequest(n.URL)
	refuseSignIn := request.CheckRedirect
	staysOnSite := w.plan.Only == nil && len(w.pages) > 0
	request.CheckRedirect = func(to *url.URL) error {
		known := w.frontier.nodes[address.Key(to)]
		if known != nil && known.taken || staysOnSite && !w.isWithin(to) {
			return errElsewhere
		}
		return refuseSignIn(to)
	}
	return request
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

func (w *walker[T]) follow(links []page.Link, from *Node) (nodes []*Node) {
	const mostPrivate = 1000
	seen := map[*Node]bool{}
	for _, link := range links {
		if topic.IsFile(link.URL) || !w.isWithin(link.URL) {
			continue
		}
		if key := address.Key(link.URL); w.frontier.nodes[key] == nil && topic.IsPrivate(link) {
			if len(w.private) < mostPrivate {
				w.private[key] = link.URL
			}
		} else if to := w.frontier.add(link.URL, from); to != nil && !seen[to] {
			seen[to] = true
			to.isLinkedFromNews = to.isLinkedFromNews || !from.isRepeat
			nodes = append(nodes, to)
		}
	}
	return nodes
}
