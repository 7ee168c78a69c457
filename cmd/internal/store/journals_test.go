package store

import (
	"bytes"
	"errors"
	"testing"

	"github.com/unscripted-project/unscripted/fixtures"
)

func TestAJournalHasOneWriterAndGoesWithItsAnalysis(t *testing.T) {
	fixtures.OnBothDatabases(t, func(t *testing.T, location string) {
		s, ctx := open(t, location), t.Context()
		wantEntries := func(want string) {
			t.Helper()
			entries, err := s.JournalEntries(ctx, "crawl")
			if got := string(bytes.Join(entries, []byte(" "))); got != want || err != nil {
				t.Errorf("the journal holds %q (%v), want %q", got, err, want)
			}
		}
		first, second := JournalWriter{"crawl", 7, 1}, JournalWriter{"crawl", 9, 2}
		must(t, s.AddAnalysis(ctx, Analysis{ID: "crawl", Owner: "a"}, ""))
		_, err := s.OpenJournal(ctx, first)
		must(t, err, s.AddToJournal(ctx, first, 0, []byte("1.0")), s.AddToJournal(ctx, first, 0, []byte("1.0")))

		if attempt, err := s.OpenJournal(ctx, second); attempt != 1 || err != nil {
			t.Errorf("the last progress was in attempt %d (%v), want 1", attempt, err)
		}
		_, err = s.OpenJournal(ctx, first)
		for i, err := range []error{err, s.AddToJournal(ctx, first, 1, []byte("late")), s.EmptyJournal(ctx, first)} {
			if !errors.Is(err, ErrNotFound) {
				t.Errorf("call %d of the replaced writer gave %v", i, err)
			}
		}
		must(t, s.AddToJournal(ctx, second, 1, []byte("\"\xff\"")))
		wantEntries("1.0 \"\xff\"")

		must(t, s.DeleteAnalysis(ctx, "a", "crawl"))
		wantEntries("")
		if _, err := s.OpenJournal(ctx, second); !errors.Is(err, ErrNotFound) {
			t.Errorf("opening a deleted crawl's journal gave %v", err)
		}
	})
}
