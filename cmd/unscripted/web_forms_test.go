package main

import (
	"archive/zip"
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io/fs"
	"math/rand/v2"
	"mime/multipart"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/unscripted-project/unscripted/cmd/internal/server"
	"github.com/unscripted-project/unscripted/fixtures"
)

// send posts a form, whose fields are given as name and value in turn.
func (p *process) send(path string, fields ...string) answer {
	p.t.Helper()
	form := url.Values{}
	for i := 0; i < len(fields); i += 2 {
		form.Set(fields[i], fields[i+1])
	}
	return p.call("POST "+path, form.Encode(), "Content-Type", "application/x-www-form-urlencoded")
}

// analyzeOnWeb returns the path of the report, once there is one.
func (p *process) analyzeOnWeb(fields ...string) string {
	p.t.Helper()
	path := p.send("/analyses", fields...).want(http.StatusSeeOther).header.Get("Location")
	p.await(strings.TrimPrefix(path, "/analyses/"))
	return path
}

func (p *process) served(address string) string {
	p.t.Helper()
	return p.await(p.submit(fmt.Sprintf(`{"url": %q, "no_render": true}`, address))).ID
}

func (a answer) wantNo(words ...string) {
	a.t.Helper()
	for _, word := range words {
		if strings.Contains(a.body, word) {
			a.t.Errorf("the answer has %q", word)
		}
	}
}

func TestOnePageHasOneHistory(t *testing.T) {
	t.Parallel()
	menu := fixtures.File(`<meta name="robots" content="noindex"><p>Soup of the day</p>`)
	site := fixtures.Serve(t, fixtures.Routes{"/menu": fixtures.Redirect("/menu/"), "/menu/": menu, "/和食": menu, "/和食/": menu})
	fixtures.OnBothDatabases(t, func(t *testing.T, location string) {
		api := start(t, "serve", location)
		first := api.served(site.URL + "/menu")
		api.served(site.URL + "/menu/?day=2")
		api.served(site.URL + "/和食/")
		other, last := api.served(site.URL+"/和食"), api.served(site.URL+"/menu/?utm_source=mail")
		for path, want := range map[string]int{"/menu": 2, "/menu/": 2, "/menu/?gclid=1": 2, "/menu/?day=2": 1, "/和食": 1} {
			list := decode[server.AnalysisList](api.call("GET /v1/analyses?url="+url.QueryEscape(site.URL+path), ""))
			if len(list.Analyses) != want {
				t.Errorf("the history of %s has %d analyses, want %d", path, len(list.Analyses), want)
			}
		}
		api.call("GET /analyses/"+last, "").want(http.StatusOK, "/changes?old="+first)
		api.call("GET /analyses/"+first, "").want(http.StatusOK, `%2fmenu%2f">Watch`)
		api.call("GET /", "").want(http.StatusOK, "/和食<", "excluded from").wantNo("tag good")
		api.call("GET /analyses/"+other+"/csv", "").want(http.StatusOK, url.PathEscape("和食")+"-page-2")
	})
}

func TestEveryErrorHasANextStepAndAField(t *testing.T) {
	t.Parallel()
	site := fixtures.Serve(t, fixtures.Routes{
		"/menu.pdf": fixtures.File("%PDF-1.4", "Content-Type", "application/pdf"), "/loop": fixtures.Redirect("/loop"),
	})
	api := start(t, "serve", newDatabase(t))
	const field = `<input name="url"`
	for address, step := range map[string]string{
		site.URL + "/gone": "Check the address", site.URL + "/menu.pdf": "the page that links to it",
		"http://" + fixtures.FreeAddress(t): "the site may be down",
	} {
		api.call("GET /analyses/"+api.served(address), "").want(http.StatusOK, step, field)
	}
	api.call("GET /analyses/"+api.served(site.URL+"/loop"), "").want(http.StatusOK, "without reaching a page", "redirect rules").wantNo("301 to")
	api.call("GET /", "").wantNo("http_error", "http error", "not_html")
	api.send("/analyses", "url", "https://me:secret@localhost/").want(422, "user name", field).wantNo("--owner")
	api.send("/analyses", "url", site.URL, "kind", "answers", "questions", " ").want(422, "no question", field)
	api.call("GET /nowhere", "", "Accept-Language", "it-CH").want(http.StatusNotFound, "text/html", "pagina iniziale", field)
	api.call("GET /", "", "Host", "other.test", "Accept", "text/html").want(403, "text/html", "Ask whoever").wantNo("--allow-host", site.URL)
	api.call("GET /", "", "Host", "other.test").want(403, "problem+json", "--allow-host")
	api.call("POST /analyses", "url=localhost", "Sec-Fetch-Site", "cross-site", "Accept", "text/html").want(403, "text/html", "start page")
	api.call("GET /sign-out", "").want(http.StatusMethodNotAllowed, "text/html", "Allow:[POST]")
	api.call("GET /analyses", "").want(http.StatusOK, field)
	api.send("/cards", "domains", strings.Repeat("x", 4<<20)).want(http.StatusRequestEntityTooLarge, "text/html", "4 MB")
	for _, next := range []string{"//localhost:1/", `/./\localhost:1`, "http://localhost:1/", "/\t/localhost:1"} {
		api.call("GET /sign-in?next="+url.QueryEscape(next), "").want(http.StatusSeeOther, "Location:[/]")
	}
}

