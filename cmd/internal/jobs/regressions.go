package jobs

import (
	"slices"

	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/cmd/internal/store"
)

// The subjects of a regression that matter here. All but the first are a diff's.
const (
	unreadable    = "unreadable"
	outcomeChange = "outcome"
	renderChange  = "render"
	engineChange  = "engine"
	scoreChange   = "score"
	textChange    = "text"
	pageChange    = "page"
)

// A comparison is what one run shows against the baseline. A page is known by its URL in a crawl, and else by "".
type comparison struct {
	worse []store.Regression
	// isInconclusive reports that the absence of a regression proves nothing.
	isInconclusive bool
	// unseen holds the pages of which that is so, and read those that at least answered.
	unseen, read map[string]bool
}

// whyUnread returns the zero message if a run could read its page or site.
func whyUnread(run report.Document) message.Message {
	switch r := run.(type) {
	case *report.Page:
		return reasonOf(r.Outcome, r.Reason, r.Messages)
	case *report.Crawl:
		return reasonOf(r.Outcome, r.Reason, r.Messages)
	}
	return message.Message{}
}

func reasonOf(outcome report.Outcome, reason string, said message.Messages) message.Message {
	switch {
	case outcome == report.Analyzed:
		return message.Message{}
	case outcome == report.RobotsUnavailable:
		return message.New("watch.site-down", "the site is down, or its robots.txt answers with an error")
	case reason == "":
		return message.New("watch.no-answer", "the site gave no usable answer")
	}
	return said.Of(reason)
}

// compareRun takes nil for the baseline of a first run. A page that cannot be read is one regression, whatever follows from that.
func compareRun(baseline, run report.Document) (comparison, error) {
	if why := whyUnread(run); !why.IsZero() {
		m := message.New("watch.unreadable", "It cannot be read: {reason}").Part("reason", why)
		down := store.Regression{What: unreadable, Text: m.String(), Message: m}
		return comparison{worse: []store.Regression{down}, isInconclusive: true}, nil
	}
	c := comparison{unseen: map[string]bool{}, read: map[string]bool{"": true}}
	if baseline == nil {
		return c, nil
	}
	diff, err := report.Compare(baseline, run)
	if err != nil {
		return c, err
	}
	c.isInconclusive = diff.Inconclusive != ""
	if crawl, isCrawl := run.(*report.Crawl); isCrawl {
		for _, p := range crawl.Pages {
			c.read[p.URL], c.unseen[p.URL] = p.Outcome == report.Analyzed, p.Outcome != report.Analyzed
		}
	}
	for _, change := range diff.NotChecked {
		if change.What == textChange || change.What == pageChange {
			c.unseen[change.URL] = true
		}
	}
	isDown := map[string]bool{}
	for _, change := range diff.Worse {
		isDown[change.URL] = isDown[change.URL] || change.What == outcomeChange
	}
	for _, change := range diff.Worse {
		if !isDown[change.URL] || change.What == outcomeChange {
			c.worse = append(c.worse, store.Regression{Change: change, Message: diff.Messages.Of(change.Text)})
		}
	}
	return c, nil
}

// A regressionKey stays the same while a regression lasts, though its figures and words may change.
type regressionKey struct{ page, what, id, verdict string }

func keyOf(r store.Regression) regressionKey {
	if r.What == engineChange {
		return regressionKey{r.URL, r.What, r.ID, r.After}
	}
	return regressionKey{page: r.URL, what: r.What, id: r.ID}
}

func keysOf(all []store.Regression) map[regressionKey]bool {
	keys := map[regressionKey]bool{}
	for _, r := range all {
		keys[keyOf(r)] = true
	}
	return keys
}

// isConsequence reports that a change follows from another on its page, and comes and goes with mere edits.
func isConsequence(r store.Regression) bool {
	return r.What == scoreChange || r.What == engineChange && r.After != string(report.Excluded)
}

func isCause(r store.Regression) bool { return !isConsequence(r) }

