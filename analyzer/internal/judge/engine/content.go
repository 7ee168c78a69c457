package engine

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/judge/cause"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/topic"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/render/snapshot"
)

// isMuch is the line between a blemish and a limit: less than 90% is left.
func isMuch(lost, total int) bool { return 10*lost > total }

// A loss is main text that an engine does not get.
type loss struct {
	length, total int
	// keyFacts names the headline and a price, if they are among it.
	keyFacts []string
}

func (l loss) verdict() report.Verdict {
	if isMuch(l.length, l.total) || len(l.keyFacts) > 0 {
		return report.Limited
	}
	return report.Eligible
}

func (l loss) String() string {
	share := fmt.Sprintf("%d%% of the main text", 100-100*(l.total-l.length)/max(1, l.total))
	if len(l.keyFacts) == 0 {
		return share
	}
	return share + ", with " + strings.Join(l.keyFacts, " and ")
}

// lossOf sums up the lost passages that pass the test.
func (s *shared) lossOf(test func(cause.Passage) bool) loss {
	l := loss{total: s.Survival.MainChars}
	for _, passage := range s.Passages {
		if passage.IsLost() && test(passage) {
			l.length += passage.Missing
		}
	}
	if headline, isLost := s.LostHeadline(); isLost && test(headline) {
		l.keyFacts = append(l.keyFacts, "the headline")
	}
	for _, lost := range s.LostPrices {
		if test(lost.Passage) {
			l.keyFacts = append(l.keyFacts, "the price "+lost.Price)
			break
		}
	}
	return l
}

func (a *assessor) checkContent(ctx context.Context) {
	a.checkPageSize(ctx)
	if a.runsScripts() && a.Rendered != nil {
		a.checkResources(ctx)
	}
	switch rendering := a.Render; {
	case a.runsScripts() && rendering.Status == report.Skipped && a.Raw != nil:
		a.note("What scripts do to the page was not checked.")
	case a.Survival.Score == nil:
		a.add(Unseen, report.Unknown, "There is no score: "+a.Survival.Reason+".")
	case a.runsScripts():
	default:
		a.checkSurvival()
	}
}

func (a *assessor) checkSurvival() {
	if lost := a.lossOf(func(cause.Passage) bool { return true }); lost.length > 0 {
		a.add(NeedsScripts, lost.verdict(), fmt.Sprintf("Not known to run JavaScript, and so misses %s.", lost))
	}
	if a.Render.Status == report.Partial && !a.onlyPersonalRequestsFailed() {
		a.add(Unseen, report.Unknown, "The render was partial, so more may be lost than was seen.")
	}
}

// onlyPersonalRequestsFailed reports whether all that we missed of the site is the likes of a cart,
// which robots.txt commonly closes, and which holds none of a page's content.
func (s *shared) onlyPersonalRequestsFailed() bool {
	mayHoldContent := func(n report.NotLoaded) bool {
		return n.SameSite && n.Kind != string(snapshot.Stylesheet) && !isPersonal(n.URL)
	}
	return len(s.Snapshot.Limits) == 0 && !s.Response.Truncated && !slices.ContainsFunc(s.Render.NotLoaded, mayHoldContent)
}

func isPersonal(address string) bool {
	u, err := url.Parse(address)
	if err != nil {
		return false
	}
	path := strings.TrimSuffix(strings.TrimSuffix(u.Path, ".json"), ".js")
	return !strings.Contains(path, "search") && topic.IsPrivate(page.Link{URL: &url.URL{Scheme: u.Scheme, Host: u.Host, Path: path}})
}
