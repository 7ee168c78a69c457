package message

import (
	"maps"
	"reflect"
	"sync"
)

// Messages holds the message behind each English sentence of a report.
type Messages map[string]Message

// Of returns the message behind a sentence, or one that keeps it as it is.
func (all Messages) Of(english string) Message {
	if m, found := all[english]; found {
		return m
	}
	return Verbatim(english)
}

// A Book remembers the messages of the sentences that are made for one report. It is safe for concurrent use.
// A nil Book only words them.
type Book struct {
	mu   sync.Mutex
	said Messages
}

// Say returns a message's English, for a field of the report.
func (b *Book) Say(m Message) string {
	english := m.String()
	if !m.IsZero() && m.ID != verbatim {
		b.Add(Messages{english: m})
	}
	return english
}

// SayError is [Book.Say] for [OfError].
func (b *Book) SayError(err error) string { return b.Say(OfError(err)) }

// Add takes in the messages of another report.
func (b *Book) Add(all Messages) {
	if b == nil {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.said == nil {
		b.said = Messages{}
	}
	maps.Copy(b.said, all)
}

// Said returns the message behind a sentence that the book has said, so that it can be a part of another.
func (b *Book) Said(english string) Message {
	if b == nil {
		return Verbatim(english)
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.said.Of(english)
}

// UsedIn returns the messages of those sentences that stand in a report, at any depth.
func UsedIn[T any](b *Book, report *T) Messages {
	used := Messages{}
	if b != nil {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.collect(reflect.ValueOf(report), used)
	}
	return used
}

func (b *Book) collect(value reflect.Value, used Messages) {
	kind := value.Kind()
	isList := kind == reflect.Slice && value.Type().Elem().Kind() != reflect.Uint8
	switch {
	case kind == reflect.String:
		if m, found := b.said[value.String()]; found {
			used[value.String()] = m
		}
	case kind == reflect.Pointer && !value.IsNil():
		b.collect(value.Elem(), used)
	case kind == reflect.Struct:
		for field, inner := range value.Fields() {
			if field.IsExported() || field.Anonymous {
				b.collect(inner, used)
			}
		}
	case isList, kind == reflect.Map && value.Type() != reflect.TypeFor[Messages]():
		for _, item := range value.Seq2() {
			b.collect(item, used)
		}
	}
}
