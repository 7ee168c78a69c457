package fetch

import (
	"io"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
)

// A Start says what the URL of a folder is.
type Start int

// The starts.
const (
	// AnyPage must be in the folder, so that a page which a build has lost is not taken for the folder's base.
	AnyPage Start = iota
	// FirstPage may be the folder's own address.
	FirstPage
)

// findBase returns the path under which the folder stands, without its final slash: "/docs" for a build that was made for /docs/.
// The references of its index page tell, or else the URL.
func (f *Folder) findBase(start Start) string {
	assets, links := f.indexReferences()
	_, isAtRoot := f.findBelow("", f.url.Path)
	fits := func(base string) bool { return base != "" && strings.HasPrefix(f.url.Path+"/", base+"/") }
	switch {
	case fits(f.baseOf(assets)):
		return f.baseOf(assets)
	case isAtRoot || slices.ContainsFunc(slices.Concat(assets, links), f.isAtRoot):
		return ""
	case fits(f.baseOf(links)):
		return f.baseOf(links)
	case start == FirstPage && strings.HasSuffix(f.url.Path, "/"):
		return strings.TrimSuffix(f.url.Path, "/")
	}
	return f.baseOf([]string{f.url.Path})
}

// guessBase is findBase without a URL. One reference is not enough, since it may be broken.
func (f *Folder) guessBase() string {
	references := slices.Concat(f.indexReferences())
	base, found := f.baseOf(references), 0
	for _, urlPath := range references {
		if _, isFound := f.findBelow(base, urlPath); isFound {
			found++
		}
	}
	if found < 2 {
		return ""
	}
	return base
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
