package images

import (
	"context"
	"net/url"
	"strings"

	"golang.org/x/net/html"

	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/message"
)

// collect notes the pictures that a page shows, and what it says of them.
func (a *auditor) collect(ctx context.Context, document *page.Document) {
	base, at := page.Base(document.Root, document.URL), document.URL.String()
	captions := map[*html.Node]caption{}
	sheets := map[string]bool{}
	for n := range page.Elements(document.Root) {
		for _, u := range resolveAll(base, picturesIn(n)) {
			if f := a.note(u, at); f != nil {
				f.noteCaption(captionOf(n, base, captions))
			}
		}
		for _, u := range resolveAll(base, stylesheetsIn(n)) {
			a.collectSheet(ctx, u, at, sheets)
		}
	}
	for _, link := range document.Links {
		// A gallery links to its full sizes. A link to another site's picture shows nothing.
		if pictureName.MatchString(link.URL.Path) && isOwn(document.URL, link.URL) {
			a.note(link.URL, at)
		}
	}
	a.collectLicences(document)
}

// note records that a page shows a picture. It returns nil past the limit on files.
func (a *auditor) note(u *url.URL, page string) *file {
	f := a.fileAt(u)
	if f == nil {
		a.gaps.add(1, message.New("images.gap-many-files", "mentions of pictures past the limit of {limit} files").Int("limit", maxFiles))
		return nil
	}
	if original := originalOf(f.url); original != nil && f.pages == nil {
		f.original = a.fileAt(original)
	}
	if len(f.pages) == 0 || f.pages[len(f.pages)-1] != page {
		f.pages = append(f.pages, page)
	}
	return f
}

func (a *auditor) fileAt(u *url.URL) *file {
	u = weburl.WithoutFragment(u)
	if a.byURL[u.String()] == nil && len(a.files) < maxFiles {
		f := &file{url: u}
		a.byURL[u.String()], a.files = f, append(a.files, f)
	}
	return a.byURL[u.String()]
}

func isOwn(site, u *url.URL) bool {
	return weburl.Site(u) == weburl.Site(site) || known().Storage.serve(u)
}

func resolveAll(base *url.URL, references []string) (urls []*url.URL) {
	const longest = 2048
	for _, reference := range references {
		// These would be the page itself, or a script's template.
		reference = strings.TrimSpace(reference)
		if reference == "" || reference[0] == '#' || len(reference) > longest ||
			strings.Contains(reference, "{{") || strings.Contains(reference, "${") {
			continue
		}
		if u, err := weburl.Resolve(base, reference); err == nil {
			urls = append(urls, u)
		}
	}
	return urls
}
