package identity

import (
	"slices"

	"github.com/unscripted-project/unscripted/analyzer/internal/read/topic"
)

// HomeNumbers returns the company numbers in a home page's main text, which [Extract] leaves alone.
// A site of one page prints its own there. Two of a kind are a list of other companies, and yield none.
func HomeNumbers(home Source) (numbers []Identifier) {
	home.Topic = topic.About
	d := newDocument(home)
	own, _ := d.identifiers()
	numbers = mergeIdentifiers(nil, d, own)
	for _, id := range own {
		if slices.ContainsFunc(numbers, func(other Identifier) bool { return other.Kind == id.Kind && other.Value != id.Value }) {
			return nil
		}
	}
	return numbers
}
