package images

import (
	"slices"

	"github.com/unscripted-project/unscripted/analyzer/message"
)

// gaps counts what was left out, by the id of the message that says so.
type gaps map[string]gap

type gap struct {
	what  message.Message
	count int
}

func (all gaps) add(count int, what message.Message) {
	if count > 0 {
		all[what.ID] = gap{what, all[what.ID].count + count}
	}
}

func (all gaps) notes(book *message.Book) (notes []string) {
	for _, g := range all {
		notes = append(notes, book.Say(message.New("images.gap", "{what}: {n}").Part("what", g.what).Int("n", g.count)))
	}
	slices.Sort(notes)
	return notes
}
