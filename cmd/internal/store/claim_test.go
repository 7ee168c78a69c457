package store

import (
	"database/sql"
	"errors"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/riverqueue/river"

	"github.com/unscripted-project/unscripted/fixtures"
)

type ownedJob struct {
	Owner string `json:"owner,omitempty"`
}

func (ownedJob) Kind() string { return "owned" }

func queueJobs(t testing.TB, s *Store, queue, owner string, count int, dueIn time.Duration) {
	t.Helper()
	client, err := river.NewClient[*sql.Tx](s.Driver, &river.Config{})
	if err != nil {
		t.Fatal(err)
	}
	job := river.InsertManyParams{Args: ownedJob{owner}, InsertOpts: &river.InsertOpts{Queue: queue, ScheduledAt: time.Now().Add(dueIn)}}
	if _, err := client.InsertMany(t.Context(), slices.Repeat([]river.InsertManyParams{job}, count)); err != nil {
		t.Fatal(err)
	}
	// A job that is snoozed for a moment is available before it is due.
	if err := s.exec(t.Context(), `UPDATE river_job SET state = 'available' WHERE state = 'scheduled'`); err != nil {
		t.Fatal(err)
	}
}

func TestOwnersTakeTurnsAtAQueue(t *testing.T) {
	fixtures.OnBothDatabases(t, func(t *testing.T, location string) {
		s, ctx := open(t, location), t.Context()
		const a, b, nobody, none = `{"owner":"a"}`, `{"owner":"b"}`, `{}`, ""
		claim := func(why string, onlyStarved bool, want string) ClaimedJob {
			t.Helper()
			time.Sleep(2 * time.Millisecond) // SQLite's times are in milliseconds
			job, err := s.ClaimJob(ctx, Claim{Queue: "q", Worker: "w", OnlyStarved: onlyStarved})
			got := slices.DeleteFunc(job.EncodedArgs, func(c byte) bool { return c == ' ' })
			if string(got) != want || err != nil && !errors.Is(err, ErrNotFound) {
				t.Errorf("%s: got %s (%v), want %s", why, got, err, want)
			}
			return job
		}
		queueJobs(t, s, "q", "a", 4, -time.Hour)
		queueJobs(t, s, "q", "later", 1, time.Hour)
		queueJobs(t, s, "other", "b", 1, -time.Hour)
		claim("an owner alone", false, a)
		claim("an owner alone gets all workers", false, a)
		claim("an owner who has a worker is not starved", true, none)

		queueJobs(t, s, "q", "b", 3, -time.Minute)
		claim("an owner without one is", true, b)
		claim("the one with fewer running comes first", false, b)

		must(t, s.exec(ctx, `UPDATE river_job SET state = 'completed', finalized_at = attempted_at WHERE state = 'running'`))
		queueJobs(t, s, "q", "", 1, -time.Second)
		claim("with none running, one who has never had a turn", false, nobody)
		claim("then the one whose turn was longest ago", false, a)
		claim("and the other", false, b)
		if last := claim("the last", false, a); last.MoreAreDue || last.Attempt != 1 || last.Kind != "owned" {
			t.Errorf("the last job is %+v", last)
		}
		claim("what is not due", false, none)
	})
}

func TestWorkersNeverClaimTheSameJob(t *testing.T) {
	const jobs = 60
	s := open(t, fixtures.StartPostgres(t).URL)
	queueJobs(t, s, "q", "a", jobs/2, -time.Second)
	queueJobs(t, s, "q", "b", jobs/2, -time.Second)
	var workers sync.WaitGroup
	for range 4 {
		workers.Go(func() {
			for err := error(nil); err == nil; {
				_, err = s.ClaimJob(t.Context(), Claim{Queue: "q", Worker: "w"})
			}
		})
	}
	workers.Wait()
	if once, err := one(t.Context(), s.Queries, itself[int], `SELECT count(*) FROM river_job WHERE attempt = 1`); once != jobs {
		t.Errorf("%d of %d jobs were claimed once (%v)", once, jobs, err)
	}
}

func BenchmarkClaimFromABacklog(b *testing.B) {
	for name, location := range map[string]string{"sqlite": filepath.Join(b.TempDir(), "jobs.db"), "postgres": fixtures.StartPostgres(b).URL} {
		b.Run(name, func(b *testing.B) {
			s, err := Open(b.Context(), location)
			if err != nil {
				b.Fatal(err)
			}
			defer s.Close()
			for range 10 {
				queueJobs(b, s, "q", "a", 1000, -time.Second)
				queueJobs(b, s, "q", "b", 1000, -time.Second)
			}
			for b.Loop() {
				job, err := s.ClaimJob(b.Context(), Claim{Queue: "q", Worker: "w"})
				if err := errors.Join(err, s.exec(b.Context(), `UPDATE river_job SET state = 'available' WHERE id = $1`, job.ID)); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
