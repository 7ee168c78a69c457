package store

import (
	"bytes"
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"

	"github.com/unscripted-project/unscripted/analyzer/report"
)

// A Role is the part that a report plays for a monitor, which keeps one report in each.
type Role string

// The roles.
const (
	// Baseline is the last run without a regression, or the one that the owner accepted.
	Baseline Role = "baseline"
	Latest   Role = "latest"
)

// WatchReport fails with ErrNotFound if the monitor has none in that role.
func (q Queries) WatchReport(ctx context.Context, w Watch, role Role) (report.Document, error) {
	stored, err := one(ctx, q, itself[[]byte], `SELECT json FROM watch_reports WHERE watch_id = $1 AND role = $2`, w.ID, role)
	if err != nil {
		return nil, err
	}
	return report.Read(bytes.NewReader(stored))
}

// SetWatchReport replaces the report in a role.
func (tx Tx) SetWatchReport(ctx context.Context, w Watch, role Role, document report.Document) error {
	written, err := json.Marshal(document, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	return tx.exec(ctx, `INSERT INTO watch_reports (watch_id, role, json) VALUES ($1, $2, $3)
		ON CONFLICT (watch_id, role) DO UPDATE SET json = $3`, w.ID, role, string(written))
}

// DeleteWatchReports makes a monitor start afresh.
func (tx Tx) DeleteWatchReports(ctx context.Context, w Watch) error {
	return tx.exec(ctx, `DELETE FROM watch_reports WHERE watch_id = $1`, w.ID)
}
