package files

import (
	"errors"
	"io"
	"os"
	"testing"
)

func TestAFileKeepsItsLinkAndItsPermissions(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := errors.Join(os.WriteFile("file", []byte("old"), 0o600), os.Symlink("file", "link"), Replace("link", []byte("new"))); err != nil {
		t.Fatal(err)
	}
	content, _ := os.ReadFile("file")
	if info, _ := os.Stat("file"); string(content) != "new" || info.Mode().Perm() != 0o600 {
		t.Errorf("the file holds %q, with mode %v", content, info.Mode())
	}
}

func TestAWriteThatFailsMidwayLeavesTheFileAsItWas(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("file", []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	err := ReplaceWith("file", func(w io.Writer) error {
		_, err := w.Write(make([]byte, 100_000))
		return errors.Join(err, io.ErrUnexpectedEOF)
	})
	content, _ := os.ReadFile("file")
	if all, _ := os.ReadDir("."); !errors.Is(err, io.ErrUnexpectedEOF) || string(content) != "old" || len(all) != 1 {
		t.Errorf("%v: %d bytes, among %v", err, len(content), all)
	}
}

func TestAFileIsOverwrittenInPlace(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, want := range []string{"a longer text", "a"} {
		if err := errors.Join(os.WriteFile("file", []byte("old"), 0o600), overwrite("file", 3, []byte(want))); err != nil {
			t.Fatal(err)
		}
		if got, _ := os.ReadFile("file"); string(got) != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
