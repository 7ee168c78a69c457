package report

import (
	"slices"
	"strconv"

	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/internal/textdiff"
	"github.com/unscripted-project/unscripted/analyzer/internal/write"
	"github.com/unscripted-project/unscripted/analyzer/message"
)

// A sighting is what one run knows of a page.
type sighting struct {
	CrawledPage
	engines  []Engine
	findings []Finding
	// quotations stand in for a record of content.
	quotations []string
}

func (p *Page) sighting() sighting {
	s := sighting{CrawledPage: p.summary(), engines: p.Engines, findings: p.Findings}
	s.Content = contentOf(p, whole)
	return s
}

func (c *Crawl) sighting(p CrawledPage) sighting {
	return sighting{p, c.EnginesOf(p), c.FindingsOf(p), c.quotationsOf(p)}
}

// A sight is how much of a page a run saw.
type sight int

const (
	sawNothing sight = iota
	sawServed
	sawPartOfRender
	sawAll
)

// walls are the findings of a page that answers with something else in its place.
var walls = []string{"consent-wall", "bot-wall", "password-wall", "soft-404"}

func (s sighting) sight() sight {
	switch {
	case s.Outcome != Analyzed || slices.ContainsFunc(walls, s.hasFinding):
		return sawNothing
	case s.Render.Status == Complete:
		return sawAll
	case s.Render.Status == Partial:
		return sawPartOfRender
	}
	return sawServed
}

func (s sighting) hasFinding(id string) bool {
	return slices.ContainsFunc(s.findings, func(f Finding) bool { return f.ID == id })
}

// gotNoAnswer reports that nothing is known of the page, not even a fault.
func (s sighting) gotNoAnswer() bool { return s.Outcome == Unreachable || s.Outcome == AddressRefused }

// whyUnseen says why the run did not see all of the page.
func (s sighting) whyUnseen() message.Message {
	switch {
	case s.sight() == sawNothing:
		return message.New("diff.page-unread", "the page could not be read")
	case s.Render.Status == Skipped:
		return message.New("diff.not-rendered", "the page was not rendered")
	case s.Render.Status == Partial:
		return message.New("diff.render-partial", "the render was partial")
	}
	return message.New("diff.render-failed", "the render failed")
}

func (d *Diff) comparePages(before, after *Page) {
	d.URL = after.URL
	d.warnIfDifferent(versionsDiffer, before.Version, after.Version)
	d.warnOfAddresses(before.URL, after.URL)
	d.warnIfDifferent(devicesDiffer, before.Render.Device, after.Render.Device)
	p := &pageDiff{diff: d, was: before.sighting(), now: after.sighting(), hosts: hostsOf(before.URL, after.URL)}
	p.hosts = append(p.hosts, hostsOf(before.FinalURL, after.FinalURL)...)
	p.notLookedFor, p.newlyLookedFor = after.blindSpots(), before.blindSpots()
	p.compare()
	switch {
	case p.now.sight() == sawNothing:
		d.Inconclusive = d.book.Say(message.New("diff.newer-unread", "the newer run could not read the page"))
	case p.was.gotNoAnswer():
		d.Inconclusive = d.book.Say(message.New("diff.older-unreached", "the older run could not reach the page"))
	}
	for _, now := range after.Crawlers {
		i := slices.IndexFunc(before.Crawlers, func(c Crawler) bool { return c.Token == now.Token })
		if i >= 0 && before.Crawlers[i].Allowed != now.Allowed {
			news := message.New("diff.crawler", "robots.txt: {crawler} is now {access}").Text("crawler", now.Token).Part("access", now.access())
			d.record(neutral, Change{What: crawlerChange, ID: now.Token, news: news})
		}
	}
}

// blindSpots returns the ids of the findings that the run may have missed on the linked pages.
func (p *Page) blindSpots() []string {
	if slices.ContainsFunc(p.Related, func(r Related) bool { return r.Status == RelatedNotChecked }) {
		return relatedFindings
	}
	return nil
}

