// Package textdiff tells an edit of a page's text from a loss, by fingerprints of its passages.
package textdiff

import (
	"fmt"
	"hash/crc32"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Passage stands for a block of text.
type Passage struct {
	Hash uint32
	// Chars counts its letters and digits, and Missing those that the served HTML lacks.
	Chars, Missing int32
	// IsAside marks what is not main text. It weighs nothing, and only shows that a passage is still on the page.
	IsAside  bool
	HasPrice bool
}

// Of returns a served main passage. Case, spacing and punctuation do not matter.
func Of(text string) Passage {
	letters := strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
	return Passage{Hash: crc32.ChecksumIEEE([]byte(letters)), Chars: int32(utf8.RuneCountInString(letters))}
}

// IsScripted reports whether some of the passage needs JavaScript.
func (p Passage) IsScripted() bool { return p.Missing > 0 }

// ID is the hash as [Pack] writes it.
func (p Passage) ID() string { return strconv.FormatUint(uint64(p.Hash), 36) }

// Pack writes each passage as ID:CHARS or ID:CHARS:MISSING, followed by $ if it has a price, and ~ if it is aside.
func Pack(passages []Passage) (packed []byte) {
	for i, p := range passages {
		if i > 0 {
			packed = append(packed, ' ')
		}
		packed = fmt.Appendf(packed, "%s:%d", p.ID(), p.Chars)
		if p.IsScripted() {
			packed = fmt.Appendf(packed, ":%d", p.Missing)
		}
		if p.HasPrice {
			packed = append(packed, '$')
		}
		if p.IsAside {
			packed = append(packed, '~')
		}
	}
	return packed
}

// Unpack reads what [Pack] wrote.
func Unpack(packed string) (passages []Passage, _ error) {
	for word := range strings.FieldsSeq(packed) {
		rest, isAside := strings.CutSuffix(word, "~")
		rest, hasPrice := strings.CutSuffix(rest, "$")
		id, lengths, _ := strings.Cut(rest, ":")
		whole, part, isScripted := strings.Cut(lengths, ":")
		if !isScripted {
			part = "0"
		}
		hash, hashErr := strconv.ParseUint(id, 36, 32)
		chars, charsErr := strconv.ParseUint(whole, 10, 31)
		missing, missingErr := strconv.ParseUint(part, 10, 31)
		if hashErr != nil || charsErr != nil || missingErr != nil {
			return nil, fmt.Errorf("%.40q is not the fingerprint of a passage", word)
		}
		passages = append(passages, Passage{uint32(hash), int32(chars), int32(missing), isAside, hasPrice})
	}
	return passages, nil
}