func TestADoubleClickStartsOneJob(t *testing.T) {
	t.Parallel()
	fixtures.OnBothDatabases(t, func(t *testing.T, location string) {
		api := start(t, "serve", location, "--workers", "0")
		var clicks sync.WaitGroup
		for range 4 {
			clicks.Go(func() {
				api.send("/analyses", "url", "localhost:1", "kind", "crawl", "token", "one").want(http.StatusSeeOther)
			})
		}
		clicks.Wait()
		api.send("/analyses", "url", "localhost:1", "kind", "shop", "token", "one").want(http.StatusSeeOther)
		if list := decode[server.AnalysisList](api.call("GET /v1/analyses", "")); len(list.Analyses) != 2 {
			t.Errorf("there are %d analyses, want a crawl and a shop's", len(list.Analyses))
		}
	})
}

func TestALongCatalogueIsSearchedAndPagedBothWays(t *testing.T) {
	t.Parallel()
	fixtures.OnBothDatabases(t, func(t *testing.T, location string) {
		api := start(t, "serve", location, "--workers", "0")
		var domains strings.Builder
		for n := range 3000 {
			fmt.Fprintf(&domains, "shop-number-%04d.localhost\r\n", n)
		}
		api.send("/cards", "domains", domains.String()+"Total").want(422, "“Total” is not a domain", "shop-number-2999")
		api.send("/cards", "domains", domains.String()).want(http.StatusSeeOther, "added=3000")
		follow := func(page answer, rel string) answer {
			link := regexp.MustCompile(`rel="` + rel + `" href="([^"]+)"`).FindStringSubmatch(page.body)
			if link == nil {
				t.Fatalf("no link to the %s page", rel)
			}
			return api.call("GET "+strings.ReplaceAll(link[1], "&amp;", "&"), "")
		}
		second := follow(api.call("GET /cards?q=NUMBER-1", ""), "next").want(http.StatusOK, "-1100.", "-1199.")
		follow(second, "prev").want(http.StatusOK, "-1000.", "-1099.", `rel="next"`).wantNo(`rel="prev"`, "-1101.")
		api.call("GET /cards?q=%25", "").want(http.StatusOK, "No domain or title")
		api.call("GET /v1/cards?q=https://www.shop-number-0007.localhost/", "").want(http.StatusOK, "-0007.").wantNo("-0008.")
	})
}

func TestTheAPIWritesInTheLanguageOfTheRequestOrOfTheQuery(t *testing.T) {
	t.Parallel()
	api, site := start(t, "serve", newDatabase(t)), fixtures.Serve(t, fixtures.Routes{"/": fixtures.File("<p>Soup of the day</p>")})
	id := api.await(api.submit(fmt.Sprintf(`{"url": %q, "no_render": true, "lang": "ja"}`, site.URL))).ID
	const inJapanese = "AI モデルによる翻訳"
	api.call("GET /v1/analyses/"+id+"/report?format=markdown", "").want(http.StatusOK, inJapanese)
	api.call("GET /v1/analyses/"+id+"/report?format=markdown&lang=en", "").want(http.StatusOK).wantNo(inJapanese)
	api.call("GET /v1/diff?format=text&old="+id+"&new="+id, "").want(http.StatusOK, "です")
	api.call("GET /analyses/"+id, "").want(http.StatusOK, "メニュー")
	api.call("GET /analyses/"+id+"?lang=ru", "").want(http.StatusOK, "Меню", "unscripted_language=ru")
	api.call("GET /v1/analyses/"+id+"/report?lang=xx", "").want(422)
	api.call("POST /v1/analyses", `{"url": "localhost:1", "lang": "xx"}`).want(422)
}

