package store

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	"uuid"

	"github.com/unscripted-project/unscripted/fixtures"
)

func TestNoErrorRepeatsAPassword(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, location := range []string{
		"host=127.0.0.1 port=9 password=opensesame", "postgres://app:opensesame@127.0.0.1:9/db", "postgres://app:open sesame%@127.0.0.1:9",
		"postgres:/app:opensesame@db", "app:opensesame@db/app", "Server=db;Password=opensesame", `"host=db password=opensesame"`,
	} {
		if _, err := Open(t.Context(), location); err == nil || strings.Contains(err.Error(), "sesame") {
			t.Errorf("%s gave %v", location, err)
		}
	}
	if files, _ := os.ReadDir("."); len(files) > 0 {
		t.Errorf("files were made: %v", files)
	}
}

func TestSeveralOpenANewDatabaseAtOnce(t *testing.T) {
	location := filepath.Join(t.TempDir(), "new.db")
	var all sync.WaitGroup
	for range 4 {
		all.Go(func() {
			s, err := Open(t.Context(), location)
			if err != nil {
				t.Error(err)
				return
			}
			s.Close()
		})
	}
	all.Wait()
}

func TestWhatIsDeletedLeavesTheFile(t *testing.T) {
	location := filepath.Join(t.TempDir(), "test.db")
	s, ctx := open(t, location), t.Context()
	contents := func() string {
		main, _ := os.ReadFile(location)
		log, _ := os.ReadFile(location + "-wal")
		return string(main) + string(log)
	}
	random := rand.New(rand.NewPCG(1, 2))
	var added []Analysis
	for i := range 300 {
		a := Analysis{ID: uuid.NewV7().String(), Owner: "a", URL: fmt.Sprintf("/?token=secret%03d", i), State: Done, EndedAt: Now()}
		must(t, s.AddAnalysis(ctx, a, ""), s.SetProgress(ctx, a.ID, Running, "Fetching "+a.URL), s.InTx(ctx, func(tx Tx) error {
			return tx.EndAnalysis(ctx, a, []byte(a.URL+strings.Repeat(" ", random.IntN(20_000))))
		}))
		added = append(added, a)
	}
	sizeBefore := len(contents())
	for _, i := range random.Perm(len(added)) {
		must(t, s.DeleteAnalysis(ctx, "a", added[i].ID))
		if strings.Contains(contents(), added[i].URL) {
			t.Errorf("%s is still in the file", added[i].URL)
		}
	}
	if size := len(contents()); size > sizeBefore/4 {
		t.Errorf("the file went from %d bytes to %d", sizeBefore, size)
	}
}

func TestASessionEndsAndExpires(t *testing.T) {
	fixtures.OnBothDatabases(t, func(t *testing.T, location string) {
		s, ctx, now := open(t, location), t.Context(), time.Now()
		must(t, s.CheckWritable(ctx), s.AddSession(ctx, "token", "proof", now.Add(time.Hour)))
		if proof, err := s.SessionProof(ctx, "token", now); proof != "proof" {
			t.Errorf("a fresh session gave %q, %v", proof, err)
		}
		if _, err := s.SessionProof(ctx, "token", now.Add(2*time.Hour)); !errors.Is(err, ErrNotFound) {
			t.Errorf("an expired session gave %v", err)
		}
		must(t, s.EndSession(ctx, "token"))
		if _, err := s.SessionProof(ctx, "token", now); !errors.Is(err, ErrNotFound) {
			t.Errorf("an ended session gave %v", err)
		}
	})
}

func TestTheWorkOfARemovedKeyRests(t *testing.T) {
	fixtures.OnBothDatabases(t, func(t *testing.T, location string) {
		s, ctx, now := open(t, location), t.Context(), time.Now()
		must(t, s.AddWatch(ctx, Watch{ID: "1", Owner: "kept"}), s.AddWatch(ctx, Watch{ID: "2", Owner: "removed"}),
			s.AddEntries(ctx, "removed", []string{"example.com"}, now), s.CheckHasKey(ctx, "removed"), s.NameKeys(ctx, []string{"kept"}, now))
		must(t, s.InTx(ctx, func(tx Tx) error {
			due, err := tx.ClaimDueWatches(ctx, now)
			if len(due) != 1 || due[0].Owner != "kept" {
				t.Errorf("the watches that are due are %+v", due)
			}
			return err
		}))
		if _, err := s.MostOverdueEntry(ctx, now); !errors.Is(err, ErrNotFound) {
			t.Errorf("the catalogue gave %v", err)
		}
		if owners, err := s.OwnersWithoutKey(ctx); !slices.Equal(owners, []string{"removed"}) {
			t.Errorf("the owners without a key are %q, %v", owners, err)
		}
		must(t, s.DeleteOwner(ctx, "removed"))
		if owners, err := s.OwnersWithoutKey(ctx); owners != nil || err != nil {
			t.Errorf("after deleting, they are %q, %v", owners, err)
		}
	})
}
