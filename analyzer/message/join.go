package message

import (
	"slices"
	"strings"
)

// andList is the one join whose last separator differs from the others.
const andList = "word.and"

// join leaves out the parts that say nothing.
func join(pattern Message, parts []Message) Message {
	parts = slices.DeleteFunc(slices.Clone(parts), Message.IsZero)
	switch len(parts) {
	case 0:
		return Message{}
	case 1:
		return parts[0]
	}
	for _, part := range parts {
		pattern = pattern.Part("", part)
	}
	return pattern
}

// And joins names as "a, b and c".
func And(parts ...Message) Message { return join(New("word.and", "{a} and {b}"), parts) }

// Commas joins them as "a, b, c".
func Commas(parts ...Message) Message { return join(New("word.comma", "{a}, {b}"), parts) }

// Clauses joins them as "a; b; c".
func Clauses(parts ...Message) Message { return join(New("word.semicolon", "{a}; {b}"), parts) }

// Sentences joins whole sentences.
func Sentences(parts ...Message) Message { return join(New("word.sentences", "{a} {b}"), parts) }

// sentenceID is that of a clause which has been made a sentence.
const sentenceID = "word.sentence"

// Sentence is [Printer.Sentence] for a clause that is yet to be worded.
func Sentence(clause Message) Message {
	return New("word.sentence", "{clause}.").Part("clause", clause)
}

// Clause undoes [Sentence], and reports whether the message was made by it.
func (m Message) Clause() (Message, bool) {
	if m.ID == sentenceID && len(m.Args) == 1 && m.Args[0].Message != nil {
		return *m.Args[0].Message, true
	}
	return m, false
}

// Each returns texts as messages that are not translated.
func Each(texts []string) []Message {
	parts := make([]Message, len(texts))
	for i, text := range texts {
		parts[i] = Verbatim(text)
	}
	return parts
}

func (m Message) isJoin() bool { return len(m.Args) > 1 && m.Args[0].Name == "" }

// sayJoined puts the pattern's separator between the parts, and for "and" a comma between all but the last two.
func (p Printer) sayJoined(m Message) string {
	separator := func(m Message) string {
		m.Args = nil
		return p.Say(m.Text("a", "").Text("b", ""))
	}
	var text strings.Builder
	for i, arg := range m.Args {
		switch {
		case i == 0:
		case m.ID == andList && i < len(m.Args)-1:
			text.WriteString(separator(New("word.comma", "{a}, {b}")))
		default:
			text.WriteString(separator(m))
		}
		text.WriteString(p.sayArg(arg))
	}
	return text.String()
}
