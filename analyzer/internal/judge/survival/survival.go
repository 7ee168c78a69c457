// Package survival compares the passages of a rendered page with those of its served HTML.
package survival

import "github.com/unscripted-project/unscripted/analyzer/internal/read/page"

// A Status says how a passage stands to the served HTML.
type Status int

// The statuses.
const (
	Scripted Status = iota
	Served
	Changed
	Removed
)

func (s Status) String() string { return [...]string{"scripted", "served", "changed", "removed"}[s] }

// A Match is a passage and what became of it. Lengths count the characters that matter.
type Match struct {
	page.Passage
	Status Status
	Length int
	// Missing is how much of a rendered passage is not in the served HTML.
	Missing int
	// Original is the served text that a changed passage replaces.
	Original string
}

// Compare returns the rendered passages in order, followed by the served ones that are gone.
// It takes time in proportion to the text.
func Compare(served, rendered []page.Passage) []Match {
	return CompareWithout(served, rendered, func(page.Passage) []page.Span { return nil })
}

// CompareWithout is [Compare] with some parts of the passages left out of account, on both sides.
func CompareWithout(served, rendered []page.Passage, ignored func(page.Passage) []page.Span) []Match {
	counted := make([]page.Passage, len(served))
	for i, passage := range served {
		counted[i] = passage.Without(ignored(passage))
	}
	c := &comparison{served: served, source: newSource(counted)}
	var shown, hidden []*candidate
	matches := make([]Match, len(rendered))
	for i, passage := range rendered {
		normal := text(nil).normalize(passage.Without(ignored(passage)).Text, passage.Edges)
		matches[i] = Match{Passage: passage, Length: len(normal)}
		if cand := (&candidate{Match: &matches[i], text: normal, gaps: []text{normal}}); passage.Region == page.Hidden {
			hidden = append(hidden, cand)
		} else {
			shown = append(shown, cand)
		}
	}
	// A hidden copy must not claim the served text that a visible passage was made from.
	c.match(shown)
	c.match(hidden)
	return append(matches, c.removed()...)
}

// Tally returns the length of the rendered main text, and how much of it is served.
func Tally(matches []Match) (served, total int) {
	for _, m := range matches {
		if m.Region == page.Main && m.Status != Removed {
			served, total = served+m.Length-m.Missing, total+m.Length
		}
	}
	return served, total
}

// Holds reports whether the text stands in the passages as whole words, in one or across several.
// As in [Compare], case, spacing and punctuation do not matter.
func Holds(passages []page.Passage, wanted string) bool {
	s, t := newSource(passages), text(nil).normalize(wanted, nil)
	for at := range s.text {
		if len(t) > 0 && s.holdsAt(t, at) {
			return true
		}
	}
	return false
}

type comparison struct {
	served []page.Passage
	source *source
}

// A candidate is a rendered passage that is being looked for.
type candidate struct {
	*Match
	text text
	// gaps are the stretches of text that have not been found.
	gaps []text
	// end is where its text ends in the source, once found.
	end   int
	found bool
}

// match goes from the surest kind of match to the weakest, so that the weak ones get only what is left.
func (c *comparison) match(candidates []*candidate) {
	for _, find := range []func(*candidate, int){c.findEqual, c.findWithin, c.findChanged} {
		leftOff := 0
		for _, cand := range candidates {
			if !cand.found {
				find(cand, leftOff)
			}
			if cand.found {
				leftOff = cand.end
			}
		}
	}
	for _, cand := range candidates {
		c.conclude(cand)
	}
}

func (c *comparison) findEqual(cand *candidate, _ int) {
	if at, found := c.source.findPassage(cand.text); found {
		c.settle(cand, at, at+len(cand.text), nil)
	}
}

func (c *comparison) findWithin(cand *candidate, leftOff int) {
	if at, found := c.source.findWithin(cand.text, leftOff); found {
		c.settle(cand, at, at+len(cand.text), nil)
	}
}

func (c *comparison) findChanged(cand *candidate, leftOff int) {
	if i, gaps, found := c.source.findOriginal(cand.text, leftOff); found {
		c.settle(cand, c.source.starts[i], c.source.starts[i+1], gaps)
		cand.Status, cand.Original = Changed, c.served[i].Text
	}
}

func (c *comparison) settle(cand *candidate, from, to int, gaps []text) {
	c.source.claim(from, to)
	cand.gaps, cand.end, cand.found = gaps, to, true
}

// conclude looks for runs of what is still missing, as when a script joins passages or extends one.
func (c *comparison) conclude(cand *candidate) {
	for _, gap := range cand.gaps {
		cand.Missing += len(gap) - c.source.claimRuns(gap)
	}
	if cand.Missing == 0 {
		cand.Status, cand.Original = Served, ""
	} else if 2*cand.Missing <= cand.Length {
		cand.Status = Changed
	}
}

// removed returns the served passages that are mostly unclaimed and have no claimed twin.
func (c *comparison) removed() (gone []Match) {
	kept := map[uint64]bool{}
	for i := range c.served {
		if t := c.source.passage(i); 2*c.source.unclaimed(c.source.starts[i], c.source.starts[i+1]) <= len(t) {
			kept[t.hash()] = true
		}
	}
	for i, passage := range c.served {
		if t := c.source.passage(i); !kept[t.hash()] {
			gone = append(gone, Match{Passage: passage, Status: Removed, Length: len(t)})
		}
	}
	return gone
}
