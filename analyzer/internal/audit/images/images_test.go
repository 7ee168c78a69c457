package images

import (
	"bytes"
	"fmt"
	"image"
	"image/draw"
	"image/jpeg"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/unscripted-project/unscripted/analyzer/internal/audit/images/picturetest"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/fixtures"
)

// wantRisks compares each picture's name, followed by a + for each copy.
func (got audited) wantRisks(t *testing.T, want map[string]report.Risk) {
	t.Helper()
	risks := map[string]report.Risk{}
	for _, image := range got.Images.Images {
		risks[path.Base(image.URL)+strings.Repeat("+", len(image.Copies))] = image.Risk
	}
	if !maps.Equal(risks, want) {
		t.Errorf("\n got %v\nwant %v", risks, want)
	}
}

func TestWherePicturesAreFound(t *testing.T) {
	got := audit(t, Folders{}, fixtures.Routes{
		"/": fixtures.File(`<base href="/i/"><link rel="Stylesheet" href="/css/a.css"><meta property="og:image" content="a">
			<style>/* url(no1.png) */ p { background: URL('b#x'); content: "url(no2.png)"; fill: url(#no3) }</style>
			<img src="data:image/gif;base64,R0lG" data-src="c.png" data-name="no4.png" srcset="d,1 1x,e 2x, f"><img src=""><img src="{{ no5 }}">
			<picture><source data-srcset="g.webp 100w"></picture><video poster="h.jpg"><source src="no6.mp4"></video>
			<div style="background:url(&quot;i&quot;)" data-bg="j.jpg" data-background="dark"></div><iframe data-src="/no7"></iframe>
			<p style="background:url(\2f i\00002fo)" data-settings='{"slides": [{"url": "\/i\/p.jpg", "name": "no10.jpg"}]}' data-share="/no11?media=/i/a.jpg">
			<img src="/no12?id=1" width=1 height=1><noscript><div><img src="/no13" style="position:absolute; left:-9999px"></div></noscript><img src=q.jpg width=1 height=1>
			<noscript><img src="k"></noscript><a href="l.jpg">full size</a><a href="https://other.example/no8.jpg">theirs</a>`),
		"/css/a.css": fixtures.File(`@import "b.css"; @font-face { src: url(no9) } a { background: image-set("../i/m" 1x) }`),
		"/css/b.css": fixtures.File(`@import url(a.css); .it\'s { content: "\"" } a { background: url( ../i/n ) }`),
	})
	var names []string
	for _, image := range got.Images.Images {
		names = append(names, strings.TrimPrefix(image.URL, "https://blue-kettle.example/i/"))
	}
	slices.Sort(names)
	if fmt.Sprint(names) != "[a b c.png d,1 e f g.webp h.jpg i j.jpg k l.jpg m n o p.jpg q.jpg]" {
		t.Errorf("found %v", names)
	}
}

func TestOriginals(t *testing.T) {
	for thumbnail, want := range map[string]string{
		"https://thb.tildacdn.com/tild31-ab/-/resize/20x/a.jpg":                         "https://static.tildacdn.com/tild31-ab/a.jpg",
		"https://optim.tildacdn.one/tild31-ab/-/cover/9x9/-/format/webp/a.jpg.webp":     "https://static.tildacdn.one/tild31-ab/a.jpg",
		"https://i0.wp.com/site.example/wp-content/uploads/a-scaled.jpg?resize=300,200": "https://site.example/wp-content/uploads/a.jpg",
		"https://site.example/wp-content/uploads/2024/05/a-300x200.jpg":                 "https://site.example/wp-content/uploads/2024/05/a.jpg",
		"https://site.example/_next/image?url=%2Fimg%2Fa.jpg&w=640":                     "https://site.example/img/a.jpg",
		"https://site.example/_next/image?url=%zz":                                      "<nil>",
		"https://site.example/ads/banner-728x90.jpg":                                    "<nil>",
	} {
		u, _ := url.Parse(thumbnail)
		if got := fmt.Sprint(originalOf(u)); got != want {
			t.Errorf("%s gave %s", thumbnail, got)
		}
	}
}

