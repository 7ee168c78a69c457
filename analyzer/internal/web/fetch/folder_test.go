package fetch

import (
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
		folder, err := OpenFolder(filepath.Join(dir, test.from), mustParse(origin+test.as))
		if err != nil {
			t.Fatal(err)
		}
		if resp, err := getAs(t, testClient(), Access{Folder: folder}, origin+test.path); err != nil || string(resp.Body) != test.want {
			t.Errorf("%+v: got %q, %v", test, resp.Body, err)
		}
	}
	if _, err := OpenFolder(dir, mustParse(origin+"/")); err == nil {
		t.Error("a folder without an index was accepted")
	}
}
