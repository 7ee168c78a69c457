package store

import (
	"cmp"
	"context"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/report"
)

// A Licence is an owner's statement that they may show a picture.
type Licence struct {
	ID         string
	Picture    report.Image
	Terms      string
	RecordedAt time.Time
}

// SaveLicence replaces the terms, if the owner has recorded the same file before.
func (q Queries) SaveLicence(ctx context.Context, owner string, picture report.Image, terms string) error {
	kept := report.Image{ImageFile: picture.ImageFile, Copies: picture.Copies, Thumbnail: picture.Thumbnail}
	return q.exec(ctx, `INSERT INTO licences (owner, id, picture, terms, recorded_at) VALUES ($1, $2, $3, $4, $5)
		ON CONFLICT (owner, id) DO UPDATE SET terms = $4, recorded_at = $5`,
		owner, hashOf(cmp.Or(picture.Hash, picture.URL)), asJSON(&kept), text(terms), Now().UnixMilli())
}

// Licences returns all of the owner's, newest first.
func (q Queries) Licences(ctx context.Context, owner string) ([]Licence, error) {
	columns := func(l *Licence) []any { return []any{&l.ID, asJSON(&l.Picture), &l.Terms, millis{&l.RecordedAt}} }
	return all(ctx, q, columns, `SELECT id, picture, terms, recorded_at FROM licences WHERE owner = $1 ORDER BY recorded_at DESC`, owner)
}

// DeleteLicence deletes one of the owner's.
func (s *Store) DeleteLicence(ctx context.Context, owner, id string) error {
	return s.erase(ctx, `DELETE FROM licences WHERE owner = $1 AND id = $2`, owner, text(id))
}
