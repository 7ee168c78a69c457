package robots

import (
	"cmp"
	"iter"
	"slices"
	"strings"
)

// A Line is one that is not blank or a comment, as the parser splits it.
type Line struct {
	// Number counts from 1. Text is without its comment.
	Number int
	Text   string
	// Key is in lower case, and empty if the line could not be split. ReadAs differs if a misspelling was forgiven.
	Key, ReadAs, Value string
}

// Lines returns those that crawlers read, also the ones that they do not understand.
func (f *File) Lines() iter.Seq[Line] {
	return func(yield func(Line) bool) {
		for i, text := range f.lines {
			text, _, _ = strings.Cut(text, "#")
			text = strings.TrimSpace(text)
			key, value := splitLine(text)
			if text != "" && !yield(Line{Number: i + 1, Text: text, Key: key, ReadAs: cmp.Or(forgiven[key], key), Value: value}) {
				return
			}
		}
	}
}

// IsOtherText reports that the file has content, and not one line of a robots.txt, as a notice of maintenance has.
func (f *File) IsOtherText() bool {
	known := []string{"user-agent", "allow", "disallow", "sitemap", "crawl-delay", "content-signal", "content-usage"}
	hasContent := f.HTML
	for line := range f.Lines() {
		if slices.Contains(known, line.ReadAs) {
			return false
		}
		hasContent = true
	}
	return hasContent
}