func writeFile(t *testing.T, data []byte) string {
	name := filepath.Join(t.TempDir(), "picture.png")
	if err := os.WriteFile(name, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return name
}

func folderOf(t *testing.T, data []byte) Folder {
	folder, err := ReadFolder(t.Context(), filepath.Dir(writeFile(t, data)))
	if err != nil {
		t.Fatal(err)
	}
	return folder
}

func TestRisks(t *testing.T) {
	routes := fixtures.Routes{"/huge.png": serve(picturetest.Huge()), "/corrupt.jpg": serve(picturetest.JPEG(50, 200, 150)[:700])}
	tags := `<img src=huge.png><img src=corrupt.jpg><img src=small-copy.jpg><img src=/uploads/orphan-200x150.jpg>
		<img src="https://other.example/hotlinked.jpg"><img src="https://media.istockphoto.com/hosted.jpg"><img src="https://static.tildacdn.com/builder.jpg">
		<figure><img src=captioned.jpg><figcaption>Photo: Getty Images</figcaption></figure>
		<script type="application/ld+json">{"@context": "https://schema.org", "@type": "ImageObject", "contentUrl": "/marked.jpg", "license": "https://creativecommons.org/licenses/by/4.0/"}</script>`
	for seed, name := range strings.Fields("hotlinked hosted builder captioned marked uploads/orphan-200x150") {
		routes["/"+name+".jpg"] = serve(picturetest.JPEG(uint64(seed), 200, 150))
	}
	for i, pair := range [][2]string{
		{"AdobeStock_1234", ""}, {"iStock-99", ""}, {"forbidden", ""}, {"plain", ""}, {"agency", "Studio Nine / Alamy Stock Photo"},
		{"stranger", "Studio Nine"}, {"own", "© Blue Kettle Ltd"}, {"pistock", ""},
	} {
		routes["/"+pair[0]+".jpg"] = serve(picturetest.JPEG(uint64(10+i), 400, 300, picturetest.Credited(pair[1])))
		tags += "<img src=" + pair[0] + ".jpg>"
	}
	routes["/"], routes["/small-copy.jpg"] = fixtures.File(tags), serve(picturetest.JPEG(10, 200, 150))
	audit(t, Folders{Licensed: folderOf(t, picturetest.PNG(11, 800, 600)), Flagged: folderOf(t, picturetest.PNG(12, 300, 300))}, routes).wantRisks(t, map[string]report.Risk{
		"AdobeStock_1234.jpg+": "high", "agency.jpg": "high", "captioned.jpg": "high", "hosted.jpg": "high", "forbidden.jpg": "high",
		"hotlinked.jpg": "review", "stranger.jpg": "review", "marked.jpg": "review", "huge.png": "review", "corrupt.jpg": "review",
		"plain.jpg": "low", "own.jpg": "low", "builder.jpg": "low", "pistock.jpg": "low", "orphan-200x150.jpg": "low", "iStock-99.jpg": "cleared",
	})
}

func TestReplacement(t *testing.T) {
	const original, thumbnail = "/wp-content/uploads/pier.jpg", "/wp-content/uploads/pier-100x100.jpg"
	routes := fixtures.Routes{
		"/":      fixtures.File("<img src=" + thumbnail + ">"),
		original: serve(picturetest.JPEG(1, 400, 300, picturetest.Credited("Shutterstock"))), thumbnail: serve(picturetest.JPEG(1, 100, 100)),
	}
	before := audit(t, Folders{}, routes)
	before.wantRisks(t, map[string]report.Risk{"pier.jpg+": "high"})

	folder, picture, passport := t.TempDir(), writeFile(t, picturetest.PNG(2, 500, 500)), report.Passport{Source: "our camera", Licence: "own work"}
	if written, skipped, err := Replace(t.Context(), &before.Images, "pier.jpg", picture, folder, passport); len(written) != 2 || skipped != nil || err != nil {
		t.Fatal(written, skipped, err)
	}
	upload := func(name string) audited {
		data, _ := os.ReadFile(filepath.Join(folder, name))
		routes[name] = serve(data)
		return audit(t, Folders{}, routes)
	}
	upload(original+passportSuffix).wantRisks(t, map[string]report.Risk{"pier.jpg": "high", "pier-100x100.jpg": "low"})
	upload(original).wantRisks(t, map[string]report.Risk{"pier.jpg": "cleared", "pier-100x100.jpg": "review"})
	upload(thumbnail)
	upload(thumbnail+passportSuffix).wantRisks(t, map[string]report.Risk{"pier.jpg": "cleared", "pier-100x100.jpg": "cleared"})

	_ = os.Remove(filepath.Join(folder, thumbnail+passportSuffix))
	if written, _, err := Replace(t.Context(), &before.Images, original, picture, folder, passport); err == nil || written != nil {
		t.Errorf("with a file in the way that has no passport, %q was written", written)
	}
	_ = os.Remove(filepath.Join(folder, thumbnail))
	before.Images.Images[0].URL = "https://blue-kettle.example/%2e%2e%2fout.jpg"
	if _, skipped, _ := Replace(t.Context(), &before.Images, thumbnail, picture, folder, passport); len(skipped) != 1 {
		t.Error("a path that leaves the folder was not skipped")
	}
}

func TestAnUploadWithASizeInItsNameIsNoThumbnail(t *testing.T) {
	audit(t, Folders{}, fixtures.Routes{
		"/":                       fixtures.File("<img src=/uploads/ad-400x300-200x150.jpg><img src=/uploads/ad-400x300.jpg>"),
		"/uploads/ad-400x300.jpg": serve(picturetest.JPEG(1, 400, 300)), "/uploads/ad.jpg": serve(picturetest.JPEG(2, 400, 300)),
	}).wantRisks(t, map[string]report.Risk{"ad-400x300.jpg+": "low"})
}

func TestAnAgencyAtTheEndOfADescription(t *testing.T) {
	long := strings.Repeat("A pier at dawn. ", 30)
	described := func(seed uint64, text string) http.HandlerFunc {
		packet := strings.ReplaceAll(picturetest.XMP(text), "photoshop:Credit", "photoshop:description")
		return serve(picturetest.JPEG(seed, 200, 150, picturetest.Segment(0xe1, "http://ns.adobe.com/xap/1.0/\x00"+packet)))
	}
	audit(t, Folders{}, fixtures.Routes{
		"/": fixtures.File(`<figure><img src=figure.jpg><figcaption>` + long + `Photo: Alamy</figcaption></figure><img src=file.jpg>
			<div class="wp-caption left"><img src=classic.jpg><p class=wp-caption-text>Photo: Reuters</div>
			<figure><img src=plain.jpg><figcaption>A pier</figcaption></figure>`),
		"/figure.jpg": described(1, ""), "/classic.jpg": described(2, ""), "/file.jpg": described(3, long+"(Getty Images)"), "/plain.jpg": described(4, long),
	}).wantRisks(t, map[string]report.Risk{"figure.jpg": "high", "classic.jpg": "high", "file.jpg": "high", "plain.jpg": "low"})
}

func TestNamesOfAFile(t *testing.T) {
	f := report.ImageFile{URL: "https://site.example/img/%D1%8F%20a.jpg?v=2"}
	for typed, want := range map[string]bool{
		f.URL: true, "https://site.example/img/я a.jpg?v=2": true, "/img/я a.jpg": true, "img/я a.jpg": true, "%D1%8F%20a.jpg": true, "a.jpg": false, "": false,
	} {
		if isCalled(f, typed) != want {
			t.Errorf("%q: want %t", typed, want)
		}
	}
}

func TestAFolderNamesTheOriginalsThatItCannotRead(t *testing.T) {
	dir := filepath.Dir(writeFile(t, picturetest.PNG(1, 8, 8)))
	for _, name := range []string{"bought.TIF", "invoice.pdf"} {
		_ = os.WriteFile(filepath.Join(dir, name), []byte("II*"), 0o600)
	}
	if folder, err := ReadFolder(t.Context(), dir); err != nil || len(folder.unread) != 1 || !strings.HasPrefix(folder.unread[0].String(), "bought.TIF") {
		t.Errorf("got %q, %v", folder.unread, err)
	}
}

func TestPicturesWithOtherWordsAreNotCopies(t *testing.T) {
	banner := func(scale, markAt int) http.HandlerFunc {
		m := picturetest.Draw(1, 160*scale, 120*scale)
		draw.Draw(m, image.Rect(0, 50*scale, 160*scale, 70*scale), image.White, image.Point{}, draw.Src)
		draw.Draw(m, image.Rect(markAt*scale, 58*scale, (markAt+1)*scale, 62*scale), image.Black, image.Point{}, draw.Src)
		var file bytes.Buffer
		_ = jpeg.Encode(&file, m, nil)
		return serve(file.Bytes())
	}
	audit(t, Folders{}, fixtures.Routes{
		"/":      fixtures.File("<img src=a.jpg><img src=b.jpg><img src=small-b.jpg>"),
		"/a.jpg": banner(4, 40), "/b.jpg": banner(4, 80), "/small-b.jpg": banner(1, 80),
	}).wantRisks(t, map[string]report.Risk{"a.jpg": "low", "b.jpg+": "low"})
}