// tiles returns a PNG file of 6 × 4 tiles, whose shades the seed decides.
func tiles(width, height int, seed uint64) string {
	shades := rand.New(rand.NewPCG(seed, 0)).Perm(24)
	canvas := image.NewGray(image.Rect(0, 0, width, height))
	for y := range height {
		for x := range width {
			canvas.SetGray(x, y, color.Gray{Y: uint8(10 * shades[4*y/height*6+6*x/width])})
		}
	}
	var file bytes.Buffer
	_ = png.Encode(&file, canvas)
	return file.String()
}

func TestAnImageAuditIsActedOnOnTheWeb(t *testing.T) {
	t.Parallel()
	var shown atomic.Value
	shown.Store(tiles(600, 400, 1))
	site := fixtures.Serve(t, fixtures.Routes{
		"/":                          fixtures.File(`<img src="/img/shutterstock_1234.png">`),
		"/img/shutterstock_1234.png": func(w http.ResponseWriter, r *http.Request) { fixtures.File(shown.Load().(string))(w, r) },
	})
	api := start(t, "serve", newDatabase(t))
	first := api.analyzeOnWeb("url", site.URL, "kind", "images")
	api.call("GET "+first+"/pictures", "").want(http.StatusOK, "high risk", first+"/pictures/0")

	upload := func(picture string) answer {
		var body bytes.Buffer
		form := multipart.NewWriter(&body)
		file, _ := form.CreateFormFile("picture", "new.png")
		_, _ = file.Write([]byte(picture))
		_, _, _ = form.WriteField("source", "our camera"), form.WriteField("licence", "own work"), form.Close()
		return api.call("POST "+first+"/pictures/0/replacement", body.String(), "Content-Type", form.FormDataContentType())
	}
	upload(tiles(600, 400, 1)).want(422, "looks like one that is in doubt", "our camera").wantNo("--licensed")
	upload("no picture").want(422)
	packed := upload(tiles(900, 600, 2)).want(http.StatusOK, "shutterstock-1234.png-replacement.zip").body
	archive, err := zip.NewReader(strings.NewReader(packed), int64(len(packed)))
	if err != nil {
		t.Fatal(err)
	}
	if instructions, err := fs.ReadFile(archive, "README.txt"); err != nil || bytes.Contains(instructions, []byte("_hosts")) {
		t.Errorf("the instructions are %q (%v)", instructions, err)
	}
	passport, err := fs.ReadFile(archive, "upload/img/shutterstock_1234.png.unscripted-passport.json")
	if !bytes.Contains(passport, []byte("own work")) {
		t.Errorf("the passport is %q (%v)", passport, err)
	}

	api.send(first+"/pictures/0/licence", "terms", "order <17>").want(http.StatusSeeOther)
	shown.Store(tiles(450, 300, 1))
	resized := api.analyzeOnWeb("url", site.URL, "kind", "images")
	api.call("GET "+resized, "").want(http.StatusOK, "order &lt;17&gt;", "1 improvement")
	api.call("GET /", "").want(http.StatusOK, "no problem found")
	api.call("GET "+resized, "").want(http.StatusOK, "No picture is left to check")
	api.call("GET "+resized+"/json", "").want(http.StatusOK, `"cleared"`)
	shown.Store(tiles(600, 400, 2))
	api.call("GET "+api.analyzeOnWeb("url", site.URL, "kind", "images")+"/json", "").want(http.StatusOK, `"high"`).wantNo(`"cleared"`)

	api.send(resized + "/pictures/0/forget").want(http.StatusSeeOther)
	api.call("GET "+first+"/pictures/0", "").want(http.StatusOK, "Record the licence")
}
