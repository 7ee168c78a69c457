// Package message keeps a sentence for people as an id and its arguments, so that it can be worded later in any language.
//
// The code gives each message's English beside its id. In it, {name} stands for an argument, and {name|# page|# pages} for the
// form that a number calls for, with # for the number. The catalogue has the same for every language, in a file for each part of
// an id before its first dot. A key that ends in @web words a message for readers who have no command line.
package message

import (
	"errors"
	"slices"
	"time"
)

// A Message is a whole sentence, or a name or a clause that one takes as an argument. The zero value is worded as "".
// It is also an error, whose text is its English.
type Message struct {
	// ID never changes once it has been released, since reports store it.
	ID   string `json:"id"`
	Args []Arg  `json:"args,omitempty"`

	// english is "" in a message that was read from a report.
	english string
}

// An Arg has a name and one kind of value.
type Arg struct {
	Name    string    `json:"name"`
	Text    string    `json:"text,omitempty"`
	Number  *float64  `json:"number,omitempty"`
	Day     time.Time `json:"day,omitzero"`
	Message *Message  `json:"message,omitempty"`
}

// New returns a message without arguments. Both strings must be constants, since a test collects them for the catalogue.
func New(id, english string) Message { return Message{ID: id, english: english} }

func (m Message) with(arg Arg) Message {
	m.Args = append(slices.Clip(m.Args), arg)
	return m
}

// Text adds an argument that is never translated: a page's words, an address, a name.
func (m Message) Text(name, text string) Message { return m.with(Arg{Name: name, Text: text}) }

// Int adds a number, which can choose a plural form.
func (m Message) Int(name string, n int) Message { return m.Number(name, float64(n)) }

// Number adds one that may have a fraction. Round it first.
func (m Message) Number(name string, n float64) Message { return m.with(Arg{Name: name, Number: &n}) }

// Day adds a date.
func (m Message) Day(name string, day time.Time) Message { return m.with(Arg{Name: name, Day: day}) }

// Part adds another message.
func (m Message) Part(name string, part Message) Message {
	return m.with(Arg{Name: name, Message: &part})
}

// IsZero reports whether the message says nothing.
func (m Message) IsZero() bool { return m.ID == "" }

// String returns the English, as the command line has it.
func (m Message) String() string { return Printer{}.Say(m) }

func (m Message) Error() string { return m.String() } //nolint:errname // it is a sentence first

// Is lets [errors.Is] find a message by its id, whatever its arguments.
func (m Message) Is(target error) bool {
	other, isMessage := target.(Message)
	return isMessage && other.ID == m.ID
}

// verbatim is the id of a text that is not translated.
const verbatim = "word.verbatim"

// Verbatim returns a message that is the same text in every language.
func Verbatim(text string) Message {
	if text == "" {
		return Message{}
	}
	return New("word.verbatim", "{text}").Text("text", text)
}

// A Carrier is an error that can say itself as a message.
type Carrier interface {
	error
	Message() Message
}

// OfError returns the message that an error is or carries. Any other error, and one that was wrapped in further words, keeps its text.
func OfError(err error) Message {
	if m, ok := errors.AsType[Message](err); ok && m.Error() == err.Error() {
		return m
	}
	if carrier, ok := errors.AsType[Carrier](err); ok && carrier.Error() == err.Error() {
		return carrier.Message()
	}
	return Verbatim(err.Error())
}

// Unwrap returns the message's parts, so that [errors.Is] looks into them.
func (m Message) Unwrap() (parts []error) {
	for _, arg := range m.Args {
		if arg.Message != nil {
			parts = append(parts, *arg.Message)
		}
	}
	return parts
}
