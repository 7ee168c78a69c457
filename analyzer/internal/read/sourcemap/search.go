package sourcemap

import (
	"html"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/unscripted-project/unscripted/analyzer/report"
)

// A Search looks for texts in one script, through its map.
type Search struct {
	*Map
	script *code
}

// In starts a search in the script that the map describes.
func (m *Map) In(script string) Search { return Search{m, newCode(script)} }

// Holder returns the line that holds the text, or the zero value unless exactly one place does.
// The sources that the map carries come first: a mapping gives only where a long string begins, and some have none.
func (s Search) Holder(text string) report.Source {
	if source, places := s.onlyPlace(func(c *code) []int { return c.find(text) }); places > 0 {
		return source
	}
	offsets := s.script.find(text)
	if len(offsets) != 1 {
		return report.Source{}
	}
	source := s.At(s.script.place(offsets[0]))
	for _, section := range s.sections {
		for _, f := range section.files {
			if f.name == source.File && f.code != nil {
				return report.Source{} // that file was searched, so the mapping is a neighbour's
			}
		}
	}
	return source
}

// Mention returns the line on which a string begins with the path of a request, or the zero value unless exactly one does.
func (m *Map) Mention(path string) report.Source {
	if path == "" {
		return report.Source{}
	}
	source, _ := m.onlyPlace(func(c *code) (offsets []int) {
		for _, at := range indexes(c.text, path) {
			before, after := c.text[max(0, at-1):at], c.text[at+len(path):min(at+len(path)+1, len(c.text))]
			if strings.ContainsAny(before, "\"'`}") && strings.ContainsAny(after, "\"'`?") {
				offsets = append(offsets, at)
			}
		}
		return offsets
	})
	return source
}

// onlyPlace counts the different lines that find picks in the site's own sources, and returns the line if there is one.
func (m *Map) onlyPlace(find func(*code) []int) (only report.Source, _ int) {
	places := map[report.Source]bool{}
	for _, s := range m.sections {
		for _, f := range s.files {
			if f.code == nil {
				continue
			}
			for _, offset := range find(f.code) {
				line, _ := f.code.place(offset)
				only = report.Source{File: f.name, Line: line}
				places[only] = true
			}
		}
	}
	if len(places) != 1 {
		only = report.Source{}
	}
	return only, len(places)
}

// indexes returns the first few places of part in text.
func indexes(text, part string) (all []int) {
	const most = 50
	for from := 0; len(all) < most; {
		at := strings.Index(text[from:], part)
		if at < 0 {
			break
		}
		all, from = append(all, from+at), from+at+len(part)
	}
	return all
}

// A code is a file in which a page's text may stand with other spacing, quotes and escapes. So only letters and digits are compared.
type code struct {
	text string
	// letters returns them, and for each of their bytes its offset in the text.
	letters func() (string, []int32)
}

func newCode(text string) *code {
	return &code{text, sync.OnceValues(func() (string, []int32) { return lettersOf(text) })}
}

var escape = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:\\(?:u[[:xdigit:]]{4}|x[[:xdigit:]]{2}|[nrt\\])|&#?\w{2,8};)`)
})

func lettersOf(text string) (string, []int32) {
	var letters []byte
	var offsets []int32
	for at := 0; at < len(text); {
		r, size := nextRune(text[at:])
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			letters = utf8.AppendRune(letters, r)
		}
		for len(offsets) < len(letters) {
			offsets = append(offsets, int32(at))
		}
		at += size
	}
	return string(letters), offsets
}

// nextRune reads one character, or an escape of JavaScript or HTML that stands for one.
func nextRune(text string) (r rune, size int) {
	if text[0] != '\\' && text[0] != '&' {
		return utf8.DecodeRuneInString(text)
	}
	escaped := escape().FindString(text[:min(len(text), 12)])
	switch {
	case escaped == "":
		return rune(text[0]), 1
	case text[0] == '&':
		r, _ = utf8.DecodeRuneInString(html.UnescapeString(escaped))
	default:
		number, _ := strconv.ParseUint(escaped[2:], 16, 16)
		r = rune(number)
	}
	return r, len(escaped)
}

// find returns the offsets at which the text begins. A short one must fill a string or an element, or it might be a name in the code.
func (c *code) find(text string) (offsets []int) {
	const short = 20
	wanted, _ := lettersOf(text)
	if wanted == "" {
		return nil
	}
	letters, offsetOf := c.letters()
	for _, at := range indexes(letters, wanted) {
		offset := int(offsetOf[at])
		if len(wanted) >= short || c.standsAlone(offset, strings.TrimSpace(text)) {
			offsets = append(offsets, offset)
		}
	}
	return offsets
}

func (c *code) standsAlone(firstLetter int, text string) bool {
	start := max(0, firstLetter-strings.IndexFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }))
	after, isThere := strings.CutPrefix(c.text[start:], text)
	before, after := strings.TrimRightFunc(c.text[:start], unicode.IsSpace), strings.TrimLeftFunc(after, unicode.IsSpace)
	return isThere && strings.ContainsAny(before[max(0, len(before)-1):], "\"'`>") && strings.ContainsAny(after[:min(1, len(after))], "\"'`<")
}

// place returns the line and column of an offset as a browser counts them.
func (c *code) place(offset int) (line, column int) {
	before := c.text[:offset]
	for _, r := range before[strings.LastIndexByte(before, '\n')+1:] {
		column += utf16.RuneLen(r)
	}
	return 1 + strings.Count(before, "\n"), 1 + column
}