// A pageDiff compares two sightings of one page.
type pageDiff struct {
	diff     *Diff
	was, now sighting
	hosts    ownHosts
	// name is empty unless the page is one of a crawl.
	name string
	// movedText holds the fingerprints of served passages that are new on some page of the crawl.
	movedText map[uint32]bool
	// notLookedFor holds the ids of findings that the newer run could not have had, and newlyLookedFor those of the older one.
	notLookedFor, newlyLookedFor []string

	// text is zero unless both runs read the page.
	text textdiff.Result
	// lostContent reports that text, prices or structured data are gone, and may have taken findings with them.
	lostContent bool
}

func (p *pageDiff) record(way direction, change Change) {
	if p.name != "" {
		change.URL, change.page = p.now.URL, p.name
	}
	p.diff.record(way, change)
}

// compare takes content first, since whether a score, a verdict or a finding changed for the better depends on it.
func (p *pageDiff) compare() {
	p.compareOutcomes()
	if p.was.sight() > sawNothing && p.now.sight() > sawNothing {
		p.compareRenders()
		p.compareContent()
		p.compareScores()
	}
	p.compareEngines()
	p.compareFindings()
}

func (p *pageDiff) sawAsMuch() bool { return p.now.sight() >= max(p.was.sight(), sawServed) }

// couldHaveShown reports whether the older run would have seen what scripts now do. It would not if they have since been mended.
func (p *pageDiff) couldHaveShown() bool {
	isMended := len(p.now.Render.ScriptErrors) < len(p.was.Render.ScriptErrors) && p.text.NewScripted > 0 && p.text.NowScripted == 0
	return p.was.sight() >= p.now.sight() && !isMended
}

func (p *pageDiff) compareOutcomes() {
	was, now := p.was, p.now
	if was.Outcome != now.Outcome || was.Outcome != Analyzed && was.HTTPStatus != now.HTTPStatus {
		change := outcomeChanged(was.Outcome, now.Outcome)
		change.news = fromTo(outcomeName, was.outcomeLabel(), now.outcomeLabel())
		if was.Outcome == Analyzed {
			change.news = message.New("diff.no-longer-read", "The page can no longer be read: {outcome}").Part("outcome", now.outcomeLabel())
		}
		// An address that we refuse is our doing, not the site's.
		isSitesDoing := was.Outcome != AddressRefused && now.Outcome != AddressRefused
		p.record(directionOf(was.sight() > sawNothing, now.sight() > sawNothing).onlyIf(isSitesDoing), change)
	}
	if was.sight() > sawNothing && now.sight() == sawNothing {
		news := message.New("diff.content-unseen", "The content, since {reason}").Part("reason", now.whyUnseen())
		p.record(unchecked, Change{What: textChange, news: news})
	}
}

func (s sighting) outcomeLabel() message.Message {
	label := nameIn(outcomeLabels, s.Outcome)
	if (s.Outcome == HTTPError || s.Outcome == Blocked) && s.HTTPStatus != 0 {
		return message.New("diff.with-status", "{outcome} ({status})").Part("outcome", label).Int("status", s.HTTPStatus)
	}
	return label
}

func (p *pageDiff) compareRenders() {
	was, now := p.was.Render, p.now.Render
	change := Change{What: renderChange, Before: string(was.Status), After: string(now.Status)}
	switch {
	case p.sawAsMuch():
		if text := p.newScriptError(); text != "" {
			news := message.New("diff.script-fails", "A script now fails: {error}").Text("error", phrase.Excerpt(text))
			p.record(neutral, Change{What: renderChange, news: news})
		}
		return
	case now.Status == Partial:
		change.news = message.New("diff.became-partial", "The render became partial: {reason}").Part("reason", p.diff.said(now.Reason))
		p.record(worse, change)
	case now.Status == Failed:
		change.news = message.New("diff.now-failed", "The render failed: {reason}").Part("reason", p.diff.said(now.Reason))
		p.record(worse, change)
	}
	news := message.New("diff.scripted-unseen", "What scripts add to the page, since {reason}").Part("reason", p.now.whyUnseen())
	p.record(unchecked, Change{What: textChange, news: news})
}

