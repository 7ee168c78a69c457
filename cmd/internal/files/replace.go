// Package files reads a text file as any system saves it, and writes a file so that a failure loses nothing.
package files

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/google/renameio/v2"
)

// Replace writes the whole content, or else leaves the file as it was. It follows a link, and keeps the file's permissions.
// A file that cannot be renamed over is written in place, which is safe from a full disk but not from a crash.
func Replace(name string, content []byte) error {
	return ReplaceWith(name, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
}

// ReplaceWith is [Replace] for content that is too large to hold in memory. It may call write twice.
func ReplaceWith(name string, write func(io.Writer) error) error {
	info, err := os.Stat(name)
	isStream := strings.HasPrefix(name, "/dev/std") || strings.HasPrefix(name, "/dev/fd/")
	if isStream || err == nil && !info.Mode().IsRegular() {
		return appendTo(name, write)
	}
	if err == nil {
		// To rename over a file needs no right to write it, so a read-only one is refused here.
		if err := appendTo(name, func(io.Writer) error { return nil }); err != nil {
			return err
		}
		name, err = filepath.EvalSymlinks(name)
		if err != nil {
			return err
		}
	}
	err = renameOver(name, write)
	// A file that is mounted into a container cannot be renamed over, and its folder may take no draft.
	if info != nil && (errors.Is(err, syscall.EBUSY) || errors.Is(err, syscall.EROFS) || errors.Is(err, fs.ErrPermission)) {
		var whole bytes.Buffer
		if err := write(&whole); err != nil {
			return err
		}
		err = overwrite(name, info.Size(), whole.Bytes())
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("%s was not written: %w", name, failed.Err) // without the name of the draft
	}
	return err
}

func renameOver(name string, write func(io.Writer) error) error {
	draft, err := renameio.NewPendingFile(name,
		renameio.WithPermissions(0o666), renameio.WithExistingPermissions(), renameio.WithTempDir(filepath.Dir(name)))
	if err != nil {
		return err
	}
	defer func() { _ = draft.Cleanup() }()
	buffered := bufio.NewWriter(draft)
	if err := write(buffered); err != nil {
		return err
	}
	if err := buffered.Flush(); err != nil {
		return err
	}
	return draft.CloseAtomicallyReplace()
}

func appendTo(name string, write func(io.Writer) error) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	return errors.Join(write(file), file.Close())
}

// overwrite first writes what goes past the old end, so that a full disk is met while the old content still stands.
func overwrite(name string, oldSize int64, content []byte) error {
	file, err := os.OpenFile(name, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	shared := min(oldSize, int64(len(content)))
	if _, err := file.WriteAt(content[shared:], shared); err != nil {
		return errors.Join(err, file.Truncate(oldSize), file.Close())
	}
	_, err = file.WriteAt(content[:shared], 0)
	return errors.Join(err, file.Truncate(int64(len(content))), file.Close())
}
