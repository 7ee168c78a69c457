//go:build soak

package jobs

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"uuid"

	"github.com/unscripted-project/unscripted/analyzer"
	"github.com/unscripted-project/unscripted/cmd/internal/store"
	"github.com/unscripted-project/unscripted/fixtures"
)

// These tests start no workers, so the made-up domains are never asked for.

func wantInvalid(t *testing.T, err error, message string) {
	t.Helper()
	if _, isInvalid := errors.AsType[InvalidError](err); !isInvalid || err.Error() != message {
		t.Errorf("error = %v, want %q", err, message)
	}
}

func TestSoakOneWatchTooMany(t *testing.T) {
	fixtures.OnBothDatabases(t, func(t *testing.T, location string) {
		q, request := openQueue(t, location), WatchRequest{URL: "https://ferries.test/"}
		for range 1000 {
			if _, err := q.StartWatch(t.Context(), "a", WatchRequest{URL: request.URL + uuid.NewV7().String()}); err != nil {
				t.Fatal(err)
			}
		}
		_, err := q.StartWatch(t.Context(), "a", request)
		wantInvalid(t, err, "there are 1000 watches already, which is the limit")
		if _, err := q.StartWatch(t.Context(), "b", request); err != nil {
			t.Errorf("with another key: %v", err)
		}
	})
}

func TestSoakOneEventTooMany(t *testing.T) {
	fixtures.OnBothDatabases(t, func(t *testing.T, location string) {
		ctx, q := t.Context(), openQueue(t, location)
		watch, err := q.StartWatch(ctx, "a", WatchRequest{URL: "https://ferries.test/"})
		for i := 1; i <= 501 && err == nil; i++ {
			event := store.WatchEvent{ID: uuid.NewV7().String(), At: store.Now(), Error: fmt.Sprint(i)}
			err = q.InTx(ctx, func(tx store.Tx) error { return tx.AddWatchEvent(ctx, watch, event) })
		}
		events, eventsErr := q.WatchEvents(ctx, watch)
		if err := errors.Join(err, eventsErr); err != nil || len(events) != 500 || events[0].Error != "501" || events[499].Error != "2" {
			t.Errorf("%d events (%v), want the last 500", len(events), err)
		}
	})
}

func TestSoakOneDomainTooMany(t *testing.T) {
	const full = "a catalogue holds at most 100000 domains"
	domains := make([]string, 100_001)
	for i := range domains {
		domains[i] = fmt.Sprintf("d%d.test", i)
	}
	fixtures.OnBothDatabases(t, func(t *testing.T, location string) {
		ctx, q := t.Context(), openQueue(t, location)
		_, err := q.Import(ctx, "a", domains)
		wantInvalid(t, err, full)
		if added, err := q.Import(ctx, "a", domains[1:]); added != 100_000 || err != nil {
			t.Fatalf("added %d after the list that was refused (%v)", added, err)
		}

		w := &Workers{Queue: q, config: WorkerConfig{NoLookups: true}}
		w.analyzer, err = analyzer.New(analyzer.Config{AllowNets: fixtures.Loopback})
		if err != nil {
			t.Fatal(err)
		}
		site := fixtures.Serve(t, fixtures.Routes{"/": fixtures.File("<title>Ferries</title>")})
		card, err := w.newTask(store.Analysis{Owner: "a", Request: store.Request{URL: site.URL}}, analyzer.Options{}).lookUp(ctx)
		if err != nil || card.Title != "Ferries" || !strings.Contains(fmt.Sprint(card.NotChecked), full) {
			t.Errorf("card = %+v (%v)", card, err)
		}
		if _, err := q.FindEntry(ctx, "a", site.URL); !errors.Is(err, store.ErrNotFound) {
			t.Errorf("looking for its entry: %v", err)
		}
	})
}
