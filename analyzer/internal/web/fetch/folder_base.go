package fetch

import (
	"io"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
)

// findBase returns the path under which the folder stands, without its final slash: "/docs" for a build that was made for /docs/.
// The references of its index page tell. Where they do not, an address that ends in a slash and has no page is the folder's own.
func (f *Folder) findBase(isURLGiven bool) string {
	assets, links := f.indexReferences()
	base := f.baseOf(assets)
	_, isAtRoot := f.findBelow("", f.url.Path)
	switch {
	case base != "" && (!isURLGiven || strings.HasPrefix(f.url.Path+"/", base+"/")):
		return base
	case isAtRoot || slices.ContainsFunc(assets, f.isAtRoot):
		return ""
	}
	if base := f.baseOf(links); base != "" && strings.HasPrefix(f.url.Path+"/", base+"/") {
		return base
	}
	if slices.ContainsFunc(links, f.isAtRoot) || !strings.HasSuffix(f.url.Path, "/") {
		return ""
	}
	return strings.TrimSuffix(f.url.Path, "/")
}

func (f *Folder) isAtRoot(urlPath string) bool {
	_, found := f.findBelow("", urlPath)
	return found && urlPath != "/"
}

// baseOf returns the shortest start of a path without which it names a file, unless some path names one as it is.
func (f *Folder) baseOf(paths []string) string {
	if slices.ContainsFunc(paths, f.isAtRoot) {
		return ""
	}
	for _, urlPath := range paths {
		for end := 1; end < len(urlPath)-1; end++ {
			if urlPath[end] == '/' && f.isAtRoot(urlPath[end:]) {
				return urlPath[:end]
			}
		}
	}
	return ""
}

// indexReferences returns the paths that the index page gives from the site's root: of its scripts and styles, and of its links.
func (f *Folder) indexReferences() (assets, links []string) {
	const most, longest = 50, 1 << 20
	index, err := f.root.Open("index.html")
	if err != nil {
		return nil, nil
	}
	defer index.Close()
	tags := html.NewTokenizer(io.LimitReader(index, longest))
	for tags.Next() != html.ErrorToken {
		token := tags.Token()
		n := &html.Node{Attr: token.Attr}
		u, err := url.Parse(page.Attr(n, "src") + page.Attr(n, "href"))
		if err != nil || !strings.HasPrefix(u.Path, "/") || u.Host != "" && u.Host != f.url.Host {
			continue
		}
		isAsset := token.Data == "script" || token.Data == "link" && strings.Contains(page.Attr(n, "rel"), "stylesheet")
		if isAsset && len(assets) < most {
			assets = append(assets, u.Path)
		} else if token.Data == "a" && len(links) < most {
			links = append(links, u.Path)
		}
	}
	return assets, links
}
