package actions

import (
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"
)

func TestAFileIsNamedFromTheRepositorysRoot(t *testing.T) {
	root := t.TempDir()
	if err := os.CopyFS(root, fstest.MapFS{"web/src/Reviews.jsx": {}, "web/dist/index.html": {}}); err != nil {
		t.Fatal(err)
	}
	t.Setenv("GITHUB_WORKSPACE", root)
	for file, want := range map[string]string{"src/Reviews.jsx": "web/src/Reviews.jsx", "src/Gone.jsx": "src/Gone.jsx", "": ""} {
		if got := InRepository(file, filepath.Join(root, "web/dist")); got != want {
			t.Errorf("%q is named %q, want %q", file, got, want)
		}
	}
}