// isFailedFetch reports a change that one lost request can bring about.
func isFailedFetch(r store.Regression) bool {
	return r.What == outcomeChange || r.What == renderChange || r.ID == "page-error"
}

// applyTo brings a monitor's standing up to date, and returns the alerts that are due.
// One failed request can both fake a regression and hide one, so it takes two runs in a row to raise it, and two to mend it.
func (c comparison) applyTo(s *store.Standing) (alerts []store.News) {
	confirmed, unconfirmed := c.newRegressions(*s)
	mended, remaining := c.mendedOf(s.Regressions, unconfirmed)
	s.Regressions, s.Unconfirmed = slices.Concat(remaining, confirmed), unconfirmed
	if slices.ContainsFunc(mended, isCause) || len(mended) > 0 && len(s.Regressions) == 0 {
		alerts = append(alerts, newsOf(store.Mended, mended, len(s.Regressions)))
	}
	if len(confirmed) > 0 {
		alerts = append(alerts, newsOf(store.Regressed, confirmed, len(remaining)))
	}
	return alerts
}

// newRegressions returns those that no alert has told of. A deploy may have reached only some pages when it was first seen,
// so one that is confirmed takes the others with it.
func (c comparison) newRegressions(s store.Standing) (confirmed, unconfirmed []store.Regression) {
	isTold, isSuspected := keysOf(s.Regressions), keysOf(s.Unconfirmed)
	isTroubled := map[string]bool{}
	for _, r := range s.Regressions {
		isTroubled[r.URL] = isTroubled[r.URL] || r.What != unreadable && r.What != outcomeChange
	}
	fresh := slices.DeleteFunc(slices.Clone(c.worse), func(r store.Regression) bool {
		return isTold[keyOf(r)] || isConsequence(r) && isTroubled[r.URL]
	})
	isConfirmed := slices.ContainsFunc(fresh, func(r store.Regression) bool { return isSuspected[keyOf(r)] })
	for _, r := range fresh {
		if isSuspected[keyOf(r)] || isConfirmed && !isFailedFetch(r) {
			confirmed = append(confirmed, r)
		} else {
			unconfirmed = append(unconfirmed, r)
		}
	}
	return confirmed, unconfirmed
}

// mendedOf waits with a page that is in doubt, where one fault may only have given way to another.
func (c comparison) mendedOf(told, unconfirmed []store.Regression) (mended, remaining []store.Regression) {
	isWorse, isInDoubt := keysOf(c.worse), map[string]bool{}
	for _, r := range unconfirmed {
		isInDoubt[r.URL] = true
	}
	isConfirmed := false
	told = slices.Clone(told)
	for i, r := range told {
		isSeen := !c.isInconclusive && !c.unseen[r.URL]
		if r.What == unreadable || r.What == outcomeChange {
			isSeen = isSeen || c.read[r.URL]
		}
		told[i].SeemsMended = isSeen && !isWorse[keyOf(r)] && !isInDoubt[r.URL]
		isConfirmed = isConfirmed || r.SeemsMended && told[i].SeemsMended
	}
	for _, r := range told {
		if isConfirmed && r.SeemsMended {
			r.SeemsMended = false
			mended = append(mended, r)
		} else {
			remaining = append(remaining, r)
		}
	}
	return mended, remaining
}

// newsOf keeps an event small. Of each engine's verdicts it keeps one, so that all the engines can be named.
func newsOf(what store.Happening, about []store.Regression, remaining int) store.News {
	const most = 20
	news := store.News{What: what, Remaining: remaining}
	isNamed, others := map[string]bool{}, 0
	for _, r := range about {
		switch {
		case r.What == engineChange && isNamed[r.ID+r.After]:
		case r.What == engineChange:
			isNamed[r.ID+r.After] = true
			news.Regressions = append(news.Regressions, r)
		case others < most:
			others++
			news.Regressions = append(news.Regressions, r)
		default:
			news.More++
		}
	}
	return news
}
