// Package textdiff tells an edit of a page's text from a loss, by fingerprints of its passages.
package textdiff

import (
	"fmt"
	"hash/crc32"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Passage stands for a block of text.
type Passage struct {
	Hash uint32
	// Head and Tail are hashes of its first and last letters, by which it is known after an edit. They are 0 if it has only digits.
	Head, Tail uint32
	// Chars counts its letters and digits, and Missing those that the served HTML lacks.
	Chars, Missing int32
	// IsAside marks what is not main text. It weighs nothing, and only shows that a passage is still on the page.
	IsAside  bool
	HasPrice bool
	// IsTag marks a price with a short word at most, such as "From £64".
	IsTag bool
}

// Of returns a served main passage. Case, spacing and punctuation do not matter.
func Of(text string) Passage {
	letters := strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
	p := Passage{Hash: crc32.ChecksumIEEE([]byte(letters)), Chars: int32(utf8.RuneCountInString(letters))}
	words := slices.DeleteFunc([]rune(letters), unicode.IsNumber)
	const endLength = 12
	end := min(len(words), endLength)
	p.Head, p.Tail = shortHash(words[:end]), shortHash(words[len(words)-end:])
	return p
}

// shortHash takes five characters in a report.
func shortHash(letters []rune) uint32 { return crc32.ChecksumIEEE([]byte(string(letters))) >> 7 }

// Likeness returns a test of whether a passage begins or ends like one of these, as it does after a small edit.
func Likeness(passages []Passage) func(Passage) bool {
	heads, tails := map[uint32]bool{}, map[uint32]bool{}
	for _, p := range passages {
		heads[p.Head], tails[p.Tail] = true, true
	}
	return func(p Passage) bool { return p.Head != 0 && (heads[p.Head] || tails[p.Tail]) }
}

// IsScripted reports whether some of the passage needs JavaScript.
func (p Passage) IsScripted() bool { return p.Missing > 0 }

// ID is the hash as [Pack] writes it.
func (p Passage) ID() string { return base36(p.Hash) }

func base36(hash uint32) string { return strconv.FormatUint(uint64(hash), 36) }

// Pack writes each passage as ID:HEAD:TAIL:CHARS:MISSING, followed by $ if it has a price, # if it is a tag, and ~ if it is aside.
func Pack(passages []Passage) (packed []byte) {
	for i, p := range passages {
		if i > 0 {
			packed = append(packed, ' ')
		}
		packed = fmt.Appendf(packed, "%s:%s:%s:%d:%d", p.ID(), base36(p.Head), base36(p.Tail), p.Chars, p.Missing)
		if p.HasPrice {
			packed = append(packed, '$')
		}
		if p.IsTag {
			packed = append(packed, '#')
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
		p, isValid := unpackOne(word)
		if !isValid {
			return nil, fmt.Errorf("%.40q is not the fingerprint of a passage", word)
		}
		passages = append(passages, p)
	}
	return passages, nil
}

func unpackOne(word string) (p Passage, isValid bool) {
	word, p.IsAside = strings.CutSuffix(word, "~")
	word, p.IsTag = strings.CutSuffix(word, "#")
	word, p.HasPrice = strings.CutSuffix(word, "$")
	fields := strings.Split(word, ":")
	if len(fields) != 5 {
		return p, false
	}
	isValid = true
	number := func(field string, base, bits int) uint64 {
		n, err := strconv.ParseUint(field, base, bits)
		isValid = isValid && err == nil
		return n
	}
	p.Hash, p.Head, p.Tail = uint32(number(fields[0], 36, 32)), uint32(number(fields[1], 36, 32)), uint32(number(fields[2], 36, 32))
	p.Chars, p.Missing = int32(number(fields[3], 10, 31)), int32(number(fields[4], 10, 31))
	return p, isValid
}
