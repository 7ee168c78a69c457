package images

import (
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"image"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/address"
	"github.com/unscripted-project/unscripted/analyzer/internal/audit/images/picture"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// otherHosts is the folder for files on the site's subdomains.
const otherHosts = "_hosts"

// Replace writes the new picture into a folder in place of each file of the old one, with a passport beside each.
// It returns the names of the pictures in the folder, and a line for each file that it could not replace.
func Replace(
	ctx context.Context, audit *report.Images, old, newFile, folder string, passport report.Passport,
) (written, skipped []string, _ error) {
	replaced, site, err := findImage(audit, old)
	if err != nil {
		return nil, nil, err
	}
	data, err := readLocal(newFile)
	if err == nil {
		err = checkIsNew(ctx, data, replaced, audit.Images)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("the new picture %s: %w", newFile, err)
	}
	for _, f := range filesOf(replaced) {
		if name, err := nameInFolder(site, f); err == nil {
			if err := checkMayWrite(filepath.Join(folder, name), newFile); err != nil {
				return nil, nil, err
			}
		}
	}
	for _, f := range filesOf(replaced) {
		name, err := nameInFolder(site, f)
		if slices.Contains(written, name) {
			continue // the same file under another query
		}
		var fitted []byte
		if err == nil {
			fitted, err = picture.Fit(ctx, data, picture.Header{Format: picture.Format(f.Format), Size: image.Pt(*f.Width, *f.Height)})
		}
		if err != nil {
			skipped = append(skipped, fmt.Sprintf("%s: %v", f.URL, err))
			continue
		}
		if err := writeWithPassport(folder, name, fitted, passport); err != nil {
			return written, skipped, err
		}
		written = append(written, name)
	}
	return written, skipped, ctx.Err()
}

func filesOf(image report.Image) []report.ImageFile {
	return append([]report.ImageFile{image.ImageFile}, image.Copies...)
}

// findImage takes the URL, the path or the name of any of a picture's files. site is a page that shows it.
func findImage(audit *report.Images, typed string) (_ report.Image, site *url.URL, _ error) {
	site, err := weburl.Parse(audit.URL)
	if err != nil {
		return report.Image{}, nil, err
	}
	var found []report.Image
	for _, image := range audit.Images {
		if slices.ContainsFunc(filesOf(image), func(f report.ImageFile) bool { return isCalled(f, typed) }) {
			found = append(found, image)
		}
	}
	switch {
	case len(found) == 0 || len(found[0].Pages) == 0:
		return report.Image{}, nil, fmt.Errorf("the report has no picture %s", typed)
	case len(found) > 1:
		return report.Image{}, nil, fmt.Errorf("%s may be %s or %s; give the whole URL", typed, found[0].URL, found[1].URL)
	}
	// The audit's own URL may have redirected to another site.
	if !weburl.OnSite(site, found[0].Pages[0]) {
		site, err = weburl.Parse(found[0].Pages[0])
	}
	return found[0], site, err
}

// isCalled takes a name with its escapes or without: reports show one, and browsers either.
func isCalled(f report.ImageFile, typed string) bool {
	u, err := url.Parse(f.URL)
	if err != nil {
		return false
	}
	at := u.EscapedPath()
	return slices.ContainsFunc([]string{f.URL, u.RequestURI(), at, strings.TrimPrefix(at, "/"), path.Base(at)}, func(name string) bool {
		unescaped, err := url.PathUnescape(name)
		return name == typed || err == nil && unescaped == typed
	})
}

func nameInFolder(site *url.URL, f report.ImageFile) (string, error) {
	u, err := weburl.Parse(f.URL)
	switch {
	case err != nil:
		return "", err
	case weburl.Site(u) != weburl.Site(site):
		return "", errors.New("it is on another site, so change it in the page or in your site builder")
	case !pictureName.MatchString(path.Ext(u.Path)):
		return "", errors.New("its address is not that of a picture file")
	case f.Width == nil || f.Height == nil:
		return "", errors.New("the audit could not read its size")
	}
	name := strings.TrimLeft(u.Path, "/")
	if _, err := filepath.Localize(name); err != nil {
		return "", errors.New("its path cannot be a file's name")
	}
	if address.Host(u) != address.Host(site) {
		name = path.Join(otherHosts, u.Hostname(), name)
	}
	return filepath.FromSlash(name), nil
}

// ErrSamePicture is followed by the address of the picture that the new one shows.
var ErrSamePicture = errors.New("it looks like")

// checkIsNew keeps a passport from clearing the very picture that is in doubt, or another of high risk.
func checkIsNew(ctx context.Context, data []byte, replaced report.Image, all []report.Image) error {
	look, err := picture.LookAt(ctx, data, picture.ReadHeader(data))
	if err != nil && !errors.Is(err, picture.ErrNotDecoded) {
		return err
	}
	hash := hashOf(data)
	for _, old := range all {
		isInDoubt := old.Risk == report.RiskHigh || old.Risk == report.RiskReview && old.URL == replaced.URL
		if !isInDoubt {
			continue
		}
		oldLook, _ := picture.LookAt(ctx, old.Thumbnail, picture.ReadHeader(old.Thumbnail))
		if look.ShowsTheSame(oldLook) || slices.ContainsFunc(filesOf(old), func(f report.ImageFile) bool { return f.Hash == hash }) {
			return fmt.Errorf("%w %s, whose risk is %s; choose another picture, "+
				"or if you hold this one's licence, put it in a folder and audit with --licensed", ErrSamePicture, old.URL, old.Risk)
		}
	}
	return nil
}

// checkMayWrite keeps a file that no replacement wrote, in case the folder is the site's only copy, and the new picture itself.
func checkMayWrite(name, newFile string) error {
	if _, err := os.Lstat(name); err != nil {
		return nil //nolint:nilerr // there is nothing to lose
	}
	if _, err := os.Lstat(name + passportSuffix); err != nil {
		return fmt.Errorf("%s exists and is no earlier replacement; choose another folder", name)
	}
	target, _ := os.Stat(name)
	if source, err := os.Stat(newFile); err == nil && os.SameFile(source, target) {
		return fmt.Errorf("%s is the new picture itself, and would be written over; choose another folder", name)
	}
	return nil
}

func writeWithPassport(folder, name string, data []byte, passport report.Passport) error {
	passport.Hash = hashOf(data)
	text, err := json.Marshal(passport, jsontext.WithIndent("  "))
	if err != nil {
		return err
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return err
	}
	defer root.Close()
	if err := root.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	return errors.Join(root.WriteFile(name, data, 0o666), root.WriteFile(name+passportSuffix, append(text, '\n'), 0o666))
}
