package walk

import (
	"hash/fnv"
	"strings"
	"unicode"

	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
)

// repeats recognises a series without end by its text, whatever its addresses: its pages have nothing new to say.
type repeats struct {
	// passages holds a hash of each passage's letters.
	passages map[uint64]bool
	// inARow counts, for each section, the pages since the last that had a new passage.
	inARow map[string]int
}

// note takes in a page that has been read.
func (r repeats) note(n *Node, document *page.Document) {
	const mostKept = 500_000
	n.isRepeat = true
	for _, passage := range document.Passages {
		hash := fnv.New64a()
		_, _ = hash.Write([]byte(strings.Join(strings.FieldsFunc(passage.Text, func(r rune) bool { return !unicode.IsLetter(r) }), "")))
		if sum := hash.Sum64(); !r.passages[sum] {
			n.isRepeat = false
			if len(r.passages) < mostKept {
				r.passages[sum] = true
			}
		}
	}
	if section := sectionOf(n.URL); n.isRepeat {
		r.inARow[section]++
	} else {
		delete(r.inARow, section)
	}
}

// leadsNowhere reports that only repeats link to n, and that the last pages of its section were all repeats.
func (r repeats) leadsNowhere(n *Node) bool {
	const mostInARow = 5
	return !n.InSitemap && n.FoundOn != nil && !n.isLinkedFromNews && r.inARow[sectionOf(n.URL)] >= mostInARow
}