// newScriptError returns the first error of a page that has more of them than before, or "".
// Their words alone would not do, since a minifier's names change with every build.
func (p *pageDiff) newScriptError() string {
	was, now := p.was.Render.ScriptErrors, p.now.Render.ScriptErrors
	if len(now) <= len(was) || p.was.sight() < sawPartOfRender || p.was.Content == nil {
		return ""
	}
	return now[max(0, slices.IndexFunc(now, func(text string) bool { return !slices.Contains(was, text) }))]
}

// compareScores goes by what became of the text, since any edit moves the ratio.
func (p *pageDiff) compareScores() {
	was, now := p.was.Survival.Score, p.now.Survival.Score
	number := func(score *int) string {
		if score == nil {
			return ""
		}
		return strconv.Itoa(*score)
	}
	var way direction
	switch {
	case number(was) == number(now) || p.now.sight() == sawServed:
		return
	case now == nil:
		way = worse
	case was == nil:
		way = better.onlyIf(p.was.sight() == sawAll && p.now.sight() == sawAll && !p.lostContent)
	case *now < *was:
		way = worse.onlyIf(p.needsMoreScripts())
	default:
		way = better.onlyIf(p.text.NowServed > 0 && !p.lostContent)
	}
	label := func(s sighting) message.Message { return or(s.asPage().scoreLabel(), noScore) }
	news := fromTo(message.New("diff.survival", "Survival"), label(p.was), label(p.now))
	if was != nil && now != nil && *now > *was {
		news = p.withExcuse(news)
	}
	p.record(way, Change{What: scoreChange, Before: number(was), After: number(now), news: news})
}

// withExcuse ends a sentence about what only looks better.
func (p *pageDiff) withExcuse(news message.Message) message.Message {
	if p.lostContent {
		return message.New("diff.but-gone", "{change}, but content is gone").Part("change", news)
	}
	return news
}

func (p *pageDiff) compareEngines() {
	for _, now := range p.now.engines {
		was, isKnown := p.was.Engines[now.ID]
		// The line on what was not seen speaks for an engine that had nothing in its way.
		isUnseen := was == Eligible && now.Verdict == Unknown && p.now.sight() < p.was.sight()
		if !isKnown || was == now.Verdict || isUnseen {
			continue
		}
		change := Change{What: engineChange, ID: now.ID, Before: string(was), After: string(now.Verdict), engine: now.Name}
		change.news = fromTo(message.Message{}, write.Tone(was).Label(), write.Tone(now.Verdict).Label())
		way := p.verdictDirection(was, now.Verdict)
		if way == worse && len(now.Reasons) > 0 {
			change.news = message.New("diff.with-reason", "{change}. {reason}").Part("change", change.news).
				Part("reason", p.diff.said(now.Reasons[0]))
		}
		if was == Limited && now.Verdict == Eligible {
			change.news = p.withExcuse(change.news)
		}
		p.record(way, change)
	}
}

func (p *pageDiff) verdictDirection(was, now Verdict) direction {
	switch {
	case now == Excluded:
		return worse.onlyIf(!p.was.gotNoAnswer())
	case was == Unknown:
		return neutral
	case was == Excluded && p.sawAsMuch():
		return better
	case now == Unknown || !p.sawAsMuch() && now.rank() > was.rank():
		return unchecked
	case now == Limited:
		return worse.onlyIf(p.couldHaveShown() && !p.wasEditedAcrossLimit())
	}
	hasProof := p.whyNotProven().IsZero() && (p.text.NowServed > 0 || p.text.Swapped == 0)
	return better.onlyIf(hasProof && !p.wasEditedAcrossLimit())
}

// wasEditedAcrossLimit reports that a mere edit took the score past the line between eligible and limited.
func (p *pageDiff) wasEditedAcrossLimit() bool {
	const limit = 90
	was, now := p.was.Survival.Score, p.now.Survival.Score
	hasCrossed := was != nil && now != nil && (*was < limit) != (*now < limit)
	return hasCrossed && !p.needsMoreScripts() && p.text.NowServed == 0
}
