package analyzer

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/internal/rank"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/fetch"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/tour"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

var errInterrupted = errors.New("it was interrupted")

// audit does what all audits share. It fills in head around the work, which does its I/O through the tour.
//
// An audit that is interrupted, out of time or turned away keeps what it has, and is marked incomplete. So does
// one whose proxy, browser or gate fails after a page was read. Work must therefore leave its results in place
// when it returns an error.
func (a *Analyzer) audit(ctx context.Context, head *report.Audit, address string, options Options, conduct tour.Conduct, work func(context.Context, *tour.Tour) error) error {
	u, access, err := options.open(address)
	if err != nil {
		return err
	}
	began := time.Now()
	head.SchemaVersion, head.Version, head.Bot = report.SchemaVersion, Version(), a.Bot()
	head.URL, head.From, head.AnalyzedAt = u.String(), options.From, began.UTC().Truncate(time.Second)

	limited, cancel := context.WithTimeoutCause(ctx, cmp.Or(options.Timeout, conduct.Limit), tour.ErrOutOfTime)
	defer cancel()
	t := tour.New(limited, a.client, a.gate, u, access, conduct)
	defer t.Close()
	t.Progress = func(doing string, done, total int) { options.announce(Step{doing, done, total}) }

	err = work(limited, t)
	head.DurationMS = time.Since(began).Milliseconds()
	rank.Findings(head.Findings)
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		err = errInterrupted
	case limited.Err() != nil:
		err = tour.ErrOutOfTime
	case head.Outcome != report.Analyzed && !errors.Is(err, tour.ErrOutOfTime) && !errors.Is(err, tour.ErrTurnedAway) && !errors.Is(err, tour.ErrRefused) && fetch.KindOf(err) != fetch.Overloaded:
		return err
	}
	head.Incomplete, head.IncompleteReason = true, err.Error()
	if head.Outcome == "" {
		head.Outcome, head.Reason = report.Unreachable, "no page had been read when "+err.Error()
	}
	return nil
}
