package page

import (
	"bytes"
	"cmp"
	_ "embed"
	"math"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/html/atom"

	"github.com/unscripted-project/unscripted/analyzer/internal/read/boosted"
)

// modelFile is a line of words and then the trees. It was trained on the dev split of WCXB, by Murrough Foley (CC BY 4.0).
//
//go:embed main_text.model
var modelFile []byte

var model = sync.OnceValues(func() (*boosted.Model, map[string]int) {
	words, trees, _ := bytes.Cut(modelFile, []byte("\n"))
	vocabulary := map[string]int{}
	for i, word := range strings.Fields(string(words)) {
		vocabulary[word] = i
	}
	return boosted.Read(trees), vocabulary
})

// classify moves to Navigation the blocks that are too unlikely to be main text.
func (l *layout) classify(passages []Passage) {
	likelihoods := l.likelihoods()
	certainty := l.certainty(likelihoods)
	for i, b := range l.blocks {
		threshold := l.threshold(i)
		if threshold == usualThreshold || threshold == runningThreshold {
			threshold *= certainty
		}
		if likelihoods[i] < threshold {
			passages[b.passage].Region = Navigation
		}
	}
}

func (l *layout) likelihoods() []float32 {
	// On a huge page, a run of like blocks is judged by its first.
	const huge = 5000
	trees, vocabulary := model()
	words := &wordFinder{layout: l, vocabulary: vocabulary, known: map[*element][]int{}}
	var features []float32
	likelihoods := make([]float32, len(l.blocks))
	for i, b := range l.blocks {
		if len(l.blocks) > huge && i%100 != 0 && b.isLike(&l.blocks[i-1]) {
			likelihoods[i] = likelihoods[i-1]
			continue
		}
		features = l.features(features[:0], i)
		numbers := len(features)
		features = append(features, make([]float32, len(vocabulary))...)
		for _, word := range words.around(b.leaf) {
			features[numbers+word] = 1
		}
		likelihoods[i] = trees.Likelihood(features)
	}
	return likelihoods
}

// certainty runs from 0 to 1. It grows with the F1 that the model expects of its own choice, so that a page which it
// cannot make out keeps more of its text. train.py has the same formula.
func (l *layout) certainty(likelihoods []float32) float32 {
	const likely = 0.3
	var right, chosen, main float32
	for i, b := range l.blocks {
		main += likelihoods[i] * b.size
		if likelihoods[i] >= likely {
			right, chosen = right+likelihoods[i]*b.size, chosen+b.size
		}
	}
	return float32(math.Pow(float64(ratio(2*right, chosen+main)), 1.5))
}

func (b *block) isLike(other *block) bool {
	isSamePlace := b.element.larger == other.element.larger && b.element.node.Data == other.element.node.Data
	return isSamePlace && (b.linked < 0.5) == (other.linked < 0.5) && b.size <= 2*other.size && other.size <= 2*b.size
}

// These thresholds are low, since a missed loss is worse than a counted teaser.
const usualThreshold, runningThreshold = 0.4, 0.35

// threshold is the likelihood from which block i is main text. It is far lower than usual for what an owner
// would most want to know of, and on a page that is smaller than those which the model has seen.
func (l *layout) threshold(i int) float32 {
	const smallPage = 20
	b := &l.blocks[i]
	isOwnText := b.linked < 0.5 && b.labels < 0.5
	isSpecification := b.element.is(atom.Tr, atom.Dt, atom.Dd)
	isReview := b.element.isInReview && (b.running() > 0 || b.endsSentence)
	isKeyFact := b.hasPrice || isOwnText && (isSpecification || isReview || b.running() > 0 && b.leaf.isInPanel)
	isOnCard := b.linked > 0.5 && (b.element.linkHeaded > 0 || cmp.Or(b.element.larger, b.element).linkHeaded == 1)
	switch {
	case len(l.blocks) <= smallPage && (isKeyFact || isOwnText || isOnCard):
		return 0.01
	case isKeyFact:
		return 0.03
	case b.running() > 0:
		return runningThreshold
	case b.labels > 0.8 && b.size <= shortLabel && b.element.heading == nil:
		return 0.99 // a button
	}
	return usualThreshold
}

// A wordFinder looks up the words of elements' names, each element's once.
type wordFinder struct {
	*layout
	vocabulary map[string]int
	known      map[*element][]int
}

// around returns the indexes of the known words of e and its ancestors.
func (w *wordFinder) around(e *element) []int {
	if indexes, found := w.known[e]; found || e == nil {
		return indexes
	}
	indexes := slices.Clip(w.around(e.parent))
	for _, word := range w.nameWords(e) {
		if index, found := w.vocabulary[word]; found && !slices.Contains(indexes, index) {
			indexes = append(indexes, index)
		}
	}
	w.known[e] = indexes
	return indexes
}
