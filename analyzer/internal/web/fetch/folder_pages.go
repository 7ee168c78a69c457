package fetch

import (
	"io/fs"
	"net/url"
	"os"
	"path"
	"regexp"
	"strings"

	"golang.org/x/text/language"

	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// A FolderPage is an HTML file of a folder, at the URL that serves it.
type FolderPage struct {
	File string
	URL  *url.URL
}

var (
	errorPage = regexp.MustCompile(`(?i)^(?:([a-z]{2}(?:-[a-z]{2,4})?)/)?` +
		`(?:200|40[0134]|410|50[0234x]|_not-found|_global-error|_error|not[-_]?found|error)(?:/index)?\.html?$`)
	proofOfOwnership = regexp.MustCompile(`^(google|yandex_|naver|pinterest-)[0-9a-f]{5,32}\.html$|^baidu_verify_[\w-]+\.html$`)
)

// isHostPage recognises what a host shows in place of a page, at the top of the site or of a language,
// and the files by which a search engine is shown who owns the site.
func isHostPage(name string) bool {
	match := errorPage.FindStringSubmatch(name)
	if match == nil {
		return proofOfOwnership.MatchString(name)
	}
	_, err := language.Parse(match[1])
	return match[1] == "" || err == nil
}

// Pages lists the folder's HTML files, and apart from them the names of those that are the host's own.
// One file that is served alone has no list.
func (f *Folder) Pages() (pages []FolderPage, hostPages []string, _ error) {
	if f.page != "" {
		return nil, nil, nil
	}
	var visit fs.WalkDirFunc
	visit = func(name string, entry fs.DirEntry, err error) error {
		isHidden := name != "." && strings.HasPrefix(path.Base(name), ".") && name != ".well-known"
		isHTML := strings.EqualFold(path.Ext(name), ".html") || strings.EqualFold(path.Ext(name), ".htm")
		switch {
		case entry != nil && entry.IsDir() && (isHidden || entry.Name() == "node_modules"):
			return fs.SkipDir
		case err != nil:
			return err
		case entry.Type() == fs.ModeSymlink && !isHidden && f.leadsToOtherFolder(name):
			return fs.WalkDir(f.root.FS(), name, visit)
		case entry.IsDir() || isHidden || !isHTML || f.isOurReport(name):
		case isHostPage(name):
			hostPages = append(hostPages, name)
		default:
			address := &url.URL{Scheme: f.url.Scheme, Host: f.url.Host, Path: f.base + "/" + name}
			if path.Base(name) == "index.html" {
				address.Path = strings.TrimSuffix(address.Path, "index.html")
			}
			pages = append(pages, FolderPage{name, address})
		}
		return nil
	}
	err := fs.WalkDir(f.root.FS(), ".", visit)
	return pages, hostPages, err
}

// leadsToOtherFolder reports a link to a folder, unless that is one of the link's own parents.
func (f *Folder) leadsToOtherFolder(link string) bool {
	target, err := f.root.Stat(link)
	if err != nil || !target.IsDir() {
		return false
	}
	for parent := link; parent != "."; {
		parent = path.Dir(parent)
		if info, err := f.root.Stat(parent); err != nil || os.SameFile(info, target) {
			return false
		}
	}
	return true
}

// isOurReport keeps the last run's report from being audited, if it was written into the folder.
func (f *Folder) isOurReport(name string) bool {
	if info, err := f.root.Stat(name); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := f.root.Open(name)
	if err != nil {
		return false
	}
	defer file.Close()
	return report.IsHTML(file)
}

// FileAt returns the name of the file that answers a URL, or "".
func (f *Folder) FileAt(u *url.URL) string {
	if weburl.Origin(u) != weburl.Origin(f.url) {
		return ""
	}
	name, _ := f.find(u.Path)
	return name
}
