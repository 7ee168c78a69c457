package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"database/sql/driver"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"strings"
	"time"
)

// ErrNotFound also stands for what belongs to another owner.
var ErrNotFound = errors.New("not found")

// Queries run on the database or inside a transaction.
type Queries struct {
	on interface {
		ExecContext(context.Context, string, ...any) (sql.Result, error)
		QueryContext(context.Context, string, ...any) (*sql.Rows, error)
	}
}

// A Tx is a transaction.
type Tx struct {
	Queries
	SQL *sql.Tx
}

// InTx commits what do does, unless it fails. It must not use the Store itself: SQLite has one connection.
func (s *Store) InTx(ctx context.Context, do func(Tx) error) error {
	tx, err := s.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // it fails only once committed or lost
	if err := do(Tx{Queries{tx}, tx}); err != nil {
		return err
	}
	return tx.Commit()
}

func (q Queries) exec(ctx context.Context, query string, args ...any) error {
	_, err := q.on.ExecContext(ctx, query, args...)
	return err
}

// change fails with ErrNotFound if no row was changed.
func (q Queries) change(ctx context.Context, query string, args ...any) error {
	result, err := q.on.ExecContext(ctx, query, args...)
	if err != nil {
		return err
	}
	if n, err := result.RowsAffected(); err != nil || n > 0 {
		return err
	}
	return ErrNotFound
}

// all scans each row into the columns of a new T.
func all[T any](ctx context.Context, q Queries, columns func(*T) []any, query string, args ...any) ([]T, error) {
	rows, err := q.on.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var found []T
	for rows.Next() {
		var row T
		if err := rows.Scan(columns(&row)...); err != nil {
			return nil, err
		}
		found = append(found, row)
	}
	return found, rows.Err()
}

func one[T any](ctx context.Context, q Queries, columns func(*T) []any, query string, args ...any) (row T, _ error) {
	found, err := all(ctx, q, columns, query, args...)
	if err != nil {
		return row, err
	}
	if len(found) == 0 {
		return row, ErrNotFound
	}
	return found[0], nil
}

// itself is the columns of a query that has one.
func itself[T any](value *T) []any { return []any{value} }

// text drops what PostgreSQL refuses in a text, and a user or a site may have sent.
func text(s string) string { return strings.ToValidUTF8(strings.ReplaceAll(s, "\x00", ""), "") }

// Now is the present as the database stores it.
func Now() time.Time { return time.Now().UTC().Truncate(time.Millisecond) }

// millis scans Unix milliseconds, of which 0 is the zero time.
type millis struct{ *time.Time }

func (m millis) Scan(column any) error {
	var n sql.NullInt64
	err := n.Scan(column)
	if n.Int64 != 0 {
		*m.Time = time.UnixMilli(n.Int64).UTC()
	}
	return err
}

// jsonColumn stores a value as JSON.
type jsonColumn[T any] struct{ value *T }

func asJSON[T any](value *T) jsonColumn[T] { return jsonColumn[T]{value} }

func (c jsonColumn[T]) Value() (driver.Value, error) {
	data, err := json.Marshal(c.value, jsontext.AllowInvalidUTF8(true))
	return string(data), err
}

func (c jsonColumn[T]) Scan(column any) error {
	data, ok := column.(string)
	if !ok {
		return fmt.Errorf("a JSON column holds a %T", column)
	}
	return json.Unmarshal([]byte(data), c.value)
}

// Secret returns the random value with the name, which is made on first use and then shared by all processes.
func (q Queries) Secret(ctx context.Context, name string) (string, error) {
	err := q.exec(ctx, `INSERT INTO secrets (name, value) VALUES ($1, $2) ON CONFLICT DO NOTHING`,
		name, rand.Text()+rand.Text())
	if err != nil {
		return "", err
	}
	return one(ctx, q, itself[string], `SELECT value FROM secrets WHERE name = $1`, name)
}
