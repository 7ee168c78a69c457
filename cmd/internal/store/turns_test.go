package store

import (
	"errors"
	"reflect"
	"testing"
	"time"

	"github.com/unscripted-project/unscripted/fixtures"
)

func TestTurnsAtASite(t *testing.T) {
	fixtures.OnBothDatabases(t, func(t *testing.T, location string) {
		s, ctx, start := open(t, location), t.Context(), Now()
		at := func(second int) time.Time { return start.Add(time.Duration(second) * time.Second) }
		take := func(site, name string, second int, want Turn) {
			t.Helper()
			got, err := s.TakeTurn(ctx, site, Visitor{Worker: name, Owner: name}, at(second), at(second+100))
			if err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("%s at %s in second %d got %+v (%v), want %+v", name, site, second, got, err, want)
			}
		}
		granted := Turn{Granted: true}
		pause := Pause{Began: at(2), Ends: at(10), Origins: []string{"https://one.test"}, RecheckAt: at(5)}

		take("one.test", "a", 0, granted)
		take("one.test", "a", 1, Turn{})
		must(t, s.LeaveTurn(ctx, "one.test", "a", pause))
		take("one.test", "b", 9, Turn{Pause: pause})
		take("one.test", "a", 10, Turn{Pause: pause}) // b is next
		take("one.test", "b", 10, granted)
		must(t, s.Heartbeat(ctx, "b", at(11)))
		for _, silentSince := range []int{11, 12} {
			_, err := s.ReleaseDeadWorkers(ctx, at(silentSince))
			must(t, err)
			take("one.test", "a", 22, Turn{Granted: silentSince > 11})
		}

		take("two.test", "a", 0, granted)
		take("two.test", "b", 1, Turn{})
		must(t, s.LeaveTurn(ctx, "two.test", "a", pause))
		shorter := Pause{Ends: at(3), RecheckAt: at(6)}
		must(t, s.ChangePause(ctx, "two.test", pause, shorter))
		if err := s.ChangePause(ctx, "two.test", pause, shorter); !errors.Is(err, ErrNotFound) {
			t.Errorf("a second change of the same pause gave %v", err)
		}
		take("two.test", "a", 4, granted) // b has not come back
	})
}
