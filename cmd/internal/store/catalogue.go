package store

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
	"uuid"

	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// An Entry is a domain in an owner's catalogue of cards.
type Entry struct {
	ID          string    `json:"id"`
	Domain      string    `json:"domain" doc:"A host name, or an origin if it was given with a scheme or a port."`
	Title       string    `json:"title"`
	Failures    int       `json:"failures" doc:"How many checks in a row have not reached the site. Early repeats do not count."`
	CheckedAt   time.Time `json:"checked_at,omitzero"`
	NextCheckAt time.Time `json:"next_check_at"`

	Owner string `json:"-"`
}

const selectEntries = `SELECT id, domain, title, failures, checked_at, next_at, owner FROM catalogue `

func (e *Entry) columns() []any {
	return []any{&e.ID, &e.Domain, &e.Title, &e.Failures, millis{&e.CheckedAt}, millis{&e.NextCheckAt}, &e.Owner}
}

// Cards are an entry's latest card, and the same with its gaps filled from earlier ones. Each is nil until there is one.
type Cards struct{ Latest, Known *report.Card }

// An EntryChange is what a check found to be different from the one before.
type EntryChange struct {
	At      time.Time       `json:"at"`
	Changes []report.Change `json:"changes"`
	// Messages holds those behind the changes' texts.
	Messages message.Messages `json:"-"`
}

// AddEntries passes over the domains that the owner has already.
func (q Queries) AddEntries(ctx context.Context, owner string, domains []string, due time.Time) error {
	// Row by row, a long list would keep SQLite locked for longer than other writers wait.
	for batch := range slices.Chunk(domains, 50) {
		var rows []string
		args := []any{owner, due.UnixMilli()}
		for _, domain := range batch {
			args = append(args, uuid.NewV7().String(), domain)
			rows = append(rows, fmt.Sprintf("($1, $2, $%d, $%d)", len(args)-1, len(args)))
		}
		query := `INSERT INTO catalogue (owner, next_at, id, domain) VALUES ` + strings.Join(rows, ", ") + ` ON CONFLICT DO NOTHING`
		if err := q.exec(ctx, query, args...); err != nil {
			return err
		}
	}
	return nil
}

// Entry returns one of the owner's entries, by its id or its domain.
func (q Queries) Entry(ctx context.Context, owner, idOrDomain string) (Entry, error) {
	return one(ctx, q, (*Entry).columns, selectEntries+`WHERE owner = $1 AND (id = $2 OR domain = $2)`, owner, text(idOrDomain))
}

// An EntryFilter chooses among an owner's entries. The zero value takes all.
type EntryFilter struct {
	// Texts are those of which the domain or the title must hold one.
	Texts []string
	// After and Before are domains.
	After, Before string
}

var likeEscaper = strings.NewReplacer(`\`, `\\`, `%`, `\%`, `_`, `\_`)

// Entries returns them in the order of the alphabet. With Before, they are those next to that domain.
func (q Queries) Entries(ctx context.Context, owner string, filter EntryFilter, limit int) ([]Entry, error) {
	where, order, args := `domain > $2`, `ASC`, []any{owner, text(filter.After), limit}
	if filter.Before != "" {
		where, order, args[1] = `domain < $2`, `DESC`, text(filter.Before)
	}
	var matches []string
	for _, wanted := range filter.Texts {
		args = append(args, "%"+likeEscaper.Replace(text(wanted))+"%")
		matches = append(matches, fmt.Sprintf(`lower(domain || ' ' || title) LIKE lower($%d) ESCAPE '\'`, len(args)))
	}
	if matches != nil {
		where += ` AND (` + strings.Join(matches, ` OR `) + `)`
	}
	found, err := all(ctx, q, (*Entry).columns, selectEntries+`WHERE owner = $1 AND `+where+` ORDER BY domain `+order+` LIMIT $3`, args...)
	if filter.Before != "" {
		slices.Reverse(found)
	}
	return found, err
}

// Domains returns those of all the owner's entries.
func (q Queries) Domains(ctx context.Context, owner string) ([]string, error) {
	return all(ctx, q, itself[string], `SELECT domain FROM catalogue WHERE owner = $1`, owner)
}

// Respell gives an entry another spelling of its domain.
func (q Queries) Respell(ctx context.Context, e Entry, domain string) error {
	return q.change(ctx, `UPDATE catalogue SET domain = $2 WHERE id = $1`, e.ID, domain)
}

// CountEntries returns how many the owner has.
func (q Queries) CountEntries(ctx context.Context, owner string) (int, error) {
	return one(ctx, q, itself[int], `SELECT count(*) FROM catalogue WHERE owner = $1`, owner)
}

// DeleteEntry deletes one of the owner's entries, with its card and its changes.
func (s *Store) DeleteEntry(ctx context.Context, owner, id string) error {
	return s.erase(ctx, `DELETE FROM catalogue WHERE owner = $1 AND id = $2`, owner, text(id))
}

// MostOverdueEntry fails with ErrNotFound if none is due.
func (q Queries) MostOverdueEntry(ctx context.Context, now time.Time) (Entry, error) {
	return one(ctx, q, (*Entry).columns, selectEntries+`WHERE next_at <= $1 AND `+hasKey+` ORDER BY next_at LIMIT 1`, now.UnixMilli())
}

// Postpone moves an entry's next check.
func (q Queries) Postpone(ctx context.Context, e Entry, until time.Time) error {
	return q.change(ctx, `UPDATE catalogue SET next_at = $2 WHERE id = $1`, e.ID, until.UnixMilli())
}

// Cards returns an entry's cards.
func (q Queries) Cards(ctx context.Context, e Entry) (Cards, error) {
	columns := func(c *Cards) []any { return []any{asJSON(&c.Latest), asJSON(&c.Known)} }
	return one(ctx, q, columns, `SELECT card, known_card FROM catalogue WHERE id = $1`, e.ID)
}

// SaveCard stores a check, and its changes if there are any.
func (tx Tx) SaveCard(ctx context.Context, e Entry, cards Cards, found EntryChange) error {
	err := tx.change(ctx, `UPDATE catalogue SET title = $2, failures = $3, checked_at = $4, next_at = $5, card = $6, known_card = $7 `+
		`WHERE id = $1`,
		e.ID, text(e.Title), e.Failures, e.CheckedAt.UnixMilli(), e.NextCheckAt.UnixMilli(), asJSON(&cards.Latest), asJSON(&cards.Known))
	if err != nil || len(found.Changes) == 0 {
		return err
	}
	return tx.exec(ctx, `INSERT INTO catalogue_changes (entry_id, at, changes, messages) VALUES ($1, $2, $3, $4)`,
		e.ID, found.At.UnixMilli(), asJSON(&found.Changes), asJSON(&found.Messages))
}

// EntryChanges returns the latest changes of an entry, newest first.
func (q Queries) EntryChanges(ctx context.Context, e Entry) ([]EntryChange, error) {
	columns := func(c *EntryChange) []any { return []any{millis{&c.At}, asJSON(&c.Changes), asJSON(&c.Messages)} }
	return all(ctx, q, columns,
		`SELECT at, changes, messages FROM catalogue_changes WHERE entry_id = $1 ORDER BY at DESC LIMIT $2`, e.ID, eventsKept)
}
