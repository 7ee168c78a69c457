package fetch

import (
	"cmp"
	"fmt"
	"io/fs"
	"mime"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/message"
)

// A Folder answers requests from disk, as a static host would. Nothing outside its directory can be read.
type Folder struct {
	root *os.Root
	url  *url.URL
	// base is the path under which the directory stands, without its final slash.
	base string
	// page is the file that is served as url, when one file was named instead of a directory.
	page string
	// Opened, if set, is told of each file that is served.
	Opened func(fs.FileInfo)
}

// OpenFolder serves a directory at the root of u's origin or under the base path that it was built for, or a file as u itself
// with its neighbours around it. It fails if that leaves no page at u. A nil u is the first page, on localhost.
func OpenFolder(name string, u *url.URL, start Start) (*Folder, error) {
	dir, err := filepath.EvalSymlinks(name)
	if err != nil {
		return nil, err
	}
	folder := &Folder{url: cmp.Or(u, &url.URL{Scheme: "http", Host: "localhost", Path: "/"})}
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		dir, folder.page = filepath.Dir(dir), filepath.Base(dir)
	}
	folder.root, err = os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	if folder.page == "" && u == nil {
		folder.base = folder.guessBase()
		folder.url.Path = folder.base + "/"
	} else if folder.page == "" {
		folder.base = folder.findBase(start)
	}
	file, found := folder.find(folder.url.Path)
	if !found {
		err = fmt.Errorf("%s has no page for %s; to serve one file as that URL, name the file", name, folder.url.Path)
	} else if opened, openErr := folder.root.Open(file); openErr != nil {
		err = openErr
	} else {
		opened.Close()
		return folder, nil
	}
	folder.Close()
	return nil, err
}

// URL returns the address of the first page.
func (f *Folder) URL() *url.URL { return f.url }

// Base returns the path under which the folder stands, without its final slash.
func (f *Folder) Base() string { return f.base }

func (f *Folder) covers(u *url.URL) bool {
	return weburl.Origin(u) == weburl.Origin(f.url) && strings.HasPrefix(u.Path+"/", f.base+"/")
}

// Close releases the directory.
func (f *Folder) Close() { f.root.Close() }

// RoundTrip implements [http.RoundTripper].
func (f *Folder) RoundTrip(req *http.Request) (*http.Response, error) {
	if weburl.Origin(req.URL) != weburl.Origin(f.url) {
		return nil, NewError(Unreachable, message.New("fetch.folder", "a build folder is read with no network"))
	}
	resp := &http.Response{StatusCode: http.StatusNotFound, Header: http.Header{}, Body: http.NoBody, Request: req}
	name, found := f.find(req.URL.Path)
	if !found {
		return resp, nil
	}
	isPage := name == f.page && req.URL.Path == f.url.Path
	if !isPage && path.Base(name) == "index.html" && !strings.HasSuffix(req.URL.Path, "/") && path.Base(req.URL.Path) != "index.html" {
		// Relative links in a directory's index need the final slash.
		resp.StatusCode = http.StatusMovedPermanently
		resp.Header.Set("Location", (&url.URL{Path: req.URL.Path + "/", RawQuery: req.URL.RawQuery}).String())
		return resp, nil
	}
	file, err := f.root.Open(name)
	if err != nil {
		return nil, err
	}
	if info, err := file.Stat(); err == nil && f.Opened != nil {
		f.Opened(info)
	}
	resp.StatusCode, resp.Body = http.StatusOK, file
	// The charset is dropped: only the file knows its own. A saved page may have any extension.
	mediaType, _, _ := strings.Cut(mime.TypeByExtension(path.Ext(name)), ";")
	if mediaType != "" && (!isPage || mediaType == "text/html") {
		resp.Header.Set("Content-Type", mediaType)
	}
	return resp, nil
}

// find returns the file that answers a URL's path.
func (f *Folder) find(urlPath string) (name string, found bool) { return f.findBelow(f.base, urlPath) }

func (f *Folder) findBelow(base, urlPath string) (name string, found bool) {
	if !strings.HasPrefix(urlPath+"/", base+"/") {
		return "", false
	}
	urlPath = urlPath[len(base):]
	candidates := []string{urlPath, urlPath + "/index.html", strings.TrimSuffix(urlPath, "/") + ".html"}
	if f.page != "" {
		pageDir, _ := path.Split(f.url.Path)
		if urlPath == f.url.Path {
			candidates = []string{f.page}
		} else if beside, ok := strings.CutPrefix(urlPath, pageDir); ok {
			candidates = append([]string{beside}, candidates...)
		}
	}
	for _, candidate := range candidates {
		name = strings.TrimPrefix(path.Clean("/"+candidate), "/")
		if info, err := f.root.Stat(name); err == nil && info.Mode().IsRegular() {
			return name, true
		}
	}
	return "", false
}
