package server

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/unscripted-project/unscripted/analyzer"
	"github.com/unscripted-project/unscripted/analyzer/message"
)

const maxUploadBytes = 25_000_000

// replacePicture answers with an archive of the files to upload. Nothing of it is stored.
func (v visit) replacePicture() error {
	chosen, err := v.chosenPicture()
	if err != nil {
		return err
	}
	v = v.reading(chosen.Audit.Analysis)
	folder, err := os.MkdirTemp("", "unscripted-replacement-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	replacement := analyzer.Replacement{Old: chosen.URL, New: filepath.Join(folder, "new"), Folder: filepath.Join(folder, "archive", "upload")}
	if err := v.receive(&replacement); err != nil {
		return v.showPicture(chosen, err)
	}
	written, skipped, err := replacement.Prepare(v.r.Context(), chosen.Audit.report)
	switch {
	case errors.Is(err, analyzer.ErrSamePicture):
		return v.showPicture(chosen, invalid(message.New("web.replace-same",
			"the new picture looks like one that is in doubt. Choose another, or record your licence for this one")))
	case err != nil:
		v.Log.Info("a replacement was refused", "error", err)
		return v.showPicture(chosen, invalid(message.New("web.replace-unreadable",
			"that file cannot be read as a picture. Choose a JPEG, PNG or WebP file")))
	case len(written) == 0:
		return v.showPicture(chosen, invalid(message.New("web.replace-nothing", "no file could be prepared. If the old picture is on "+
			"another site, change it in the page or in your site builder. If not, choose a new one in the same format")))
	}
	archive, err := archiveOf(filepath.Join(folder, "archive"), v.uploadInstructions(replacement.Folder, skipped))
	if err != nil {
		return err
	}
	return v.sendFile(nameOf(chosen.URL)+"-replacement.zip", &file{"application/zip", archive})
}

// receive saves the upload as the replacement's new file, and fills in its source and its licence.
func (v visit) receive(replacement *analyzer.Replacement) error {
	_ = http.NewResponseController(v.w).SetReadDeadline(time.Now().Add(4 * time.Minute)) // a phone may be slow
	if err := v.r.ParseMultipartForm(maxBodyBytes); err != nil {
		return unreadableForm(err, maxUploadBytes)
	}
	defer v.r.MultipartForm.RemoveAll() //nolint:errcheck // nothing can be done about it
	replacement.Source, replacement.Licence = strings.TrimSpace(v.r.FormValue("source")), strings.TrimSpace(v.r.FormValue("licence"))
	upload, _, err := v.r.FormFile("picture")
	if err != nil || !areTerms(replacement.Source) || !areTerms(replacement.Licence) {
		return invalid(message.New("web.replace-incomplete", "choose the new picture, and give its source and its licence in a line each"))
	}
	defer upload.Close()
	saved, err := os.Create(replacement.New)
	if err != nil {
		return err
	}
	_, err = io.Copy(saved, upload)
	return errors.Join(err, saved.Close())
}

// uploadInstructions takes the lines about skipped files, each of which begins with an address.
func (v visit) uploadInstructions(folder string, skipped []string) string {
	lines := []string{v.words.Say(message.New("web.replace-instructions", "Copy the contents of the folder “upload” to your site's root, "+
		"empty any cache, and run the audit again."))}
	if _, err := os.Stat(filepath.Join(folder, "_hosts")); err == nil {
		lines = append(lines, v.words.Say(message.New("web.replace-hosts", "Files under “_hosts” belong on the subdomain that is named there.")))
	}
	for _, line := range skipped {
		address, _, _ := strings.Cut(line, ": ")
		lines = append(lines, v.words.Say(message.New("web.replace-skipped",
			"Not replaced, so change it in the page or in your site builder: {url}").Text("url", readableAddress(address))))
	}
	return strings.Join(lines, "\r\n\r\n") + "\r\n"
}

func archiveOf(folder, instructions string) ([]byte, error) {
	if err := os.WriteFile(filepath.Join(folder, "README.txt"), []byte(instructions), 0o666); err != nil {
		return nil, err
	}
	var content bytes.Buffer
	archive := zip.NewWriter(&content)
	err := errors.Join(archive.AddFS(os.DirFS(folder)), archive.Close())
	return content.Bytes(), err
}
