package search

import (
	"slices"
	"sync"
)

// askingWords make a sentence a question. A site seldom has them, so they would otherwise count as its rarest and most telling words.
var askingWords = sync.OnceValue(func() []word {
	return wordsOf(`how what when where which who why do does did can should i my
		come cosa quando dove quale quali quanto chi perché posso
		как что когда где какой какая какие сколько кто почему можно ли
		wie was wann wo welche wer warum kann ich
		comment quand quel quelle combien pourquoi je
		cómo cuándo dónde cuál cuánto quién puedo`)
})

// importance is the share of its usual weight that a word has in a question.
func (w word) importance() float32 {
	if slices.ContainsFunc(askingWords(), func(asking word) bool { return slices.Equal(w, asking) }) {
		return 0.3
	}
	return 1
}
