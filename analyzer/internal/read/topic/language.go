package topic

import "strings"

// OfPublisher lists the topics of the pages that say who is behind a site.
var OfPublisher = []Topic{Contact, About, Notice, Terms, Privacy}

// Knows reports whether there are link words for a language, given by its two-letter code.
func Knows(language string) bool {
	return strings.Contains(wordLists, "\n"+string(Contact)+" "+language+":")
}
