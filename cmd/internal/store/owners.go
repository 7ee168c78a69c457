package store

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"
)

// hasKey is the condition that a row's owner still has an API key. Until a server has named its keys, everyone has.
const hasKey = `(owner IN (SELECT name FROM key_names) OR NOT EXISTS (SELECT 1 FROM key_names))`

// ownedTables are those whose rows have an owner. The other tables' rows go with theirs.
var ownedTables = []string{"analyses", "watches", "catalogue", "licences"}

// NameKeys notes the names of a server's API keys, and forgets those that no server has named since the given time.
func (s *Store) NameKeys(ctx context.Context, names []string, since time.Time) error {
	return s.InTx(ctx, func(tx Tx) error {
		now := time.Now().UnixMilli()
		for _, name := range slices.Sorted(slices.Values(names)) {
			err := tx.exec(ctx, `INSERT INTO key_names (name, seen_at) VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET seen_at = $2`, name, now)
			if err != nil {
				return err
			}
		}
		return tx.exec(ctx, `DELETE FROM key_names WHERE seen_at < $1`, since.UnixMilli())
	})
}

// CheckHasKey fails with ErrNotFound if the owner's API key has been removed.
func (q Queries) CheckHasKey(ctx context.Context, owner string) error {
	_, err := one(ctx, q, itself[int], `SELECT 1 FROM (SELECT CAST($1 AS TEXT) AS owner) AS asked WHERE `+hasKey, owner)
	return err
}

// OwnersWithoutKey returns the names under which something is stored that no key can reach.
func (q Queries) OwnersWithoutKey(ctx context.Context) ([]string, error) {
	owners := `SELECT owner FROM ` + strings.Join(ownedTables, ` UNION SELECT owner FROM `)
	return all(ctx, q, itself[string], `SELECT owner FROM (`+owners+`) AS owners WHERE NOT `+hasKey+` ORDER BY owner`)
}

// DeleteOwner deletes all that is stored under a name. It fails with ErrNotFound if nothing is.
func (s *Store) DeleteOwner(ctx context.Context, owner string) error {
	result := ErrNotFound
	for _, table := range ownedTables {
		err := s.erase(ctx, `DELETE FROM `+table+` WHERE owner = $1`, text(owner))
		if err == nil {
			result = nil
		} else if !errors.Is(err, ErrNotFound) {
			return err
		}
	}
	return result
}
