// Package search finds the passages that have a question's words, by BM25 over pieces of words. It knows nothing of meaning.
package search

import (
	"cmp"
	"math"
	"slices"
)

// A Passage is a text to be found.
type Passage struct {
	Text string
	// Context is the headings above it. Their words count for ContextWeight of its own, from 0 to 1.
	Context       string
	ContextWeight float32
	// IsAside ranks it below main text with the same words.
	IsAside bool
}

// An Index holds passages by their terms. It is not safe for concurrent use.
type Index struct {
	postings map[term][]posting
	// damping is BM25's, by each passage's length, and boosts its factor.
	damping, boosts []float32
	// scores and covered are the work space of one search.
	scores, covered []float32
}

// A posting says how often a passage has a term.
type posting struct {
	passage int32
	count   float32
}

// The constants of BM25.
const saturation, lengthEffect = 0.8, 0.6

// New indexes the passages.
func New(passages []Passage) *Index {
	const asideBoost = 0.7
	x := &Index{postings: map[term][]posting{}, scores: make([]float32, len(passages)), covered: make([]float32, len(passages))}
	var total float32
	counts, contexts := map[term]float32{}, map[string][]word{}
	for i, p := range passages {
		clear(counts)
		var length float32
		for _, t := range slices.Concat(wordsOf(p.Text)...) {
			counts[t]++
			length++
		}
		if _, known := contexts[p.Context]; !known {
			contexts[p.Context] = wordsOf(p.Context)
		}
		for _, t := range slices.Concat(contexts[p.Context]...) {
			counts[t] += p.ContextWeight
		}
		for t, count := range counts {
			x.postings[t] = append(x.postings[t], posting{int32(i), count})
		}
		x.damping, x.boosts, total = append(x.damping, length), append(x.boosts, 1), total+length
		if p.IsAside {
			x.boosts[i] = asideBoost
		}
	}
	average := max(1, total/float32(len(passages)))
	for i, length := range x.damping {
		// A label of two words is no better an answer than a sentence that has them.
		x.damping[i] = saturation * (1 - lengthEffect + lengthEffect*max(length/average, 0.5))
	}
	return x
}

// rarity is BM25's inverse document frequency.
func (x *Index) rarity(t term) float32 {
	n := float64(len(x.postings[t]))
	return float32(math.Log(1 + (float64(len(x.scores))-n+0.5)/(n+0.5)))
}

// A Match says how well the best passage matches.
type Match int

// The matches.
const (
	// None means that no passage has any word of the question but short and common ones.
	None Match = iota
	Weak
	// Good means that the best passage has most of the question, or far more of it than the others do.
	Good
)

// Search returns the indexes of the best few passages, the best first.
func (x *Index) Search(question string, few int) ([]int, Match) {
	words := wordsOf(question)
	x.score(words)
	best := slices.DeleteFunc(highest(x.scores, few), func(i int) bool { return !x.sharesAWord(i, words) })
	if len(best) == 0 {
		return nil, None
	}
	// What is left of a question after the best passage is no reason to show another.
	least := x.scores[best[0]] / 3
	best = slices.DeleteFunc(best, func(i int) bool { return x.scores[i] < least })
	if x.standsOut(best[0]) {
		return best, Good
	}
	return best, Weak
}

// score fills in each passage's score, and the share of the question's weight that it covers.
func (x *Index) score(words []word) {
	clear(x.scores)
	clear(x.covered)
	var terms []term
	var total float32
	weights := map[term]float32{}
	for _, w := range words {
		// A long word has more terms, and should not count for as much more.
		share := w.importance() / float32(math.Sqrt(float64(len(w))))
		for _, t := range w {
			if _, known := weights[t]; !known {
				terms, weights[t] = append(terms, t), share*x.rarity(t)
				total += weights[t]
			}
		}
	}
	for _, t := range terms {
		weight := weights[t]
		for _, p := range x.postings[t] {
			x.scores[p.passage] += x.boosts[p.passage] * weight * p.count / (p.count + x.damping[p.passage])
			x.covered[p.passage] += min(1, 2*p.count) * weight / total
		}
	}
}

// standsOut compares a passage with what others cover by chance, which differs much from language to language.
func (x *Index) standsOut(passage int) bool {
	const most, least, lead, rank = 0.7, 0.33, 0.25, 10
	var chance float32
	if others := highest(x.covered, rank); len(others) == rank {
		chance = x.covered[others[rank-1]]
	}
	covered := x.covered[passage]
	return covered >= most || covered >= least && covered-chance >= lead
}

// sharesAWord passes over pieces that match by chance, and over short words unless they are much of the question.
func (x *Index) sharesAWord(passage int, words []word) bool {
	const shortest, much = 3, 0.3
	return x.covered[passage] >= much || slices.ContainsFunc(words, func(w word) bool {
		found := 0
		for _, t := range w {
			byPassage := func(p posting, passage int32) int { return cmp.Compare(p.passage, passage) }
			if _, has := slices.BinarySearchFunc(x.postings[t], int32(passage), byPassage); has {
				found++
			}
		}
		return found >= shortest && 2*found >= len(w)
	})
}

// highest returns the indexes of the n highest values above zero, the highest first.
func highest(values []float32, n int) (indexes []int) {
	var bar float32
	for i, value := range values {
		if value <= bar {
			continue
		}
		at := len(indexes)
		for at > 0 && values[indexes[at-1]] < value {
			at--
		}
		indexes = slices.Insert(indexes, at, i)
		if len(indexes) >= n {
			indexes, bar = indexes[:n], values[indexes[n-1]]
		}
	}
	return indexes
}
