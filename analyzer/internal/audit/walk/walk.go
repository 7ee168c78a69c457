// Package walk goes through a site by its links and its lists, and reads each page once. The crawl and the audit of images share it.
package walk

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/unscripted-project/unscripted/analyzer/internal/address"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/topic"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/fetch"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/tour"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/message"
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
	// Visit takes a turn on the tour, and fetches a page with the request. The page has been counted. An error ends the walk.
	Visit func(context.Context, *url.URL, fetch.Request) (Visit[T], error)
	// Parallel is how many calls of Visit may run at once. 0 means one.
	Parallel int
	// Lists reads the site's lists of pages, after the first page. add reports whether there was room.
	Lists func(ctx context.Context, first T, add func(*url.URL) bool) ([]report.Sitemap, error)
	// Journal, if set, needs a T that JSON can hold.
	Journal *Journal[T]
}

type walker[T any] struct {
	*tour.Tour
	plan     Plan[T]
	frontier *frontier
	files    folderFiles
	pages    []Page[T]
	sitemaps []report.Sitemap
	moved    []report.Move
	// read holds the keys of the addresses whose visits have been taken in. Visits in flight look at it.
	read sync.Map
	// recalled counts the pages that came from the journal.
	recalled atomic.Int64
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
	t.Add(plan.Journal.recallMessages())
	err := w.start(ctx)
	if err == nil {
		err = w.readAll(ctx)
	}
	if errors.Is(err, tour.ErrNoMorePages) {
		return w.result(true), nil
	}
	return w.result(false), err
}

// start queues the listed pages, or else reads the first page, which shows where the site is, and then the site's lists.
func (w *walker[T]) start(ctx context.Context) (err error) {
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
	first, err := w.begin(ctx, w.frontier.add(w.Start, nil))
	if err != nil {
		return err
	}
	w.Progress(w.Start.String(), 0, 0)
	w.perform(ctx, first)
	if err := w.finish(first); err != nil || len(w.pages) == 0 {
		return err
	}
	return w.readLists(ctx, first.record.Kept)
}

func (w *walker[T]) readLists(ctx context.Context, first T) (err error) {
	if earlier := w.plan.Journal.recallLists(); earlier != nil {
		w.sitemaps = earlier.Files
		for _, page := range earlier.Pages {
			if u, err := url.Parse(page); err == nil {
				w.addListed(u)
			}
		}
		return nil
	}
	read := &lists{}
	w.sitemaps, err = w.plan.Lists(ctx, first, func(u *url.URL) bool {
		hasRoom := w.addListed(u)
		if hasRoom && w.plan.Journal != nil {
			read.Pages = append(read.Pages, u.String())
		}
		return hasRoom
	})
	if err != nil || len(w.sitemaps) == 0 { // with none, the site may only have been down
		return err
	}
	read.Files = w.sitemaps
	return w.plan.Journal.keepLists(ctx, read, message.UsedIn(w.Book, &read.Files))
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
	return w.OnSite(u) && w.Covers(u) && w.CheckBounds(u) == nil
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
		w.frontier.skip(address.Key(n.URL))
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

// takeIn adds a visit's page, and queues what it links to.
func (w *walker[T]) takeIn(n *Node, r *record[T]) {
	if len(w.pages) == 0 && w.plan.Only == nil && r.Outcome == report.Analyzed {
		w.Start, w.frontier.home = r.end, address.Host(r.end)
	}
	asked := n
	w.read.Store(address.Key(asked.URL), true)
	if address.Key(r.end) != address.Key(n.URL) && w.isWithin(r.end) {
		n = w.afterRedirect(n, r.end)
	}
	if r.IsElsewhere || n.hasPage {
		if asked != n || r.IsElsewhere {
			w.moved = append(w.moved, report.Move{URL: asked.URL.String(), To: r.end.String()})
		}
		return
	}
	n.taken, n.hasPage = true, true
	w.read.Store(address.Key(n.URL), true)
	w.pages = append(w.pages, Page[T]{Node: n, Kept: r.Kept})
	w.files.markRead(n.URL)
	if w.plan.Only == nil {
		w.frontier.repeats.note(n, r.Text, slices.Concat(r.served, r.scripted))
		n.served, n.scripted = w.follow(r.served, n), w.follow(r.scripted, n)
	}
}

// afterRedirect returns the node of the address at which a page ended.
func (w *walker[T]) afterRedirect(from *Node, end *url.URL) *Node {
	to := w.frontier.add(end, nil)
	if to == nil {
		return from
	}
	to.FoundOn = cmp.Or(to.FoundOn, from.FoundOn)
	to.InSitemap = to.InSitemap || from.InSitemap
	from.served = []*Node{to}
	return to
}

func (w *walker[T]) follow(links []link, from *Node) (nodes []*Node) {
	const mostPrivate = 1000
	seen := map[*Node]bool{}
	for _, link := range links {
		if !w.isWithin(link.url) {
			continue
		}
		if link.isPrivate && w.frontier.nodes[address.Key(link.url)] == nil {
			if len(w.private) < mostPrivate {
				w.private[address.Key(link.url)] = link.url
			}
		} else if to := w.frontier.add(link.url, from); to != nil && !seen[to] {
			seen[to] = true
			to.isLinkedFromNews = to.isLinkedFromNews || !from.isRepeat
			nodes = append(nodes, to)
		}
	}
	return slices.Clip(nodes)
}
