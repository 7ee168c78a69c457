package store

import (
	"context"
	"log/slog"
	"path/filepath"
	"testing"
	"time"

	"github.com/riverqueue/river"

	"github.com/unscripted-project/unscripted/fixtures"
)

type emptyJob struct{}

func (emptyJob) Kind() string { return "empty" }

func TestAnAnnouncedJobIsFoundWithoutPolling(t *testing.T) {
	s, err := Open(t.Context(), filepath.Join(t.TempDir(), "jobs.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	worked, workers := make(chan struct{}, 2), river.NewWorkers()
	river.AddWorker(workers, river.WorkFunc(func(context.Context, *river.Job[emptyJob]) error {
		worked <- struct{}{}
		return nil
	}))
	client, err := river.NewClient(s.Driver, &river.Config{
		Workers: workers, Logger: slog.New(slog.DiscardHandler),
		Queues: map[string]river.QueueConfig{river.QueueDefault: {MaxWorkers: 2, FetchPollInterval: time.Hour}},
	})
	if err != nil {
		t.Fatal(err)
	}
	if err := client.Start(t.Context()); err != nil {
		t.Fatal(err)
	}
	defer client.Stop(t.Context()) //nolint:errcheck // the test has ended

	// River looks once when it starts, which may find the first.
	for range 2 {
		err := s.InTx(t.Context(), func(tx Tx) error {
			_, err := client.InsertTx(t.Context(), tx.SQL, emptyJob{}, nil)
			s.Announce(river.QueueDefault)
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
		select {
		case <-worked:
		case <-time.After(time.Minute):
			t.Fatal("the job was not found")
		}
	}
}

// River has no call that frees a dead worker's job before its timeout, so this pins what we assume of its table.
func TestRiverWorksAJobThatWasReleased(t *testing.T) {
	fixtures.OnBothDatabases(t, func(t *testing.T, location string) {
		s, taken := open(t, location), make(chan int64, 2)
		workers := river.NewWorkers()
		river.AddWorker(workers, river.WorkFunc(func(ctx context.Context, job *river.Job[emptyJob]) error {
			taken <- job.ID
			<-ctx.Done()
			return nil
		}))
		client, err := river.NewClient(s.Driver, &river.Config{
			ID: "silent", Workers: workers, Logger: slog.New(slog.DiscardHandler),
			Queues: map[string]river.QueueConfig{river.QueueDefault: {MaxWorkers: 2, FetchPollInterval: 100 * time.Millisecond}},
		})
		must(t, err)
		_, err = client.Insert(t.Context(), emptyJob{}, nil)
		must(t, err, client.Start(t.Context()), s.Heartbeat(t.Context(), "silent", time.Now()))
		t.Cleanup(func() { <-client.Stopped() })
		firstID := <-taken
		for want, silentSince := range []time.Time{time.Now().Add(-time.Minute), time.Now().Add(time.Minute)} {
			if freed, err := s.ReleaseDeadWorkers(t.Context(), silentSince); freed != want || err != nil {
				t.Fatalf("%d jobs were freed, want %d (%v)", freed, want, err)
			}
		}
		if secondID := <-taken; secondID <= firstID {
			t.Errorf("job %d came back as job %d, want a higher id", firstID, secondID)
		}
	})
}
