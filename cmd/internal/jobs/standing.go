package jobs

import (
	"slices"
	"strconv"

	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/cmd/internal/store"
)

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

// muchGraver is by how much a regression's gravity must grow to be told of again.
const muchGraver = 25

// gravityOf is the percentage of the main text that a regression is about, or 100 for a critical finding.
func gravityOf(r store.Regression) int {
	if r.What == findingChange && r.After == string(report.Critical) {
		return 100
	}
	if share, err := strconv.Atoi(r.After); err == nil && r.What == textChange {
		return share
	}
	return 0
}

func toldGravities(told []store.Regression) map[regressionKey]int {
	gravities := map[regressionKey]int{}
	for _, r := range told {
		gravities[keyOf(r)] = max(gravities[keyOf(r)], r.ToldGravity)
	}
	return gravities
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
	mended, remaining := c.mendedOf(c.withLatestFigures(s.Regressions), unconfirmed)
	isToldAgain := keysOf(confirmed)
	remaining = slices.DeleteFunc(remaining, func(r store.Regression) bool { return isToldAgain[keyOf(r)] })
	s.Regressions, s.Unconfirmed = slices.Concat(remaining, confirmed), unconfirmed
	if slices.ContainsFunc(mended, isCause) || len(mended) > 0 && len(s.Regressions) == 0 {
		alerts = append(alerts, newsOf(store.Mended, mended, len(s.Regressions)))
	}
	if len(confirmed) > 0 {
		alerts = append(alerts, newsOf(store.Regressed, confirmed, len(remaining)))
	}
	return alerts
}

// withLatestFigures replaces each regression that still stands by what this run says of it.
func (c comparison) withLatestFigures(told []store.Regression) (latest []store.Regression) {
	gravities, isWorse := toldGravities(told), keysOf(c.worse)
	for _, r := range c.worse {
		if gravity, isTold := gravities[keyOf(r)]; isTold {
			r.ToldGravity = gravity
			latest = append(latest, r)
		}
	}
	return append(latest, slices.DeleteFunc(slices.Clone(told), func(r store.Regression) bool { return isWorse[keyOf(r)] })...)
}

// newRegressions returns those that no alert has told of, or not as nearly so grave.
// A deploy may have reached only some pages when it was first seen, so one that is confirmed takes the others with it.
func (c comparison) newRegressions(s store.Standing) (confirmed, unconfirmed []store.Regression) {
	gravities, isSuspected := toldGravities(s.Regressions), keysOf(s.Unconfirmed)
	isTroubled := map[string]bool{}
	for _, r := range s.Regressions {
		isTroubled[r.URL] = isTroubled[r.URL] || r.What != unreadable && r.What != outcomeChange
	}
	fresh := slices.DeleteFunc(slices.Clone(c.worse), func(r store.Regression) bool {
		gravity, isTold := gravities[keyOf(r)]
		return isTold && gravityOf(r) < gravity+muchGraver || isConsequence(r) && isTroubled[r.URL]
	})
	isConfirmed := slices.ContainsFunc(fresh, func(r store.Regression) bool { return isSuspected[keyOf(r)] })
	for _, r := range fresh {
		if isSuspected[keyOf(r)] || isConfirmed && !isFailedFetch(r) {
			r.ToldGravity = gravityOf(r)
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
