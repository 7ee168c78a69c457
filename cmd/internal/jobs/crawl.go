package jobs

import (
	"cmp"
	"context"
	"errors"

	"github.com/unscripted-project/unscripted/analyzer"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/cmd/internal/store"
)

// crawl goes on from the task's journal. It fails with ErrNotFound if another worker has taken that over.
func (t task) crawl(ctx context.Context) (*report.Crawl, error) {
	options := analyzer.CrawlOptions{
		Options: t.options, MaxPages: t.Request.MaxPages, BothDevices: t.Request.Device == "both", Journal: t.journal,
	}
	options.Timeout = cmp.Or(options.Timeout, maxAuditTime)
	// Any stored crawl may be opened as a web page. One for questions is not stored.
	options.KeepText = len(t.Request.Questions) > 0
	options.Screenshot = !options.NoRender && !options.KeepText
	result, err := t.analyzer.Crawl(ctx, t.URL, options)
	if errors.Is(err, analyzer.ErrOtherJournal) {
		t.workers.log.Info("a crawl starts over", "id", t.ID, "reason", err)
		if err := t.workers.EmptyJournal(ctx, t.journal.writer); err != nil {
			return nil, err
		}
		result, err = t.analyzer.Crawl(ctx, t.URL, options)
	}
	// A crawl that its journal has stopped returns a report too, but can do better when it goes on.
	return result, cmp.Or(t.journal.writeErr, err)
}

// A journal keeps a crawl's entries in the database, for one attempt.
type journal struct {
	store  *store.Store
	writer store.JournalWriter
	length int
	// lastProgress is the last attempt that has added an entry, or 0.
	lastProgress int
	writeErr     error
}

func (w *Workers) openJournal(ctx context.Context, writer store.JournalWriter) (*journal, error) {
	lastProgress, err := w.OpenJournal(ctx, writer)
	return &journal{store: w.Store, writer: writer, lastProgress: lastProgress}, err
}

func (j *journal) Entries(ctx context.Context) ([][]byte, error) {
	entries, err := j.store.JournalEntries(ctx, j.writer.AnalysisID)
	j.length = len(entries)
	return entries, err
}

func (j *journal) Append(ctx context.Context, entry []byte) error {
	err := persist(ctx, keepTrying, func(ctx context.Context) error { return j.store.AddToJournal(ctx, j.writer, j.length, entry) })
	if err != nil {
		j.writeErr = err
		return err
	}
	j.length++
	j.lastProgress = j.writer.Attempt
	return nil
}

// triesAt returns how many tries an attempt counts as: only those since the last progress count. The journal may be nil.
func (j *journal) triesAt(attempt int) int {
	if j == nil {
		return attempt
	}
	return attempt - j.lastProgress
}
