package jobs

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/riverqueue/river"

	"github.com/unscripted-project/unscripted/analyzer"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/cmd/internal/store"
)

const (
	day = 24 * time.Hour

	maxEntries = 100_000 // for each owner
	// catalogueTurn is taken like a site's, so that all processes together check one entry at a time.
	catalogueTurn  = "(catalogue)"
	cataloguePause = 3 * time.Second
)

// Import adds domains to the owner's catalogue, all or none, and returns how many were new. They are due at once.
func (q *Queue) Import(ctx context.Context, owner string, typed []string) (added int, _ error) {
	domains := make([]string, len(typed))
	for i := range typed {
		var err error
		domains[i], err = ListedDomain(typed[i])
		if err != nil {
			return 0, err
		}
	}
	if err := q.rates.spend(owner, q.limits.PerMinute); err != nil {
		return 0, err
	}
	return q.addEntries(ctx, owner, domains, time.Now())
}

// ListedDomain returns the domain for which an item of a list stands.
func ListedDomain(typed string) (string, error) {
	domain, err := newDomainOf(typed)
	// A single word is a heading or a remark that was pasted with the list.
	if err == nil && !strings.ContainsAny(domain, ".:") {
		return "", invalid("%q is not a domain", typed)
	}
	return domain, err
}

func (q *Queue) addEntries(ctx context.Context, owner string, domains []string, due time.Time) (added int, _ error) {
	err := q.InTx(ctx, func(tx store.Tx) error {
		stored, err := tx.Domains(ctx, owner)
		if err != nil {
			return err
		}
		if err := tx.AddEntries(ctx, owner, ofOtherSites(domains, stored), due); err != nil {
			return err
		}
		after, err := tx.CountEntries(ctx, owner)
		added = after - len(stored)
		if after > maxEntries {
			return InvalidError{message.New("api.catalogue-full", "a catalogue holds at most {n} domains").Int("n", maxEntries)}
		}
		return err
	})
	return added, err
}

// FindEntry takes an entry's id, or its domain in any spelling.
// A database may hold a site under several, so the one that was given comes first.
func (q *Queue) FindEntry(ctx context.Context, owner, idOrDomain string) (store.Entry, error) {
	domain, err := domainOf(idOrDomain) // an id is its own spelling
	if err != nil {
		return q.Entry(ctx, owner, idOrDomain)
	}
	for _, spelling := range spellingsOf(domain) {
		entry, err := q.Entry(ctx, owner, spelling)
		if !errors.Is(err, store.ErrNotFound) {
			return entry, err
		}
	}
	return store.Entry{}, store.ErrNotFound
}

// lookUp makes a card that someone has asked for, and enters it in their catalogue if there is room.
func (t task) lookUp(ctx context.Context) (*report.Card, error) {
	domain := t.Request.URL
	entry, err := t.workers.findOrAddEntry(ctx, t.Owner, domain)
	if _, isFull := errors.AsType[InvalidError](err); isFull {
		note := message.New("api.not-added", "this domain was not added and will not be checked again: {reason}").
			Part("reason", message.OfError(err))
		card, err := t.analyzer.Card(ctx, domain, analyzer.CardOptions{Options: t.options, NoLookups: t.workers.config.NoLookups})
		if err == nil {
			card.NotChecked = append(card.NotChecked, note.String())
			if card.Messages != nil {
				card.Messages[note.String()] = note
			}
		}
		return card, err
	} else if err != nil {
		return nil, err
	}
	return t.checkEntry(ctx, entry, domain)
}

func (q *Queue) findOrAddEntry(ctx context.Context, owner, domain string) (store.Entry, error) {
	entry, err := q.FindEntry(ctx, owner, domain)
	if !errors.Is(err, store.ErrNotFound) {
		return entry, err
	}
	if _, err := q.addEntries(ctx, owner, []string{domain}, time.Now().Add(day)); err != nil {
		return store.Entry{}, err
	}
	return q.FindEntry(ctx, owner, domain)
}

// checkEntry makes the card of an entry's site, under the spelling that was asked for.
func (t task) checkEntry(ctx context.Context, entry store.Entry, spelling string) (*report.Card, error) {
	cards, err := t.workers.Cards(ctx, entry)
	if err != nil {
		return nil, err
	}
	cardOptions := analyzer.CardOptions{Options: t.options, NoLookups: t.workers.config.NoLookups}
	cardOptions.Owner = t.workers.Owns(spelling)
	if cards.Latest != nil && cards.Latest.Domain == hostOf(spelling) {
		cardOptions.Previous = cards.Latest
	}
	card, err := t.analyzer.Card(ctx, spelling, cardOptions)
	// A card that someone's own time limit cut short is no check of the site.
	if err != nil || ctx.Err() != nil || card.Incomplete && t.options.Timeout > 0 {
		return card, err
	}
	return card, unlessGone(t.workers.recordAs(ctx, entry, spelling, cards, card, store.Now()))
}

// A catalogueJob checks the entry that is most overdue.
type catalogueJob struct{}

func (catalogueJob) Kind() string { return "catalogue" }

func (catalogueJob) InsertOpts() river.InsertOpts {
	return river.InsertOpts{Queue: watchesQueue, MaxAttempts: 1, UniqueOpts: oneAtATime}
}

func (w *Workers) queueCatalogueCheck(ctx context.Context) error {
	if _, err := w.MostOverdueEntry(ctx, time.Now()); err != nil {
		return unlessGone(err)
	}
	_, err := w.river.Insert(ctx, catalogueJob{}, nil)
	return err
}

func (w *Workers) checkCatalogue(ctx context.Context, _ *river.Job[catalogueJob]) error {
	leave, err := w.newGate("").Enter(ctx, catalogueTurn)
	if err != nil {
		return err
	}
	defer leave(cataloguePause)
	entry, err := w.MostOverdueEntry(ctx, time.Now())
	if err == nil {
		// Should this check never end, the entry does not stand in the way of the others.
		err = w.Postpone(ctx, entry, time.Now().Add(time.Hour))
	}
	if err == nil {
		_, err = w.newTask(store.Analysis{Owner: entry.Owner}, analyzer.Options{}).checkEntry(ctx, entry, entry.Domain)
	}
	return unlessGone(err)
}
