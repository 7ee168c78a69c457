// Package engine judges, for each AI engine, whether it can read and cite a page.
package engine

import (
	"context"
	"net/http"
	"slices"

	"github.com/unscripted-project/unscripted/analyzer/internal/judge/compare"
	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/platform"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/wall"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// An Assessment is a verdict with what led to it.
type Assessment struct {
	report.Engine
	Obstacles []Obstacle
	Reach     Reach
}

// An Obstacle stands between an engine and the page. One whose verdict is Eligible is too small to count.
type Obstacle struct {
	Kind    Kind
	Verdict report.Verdict
	Reason  string
	// Crawler is the token that robots.txt disallows, for that kind of obstacle.
	Crawler string
}

// A Kind groups the obstacles that have the same fix.
type Kind int

// The kinds of obstacle.
const (
	// Unseen is whatever kept us from knowing.
	Unseen Kind = iota
	Disallowed
	Gone
	NoIndex
	NoArchive
	NoQuote
	PageCutOff
	ResourceDenied
	ResourceCutOff
	NeedsScripts
	NeedsVisitor
	TextRemoved
	SentElsewhere
	Walled
	NoAddress
	NeedsCookies
	// Withdrawn is a rule other than noindex that keeps the page out of answers.
	Withdrawn
	// Coming is a rule that will change the verdict on a later day.
	Coming
)

// Assess returns a verdict for each engine, whatever the outcome. What is still unchecked when ctx ends is unknown.
func Assess(ctx context.Context, p *compare.Page) (assessments []Assessment) {
	shared := &shared{Page: p, cutOffs: map[int]loss{}}
	for _, vendor := range Engines() {
		a := &assessor{shared: shared, Vendor: vendor, reach: Reach{Passages: map[string]report.BarrierKind{}, Unknown: map[string]bool{}}}
		a.checkRobots()
		a.checkOutcome()
		switch {
		case p.Wall.Kind != 0:
			a.checkWall() // its rules and its text are not the page's
		case p.Outcome == report.Analyzed:
			a.checkAddress()
			a.checkDirectives()
			a.checkContent(ctx)
		case p.Outcome == report.NotHTML:
			a.checkDirectives()
		}
		assessments = append(assessments, a.conclude())
	}
	return assessments
}

// shared is the page, with what is worked out once for all engines.
type shared struct {
	*compare.Page
	cutOffs map[int]loss
}

// An assessor collects the obstacles of one engine.
type assessor struct {
	*shared
	Vendor
	obstacles []Obstacle
	notes     []string
	reach     Reach
}

func (a *assessor) add(kind Kind, verdict report.Verdict, reason string) {
	a.obstacles = append(a.obstacles, Obstacle{Kind: kind, Verdict: verdict, Reason: reason})
}

func (a *assessor) outOfTime(what string) {
	a.add(Unseen, report.Unknown, "The time limit was reached before "+what+" could be checked.")
}

func (a *assessor) note(sentence string) { a.notes = append(a.notes, sentence) }

var unseenBecause = map[report.Outcome]string{
	report.Disallowed:        "Our bot may not read the page, so it was not seen.",
	report.RobotsUnavailable: "robots.txt could not be read. A crawler that gets the same answer reads nothing on this host.",
	report.Blocked:           "The site turned our bot away, which does not show how it treats this engine.",
	report.AddressRefused:    "The address is not public, and the page was not requested.",
	report.Unreachable:       "Our bot could not reach the site.",
	report.HTTPError:         "Our bot got an error, which may be passing or meant for it alone.",
	report.NotHTML:           "Only web pages are analyzed.",
}

func (a *assessor) checkOutcome() {
	switch status := a.Response.Status; {
	case a.Outcome == report.Analyzed && a.Recorded != nil && a.Recorded.ByBrowser:
		a.add(Unseen, report.Unknown, "A browser fetched the page, which does not show how the site treats this engine.")
	case a.Outcome == report.Analyzed:
	case a.Outcome == report.HTTPError && (status == http.StatusNotFound || status == http.StatusGone):
		a.add(Gone, report.Excluded, "The server answers "+a.Response.StatusText()+".")
	default:
		a.add(Unseen, report.Unknown, unseenBecause[a.Outcome])
	}
}

func (a *assessor) checkWall() {
	switch a.Wall.Kind {
	case wall.NotFound:
		a.add(Walled, report.Excluded, "The address answers 200, but says that there is no such page.")
	case wall.Password:
		a.add(Walled, report.Excluded, "The page is behind a password, which no crawler has.")
	case wall.Consent:
		a.add(Walled, report.Unknown,
			"Our bot got a consent wall. No crawler consents, so unless the site lets this one by, it gets the wall too.")
	case wall.BotCheck:
		a.add(Walled, report.Unknown, "Our bot got a check for bots, which does not show how the site treats this engine.")
	}
}

func (a *assessor) checkAddress() {
	if a.Route != "" {
		a.add(NoAddress, report.Excluded, "Crawlers drop the part after the #, so "+phrase.Excerpt(a.Route)+" is no address for them.")
	}
	if a.Response.NeedsCookies {
		a.add(NeedsCookies, report.Unknown,
			"The page redirects in a circle unless cookies are kept, and no vendor says that its crawler keeps them.")
	}
}

// precedence puts what is known to be wrong before what is not known.
var precedence = []report.Verdict{report.Excluded, report.Limited, report.Unknown}

func (a *assessor) conclude() Assessment {
	result := Assessment{ID: a.ID, Name: a.Name, Verdict: report.Eligible, Obstacles: a.obstacles}
	for _, verdict := range precedence {
		if slices.ContainsFunc(a.obstacles, func(o Obstacle) bool { return o.Verdict == verdict }) {
			result.Verdict = verdict
			break
		}
	}
	result.Reach = a.concludeReach(result.Verdict)
	if result.Verdict == report.Eligible {
		result.Reasons = []string{a.whyEligible()}
		if cdn, found := platform.CDNOf(a.Response.Header); found {
			a.note("The site is behind " + cdn.Name + ", whose firewall was not checked and may turn this crawler away: look at " +
				cdn.Setting + ".")
		}
	}
	for _, obstacle := range a.obstacles {
		if obstacle.Verdict == result.Verdict && !slices.Contains(result.Reasons, obstacle.Reason) {
			result.Reasons = append(result.Reasons, obstacle.Reason)
		}
	}
	if result.Verdict != report.Excluded {
		result.Reasons = append(result.Reasons, a.notes...)
	}
	for _, obstacle := range a.obstacles {
		if obstacle.Kind == Coming && !slices.Contains(result.Reasons, obstacle.Reason) {
			result.Reasons = append(result.Reasons, obstacle.Reason)
		}
	}
	return result
}

func (a *assessor) whyEligible() string {
	if a.IsReplaced && !a.runsScripts() {
		return "May read the page, and keeps the served text, since it is not known to run JavaScript."
	}
	if score := a.Survival.Score; score != nil && *score == 100 && a.Render.Status == report.Complete {
		return "May read the page, and the main text is in the served HTML."
	}
	if a.runsScripts() {
		return "May read the page, and runs JavaScript."
	}
	return "May read the page, and nearly all of the main text is in the served HTML."
}
