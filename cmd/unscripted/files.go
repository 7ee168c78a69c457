package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/unscripted-project/unscripted/cmd/internal/files"
	"github.com/unscripted-project/unscripted/cmd/internal/urllist"
)

// namesLocalPage catches a path given for a URL. A folder alone proves nothing: many are named after their site.
func namesLocalPage(argument string) bool {
	_, err := os.Stat(argument)
	extension := strings.ToLower(filepath.Ext(argument))
	return err == nil && (slices.Contains([]string{"", ".", ".html", ".htm"}, extension) && argument != "localhost")
}

// readURLList reads a list of addresses, and tells of each row that it leaves out.
func readURLList(name string, options urllist.Options, out console) (urllist.List, error) {
	text, err := files.ReadText(name, 16<<20)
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
