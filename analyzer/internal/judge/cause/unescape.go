package cause

import (
	"html"
	"strconv"
	"strings"
)

// unescape undoes the escapes of JSON, JavaScript and HTML well enough to find words.
// A run of backslashes counts as one, since data is often a string inside a string.
func unescape(text string) string {
	var out strings.Builder
	out.Grow(len(text))
	for {
		before, after, found := strings.Cut(text, `\`)
		out.WriteString(before)
		text = strings.TrimLeft(after, `\`)
		if !found || text == "" {
			return html.UnescapeString(out.String())
		}
		switch text[0] {
		case 'n', 'r', 't':
			out.WriteByte('\n')
			text = text[1:]
		case 'u', 'x':
			r, size := codePoint(text)
			out.WriteRune(r)
			text = text[size:]
		}
	}
}

// codePoint reads xE9, u00E9 or u{E9}. Half a surrogate pair, mostly of an emoji, ends up as no letter.
func codePoint(escape string) (r rune, size int) {
	head := escape[:min(len(escape), len("u{10FFFF}"))]
	from, to, size := 1, 5, 5
	if end := strings.IndexByte(head, '}'); strings.HasPrefix(head, "u{") && end > 0 {
		from, to, size = 2, end, end+1
	} else if head[0] == 'x' {
		to, size = 3, 3
	}
	code, err := strconv.ParseUint(head[from:min(to, len(head))], 16, 21)
	if err != nil || size > len(head) {
		return rune(head[0]), 1
	}
	return rune(code), size
}
