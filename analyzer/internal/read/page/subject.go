package page

import (
	"slices"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// A term is the hash of the start of a longer word, or of two characters of a script without spaces.
type term uint32

// termsOf returns the different terms of a text's start.
func termsOf(text string) (terms []term) {
	const shortest, stem, most = 4, 6, 200
	mix := func(hash term, r rune) term { return (hash ^ term(r)) * 16777619 }
	var hash term
	var letters int
	var previous rune
	for _, r := range text + " " {
		if IsUnspaced(r) && IsUnspaced(previous) {
			terms = append(terms, mix(mix(1, previous), r))
		}
		previous = r
		if unicode.IsLetter(r) && !IsUnspaced(r) {
			letters++
			if letters <= stem {
				hash = mix(hash, unicode.ToLower(r))
			}
			continue
		}
		if letters >= shortest {
			terms = append(terms, hash)
		}
		hash, letters = 0, 0
		if len(terms) >= most {
			break
		}
	}
	slices.Sort(terms)
	return slices.Compact(terms)
}

// A subject is what a page is about, by its own words.
type subject struct {
	title, description []term
	// blocksWith counts the blocks that have each term, and runningWith those of them that are running text.
	blocksWith, runningWith map[term]float32
}

func newSubject(root *html.Node, blocks []block) *subject {
	s := &subject{blocksWith: map[term]float32{}, runningWith: map[term]float32{}}
	for n := range Elements(root) {
		isDescription := n.DataAtom == atom.Meta && (Attr(n, "name") == "description" || Attr(n, "property") == "og:description")
		if n.DataAtom == atom.Title && s.title == nil {
			s.title = termsOf(Text(n))
		} else if isDescription && s.description == nil {
			s.description = termsOf(Attr(n, "content"))
		}
	}
	for i := range blocks {
		for _, t := range blocks[i].terms {
			s.blocksWith[t]++
			s.runningWith[t] += flag(blocks[i].running() > 0)
		}
	}
	return s
}

// A bearing is how much a block has to do with the subject. Each measure is a share.
type bearing struct {
	// inTitle is that of its terms, and ofTitle that of the title's. Likewise for the description.
	inTitle, ofTitle, inDescription, ofDescription float32
	// shared is that of its terms which another block has, and sharedWithRunning other running text.
	shared, sharedWithRunning float32
}

func (s *subject) bearingOf(b *block) bearing {
	var title, description, shared, running float32
	for _, t := range b.terms {
		_, inTitle := slices.BinarySearch(s.title, t)
		_, inDescription := slices.BinarySearch(s.description, t)
		title, description = title+flag(inTitle), description+flag(inDescription)
		shared, running = shared+flag(s.blocksWith[t] > 1), running+flag(s.runningWith[t] > flag(b.running() > 0))
	}
	terms := float32(len(b.terms))
	return bearing{
		inTitle: ratio(title, terms), ofTitle: ratio(title, float32(len(s.title))),
		inDescription: ratio(description, terms), ofDescription: ratio(description, float32(len(s.description))),
		shared: ratio(shared, terms), sharedWithRunning: ratio(running, terms),
	}
}
