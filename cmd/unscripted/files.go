package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/unscripted-project/unscripted/cmd/internal/urllist"
)

// readSmallText reads a file of settings.
func readSmallText(name string) ([]byte, error) { return readText(name, 1<<20) }

// readText also reads a file as Windows programs save one.
func readText(name string, limit int64) ([]byte, error) {
	data, err := readUpTo(name, limit+1)
	if err != nil {
		return nil, err
	}
	if int64(len(data)) > limit {
		return nil, fmt.Errorf("%s is larger than %d MiB", name, limit>>20)
	}
	data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return data, err
}

func readUpTo(name string, limit int64) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, limit))
}

// namesLocalPage catches a path given for a URL. A folder alone proves nothing: many are named after their site.
func namesLocalPage(argument string) bool {
	_, err := os.Stat(argument)
	extension := strings.ToLower(filepath.Ext(argument))
	return err == nil && (slices.Contains([]string{"", ".", ".html", ".htm"}, extension) && argument != "localhost")
}

func linesOf(text []byte) []string {
	return strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)), "\n")
}

// readURLList reads a list of addresses, and tells of each row that it leaves out.
func readURLList(name string, options urllist.Options, out console) (urllist.List, error) {
	text, err := readText(name, 16<<20)
	if err != nil {
		return urllist.List{}, err
	}
	list, err := urllist.Parse(string(text), options)
	if err != nil {
		return list, fmt.Errorf("%s: %w", name, err)
	}
	var notes strings.Builder
	for _, row := range list.Skipped {
		fmt.Fprintf(&notes, "%s, line %d is skipped: %s\n", name, row.Line, row.Reason)
	}
	if notes.Len() > 0 {
		out.say(withoutSecrets(notes.String()))
	}
	return list, nil
}

// isSameFile also compares names of files that do not exist yet.
func isSameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return filepath.Clean(a) == filepath.Clean(b) || firstErr == nil && secondErr == nil && os.SameFile(first, second)
}
