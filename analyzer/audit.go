package analyzer

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/internal/rank"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/fetch"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/har"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/tour"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

var errInterrupted = message.New("audit.interrupted", "it was interrupted")

// An auditReport is the report of any audit.
type auditReport interface{ Head() *report.Audit }

// audit does what all audits share: it starts the tour, and gives the work's report its head.
//
// An audit that is interrupted, out of time or turned away keeps what it has, and is marked incomplete. So does
// one whose proxy, browser or gate fails after a page was read. Work therefore returns a report with its error too.
func audit[R auditReport](
	ctx context.Context, a *Analyzer, address string, options Options, conduct tour.Conduct,
	work func(context.Context, *tour.Tour) (R, error),
) (none R, _ error) {
	if har.IsRecording(options.From) {
		return none, errors.New("a recording holds one page, so it can be analyzed but not audited")
	}
	options.start = fetch.FirstPage
	site, err := options.open(address)
	if err != nil {
		return none, err
	}
	began := time.Now()
	limited, cancel := context.WithTimeoutCause(ctx, cmp.Or(options.Timeout, conduct.Limit), tour.ErrOutOfTime)
	defer cancel()
	t := tour.New(limited, a.client, a.gate, site.url, site.access, conduct)
	defer t.Close()
	t.Progress = func(doing string, done, total int) { options.announce(Step{doing, done, total}) }
	result, err := work(limited, t)

	head := result.Head()
	defer func() { head.Messages = message.UsedIn(t.Book, &result) }()
	head.SchemaVersion, head.Version, head.Bot = report.SchemaVersion, Version(), a.Bot()
	head.URL, head.From, head.NotChecked = site.url.String(), options.From, append(site.standIn(t.Book), head.NotChecked...)
	head.AnalyzedAt, head.DurationMS = stamp(began), time.Since(began).Milliseconds()
	rank.Findings(head.Findings)
	switch {
	case err == nil:
		return result, nil
	case ctx.Err() != nil:
		err = errInterrupted
	case limited.Err() != nil:
		err = tour.ErrOutOfTime
	case head.Outcome != report.Analyzed && !isSitesDoing(err):
		return none, err
	}
	head.Incomplete, head.IncompleteReason = true, t.SayError(err)
	if head.Outcome == "" {
		reason := message.New("audit.nothing-read", "no page had been read when {reason}").Part("reason", message.OfError(err))
		head.Outcome, head.Reason = report.Unreachable, t.Say(reason)
	}
	return result, nil
}

func isSitesDoing(err error) bool {
	return errors.Is(err, tour.ErrOutOfTime) || errors.Is(err, tour.ErrTurnedAway) || errors.Is(err, tour.ErrRefused) ||
		fetch.KindOf(err) == fetch.Overloaded
}
