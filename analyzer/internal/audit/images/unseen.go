package images

import (
	"net/http"
	"slices"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/unscripted-project/unscripted/analyzer/internal/audit/walk"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// content is what a page serves between its header and its footer.
type content int

const (
	textOnly content = iota
	withPictures
	// withGap is text beside an empty element, which a script may fill.
	withGap
	leftToScripts
)

func contentOf(document *page.Document) content {
	pictures := countContentPictures(document.Root)
	hasGap := page.Find(document.Root, `script:not([type*="json"])`).Length() > 0 && len(document.EmptyElements()) > 0
	// A gallery has as little text as a shell, and a shell may show a spinner.
	isBare := pictures == 0 || pictures == 1 && hasGap
	switch {
	case isBare && document.IsShell():
		return leftToScripts
	case pictures > 0:
		return withPictures
	case hasGap:
		return withGap
	}
	return textOnly
}

func countContentPictures(parent *html.Node) (count int) {
	for n := range parent.ChildNodes() {
		isFrame := slices.Contains([]atom.Atom{atom.Head, atom.Header, atom.Nav, atom.Footer}, n.DataAtom)
		if n.Type == html.ElementNode && !isFrame {
			count += min(1, len(picturesIn(n))) + countContentPictures(n)
		}
	}
	return count
}

// scriptedPages counts a mere gap only on a site that serves no picture in any page's content. Most pages have an empty element.
func (found Found) scriptedPages() (count int) {
	servesPictures := slices.ContainsFunc(found.Pages, func(p walk.Page[visited]) bool { return p.Kept.content == withPictures })
	for _, p := range found.Pages {
		if p.Kept.content == leftToScripts || p.Kept.content == withGap && !servesPictures {
			count++
		}
	}
	return count
}

// failedPages counts those that may show pictures to a visitor, and showed the bot none.
func (found Found) failedPages() (count int) {
	for _, p := range found.Pages {
		isGone := p.Kept.status == http.StatusNotFound || p.Kept.status == http.StatusGone
		if !p.Kept.wasRead && !isGone && p.Kept.outcome != report.NotHTML && p.Kept.outcome != report.Disallowed {
			count++
		}
	}
	return count
}
