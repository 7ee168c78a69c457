package images

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"github.com/unscripted-project/unscripted/analyzer/internal/audit/images/picture"
	"github.com/unscripted-project/unscripted/analyzer/message"
)

// A Folder is the pictures that a user supplies. The zero value has none.
type Folder struct {
	samples []sample
	// unread names the picture files that cannot be matched, each with the reason.
	unread []message.Message
}

// otherPictureName is that of a format in which originals are bought or taken, and which is not read.
var otherPictureName = regexp.MustCompile(`(?i)\.(tiff?|hei[cf]|jxl|psd|eps|ai|dng)$`)

type sample struct {
	name, hash string
	look       *picture.Look
}

// ReadFolder reads the pictures in a folder and below it. An empty name is no folder.
func ReadFolder(ctx context.Context, name string) (folder Folder, _ error) {
	if name == "" {
		return folder, nil
	}
	if info, err := os.Stat(name); err != nil || !info.IsDir() {
		return folder, fmt.Errorf("%s is not a folder", name)
	}
	err := fs.WalkDir(os.DirFS(name), ".", func(path string, entry fs.DirEntry, err error) error {
		// macOS leaves a "._" file beside each one that it copies.
		if err != nil || entry.IsDir() || entry.Name()[0] == '.' {
			return err
		}
		s, err := readSample(ctx, filepath.Join(name, path))
		s.name = path
		if err == nil {
			folder.samples = append(folder.samples, s)
		} else if pictureName.MatchString(path) || otherPictureName.MatchString(path) {
			folder.unread = append(folder.unread,
				message.New("images.file-because", "{file} ({problem})").Text("file", path).Part("problem", message.OfError(err)))
		}
		return ctx.Err()
	})
	if err == nil && len(folder.samples) == 0 && len(folder.unread) > 0 {
		err = fmt.Errorf("%s holds no picture that can be read: %w", name, folder.unread[0])
	}
	return folder, err
}

func readSample(ctx context.Context, name string) (sample, error) {
	data, err := readLocal(name)
	if err != nil {
		return sample{}, err
	}
	look, err := picture.LookAt(ctx, data, picture.ReadHeader(data))
	if err != nil && !errors.Is(err, picture.ErrNotDecoded) {
		return sample{}, err
	}
	return sample{hash: hashOf(data), look: look}, nil
}

// readLocal allows more than is downloaded, since a licensed original is larger than what a site shows.
func readLocal(name string) ([]byte, error) {
	const maxBytes = 4 * picture.MaxBytes
	if info, err := os.Stat(name); err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() || info.Size() > maxBytes {
		return nil, message.New("images.not-a-file", "it is not a file of up to {n} MB").Int("n", maxBytes/1_000_000)
	}
	return os.ReadFile(name)
}

// match returns the name of the first picture that is the same file as f, or alike, or else "".
func (folder Folder) match(f *file, alike func(a, b *picture.Look) bool) string {
	for _, s := range folder.samples {
		if s.hash == f.hash || alike(s.look, f.look) {
			return s.name
		}
	}
	return ""
}
