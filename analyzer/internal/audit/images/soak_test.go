//go:build soak

package images

import (
	"net/http"
	"strings"
	"testing"

	"github.com/unscripted-project/unscripted/analyzer/internal/audit/images/picturetest"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/fixtures"
)

func TestSoakAStylesheetOneByteTooLong(t *testing.T) {
	const rule = "p { background: url(/last.png) }"
	got := audit(t, Folders{}, fixtures.Routes{
		"/": fixtures.File("<link rel=stylesheet href=/a.css>"), "/a.css": fixtures.File(strings.Repeat(" ", 5_000_000-len(rule)) + rule + "\n"),
	})
	got.wantNote(t, "stylesheets of which only the first 5 MB were read: 1")
	got.wantRisks(t, map[string]report.Risk{"last.png": report.RiskLow})
}

func TestSoakOneFileTooMany(t *testing.T) {
	routes := fixtures.Routes{}
	paths, tags := numbered(routes, 10_001, "/%d.png", http.NotFound, `<img src="%s">`)
	routes["/"] = fixtures.File(tags)
	got := audit(t, Folders{}, routes)
	got.wantNote(t, "mentions of pictures past the limit of 10000 files: 1")
	if len(got.Images.Images) != 10_000 || len(got.Requests(paths[10_000])) > 0 {
		t.Errorf("%d pictures", len(got.Images.Images))
	}
}

func TestSoakOneThumbnailTooMany(t *testing.T) {
	routes := fixtures.Routes{}
	paths, tags := numbered(routes, 1001, "/%d.png", nil, `<img src="%s">`)
	for i, path := range paths {
		routes[path] = serve(picturetest.PNG(uint64(i), 64, 64))
	}
	routes["/"] = fixtures.File(tags)
	got := audit(t, Folders{}, routes)
	got.wantNote(t, "pictures after the first 1000, judged but shown without a thumbnail: 1")
	if images := got.Images.Images; len(images) != 1001 || images[999].Thumbnail == nil || images[1000].Thumbnail != nil {
		t.Errorf("of %d pictures, the last alone should lack a thumbnail", len(images))
	}
}

func TestSoakOneAddressTooMany(t *testing.T) {
	routes := fixtures.Routes{}
	_, links := numbered(routes, 200_000, "/p%d", http.NotFound, `<a href="%s">x</a>`)
	routes["/"] = fixtures.File(links)
	got := audit(t, Folders{}, routes)
	got.wantNote(t, "links past the limit of 200000 addresses, not followed: 1")
	got.wantNote(t, "pages found and not read, past the limit of 500: 199500")
}

func TestSoakOneAddressTooManyInSitemaps(t *testing.T) {
	routes := fixtures.Routes{"/": fixtures.File("Kettles"), "/robots.txt": fixtures.File("Sitemap: /a.txt\nSitemap: /b.txt")}
	for _, name := range []string{"/a", "/b"} {
		_, list := numbered(routes, 50_000, name+"%d", http.NotFound, "https://blue-kettle.example%s\n")
		routes[name+".txt"] = fixtures.File(list)
	}
	got := audit(t, Folders{}, routes)
	got.wantNote(t, "the sitemap https://blue-kettle.example/b.txt: "+
		"its last entries and any further sitemaps were not read, because of the limit on addresses from sitemaps")
	got.wantNote(t, "pages found and not read, past the limit of 500: 99500")
}
