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
	"github.com/unscripted-project/unscripted/analyzer/message"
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
	Reason  message.Message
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
	notes     []message.Message
	reach     Reach
}

func (a *assessor) add(kind Kind, verdict report.Verdict, reason message.Message) {
	a.obstacles = append(a.obstacles, Obstacle{Kind: kind, Verdict: verdict, Reason: reason})
}

func (a *assessor) note(sentence message.Message) { a.notes = append(a.notes, sentence) }

var unseenBecause = map[report.Outcome]message.Message{
	report.Disallowed: message.New("engine.unseen.disallowed", "Our bot may not read the page, so it was not seen."),
	report.RobotsUnavailable: message.New("engine.unseen.robots",
		"robots.txt could not be read. A crawler that gets the same answer reads nothing on this host."),
	report.Blocked: message.New("engine.unseen.blocked",
		"The site turned our bot away, which does not show how it treats this engine."),
	report.AddressRefused: message.New("engine.unseen.private", "The address is not public, and the page was not requested."),
	report.Unreachable:    message.New("engine.unseen.unreachable", "Our bot could not reach the site."),
	report.HTTPError:      message.New("engine.unseen.error", "Our bot got an error, which may be passing or meant for it alone."),
	report.NotHTML:        message.New("engine.unseen.not-html", "Only web pages are analyzed."),
}

func (a *assessor) checkOutcome() {
	switch status := a.Response.Status; {
	case a.Outcome == report.Analyzed && a.Recorded != nil && a.Recorded.ByBrowser:
		a.add(Unseen, report.Unknown, message.New("engine.unseen.browser",
			"A browser fetched the page, which does not show how the site treats this engine."))
	case a.Outcome == report.Analyzed:
	case a.Outcome == report.HTTPError && (status == http.StatusNotFound || status == http.StatusGone):
		a.add(Gone, report.Excluded, message.New("engine.gone", "The server answers {status}.").Text("status", a.Response.StatusText()))
	default:
		a.add(Unseen, report.Unknown, unseenBecause[a.Outcome])
	}
}

func (a *assessor) checkWall() {
	switch a.Wall.Kind {
	case wall.NotFound:
		a.add(Walled, report.Excluded, message.New("engine.wall.not-found", "The address answers 200, but says that there is no such page."))
	case wall.Password:
		a.add(Walled, report.Excluded, message.New("engine.wall.password", "The page is behind a password, which no crawler has."))
	case wall.Consent:
		a.add(Walled, report.Unknown,
			message.New("engine.wall.consent",
				"Our bot got a consent wall. No crawler consents, so unless the site lets this one by, it gets the wall too."))
	case wall.BotCheck:
		a.add(Walled, report.Unknown, message.New("engine.wall.bots",
			"Our bot got a check for bots, which does not show how the site treats this engine."))
	}
}

func (a *assessor) checkAddress() {
	if a.Route != "" {
		a.add(NoAddress, report.Excluded, message.New("engine.route", "Crawlers drop the part after the #, so {route} is no address for them.").
			Text("route", phrase.Excerpt(a.Route)))
	}
	if a.Response.NeedsCookies {
		a.add(NeedsCookies, report.Unknown,
			message.New("engine.cookies", "The page redirects in a circle unless cookies are kept, and no vendor says that its crawler keeps them."))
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
	for _, reason := range a.reasonsFor(result.Verdict) {
		if sentence := a.Say(reason); !slices.Contains(result.Reasons, sentence) {
			result.Reasons = append(result.Reasons, sentence)
		}
	}
	return result
}

func (a *assessor) reasonsFor(verdict report.Verdict) (reasons []message.Message) {
	if verdict == report.Eligible {
		reasons = append(reasons, a.whyEligible())
	}
	for _, obstacle := range a.obstacles {
		if obstacle.Verdict == verdict {
			reasons = append(reasons, obstacle.Reason)
		}
	}
	if verdict != report.Excluded {
		reasons = append(reasons, a.notes...)
	}
	if cdn, found := platform.CDNOf(a.Response.Header); found && verdict == report.Eligible {
		reasons = append(reasons, message.New("engine.cdn",
			"The site is behind {cdn}, whose firewall was not checked and may turn this crawler away: look at {setting}.").
			Text("cdn", cdn.Name).Part("setting", cdn.Setting))
	}
	for _, obstacle := range a.obstacles {
		if obstacle.Kind == Coming {
			reasons = append(reasons, obstacle.Reason)
		}
	}
	return reasons
}

func (a *assessor) whyEligible() message.Message {
	if a.IsReplaced && !a.runsScripts() {
		return message.New("engine.eligible.keeps", "May read the page, and keeps the served text, since it is not known to run JavaScript.")
	}
	if score := a.Survival.Score; score != nil && *score == 100 && a.Render.Status == report.Complete {
		return message.New("engine.eligible.served", "May read the page, and the main text is in the served HTML.")
	}
	if a.runsScripts() {
		return message.New("engine.eligible.renders", "May read the page, and runs JavaScript.")
	}
	return message.New("engine.eligible.nearly", "May read the page, and nearly all of the main text is in the served HTML.")
}
