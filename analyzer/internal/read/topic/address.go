package topic

import (
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
)

var (
	pageEndings = strings.Fields(".html .htm .shtml .xhtml .php .phtml .asp .aspx .jsp .cfm .cgi .do .action")
	fileEndings = strings.Fields(`.pdf .doc .docx .odt .rtf .txt .xls .xlsx .ods .csv .ppt .pptx .epub .vcf .ics .xml .rss .atom .json .js .css
		.jpg .jpeg .png .gif .webp .avif .svg .ico .bmp .tif .tiff .mp3 .wav .ogg .mp4 .mov .webm .avi .zip .rar .7z .gz .exe .dmg .apk`)
	// routeParameters name the page on sites that serve all pages from one script.
	routeParameters = strings.Fields("page p route controller action act do view mode main_page task cmd content pagename")
	// searchParameters carry what a visitor searched for. Private words count as well.
	searchParameters = strings.Fields("q s query keyword keywords")
)

// IsFile reports whether an address ends like a file that is no web page.
func IsFile(u *url.URL) bool { return slices.Contains(fileEndings, strings.ToLower(path.Ext(u.Path))) }

// segments returns the parts of u's path, without a page's ending and without the name of a folder's index.
func segments(u *url.URL) []string {
	p := u.Path
	if ending := path.Ext(p); slices.Contains(pageEndings, strings.ToLower(ending)) {
		p = strings.TrimSuffix(p, ending)
	}
	return slices.DeleteFunc(strings.Split(p, "/"), func(s string) bool {
		return s == "" || strings.EqualFold(s, "index") || strings.EqualFold(s, "default")
	})
}

// languageFolder returns "en" for /en/ and /en-GB/, and "" if the path starts with no such folder.
func languageFolder(u *url.URL) string {
	folder, _, _ := strings.Cut(strings.TrimPrefix(u.Path, "/"), "/")
	if len(folder) == 5 && (folder[2] == '-' || folder[2] == '_') {
		folder = folder[:2]
	}
	if len(folder) != 2 || strings.ContainsFunc(folder, unicode.IsDigit) {
		return ""
	}
	return strings.ToLower(folder)
}

// route returns the names that lead to u's page, the page's own last: from its subdomain, its path and its query.
func route(u *url.URL, site string) (names []string, isAction bool) {
	if subdomain, found := strings.CutSuffix(weburl.WithoutWWW(u.Hostname()), "."+site); found {
		names = append(names, subdomain)
	}
	names = append(names, segments(u)...)
	if u.RawQuery == "" {
		return names, false
	}
	query := u.Query()
	for name := range query {
		isAction = isAction || slices.Contains(searchParameters, name) || isActionParameter(name)
	}
	for _, name := range routeParameters {
		if value := query.Get(name); strings.ContainsFunc(value, unicode.IsLetter) {
			names = append(names, strings.Split(value, "/")...)
		}
	}
	return names, isAction
}

// isActionParameter leaves out "order", which sorts a listing, and "account", which may name a partner.
func isActionParameter(name string) bool {
	return name != "order" && name != "account" && vocabulary().lookUp(fold(name)).topic == private
}

func isYear(name string) bool {
	return len(name) == 4 && name >= "1990" && name <= "2099" && fold(name) == ""
}
