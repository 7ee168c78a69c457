package jobs

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/cmd/internal/store"
)

// recordAs stores a card that was made under any spelling of an entry's domain, if it can stand for the entry.
// Another host has its own addresses and certificate, which are no change, and its silence is no outage.
func (q *Queue) recordAs(
	ctx context.Context, entry store.Entry, spelling string, cards store.Cards, card *report.Card, now time.Time,
) error {
	latest := cards.Latest
	switch {
	case spelling == entry.Domain:
	case !card.Reachable:
		return nil
	case latest == nil || !latest.Reachable:
		// Some sites answer only with "www", or only without.
		if err := q.Respell(ctx, entry, spelling); err != nil {
			return err
		}
	case card.Domain != latest.Domain || card.FinalURL != latest.FinalURL:
		return nil
	}
	return q.record(ctx, entry, cards, card, now)
}

// record stores a card, with what has changed and when to look again.
func (q *Queue) record(ctx context.Context, entry store.Entry, cards store.Cards, card *report.Card, now time.Time) error {
	found := store.EntryChange{At: now}
	if cards.Known != nil {
		diff, _ := report.Compare(cards.Known, card) // two cards always compare
		found.Changes, found.Messages = slices.Concat(diff.Worse, diff.Better, diff.Other), diff.Messages
	}
	cards = store.Cards{Latest: card, Known: filledIn(*card, cards.Known)}
	entry.Title, entry.CheckedAt = card.Title, now
	entry.Failures, entry.NextCheckAt = schedule(entry, card.Reachable, now)
	return q.InTx(ctx, func(tx store.Tx) error { return tx.SaveCard(ctx, entry, cards, found) })
}

// schedule returns an entry's failures in a row after a check, and the time of its next.
func schedule(entry store.Entry, wasReached bool, now time.Time) (failures int, next time.Time) {
	switch {
	case wasReached:
		return 0, now.Add(30 * day)
	case entry.Failures > 0 && now.Before(entry.NextCheckAt):
		return entry.Failures, entry.NextCheckAt // asking again during an outage does not make it a longer one
	case entry.Failures < 2:
		return entry.Failures + 1, now.Add(day)
	}
	return entry.Failures + 1, now.Add(90 * day)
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
	if card.Outcome == report.Disallowed {
		return &card // nothing is kept of such a site's pages
	}
	lacksOwnIcon := card.Icon == nil || card.Icon.FromService
	hadOwnIcon := earlier.Icon != nil && !earlier.Icon.FromService
	if card.Icon == nil || lacksOwnIcon && hadOwnIcon {
		card.Icon = earlier.Icon
	}
	if card.Unknown.Identity != "" {
		card.Identity, card.Unknown.Identity = joinIdentities(card.Identity, earlier.Identity), earlier.Unknown.Identity
	}
	return &card
}

func joinIdentities(now, was report.Identity) report.Identity {
	value := func(fact report.Fact) string { return fact.Value }
	return report.Identity{
		Names:       union(now.Names, was.Names, value),
		Addresses:   union(now.Addresses, was.Addresses, value),
		Emails:      union(now.Emails, was.Emails, value),
		Phones:      union(now.Phones, was.Phones, value),
		Profiles:    union(now.Profiles, was.Profiles, value),
		Identifiers: union(now.Identifiers, was.Identifiers, func(id report.Identifier) string { return id.Kind + " " + id.Value }),
	}
}

func union[T report.Fact | report.Identifier](first, second []T, key func(T) string) []T {
	all := slices.Clone(first)
	for _, item := range second {
		if !slices.ContainsFunc(first, func(other T) bool { return key(other) == key(item) }) {
			all = append(all, item)
		}
	}
	return all
}
