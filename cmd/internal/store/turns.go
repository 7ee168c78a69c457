package store

import (
	"context"
	"errors"
	"time"
)

// reservation is how long a free site is kept for the owner who is next.
const reservation = time.Second

// A Visitor is a worker that wants a site, for an owner.
type Visitor struct{ Worker, Owner string }

// A Pause is a site's rest between two pages.
type Pause struct {
	Began, Ends time.Time
	// Origins are those whose robots.txt asked for it. They may be read again from RecheckAt.
	Origins   []string
	RecheckAt time.Time
}

// A Turn is a site's state when a worker asked for it.
type Turn struct {
	Granted bool
	// Pause is zero while a page of the site is being read.
	Pause Pause
}

func (p *Pause) columns() []any {
	return []any{millis{&p.Began}, millis{&p.Ends}, asJSON(&p.Origins), millis{&p.RecheckAt}}
}

// TakeTurn gives the site to the visitor if it is free, until it leaves it or at the latest until the given time.
// The first other owner who is refused comes next, so that one owner's backlog does not keep the site.
func (q Queries) TakeTurn(ctx context.Context, site string, v Visitor, now, until time.Time) (Turn, error) {
	err := q.change(ctx, `INSERT INTO turns (site, worker, owner, free_at) VALUES ($1, $2, $3, $4)
		ON CONFLICT (site) DO UPDATE SET worker = $2, owner = $3, free_at = $4, next_owner = '', left_at = 0, origins = '[]', recheck_at = 0
		WHERE turns.free_at <= $5 AND (turns.next_owner IN ('', $3) OR turns.free_at <= $6)`,
		site, v.Worker, v.Owner, until.UnixMilli(), now.UnixMilli(), now.Add(-reservation).UnixMilli())
	if !errors.Is(err, ErrNotFound) {
		return Turn{Granted: err == nil}, err
	}
	err = q.exec(ctx, `UPDATE turns SET next_owner = $2 WHERE site = $1 AND next_owner = '' AND owner <> $2`, site, v.Owner)
	if err != nil {
		return Turn{}, err
	}
	pause, err := one(ctx, q, (*Pause).columns,
		`SELECT left_at, free_at, origins, recheck_at FROM turns WHERE site = $1 AND worker = ''`, site)
	if errors.Is(err, ErrNotFound) {
		return Turn{}, nil
	}
	return Turn{Pause: pause}, err
}

// LeaveTurn lets the next worker have the site once the pause ends.
func (q Queries) LeaveTurn(ctx context.Context, site, worker string, p Pause) error {
	return q.exec(ctx, `UPDATE turns SET worker = '', left_at = $3, free_at = $4, origins = $5, recheck_at = $6
		WHERE site = $1 AND worker = $2`, site, worker, p.Began.UnixMilli(), p.Ends.UnixMilli(), asJSON(&p.Origins), p.RecheckAt.UnixMilli())
}

// ChangePause moves a pause's end and its recheck. It fails with ErrNotFound if the pause is no longer as it was read.
func (q Queries) ChangePause(ctx context.Context, site string, was, now Pause) error {
	return q.change(ctx, `UPDATE turns SET free_at = $4, recheck_at = $5 WHERE site = $1 AND left_at = $2 AND recheck_at = $3`,
		site, was.Began.UnixMilli(), was.RecheckAt.UnixMilli(), now.Ends.UnixMilli(), now.RecheckAt.UnixMilli())
}
