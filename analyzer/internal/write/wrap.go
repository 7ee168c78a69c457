package write

import (
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"
)

// wrap breaks lines at spaces and between Japanese or Chinese characters, so that a flag or an address can be copied.
// Other text without spaces is cut to fit.
func wrap(text string, width int) string {
	var out strings.Builder
	used := 0
	for word := range strings.FieldsSeq(text) {
		gap := " "
		for _, piece := range unbreakable(word) {
			if used > 0 && used+len(gap)+ansi.StringWidth(piece) > width {
				out.WriteByte('\n')
				used = 0
			} else if used > 0 {
				out.WriteString(gap)
				used += len(gap)
			}
			if !strings.Contains(piece, "://") {
				piece = ansi.Hardwrap(piece, width, false)
			}
			out.WriteString(piece)
			used, gap = used+ansi.StringWidth(piece[strings.LastIndexByte(piece, '\n')+1:]), ""
		}
	}
	return out.String()
}

// unbreakable splits a text without spaces where a line may end. An address stays whole.
func unbreakable(word string) (pieces []string) {
	const neverFirst, neverLast = "、。，．：；！？）」』】〉》・ー々…”%)ぁぃぅぇぉっゃゅょァィゥェォッャュョ", "（「『【〈《“("
	if strings.HasPrefix(word, "/") || strings.HasPrefix(word, "http") {
		return []string{word}
	}
	start, previous := 0, rune(0)
	for i, r := range word {
		isBound := strings.ContainsRune(neverFirst, r) || strings.ContainsRune(neverLast, previous) || unicode.IsMark(r)
		if i > 0 && (isUnspaced(previous) || isUnspaced(r)) && !isBound {
			pieces, start = append(pieces, word[start:i]), i
		}
		previous = r
	}
	return append(pieces, word[start:])
}

func isUnspaced(r rune) bool {
	return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) || strings.ContainsRune("、。ー：；（）「」", r)
}
