package engine

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/judge/cause"
	"github.com/unscripted-project/unscripted/analyzer/internal/judge/compare"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/topic"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/render/snapshot"
)

// isMuch is the line between a blemish and a limit: less than 90% is left.
func isMuch(lost, total int) bool { return 10*lost > total }

// A loss is main text that an engine does not get.
type loss struct {
	length, total int
	// keyFacts names the headline and a price, if they are among it.
	keyFacts []message.Message
	// texts are those of its passages.
	texts []string
}

func (l loss) verdict() report.Verdict {
	if isMuch(l.length, l.total) || len(l.keyFacts) > 0 {
		return report.Limited
	}
	return report.Eligible
}

func (l loss) message() message.Message {
	share := compare.Share(l.length, l.total)
	if len(l.keyFacts) == 0 {
		return message.New("engine.loss", "{share}% of the main text").Int("share", share)
	}
	return message.New("engine.loss-with", "{share}% of the main text, with {facts}").
		Int("share", share).Part("facts", message.And(l.keyFacts...))
}

// lossOf sums up the lost passages that pass the test.
func (s *shared) lossOf(test func(cause.Passage) bool) loss {
	return s.lossBy(func(passage cause.Passage) int {
		if passage.IsLost() && test(passage) {
			return passage.Missing
		}
		return 0
	})
}

// lossBy sums up how much is missing of each passage.
func (s *shared) lossBy(missing func(cause.Passage) int) loss {
	l := loss{total: s.Survival.MainChars}
	for _, passage := range s.Passages {
		if length := missing(passage); length > 0 {
			l.length, l.texts = l.length+length, append(l.texts, passage.Text)
		}
	}
	if headline, isLost := s.LostHeadline(); isLost && missing(headline) > 0 {
		l.keyFacts = append(l.keyFacts, message.New("engine.headline", "the headline"))
	}
	for _, lost := range s.LostPrices {
		if missing(lost.Passage) > 0 {
			l.keyFacts = append(l.keyFacts, message.New("engine.price", "the price {price}").Text("price", lost.Price))
			break
		}
	}
	return l
}

func (a *assessor) checkContent(ctx context.Context) {
	a.checkPageSize(ctx)
	if !a.runsScripts() {
		a.miss(NeedsScripts, a.textsOf(func(passage cause.Passage) bool { return passage.Cause.Kind != "" }))
	}
	switch {
	case a.runsScripts() && a.Render.Status == report.Skipped && a.Raw != nil:
		a.note(message.New("engine.scripts-unchecked", "What scripts do to the page was not checked."))
	case a.IsReplaced && !a.runsScripts():
	case a.IsReplaced && a.HasMoved():
		a.add(SentElsewhere, report.Limited, message.New("engine.sent-on",
			"Runs JavaScript, and so is sent on to {address} and misses this page's text.").Text("address", a.Short(a.Render.URL)))
	case a.runsScripts() && a.Rendered != nil:
		a.checkResources(ctx)
		a.checkRendering()
	case a.Survival.Score != nil:
		a.checkSurvival()
	}
	isScoreNeeded := !a.IsReplaced && (!a.runsScripts() || a.Render.Status != report.Skipped)
	if a.Survival.Score == nil && isScoreNeeded {
		a.add(Unseen, report.Unknown, message.New("engine.no-score", "There is no score: {reason}.").Part("reason", a.Said(a.Survival.Reason)))
	}
}

func (s *shared) textsOf(test func(cause.Passage) bool) (texts []string) {
	for _, passage := range s.Passages {
		if test(passage) {
			texts = append(texts, passage.Text)
		}
	}
	return texts
}

func (a *assessor) checkSurvival() {
	if lost := a.lossOf(func(cause.Passage) bool { return true }); lost.length > 0 {
		a.add(NeedsScripts, lost.verdict(), message.New("engine.no-scripts", "Not known to run JavaScript, and so misses {loss}.").
			Part("loss", lost.message()))
	}
	isCutShort := len(a.Snapshot.Limits) > 0 || a.Response.Truncated || a.Snapshot.UnreadPanels > 0 || a.AwaitsTimer()
	if isCutShort || slices.ContainsFunc(a.Missed, a.mayHoldContent) {
		a.add(Unseen, report.Unknown, message.New("engine.partial", "The render was partial, so more may be lost than was seen."))
	}
}

// checkRendering judges a crawler that runs the page's scripts, and does nothing else that a visitor does.
func (a *assessor) checkRendering() {
	if dropped := a.textsOf(compare.IsDropped); a.MayBeOurDoing {
		a.mayMiss(dropped)
	} else {
		a.miss(TextRemoved, dropped)
	}
	if a.Dropped > 0 {
		lost := loss{length: a.Dropped, total: a.Dropped + a.Survival.MainChars}
		if a.MayBeOurDoing && lost.verdict() == report.Limited {
			a.add(Unseen, report.Unknown, message.New("engine.maybe-removed",
				"A script took away {loss}, perhaps only because a request did not load for our bot.").Part("loss", lost.message()))
		} else {
			a.add(TextRemoved, lost.verdict(), message.New("engine.removed", "Runs JavaScript, and a script takes away {loss}.").
				Part("loss", lost.message()))
		}
	}
	uncrawled := func(test func(report.Need) bool) loss {
		return a.lossBy(func(passage cause.Passage) int {
			if passage.Region == page.Main && passage.Needs != "" && test(passage.Needs) {
				return passage.Uncrawled
			}
			return 0
		})
	}
	// What waits to come into view depends on the height of the window, which no vendor states.
	sure := uncrawled(func(need report.Need) bool { return need != report.NeedsScroll || !a.Snapshot.HasUnreached })
	all := uncrawled(func(report.Need) bool { return true })
	a.miss(NeedsVisitor, sure.texts)
	a.mayMiss(all.texts)
	if sure.length > 0 {
		a.add(NeedsVisitor, sure.verdict(), message.New("engine.needs-visitor",
			"Runs JavaScript, but does not scroll, point or click, and so misses {loss}.").Part("loss", sure.message()))
	}
	if all.verdict() != sure.verdict() {
		a.add(NeedsVisitor, report.Unknown,
			message.New("engine.beyond-window", "Does not scroll, and may miss {loss}, which lies beyond the window that we assume for it.").
				Part("loss", all.message()))
	}
	isCutShort := slices.Contains(a.Snapshot.Limits, snapshot.OutOfTime) || a.Snapshot.UnreadPanels > 0
	isTooLate := slices.Contains(a.Snapshot.Limits, snapshot.LateTimer) || a.AwaitsTimer()
	if isCutShort || isTooLate || !a.Gap.IsZero() && len(a.Missed) > 0 {
		a.add(Unseen, report.Unknown, message.New("engine.partial-crawler",
			"The render was partial, so what this crawler gets was not seen in full."))
	}
}

// mayHoldContent passes over the likes of a cart, which robots.txt commonly closes, and over a script that is
// not there for anyone, on a page that shows no gap.
func (s *shared) mayHoldContent(failed snapshot.Exchange) bool {
	isMissingScript := failed.Kind == snapshot.Script && failed.Status == http.StatusNotFound && s.Gap.IsZero()
	return !isMissingScript && !isPersonal(failed.URL)
}

func isPersonal(address string) bool {
	u, err := url.Parse(address)
	if err != nil {
		return false
	}
	path := strings.TrimSuffix(strings.TrimSuffix(u.Path, ".json"), ".js")
	return !strings.Contains(path, "search") && topic.IsPrivate(page.Link{URL: &url.URL{Scheme: u.Scheme, Host: u.Host, Path: path}})
}
