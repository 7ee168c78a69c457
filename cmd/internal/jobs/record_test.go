package jobs

import (
	"errors"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/cmd/internal/store"
	"github.com/unscripted-project/unscripted/fixtures"
)

// A watchedShop is the entry of shop.test, on a clock that a test moves.
type watchedShop struct {
	t   *testing.T
	q   *Queue
	now time.Time
}

func watchShop(t *testing.T) *watchedShop {
	q := openQueue(t, filepath.Join(t.TempDir(), "test.db"))
	if _, err := q.Import(t.Context(), "a", []string{"shop.test"}); err != nil {
		t.Fatal(err)
	}
	return &watchedShop{t, q, store.Now()}
}

func (s *watchedShop) entry() store.Entry {
	entry, err := s.q.FindEntry(s.t.Context(), "a", "shop.test")
	if err != nil {
		s.t.Fatal(err)
	}
	return entry
}

func (s *watchedShop) check(after time.Duration, spelling string, card report.Card) {
	s.now, card.Domain = s.now.Add(after), hostOf(spelling)
	cards, err := s.q.Cards(s.t.Context(), s.entry())
	if err := errors.Join(err, s.q.recordAs(s.t.Context(), s.entry(), spelling, cards, &card, s.now)); err != nil {
		s.t.Fatal(err)
	}
}

func (s *watchedShop) history() (texts []string) {
	history, err := s.q.EntryChanges(s.t.Context(), s.entry())
	if err != nil {
		s.t.Fatal(err)
	}
	for _, check := range slices.Backward(history) {
		for _, change := range check.Changes {
			texts = append(texts, change.Text)
		}
	}
	return texts
}

func TestAPageThatWasNotReadHidesNoChange(t *testing.T) {
	read := report.Card{Reachable: true, Outcome: report.Analyzed}
	numbered := func(number string) report.Card {
		card := read
		card.Identity.Identifiers = []report.Identifier{{Kind: "inn", Value: number, Valid: true}}
		return card
	}
	withIcon := func(data string, fromService bool) report.Card {
		card := read
		card.Icon = &report.Icon{Data: []byte(data), FromService: fromService}
		return card
	}
	unread := read
	unread.Unknown.Identity = "/legal was not read"
	unreadWithMail := unread
	unreadWithMail.Identity.Emails = []report.Fact{{Value: "desk@shop.test"}}
	for name, c := range map[string]struct {
		cards []report.Card
		want  []string
	}{
		"a changed number":      {[]report.Card{numbered("1"), unread, unread, numbered("2")}, []string{"INN removed: 1", "INN added: 2"}},
		"the same number":       {[]report.Card{numbered("1"), unread, numbered("1")}, nil},
		"a removed number":      {[]report.Card{numbered("1"), unread, read, read}, []string{"INN removed: 1"}},
		"a number never seen":   {[]report.Card{unread, unread, numbered("1")}, nil},
		"news on the home page": {[]report.Card{numbered("1"), unreadWithMail, unreadWithMail}, []string{"E-mail added: desk@shop.test"}},
		"a changed icon": {
			[]report.Card{withIcon("a", false), read, withIcon("s", true), withIcon("b", false)}, []string{"The icon changed"},
		},
	} {
		shop := watchShop(t)
		for _, card := range c.cards {
			shop.check(day, "shop.test", card)
		}
		if got := shop.history(); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestCheckingAgainDuringAnOutagePutsNothingOff(t *testing.T) {
	shop := watchShop(t)
	shop.check(0, "shop.test", report.Card{Reachable: true})
	shop.check(time.Hour, "shop.test", report.Card{})
	due := shop.now.Add(day)
	for range 3 {
		shop.check(time.Minute, "shop.test", report.Card{})
	}
	if entry := shop.entry(); entry.Failures != 1 || !entry.NextCheckAt.Equal(due) || !entry.CheckedAt.Equal(shop.now) {
		t.Errorf("got %+v, want one failure and a check at %v", entry, due)
	}
}

func TestACardUnderAnotherSpelling(t *testing.T) {
	shop := watchShop(t)
	shop.check(day, "shop.test", report.Card{})
	for _, step := range []struct {
		name, spelling string
		card           report.Card
		wantTitle      string
	}{
		{"it answers where the entry's own does not", "www.shop.test", report.Card{Reachable: true, Title: "A"}, "A"},
		{"it does not answer", "shop.test", report.Card{}, "A"},
		{"it is another host", "shop.test", report.Card{Reachable: true, Title: "B"}, "A"},
		{"it is the same home page", "https://www.shop.test", report.Card{Reachable: true, Title: "C"}, "C"},
	} {
		shop.check(day, step.spelling, step.card)
		if entry := shop.entry(); entry.Domain != "www.shop.test" || entry.Title != step.wantTitle || entry.Failures != 0 {
			t.Errorf("%s: %+v", step.name, entry)
		}
	}
}

func TestASiteHasOneEntry(t *testing.T) {
	fixtures.OnBothDatabases(t, func(t *testing.T, location string) {
		ctx, q := t.Context(), openQueue(t, location)
		spellings := []string{"www.shop.test", "shop.test", "https://shop.test", "http://WWW.shop.test./about"}
		for _, step := range []struct {
			typed []string
			added int
		}{{spellings, 1}, {spellings[1:], 0}, {[]string{"blog.shop.test", "shop.test:8080", "www2.shop.test"}, 3}} {
			if added, err := q.Import(ctx, "a", step.typed); added != step.added || err != nil {
				t.Errorf("%q added %d (%v)", step.typed, added, err)
			}
		}
		for _, typed := range spellings {
			if entry, err := q.FindEntry(ctx, "a", typed); entry.Domain != "www.shop.test" || err != nil {
				t.Errorf("%s found %q (%v)", typed, entry.Domain, err)
			}
		}
		if _, err := q.Import(ctx, "a", []string{"a.test、b.test"}); err == nil {
			t.Error("two domains were imported as one")
		}
	})
}

func TestEntriesOfTheFirstReleaseAreFoundEachByItsOwnSpelling(t *testing.T) {
	ctx, q := t.Context(), openQueue(t, filepath.Join(t.TempDir(), "test.db"))
	joined, _ := domainOf("a.test、b.test")
	stored := []string{"shop.test", "www.shop.test", "https://shop.test", "http://shop.test", "https://dot.test.", joined}
	if err := q.AddEntries(ctx, "a", stored, time.Now()); err != nil {
		t.Fatal(err)
	}
	for _, domain := range stored {
		entry, err := q.FindEntry(ctx, "a", domain)
		byID, idErr := q.FindEntry(ctx, "a", entry.ID)
		if err := errors.Join(err, idErr); err != nil || byID.Domain != domain {
			t.Errorf("%s found %q (%v)", domain, byID.Domain, err)
		}
	}
}
