package walk

import (
	"maps"
	"net/url"
	"slices"

	"github.com/unscripted-project/unscripted/analyzer/report"
)

// A Result is what a walk read, and what it left out.
type Result[T any] struct {
	// Start is where the first page ended.
	Start    *url.URL
	Pages    []Page[T]
	Sitemaps []report.Sitemap
	// Moved are the addresses that redirect to a page which was read under another, or off the site.
	Moved []report.Move
	// Listed are the addresses that the site's lists name, read or not.
	Listed []*Node
	// Recalled counts the pages that came from the journal.
	Recalled int
	LeftOut
}

// A Page is one that was asked for.
type Page[T any] struct {
	*Node
	Kept T
	// OnlyByScript reports that no chain of served links leads to it from the first page, but one with scripted links does.
	OnlyByScript bool
}

// LeftOut is what was found and is not among the pages.
type LeftOut struct {
	// IsFull reports that MaxPages ended the walk.
	IsFull   bool
	MaxPages int
	// Unread still waited at the end. Skipped led into endless series, Overflow were too many to keep,
	// and Refused may not be requested.
	Unread, Skipped, Overflow, Refused int
	// Private holds the paths of links that look like a sign-in, account, cart or search page.
	Private []string
	// Beyond holds the other hosts and paths of the site that a folder or a preview links to.
	Beyond []string
	// HostFiles are a folder's error pages and the like.
	HostFiles []string
}

func (w *walker[T]) result(isFull bool) Result[T] {
	r := Result[T]{
		Start: w.Start, Pages: w.pages, Sitemaps: w.sitemaps, Moved: w.moved, Recalled: int(w.recalled.Load()),
		IsFull: isFull, MaxPages: w.MaxPages,
		Unread: w.frontier.waiting() + w.files.unread(w.frontier), Skipped: len(w.frontier.skipped), Overflow: w.frontier.overflow,
		Refused: max(0, w.refused-w.MaxPages), Beyond: slices.Sorted(maps.Keys(w.beyond)),
		HostFiles: slices.DeleteFunc(w.files.ofHost, func(name string) bool { return w.files.read[name] }),
	}
	for _, key := range slices.Sorted(maps.Keys(w.frontier.nodes)) {
		if n := w.frontier.nodes[key]; n.InSitemap {
			r.Listed = append(r.Listed, n)
		}
	}
	for key, u := range w.private {
		if w.frontier.nodes[key] == nil && !w.files.read[w.files.at(u)] {
			r.Private = append(r.Private, u.EscapedPath())
		}
	}
	r.Private = slices.Compact(slices.Sorted(slices.Values(r.Private)))
	if len(r.Pages) > 0 {
		served, scripted := reachable(r.Pages[0].Node, false), reachable(r.Pages[0].Node, true)
		for i, p := range r.Pages {
			r.Pages[i].OnlyByScript = scripted[p.Node] && !served[p.Node]
		}
	}
	return r
}

// reachable returns the nodes to which links lead from the first.
func reachable(first *Node, withScripts bool) map[*Node]bool {
	reached := map[*Node]bool{first: true}
	for queue := []*Node{first}; len(queue) > 0; queue = queue[1:] {
		links := queue[0].served
		if withScripts {
			links = slices.Concat(links, queue[0].scripted)
		}
		for _, to := range links {
			if !reached[to] {
				reached[to], queue = true, append(queue, to)
			}
		}
	}
	return reached
}
