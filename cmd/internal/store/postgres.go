package store

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"net"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
)

func openPostgres(ctx context.Context, address string) (*Store, error) {
	config, err := pgxpool.ParseConfig(address)
	if err != nil {
		return nil, errors.New("its PostgreSQL settings cannot be read; check the keywords and the files that they name, " +
			"and in a URL write a password's special characters as %XX")
	}
	if config.ConnConfig.ConnectTimeout == 0 {
		config.ConnConfig.ConnectTimeout = 10 * time.Second
	}
	config.MaxConns = max(config.MaxConns, 2) // one holds the lock for migrating
	pool, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	db := stdlib.OpenDBFromPool(pool)
	s := &Store{Queries: Queries{db}, db: db, pool: pool, Driver: riverdatabasesql.NewWithPgxListener(db, pool)}
	if err := s.migratePostgres(ctx); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// migratePostgres makes processes that start together take turns, at River's migrations as at ours.
func (s *Store) migratePostgres(ctx context.Context) error {
	lock, err := s.db.BeginTx(ctx, nil)
	if err != nil {
		return whyNotConnected(err)
	}
	defer lock.Rollback() //nolint:errcheck // it has changed nothing
	if _, err := lock.ExecContext(ctx, `SELECT pg_advisory_xact_lock(hashtext('unscripted migrations'))`); err != nil {
		return err
	}
	return s.migrate(ctx, goose.DialectPostgres)
}

// refusals word the codes with which PostgreSQL turns a connection away.
var refusals = map[string]string{
	"28P01": "the password is wrong", "28000": "the user is unknown, or may not connect from here",
	"3D000": "it has no database of that name", "42704": "a keyword is unknown", "53300": "it has too many connections",
	"57P03": "it is starting or stopping",
}

// whyNotConnected quotes neither host, user nor database: a password that is not escaped ends up in any of them.
func whyNotConnected(err error) error {
	if refused, ok := errors.AsType[*pgconn.PgError](err); ok {
		return errors.New("PostgreSQL refused the connection: " + cmp.Or(refusals[refused.Code], "SQLSTATE "+refused.Code))
	}
	cause := "check its host, port and sslmode"
	errno, isErrno := errors.AsType[syscall.Errno](err)
	switch {
	case errors.As(err, new(*net.DNSError)):
		cause = "its host's name could not be looked up"
	case errors.As(err, new(*tls.CertificateVerificationError)):
		cause = "its certificate is not trusted"
	case errors.Is(err, context.DeadlineExceeded):
		cause = "it did not answer in time"
	case isErrno:
		cause = errno.Error()
	}
	return errors.New("PostgreSQL could not be reached: " + cause)
}
