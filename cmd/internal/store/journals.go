package store

import "context"

// A JournalWriter is one attempt at a crawl. A job that is taken from a dead worker gets a higher id, and the journal
// belongs to the highest that has opened it. For any other, as after the crawl's end, each write fails with ErrNotFound.
type JournalWriter struct {
	AnalysisID string
	JobID      int64
	Attempt    int
}

// OpenJournal makes the crawl's journal, or takes it over. It returns the last attempt that added to it, or 0.
func (q Queries) OpenJournal(ctx context.Context, w JournalWriter) (attempt int, _ error) {
	return one(ctx, q, itself[int], `INSERT INTO journals (analysis_id, job_id, attempt)
		SELECT id, CAST($2 AS BIGINT), 0 FROM analyses WHERE id = $1 AND ended_at = 0
		ON CONFLICT (analysis_id) DO UPDATE SET job_id = $2 WHERE journals.job_id <= $2 RETURNING attempt`, w.AnalysisID, w.JobID)
}

// JournalEntries returns a crawl's entries in order.
func (q Queries) JournalEntries(ctx context.Context, analysisID string) ([][]byte, error) {
	return all(ctx, q, itself[[]byte], `SELECT entry FROM journal_entries WHERE analysis_id = $1 ORDER BY number`, analysisID)
}

// AddToJournal stores the entry with that number. It can be repeated when it is not known to have worked.
func (s *Store) AddToJournal(ctx context.Context, w JournalWriter, number int, entry []byte) error {
	return s.writeJournal(ctx, w, `INSERT INTO journal_entries (analysis_id, number, entry) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`,
		w.AnalysisID, number, entry)
}

// EmptyJournal deletes all entries.
func (s *Store) EmptyJournal(ctx context.Context, w JournalWriter) error {
	return s.writeJournal(ctx, w, `DELETE FROM journal_entries WHERE analysis_id = $1`, w.AnalysisID)
}

// writeJournal locks the journal's row first, so that a takeover comes wholly before the write or wholly after it.
func (s *Store) writeJournal(ctx context.Context, w JournalWriter, query string, args ...any) error {
	return s.InTx(ctx, func(tx Tx) error {
		err := tx.change(ctx, `UPDATE journals SET attempt = $3 WHERE analysis_id = $1 AND job_id = $2`, w.AnalysisID, w.JobID, w.Attempt)
		if err != nil {
			return err
		}
		return tx.exec(ctx, query, args...)
	})
}

// DeleteJournal deletes a crawl's journal, if it has one.
func (q Queries) DeleteJournal(ctx context.Context, analysisID string) error {
	return q.exec(ctx, `DELETE FROM journals WHERE analysis_id = $1`, analysisID)
}
