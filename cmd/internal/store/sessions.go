package store

import (
	"context"
	"time"
)

// AddSession stores a session under its token's hash, and drops those that have expired.
func (q Queries) AddSession(ctx context.Context, token, proof string, expires time.Time) error {
	if err := q.exec(ctx, `DELETE FROM sessions WHERE expires_at <= $1`, time.Now().UnixMilli()); err != nil {
		return err
	}
	return q.exec(ctx, `INSERT INTO sessions (token_hash, proof, expires_at) VALUES ($1, $2, $3)`, hashOf(token), proof, expires.UnixMilli())
}

// SessionProof fails with ErrNotFound if the session has ended or expired.
func (q Queries) SessionProof(ctx context.Context, token string, now time.Time) (string, error) {
	return one(ctx, q, itself[string], `SELECT proof FROM sessions WHERE token_hash = $1 AND expires_at > $2`, hashOf(token), now.UnixMilli())
}

// EndSession ends it for every process.
func (q Queries) EndSession(ctx context.Context, token string) error {
	return q.exec(ctx, `DELETE FROM sessions WHERE token_hash = $1`, hashOf(token))
}
