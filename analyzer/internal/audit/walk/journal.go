package walk

import (
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"sync"

	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// A Journal keeps each visit as it ends. A walk that is given the earlier ones starts from the beginning, and is answered
// from them wherever it can be. A nil Journal keeps nothing. It is safe for concurrent use.
type Journal[T any] struct {
	write func(context.Context, []byte) error

	mu sync.Mutex
	// earlier holds the visits that have not been asked for yet, by address.
	earlier map[string]*record[T]
	lists   *lists
	// Each link is spelt out once, since most pages have the same ones, and then goes by its number.
	links   []link
	numbers map[spelledLink]int
	// said holds the messages that have been written, each of them once too.
	said message.Messages
}

// lists is what reading the site's lists of pages yields.
type lists struct {
	Files []report.Sitemap
	Pages []string
}

// An entry holds a visit or the lists.
type entry[T any] struct {
	URL, End         string           `json:",omitempty"`
	Visit            *record[T]       `json:",omitzero"`
	NewLinks         []spelledLink    `json:",omitempty"`
	NewMessages      message.Messages `json:",omitempty"`
	Served, Scripted []int            `json:",omitempty"`
	Lists            *lists           `json:",omitzero"`
}

type spelledLink struct {
	URL       string
	IsPrivate bool `json:",omitzero"`
}

// NewJournal goes on from the entries, and gives write each further one.
func NewJournal[T any](entries [][]byte, write func(context.Context, []byte) error) (*Journal[T], error) {
	j := &Journal[T]{write: write, earlier: map[string]*record[T]{}, numbers: map[spelledLink]int{}, said: message.Messages{}}
	for i, text := range entries {
		if err := j.restore(text); err != nil {
			return nil, fmt.Errorf("its entry %d is damaged: %w", i+1, err)
		}
		entries[i] = nil
	}
	return j, nil
}

func (j *Journal[T]) restore(text []byte) (err error) {
	var e entry[T]
	if err := json.Unmarshal(text, &e); err != nil {
		return err
	}
	for _, spelled := range e.NewLinks {
		u, err := url.Parse(spelled.URL)
		if err != nil {
			return err
		}
		j.numbers[spelled], j.links = len(j.numbers), append(j.links, link{u, spelled.IsPrivate})
	}
	maps.Copy(j.said, e.NewMessages)
	if e.Visit == nil {
		j.lists = e.Lists
		return nil
	}
	var endErr, servedErr, scriptedErr error
	e.Visit.end, endErr = url.Parse(e.End)
	e.Visit.served, servedErr = j.linksAt(e.Served)
	e.Visit.scripted, scriptedErr = j.linksAt(e.Scripted)
	j.earlier[e.URL] = e.Visit
	return errors.Join(endErr, servedErr, scriptedErr)
}

func (j *Journal[T]) linksAt(numbers []int) ([]link, error) {
	links := make([]link, len(numbers))
	for i, number := range numbers {
		if number < 0 || number >= len(j.links) {
			return nil, fmt.Errorf("there is no link %d", number)
		}
		links[i] = j.links[number]
	}
	return links, nil
}

// recall returns an earlier visit, once, or nil.
func (j *Journal[T]) recall(u *url.URL) *record[T] {
	if j == nil {
		return nil
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	r := j.earlier[u.String()]
	delete(j.earlier, u.String())
	return r
}

// recallMessages returns those of the earlier entries. It is called before the walk begins.
func (j *Journal[T]) recallMessages() message.Messages {
	if j == nil {
		return nil
	}
	return j.said
}

// unwritten returns the messages that no entry has yet, and counts them as written.
func (j *Journal[T]) unwritten(all message.Messages) message.Messages {
	fresh := message.Messages{}
	for english, m := range all {
		if _, isWritten := j.said[english]; !isWritten {
			fresh[english], j.said[english] = m, m
		}
	}
	return fresh
}

func (j *Journal[T]) recallLists() *lists {
	if j == nil {
		return nil
	}
	return j.lists
}

func (j *Journal[T]) keep(ctx context.Context, u *url.URL, r *record[T], said message.Messages) error {
	if j == nil {
		return nil
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	e := entry[T]{URL: u.String(), End: r.end.String(), Visit: r, NewMessages: j.unwritten(said)}
	number := func(links []link) (numbers []int) {
		for _, l := range links {
			spelled := spelledLink{l.url.String(), l.isPrivate}
			if _, known := j.numbers[spelled]; !known {
				j.numbers[spelled], e.NewLinks = len(j.numbers), append(e.NewLinks, spelled)
			}
			numbers = append(numbers, j.numbers[spelled])
		}
		return numbers
	}
	e.Served = number(r.served)
	e.Scripted = number(r.scripted)
	return j.append(ctx, e)
}

func (j *Journal[T]) keepLists(ctx context.Context, read *lists, said message.Messages) error {
	if j == nil {
		return nil
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.append(ctx, entry[T]{Lists: read, NewMessages: j.unwritten(said)})
}

// append writes nothing more after a failure, since later entries would name links that were not kept.
func (j *Journal[T]) append(ctx context.Context, e entry[T]) error {
	text, err := json.Marshal(e, jsontext.AllowInvalidUTF8(true))
	if err == nil {
		err = j.write(ctx, text)
	}
	if err != nil {
		cause := err
		j.write = func(context.Context, []byte) error { return cause }
		return fmt.Errorf("the journal could not be written: %w", err)
	}
	return nil
}
