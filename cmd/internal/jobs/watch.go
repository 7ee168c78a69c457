package jobs

import (
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/riverqueue/river"

	"github.com/unscripted-project/unscripted/analyzer"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/cmd/internal/store"
)

// checkOf returns the job that checks a watch.
func checkOf(w store.Watch) river.JobArgs {
	if w.IsMonitor() {
		return monitorJob{w.Owner, w.ID, w.Kind}
	}
	return watchJob{w.Owner, w.ID}
}

type watchJob struct {
	Owner string `json:"owner"`
	ID    string `json:"id"`
}

func (watchJob) Kind() string { return "watch" }

func (watchJob) InsertOpts() river.InsertOpts {
	return river.InsertOpts{Queue: watchesQueue, MaxAttempts: 3, UniqueOpts: oneAtATime}
}

// checkWatch records an unreadable robots.txt, but takes it for no change of access: it may be passing, or only for our bot.
func (w *Workers) checkWatch(ctx context.Context, job *river.Job[watchJob]) error {
	before, err := w.Watch(ctx, job.Args.Owner, job.Args.ID)
	if err != nil || before.IsMonitor() {
		return unlessGone(err)
	}
	// The watches of a slow site take one worker, not all.
	_, site, _ := analyzer.Locate(before.URL)
	if _, busy := w.watched.LoadOrStore(site, true); busy {
		return river.JobSnooze(time.Second + rand.N(5*time.Second))
	}
	defer w.watched.Delete(site)
	crawlers, whyNot := w.readAccess(ctx, before)
	if ctx.Err() != nil {
		return river.JobSnooze(0)
	}
	return w.saveCheck(ctx, before, func(ctx context.Context, tx store.Tx, now *store.Watch) error {
		now.Fail(whyNot)
		event := newEvent(store.News{Why: whyNot})
		event.Error = now.Error
		if whyNot.IsZero() {
			now.Crawlers, event.Crawlers, event.Changes = crawlers, crawlers, changes(before.Crawlers, crawlers)
		}
		switch {
		case len(event.Changes) > 0:
			return w.alert(ctx, tx, *now, event)
		case before.CheckedAt.IsZero() || (now.Error == "") != (before.Error == ""):
			return tx.AddWatchEvent(ctx, *now, event)
		}
		return nil
	})
}

// saveCheck stores a check that began with the watch as before. It drops one that another check or an edit has overtaken.
func (w *Workers) saveCheck(ctx context.Context, before store.Watch, note func(context.Context, store.Tx, *store.Watch) error) error {
	return unlessGone(persist(ctx, keepTrying, func(ctx context.Context) error {
		_, err := w.changeWatch(ctx, before.Owner, before.ID, func(tx store.Tx, now *store.Watch) error {
			if !now.ReadsSameAs(before) || !now.CheckedAt.Equal(before.CheckedAt) {
				return store.ErrNotFound
			}
			// A check that was asked for during this one is still to come.
			now.CheckedAt, now.IsPending = store.Now(), now.IsPending && !before.IsPending
			return note(ctx, tx, now)
		})
		return err
	}))
}

var robotsIsOtherText = message.New("watch.robots-other-text", "the site sent a web page or a notice in place of its rules")

// readAccess returns what robots.txt says, or why that is not known. Other text in its place holds no rules,
// but where there were rules it is more likely a notice of maintenance than their end.
func (w *Workers) readAccess(ctx context.Context, watch store.Watch) (_ []report.Crawler, whyNot message.Message) {
	robots, err := w.analyzer.FetchRobots(ctx, watch.URL, analyzer.Options{Owner: w.Owns(watch.URL)})
	if err != nil {
		return nil, message.OfError(err)
	}
	crawlers, err := robots.Crawlers(watch.URL)
	if err != nil {
		return nil, message.OfError(err)
	}
	if robots.IsOtherText() && len(changes(watch.Crawlers, crawlers)) > 0 {
		return nil, robotsIsOtherText
	}
	return crawlers, message.Message{}
}

// changes leaves out a crawler that a newer release has added to the roster.
func changes(before, now []report.Crawler) []report.Crawler {
	return slices.DeleteFunc(slices.Clone(now), func(c report.Crawler) bool {
		return !slices.ContainsFunc(before, func(was report.Crawler) bool { return was.Token == c.Token && was.Allowed != c.Allowed })
	})
}
