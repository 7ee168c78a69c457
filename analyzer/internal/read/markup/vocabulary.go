package markup

import (
	"slices"
	"strings"
)

const (
	schemaOrg = "https://schema.org/"
	// vocabKey is the term under which the vocabulary of bare names is kept.
	vocabKey = "@vocab"
)

// A scope holds the terms and prefixes in force. Inner definitions are undone on the way out,
// so that a look-up costs the same at any depth.
type scope struct {
	terms    map[string]string
	replaced []definition
}

type definition struct{ term, meaning string }

func newScope() *scope { return &scope{terms: map[string]string{"schema": schemaOrg}} }

func (s *scope) define(term, meaning string) {
	s.replaced = append(s.replaced, definition{term, s.terms[term]})
	s.terms[term] = clip(meaning, 200)
}

// enter returns the mark for leave.
func (s *scope) enter() int { return len(s.replaced) }

func (s *scope) leave(mark int) {
	for _, old := range slices.Backward(s.replaced[mark:]) {
		s.terms[old.term] = old.meaning
	}
	s.replaced = s.replaced[:mark]
}

// name returns the keyword or the short schema.org name that a word stands for, or else the word.
func (s *scope) name(word string) string {
	meaning := word
	if defined := s.terms[word]; defined != "" {
		meaning = defined
	}
	if prefix, local, found := strings.Cut(meaning, ":"); found && s.terms[prefix] != "" {
		meaning = strings.TrimSuffix(s.terms[prefix], "/") + "/" + local
	}
	if short, ok := cutSchemaOrg(meaning); ok && short != "" {
		return short
	}
	if strings.HasPrefix(meaning, "@") {
		return meaning
	}
	return word
}

func (s *scope) typeName(word string) string {
	vocab := s.terms[vocabKey]
	if _, ok := cutSchemaOrg(vocab); ok || word == "" || strings.Contains(word, ":") || s.terms[word] != "" {
		return s.name(word)
	}
	return s.name(vocab + word)
}

// cutSchemaOrg returns what follows schema.org's address, in any of the ways that sites write it.
func cutSchemaOrg(address string) (name string, ok bool) {
	if _, rest, found := strings.Cut(address, "//"); found {
		address = rest
	}
	host, name, _ := strings.Cut(address, "/")
	return strings.Trim(name, "/#"), strings.EqualFold(host, "schema.org") || strings.EqualFold(host, "www.schema.org")
}
