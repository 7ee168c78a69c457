package main

import (
	"bytes"
	"image"
	"image/png"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/unscripted-project/unscripted/fixtures"
)

func TestFromAnAuditToAClearedPicture(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	saved, picture, upload := filepath.Join(dir, "images.json"), filepath.Join(dir, "new.png"), filepath.Join(dir, "upload")
	var blank bytes.Buffer
	_ = png.Encode(&blank, image.NewGray(image.Rect(0, 0, 300, 200)))
	_ = os.WriteFile(picture, blank.Bytes(), 0o600)
	var other bytes.Buffer
	_ = png.Encode(&other, image.NewGray(image.Rect(0, 0, 600, 400)))
	home := fixtures.File(`<img src="/img/shutterstock_1234.png">`)
	before := fixtures.Serve(t, fixtures.Routes{"/": home, "/img/shutterstock_1234.png": fixtures.File(blank.String())})

	unscripted(t, "images", before.URL, "--owner", "--licensed", picture).want(t, exitUsage, "is not a folder")
	unscripted(t, "images", before.URL, "--owner", "-o", saved).want(t, 0)
	for _, format := range []string{"text", "markdown", "html", "csv"} {
		unscripted(t, "report", saved, "--format", format).want(t, 0, "Shutterstock, which sells licences")
	}
	unscripted(t, "report", saved, "--format", "html").want(t, 0, `<img src="data:image/jpeg;base64,`, "No reverse image search was made")

	replace := func(old string) ran {
		return unscripted(t, "replace", saved, old, picture, "--source", "our camera", "--licence", "own work", "--into", upload)
	}
	replace("other.png").want(t, exitUsage, "the report has no picture other.png")
	replace("/img/shutterstock_1234.png").want(t, exitUsage, "whose risk is high")
	_ = os.WriteFile(picture, other.Bytes(), 0o600)
	replace("/img/shutterstock_1234.png").want(t, 0, "passport")
	_ = os.WriteFile(filepath.Join(upload, "index.html"), []byte(`<img src="/img/shutterstock_1234.png">`), 0o600)
	after := fixtures.Serve(t, http.FileServer(http.Dir(upload)))
	unscripted(t, "images", after.URL, "--owner").want(t, 0, "1 cleared", "own work")
}
