package jobs

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/riverqueue/river"

	"github.com/unscripted-project/unscripted/analyzer"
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

// recheckAfter is the schedule, by the number of failures in a row.
func recheckAfter(failures int) time.Duration {
	switch {
	case failures == 0:
		return 30 * day
	case failures < 3:
		return day
	}
	return 90 * day
}

// domainOf returns what a card is of: a host name, or an origin if a scheme or a port was typed.
func domainOf(typed string) (string, error) {
	address, _, err := analyzer.Locate(typed)
	if err != nil {
		return "", InvalidError{err}
	}
	u, _ := url.Parse(address)
	if strings.Contains(typed, "://") || u.Port() != "" {
		return u.Scheme + "://" + u.Host, nil
	}
	return strings.TrimSuffix(u.Host, "."), nil
}

// Import adds domains to the owner's catalogue, all or none, and returns how many were new. They are due at once.
func (q *Queue) Import(ctx context.Context, owner string, typed []string) (added int, _ error) {
	domains := make([]string, len(typed))
	for i := range typed {
		var err error
		domains[i], err = domainOf(typed[i])
		if err != nil {
			return 0, err
		}
		// A single word is a heading or a remark that was pasted with the list.
		if !strings.ContainsAny(domains[i], ".:") {
			return 0, invalid("%q is not a domain", typed[i])
		}
	}
	if err := q.rates.spend(owner, q.limits.PerMinute); err != nil {
		return 0, err
	}
	return q.addEntries(ctx, owner, domains, time.Now())
}

func (q *Queue) addEntries(ctx context.Context, owner string, domains []string, due time.Time) (added int, _ error) {
	err := q.InTx(ctx, func(tx store.Tx) error {
		before, err := tx.CountEntries(ctx, owner)
		if err != nil {
			return err
		}
		if err := tx.AddEntries(ctx, owner, domains, due); err != nil {
			return err
		}
		after, err := tx.CountEntries(ctx, owner)
		added = after - before
		if after > maxEntries {
			return invalid("a catalogue holds at most %d domains", maxEntries)
		}
		return err
	})
	return added, err
}

// FindEntry takes an entry's id, or its domain in any spelling.
func (q *Queue) FindEntry(ctx context.Context, owner, idOrDomain string) (store.Entry, error) {
	if domain, err := domainOf(idOrDomain); err == nil {
		idOrDomain = domain // an id is its own spelling
	}
	return q.Entry(ctx, owner, idOrDomain)
}

// lookUp makes a card that someone has asked for, and enters it in their catalogue if there is room.
func (w *Workers) lookUp(ctx context.Context, owner, domain string, options analyzer.Options) (*report.Card, error) {
	_, err := w.addEntries(ctx, owner, []string{domain}, time.Now().Add(day))
	if _, isFull := errors.AsType[InvalidError](err); isFull {
		note := "this domain was not added and will not be checked again: " + err.Error()
		card, err := w.analyzer.Card(ctx, domain, analyzer.CardOptions{Options: options, NoLookups: w.config.NoLookups})
		if err == nil {
			card.NotChecked = append(card.NotChecked, note)
		}
		return card, err
	} else if err != nil {
		return nil, err
	}
	entry, err := w.Entry(ctx, owner, domain)
	if err != nil {
		return nil, err
	}
	return w.checkEntry(ctx, entry, options)
}

func (w *Workers) checkEntry(ctx context.Context, entry store.Entry, options analyzer.Options) (*report.Card, error) {
	cards, err := w.Cards(ctx, entry)
	if err != nil {
		return nil, err
	}
	card, err := w.analyzer.Card(ctx, entry.Domain, analyzer.CardOptions{
		Options: options, NoLookups: w.config.NoLookups, Previous: cards.Known,
	})
	// A card that someone's own time limit cut short is no check of the site.
	if err != nil || ctx.Err() != nil || card.Incomplete && options.Timeout > 0 {
		return card, err
	}
	return card, unlessGone(w.record(ctx, entry, cards, card, store.Now()))
}

// record stores a card, with what has changed and when to look again.
func (q *Queue) record(ctx context.Context, entry store.Entry, cards store.Cards, card *report.Card, now time.Time) error {
	var changes []report.Change
	if cards.Known != nil {
		diff, _ := report.Compare(cards.Known, card) // two cards always compare
		changes = slices.Concat(diff.Worse, diff.Better, diff.Other)
	}
	cards = store.Cards{Latest: card, Known: filledIn(*card, cards.Known)}
	entry.Title, entry.Failures = card.Title, entry.Failures+1
	if card.Reachable {
		entry.Failures = 0
	}
	entry.CheckedAt, entry.NextCheckAt = now, now.Add(recheckAfter(entry.Failures))
	return q.InTx(ctx, func(tx store.Tx) error { return tx.SaveCard(ctx, entry, cards, changes) })
}

// filledIn gives a card what it could not learn from an earlier one, so that a failed check hides no change.
func filledIn(card report.Card, earlier *report.Card) *report.Card {
	if earlier == nil {
		return &card
	}
	card.HTTPS, card.Certificate = cmp.Or(card.HTTPS, earlier.HTTPS), cmp.Or(card.Certificate, earlier.Certificate)
	card.Registration, card.FirstArchived = cmp.Or(card.Registration, earlier.Registration), cmp.Or(card.FirstArchived, earlier.FirstArchived)
	if len(card.Addresses) == 0 {
		card.Addresses = earlier.Addresses
	}
	return &card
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
	leave, err := gate{w.Queue, w.id}.Enter(ctx, catalogueTurn)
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
		_, err = w.checkEntry(ctx, entry, analyzer.Options{})
	}
	return unlessGone(err)
}
