package store

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
	"uuid"

	"github.com/unscripted-project/unscripted/fixtures"
)

func open(t *testing.T, location string) *Store {
	t.Helper()
	s, err := Open(t.Context(), location)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s
}

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func TestAnAnalysisEndsOnceAndIsForgottenInTime(t *testing.T) {
	fixtures.OnBothDatabases(t, func(t *testing.T, location string) {
		s, ctx := open(t, location), t.Context()
		var random strings.Builder // a URL too long and varied for an index
		for range 200 {
			random.WriteString(uuid.New().String())
		}
		a := Analysis{ID: uuid.NewV7().String(), Owner: "a", URL: random.String(), Page: random.String(),
			CreatedAt: Now(), Request: Request{Expect: []string{"\x00'); --"}}}
		waiting := Analysis{ID: uuid.NewV7().String(), Owner: "a", CreatedAt: Now()}
		must(t, s.AddAnalysis(ctx, a, "key"), s.AddAnalysis(ctx, waiting, ""))
		if err := s.AddAnalysis(ctx, Analysis{ID: "other", Owner: "a"}, "key"); !errors.Is(err, ErrKeyTaken) {
			t.Errorf("a second use of the key gave %v", err)
		}

		a.State, a.Score, a.Error, a.EndedAt = Done, new(0), "a\x00\xffb", Now()
		end := func(report string) error {
			return s.InTx(ctx, func(tx Tx) error { return tx.EndAnalysis(ctx, a, []byte(report)) })
		}
		must(t, end(`"first"`))
		if err := s.SetProgress(ctx, a.ID, Running, "late"); !errors.Is(err, ErrNotFound) {
			t.Errorf("progress after the end gave %v", err)
		}
		if err := end(`"second"`); !errors.Is(err, ErrNotFound) {
			t.Errorf("a second end gave %v", err)
		}
		found, listErr := open(t, location).Analyses(ctx, "a", Filter{Page: a.Page}, 10)
		report, err := s.Report(ctx, a)
		must(t, listErr, err)
		if len(found) != 1 || found[0].State != Done || *found[0].Score != 0 || found[0].Request.Expect[0] != a.Request.Expect[0] || string(report) != `"first"` {
			t.Errorf("read back %+v with the report %s", found, report)
		}

		must(t, s.DeleteAnalysesEndedBefore(ctx, time.Now().Add(time.Second)))
		left, listErr := s.Analyses(ctx, "a", Filter{}, 10)
		if _, err := s.Report(ctx, a); !errors.Is(err, ErrNotFound) || listErr != nil || len(left) != 1 || left[0].ID != waiting.ID {
			t.Errorf("after the retention: %+v (%v), report: %v", left, listErr, err)
		}
	})
}

func TestProcessesThatStartTogetherShareOneSchemaAndSecret(t *testing.T) {
	location := fixtures.StartPostgres(t).URL
	var secrets [3]string
	var all sync.WaitGroup
	for i := range secrets {
		all.Go(func() {
			s, err := Open(t.Context(), location)
			if err == nil {
				defer s.Close()
				secrets[i], err = s.Secret(t.Context(), "test")
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
	if secrets[0] == "" || secrets[0] != secrets[1] || secrets[0] != secrets[2] {
		t.Errorf("secrets = %q", secrets)
	}
}

func TestWhatCannotBeOpenedIsLeftAloneAndExplained(t *testing.T) {
	dir := t.TempDir()
	notes, newer := filepath.Join(dir, "notes.txt"), filepath.Join(dir, "newer.db")
	must(t, os.WriteFile(notes, []byte("Not a database."), 0o600))
	must(t, open(t, newer).exec(t.Context(), `INSERT INTO unscripted_version (version_id, is_applied) VALUES (999, 1)`))
	for location, want := range map[string]string{
		notes: "not a database", newer: "newer unscripted", filepath.Join(dir, "missing", "a.db"): "no such file", "mysql://host/db": "postgres://",
	} {
		if _, err := Open(t.Context(), location); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: error %v, want %q", location, err, want)
		}
	}
	if content, _ := os.ReadFile(notes); string(content) != "Not a database." {
		t.Errorf("the file now holds %q", content)
	}
}
