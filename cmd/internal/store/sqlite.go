package store

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river/riverdriver/riversqlite"
)

func openSQLite(ctx context.Context, name string) (*Store, error) {
	name, err := filepath.Abs(name)
	if err != nil {
		return nil, err
	}
	// SQLite would make the file readable by all, and names no cause when it cannot make it.
	if file, err := os.OpenFile(name, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		file.Close()
	} else if !errors.Is(err, fs.ErrExist) {
		return nil, err
	}
	defer lockFolder(ctx, filepath.Dir(name))()

	pragmas := []string{"busy_timeout(10000)", "journal_mode(WAL)", "foreign_keys(1)", "secure_delete(1)"}
	options := url.Values{"_txlock": {"immediate"}, "_pragma": pragmas}
	db, err := sql.Open("sqlite", (&url.URL{Scheme: "file", Path: name, RawQuery: options.Encode()}).String())
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1) // writers then queue here, instead of sleeping on SQLite's lock
	announced := make(chan string, 64)
	s := &Store{Queries: Queries{db}, db: db, announced: announced, Driver: announcingDriver{riversqlite.New(db), announced}}
	if err := s.migrate(ctx, goose.DialectSQLite3); err != nil {
		s.Close()
		return nil, err
	}
	s.shrinkOnDelete(ctx)
	return s, nil
}

// lockFolder makes processes take turns at setting a database up. It locks the folder, since closing
// the file would drop SQLite's own locks on it. Where the lock cannot be had, the process goes on without.
func lockFolder(ctx context.Context, name string) (unlock func()) {
	folder, err := os.Open(name)
	if err != nil {
		return func() {}
	}
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	for ctx.Err() == nil && errors.Is(syscall.Flock(int(folder.Fd()), syscall.LOCK_EX|syscall.LOCK_NB), syscall.EWOULDBLOCK) {
		time.Sleep(10 * time.Millisecond)
	}
	return func() { folder.Close() }
}

// shrinkOnDelete rewrites a file once, so that it holds nothing that was deleted and gives freed space back from then on.
// That needs room for a copy. Without it the database works as it is, and the next start tries again.
func (s *Store) shrinkOnDelete(ctx context.Context) {
	if mode, err := one(ctx, s.Queries, itself[int], `PRAGMA auto_vacuum`); err == nil && mode == 0 {
		_ = s.exec(ctx, `PRAGMA auto_vacuum = FULL; VACUUM; PRAGMA wal_checkpoint(TRUNCATE)`)
	}
}

// erase deletes rows, and on SQLite their copies in the write-ahead log. It fails with ErrNotFound if there were none.
func (s *Store) erase(ctx context.Context, query string, args ...any) error {
	if err := s.change(ctx, query, args...); err != nil || !s.IsEmbedded() {
		return err
	}
	return s.exec(context.WithoutCancel(ctx), `PRAGMA wal_checkpoint(TRUNCATE)`)
}
