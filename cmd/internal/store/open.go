// Package store keeps the service's data, in SQLite or PostgreSQL, with the same SQL for both.
package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"embed"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"regexp"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/rivermigrate"
	_ "modernc.org/sqlite" // the driver
)

//go:embed migrations
var migrations embed.FS

// A Store is an open database.
type Store struct {
	Queries
	// Driver lets River queue a job in the same transaction as the row that it is about.
	Driver riverdriver.Driver[*sql.Tx]

	db *sql.DB
	// pool is nil for SQLite.
	pool *pgxpool.Pool
	// announced is nil for PostgreSQL.
	announced chan string
}

// Open opens a PostgreSQL database or an SQLite file, which it makes if need be, and brings its schema up to date.
// No error repeats the location, which may hold a password.
func Open(ctx context.Context, location string) (*Store, error) {
	open := openSQLite
	switch {
	case postgresLocation.MatchString(location):
		open = openPostgres
	case otherLocation.MatchString(location):
		return nil, errors.New("cannot open the database: it must be a file's name, a postgres:// URL or PostgreSQL's keywords")
	}
	s, err := open(ctx, location)
	if err != nil {
		return nil, fmt.Errorf("cannot open the database: %w", err)
	}
	return s, nil
}

// IsFile reports whether a location is an SQLite file.
func IsFile(location string) bool { return !postgresLocation.MatchString(location) }

var (
	postgresLocation = regexp.MustCompile(`^postgres(ql)?://|^\s*[a-z_]+\s*=`)
	// otherLocation is the address of a database in another form, or a mistyped one.
	otherLocation = regexp.MustCompile(`(?i)://|^\W*postgres(ql)?:|:.*@|^[\s"']*[\w ]+=|\b(password|pwd)\s*=`)
)

// migrate must run in one process at a time.
func (s *Store) migrate(ctx context.Context, dialect goose.Dialect) error {
	files, _ := fs.Sub(migrations, "migrations")
	ours, err := goose.NewProvider(dialect, s.db, files, goose.WithTableName("unscripted_version"))
	if err != nil {
		return err
	}
	if current, latest, err := ours.GetVersions(ctx); err != nil {
		return err
	} else if current > latest {
		return fmt.Errorf("its schema has version %d, which needs a newer unscripted", current)
	}
	rivers, err := rivermigrate.New(s.Driver, &rivermigrate.Config{Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		return err
	}
	if _, err := rivers.Migrate(ctx, rivermigrate.DirectionUp, nil); err != nil {
		return err
	}
	_, err = ours.Up(ctx)
	return err
}

// IsEmbedded reports whether the database is SQLite.
func (s *Store) IsEmbedded() bool { return s.pool == nil }

// CheckWritable writes as much as a report would. A full disk still answers a ping, and often takes a small write.
func (s *Store) CheckWritable(ctx context.Context) error {
	filler := make([]byte, 48<<10)
	rand.Read(filler)
	return s.exec(ctx, `INSERT INTO write_probe (id, filler) VALUES (1, $1) ON CONFLICT (id) DO UPDATE SET filler = $1`,
		base64.StdEncoding.EncodeToString(filler))
}

// Close closes the database.
func (s *Store) Close() {
	s.db.Close()
	if s.pool != nil {
		s.pool.Close()
	}
}
