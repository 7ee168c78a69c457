package walk

import (
	"hash/crc32"
	"strings"
	"unicode"

	"github.com/unscripted-project/unscripted/analyzer/internal/address"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
)

// repeats recognises a series without end by its pages, whatever their addresses: they have nothing new to say.
type repeats struct {
	// passages holds a hash of each passage's letters.
	passages map[uint32]bool
	// inARow counts, for each section, the pages since the last that had a new passage.
	inARow map[string]int
	// listed holds a hash of each series' name together with each page that it links to.
	listed map[uint32]bool
}

func newRepeats() repeats {
	return repeats{passages: map[uint32]bool{}, inARow: map[string]int{}, listed: map[uint32]bool{}}
}

// A passageMark is the hash of a passage's letters. Its last bit is set if the passage is as long as a paragraph.
type passageMark uint32

func marksOf(document *page.Document) []passageMark {
	const paragraph = 100
	marks := []passageMark{}
	for _, passage := range document.Passages {
		letters := strings.Join(strings.FieldsFunc(passage.Text, func(r rune) bool { return !unicode.IsLetter(r) }), "")
		mark := passageMark(crc32.ChecksumIEEE([]byte(letters))) &^ 1
		if len(letters) >= paragraph {
			mark |= 1
		}
		marks = append(marks, mark)
	}
	return marks
}

// isNew reports whether a hash is not in the set, and adds it while there is room.
func isNew(set map[uint32]bool, hash uint32) bool {
	const mostKept = 500_000
	known := set[hash]
	if len(set) < mostKept {
		set[hash] = true
	}
	return !known
}

// note takes in a page that has been read. Without text, it is no repeat.
func (r repeats) note(n *Node, text []passageMark, links []link) {
	var hasNewLine, hasNewParagraph bool
	for _, mark := range text {
		if isNew(r.passages, uint32(mark)) {
			hasNewLine, hasNewParagraph = true, hasNewParagraph || mark&1 == 1
		}
	}
	n.isRepeat = text != nil && !hasNewLine
	switch {
	case address.IsPaginated(n.URL):
		n.extendsSeries = r.hasNewItem(n, links) || hasNewLine
		n.isRepeat = n.isRepeat && !n.extendsSeries
	case address.IsDated(n.URL):
		n.extendsSeries = r.hasNewItem(n, links) // a calendar may have a text for every day, and still no end
	case n.URL.RawQuery != "":
		n.extendsSeries = r.hasNewItem(n, links) || hasNewParagraph
	default:
		n.extendsSeries = true // it is the first of any series that it links to
	}
	if section := sectionOf(n.URL); n.isRepeat {
		r.inARow[section]++
	} else {
		delete(r.inARow, section)
	}
}

// hasNewItem reports that n links out of its series, to a page that the series has not listed before.
func (r repeats) hasNewItem(n *Node, links []link) (found bool) {
	series := address.FamilyOf(n.URL)
	for _, to := range links {
		isItem := address.FamilyOf(to.url) != series && !address.IsDated(to.url)
		if isItem && isNew(r.listed, crc32.ChecksumIEEE([]byte(series+" "+address.Key(to.url)))) {
			found = true
		}
	}
	return found
}

// leadsNowhere reports that only repeats link to n, and that the last pages of its section were all repeats.
func (r repeats) leadsNowhere(n *Node) bool {
	const mostInARow = 5
	return !n.InSitemap && n.FoundOn != nil && !n.isLinkedFromNews && r.inARow[sectionOf(n.URL)] >= mostInARow
}
