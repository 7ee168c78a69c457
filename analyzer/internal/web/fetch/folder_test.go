package fetch

import (
	"net/url"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"
)

func TestFolder(t *testing.T) {
	dir := t.TempDir()
	err := os.CopyFS(dir, fstest.MapFS{
		"secret.txt": {Data: []byte("secret")}, "dist/index.html": {Data: []byte("home")},
		"dist/blog/index.html": {Data: []byte("blog")}, "dist/about.html": {Data: []byte("about")}, "dist/app.js": {Data: []byte("app")},
	})
	if err != nil || os.Symlink("../secret.txt", filepath.Join(dir, "dist/link.txt")) != nil {
		t.Fatal("cannot lay out the folder: ", err)
	}
	const origin = "https://shop.example"
	for _, test := range []struct{ from, as, path, want string }{
		{"dist", "/", "/", "home"},
		{"dist", "/", "/blog", "blog"},
		{"dist", "/", "/about", "about"},
		{"dist", "/", "/../secret.txt", ""},
		{"dist", "/", "/link.txt", ""},
		{"dist/about.html", "/deep/page", "/deep/page", "about"},
		{"dist/about.html", "/deep/page", "/deep/app.js", "app"},
	} {
		folder, err := OpenFolder(filepath.Join(dir, test.from), mustParse(origin+test.as), AnyPage)
		if err != nil {
			t.Fatal(err)
		}
		if resp, err := getAs(t, testClient(), Access{Folder: folder}, origin+test.path); err != nil || string(resp.Body) != test.want {
			t.Errorf("%+v: got %q, %v", test, resp.Body, err)
		}
	}
	if _, err := OpenFolder(dir, mustParse(origin+"/"), AnyPage); err == nil {
		t.Error("a folder without an index was accepted")
	}
}

func TestAFolderStandsUnderThePathThatItWasBuiltFor(t *testing.T) {
	for name, test := range map[string]struct{ index, url, want string }{
		"by its scripts":               {`<script src="/docs/app.js"></script>`, "/docs/care", "/docs"},
		"by its scripts, with no URL":  {`<script src="/v2/docs/app.js"></script><a href="/v2/docs/care">Care</a>`, "", "/v2/docs"},
		"not by one broken script":     {`<script src="/assets/app.js"></script>`, "", ""},
		"with a section of that name":  {`<script src="/guide/app.js"></script>`, "/guide/", "/guide"},
		"by its links":                 {`<a href="/docs/care.html">Care</a>`, "/docs/care.html", "/docs"},
		"by the page in its URL":       {`<script src="app.js"></script>`, "/docs/care", "/docs"},
		"at the root":                  {`<script src="/app.js"></script>`, "/guide/", ""},
		"with assets on a path":        {`<script src="/static/app.js"></script>`, "/care", ""},
		"not for a page that it lacks": {`<script src="/app.js"></script>`, "/missing/", "refused"},
		"nor without references":       {`<a href="/">Home</a>`, "/missing/", "refused"},
	} {
		dir := t.TempDir()
		err := os.CopyFS(dir, fstest.MapFS{"index.html": {Data: []byte(test.index)}, "app.js": {}, "care.html": {}, "guide/index.html": {}})
		if err != nil {
			t.Fatal(err)
		}
		var u *url.URL
		if test.url != "" {
			u = mustParse("https://shop.example" + test.url)
		}
		got := "refused"
		if folder, err := OpenFolder(dir, u, AnyPage); err == nil {
			got = folder.Base()
			folder.Close()
		}
		if got != test.want {
			t.Errorf("%s: the base is %q, want %q", name, got, test.want)
		}
	}
}
