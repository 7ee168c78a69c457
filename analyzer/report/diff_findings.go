package report

import (
	"slices"

	"github.com/unscripted-project/unscripted/analyzer/internal/textdiff"
	"github.com/unscripted-project/unscripted/analyzer/internal/write"
	"github.com/unscripted-project/unscripted/analyzer/message"
)

const scriptedText = "scripted-text"

// Findings by what a run must see to have them. All others can come of the served page or of the rendered one.
var (
	// answerFindings come of the server's answers alone.
	answerFindings = slices.Concat(walls, []string{
		"page-error", "robots-unavailable", "robots-blocks-search", "robots-too-large", "bot-blocked", "needs-cookies",
		"sitemap-entry-broken",
	})
	renderFindings = []string{
		scriptedText, "text-removed", "no-main-text", "text-needs-visitor", "scripted-headline", "scripted-price", "false-figure",
		"script-failed", "streamed-hidden", "resource-denied", "resource-too-large", "directives-differ", "request-failed",
		"canonical-differs", "scripted-metadata", "scripted-links", "markup-contradicts", "markup-scripted", "publisher-missing",
		"reachable-only-by-script", "mobile-lacks",
	}
	// passageFindings are about a few scripted passages, and end when those vanish.
	passageFindings = []string{"scripted-headline", "scripted-price", "text-needs-visitor", "false-figure"}
	// relatedFindings can come of the linked contact, about and legal pages.
	relatedFindings = []string{"related-page-shell", "related-page-broken", "identifier-invalid", "phone-link-wrong"}
	// ruleFindings come of a page's rules for crawlers, whatever its content.
	ruleFindings = []string{"noindex", "noarchive", "withdrawn", "quoting-limited", "rule-changes", "sitemap-entry-noindex"}
)

func (p *pageDiff) compareFindings() {
	for _, now := range p.now.findings {
		was, isKnown := p.twin(now, p.was)
		switch {
		case p.isDueToHost(now):
		case !isKnown:
			p.record(worse.onlyIf(now.Severity.AtLeast(Warning) && p.isNewFault(now)), p.diff.newFinding(now))
		case was.Severity != now.Severity && p.hasOwnFindings():
			p.record(p.severityDirection(was, now), Change{
				What: findingChange, ID: now.ID, Before: string(was.Severity), After: string(now.Severity),
				news: labelledAs(fromTo(message.Message{}, was.Severity.Label(), now.Severity.Label()), p.diff.said(now.Title)),
			})
		}
	}
	for _, was := range p.was.findings {
		if _, remains := p.twin(was, p.now); remains || p.isDueToHost(was) {
			continue
		}
		switch why := p.whyNotFixed(was); {
		case why.IsZero():
			p.record(better, p.diff.fixedFinding(was))
		case was.Severity == Info && p.now.sight() < p.was.sight():
			// The line on what was not seen speaks for it.
		default:
			p.record(unchecked, p.diff.unprovenFinding(was, why))
		}
	}
}

// Label names the severity for people.
func (s Severity) Label() message.Message { return write.Tone(s).Label() }

func (d *Diff) newFinding(f Finding) Change {
	news := message.New("diff.new", "New ({severity}): {finding}").Part("severity", f.Severity.Label()).Part("finding", d.said(f.Title))
	return Change{What: findingChange, ID: f.ID, After: string(f.Severity), news: news}
}

func (d *Diff) fixedFinding(f Finding) Change {
	news := message.New("diff.fixed", "Fixed: {finding}").Part("finding", d.said(f.Title))
	return Change{What: findingChange, ID: f.ID, Before: string(f.Severity), news: news}
}

func (d *Diff) unprovenFinding(f Finding, why message.Message) Change {
	news := message.New("diff.unproven", "“{finding}” is not reported now, but {reason}").Part("finding", d.said(f.Title)).Part("reason", why)
	return Change{What: findingChange, ID: f.ID, Before: string(f.Severity), news: news}
}

// hasOwnFindings is false if a crawl holds only the ids of the page's findings, and so neither their subjects nor their severities.
func (p *pageDiff) hasOwnFindings() bool {
	return len(p.was.Findings) <= len(p.was.OwnFindings) && len(p.now.Findings) <= len(p.now.OwnFindings)
}

// twin returns the same finding in the other run.
func (p *pageDiff) twin(f Finding, other sighting) (_ Finding, found bool) {
	for _, candidate := range other.findings {
		if candidate.ID == f.ID && (!p.hasOwnFindings() || p.hosts.within(candidate.Subject) == p.hosts.within(f.Subject)) {
			return candidate, true
		}
	}
	return Finding{}, false
}

// isDueToHost reports a finding that comes and goes with the host on which the same page is read.
func (p *pageDiff) isDueToHost(f Finding) bool {
	return f.ID == "canonical-elsewhere" && p.hasSameCanonical()
}

// isNewFault is false for a finding that the older run may have missed, or that only has a new subject.
func (p *pageDiff) isNewFault(f Finding) bool {
	switch {
	case slices.Contains(p.newlyLookedFor, f.ID):
		return false
	case slices.Contains(answerFindings, f.ID):
		return !p.was.gotNoAnswer()
	case f.ID == scriptedText:
		return p.needsMoreScripts()
	case slices.Contains(renderFindings, f.ID):
		return p.couldHaveShown()
	}
	return p.was.sight() > sawNothing
}

func (p *pageDiff) severityDirection(was, now Finding) direction {
	if now.Severity.AtLeast(was.Severity) {
		return worse.onlyIf(p.isNewFault(now))
	}
	if now.ID == scriptedText {
		return better.onlyIf(p.text.NowServed > 0 && !p.lostContent)
	}
	return better.onlyIf(p.whyNotFixed(was).IsZero())
}

// whyNotFixed says why the absence of a finding proves nothing. It says nothing if that is proof.
func (p *pageDiff) whyNotFixed(f Finding) message.Message {
	switch {
	case slices.Contains(p.notLookedFor, f.ID):
		return message.New("diff.not-looked-for", "the newer run did not look for it")
	case p.now.sight() == sawNothing:
		return p.now.whyUnseen()
	case slices.Contains(answerFindings, f.ID):
		return message.Message{}
	case f.ID == scriptedText && p.isAllServedNow():
		return message.Message{}
	case !p.sawAsMuch() || slices.Contains(renderFindings, f.ID) && p.now.sight() < sawAll:
		return p.now.whyUnseen()
	case slices.Contains(ruleFindings, f.ID):
		return message.Message{}
	case !p.whyNotProven().IsZero():
		return p.whyNotProven()
	case f.ID == scriptedText && p.text.NowServed == 0 && (p.was.Content == nil || p.now.Content == nil):
		return message.New("diff.too-little-text", "the crawls hold too little of its text to show that it is served")
	case f.ID == scriptedText && p.text.NowServed <= p.text.Swapped+p.text.GoneScripted:
		return message.New("diff.not-found-served", "its text was not found in the served HTML")
	case slices.Contains(passageFindings, f.ID) && p.text.NowServed == 0 && p.text.GoneScripted > 0:
		return message.New("diff.scripted-gone", "text that scripts added is gone")
	case f.ID == "scripted-links" && p.was.Content != nil && p.now.Content != nil && p.now.Content.Links <= p.was.Content.Links:
		return message.New("diff.no-more-links", "no more links are served")
	}
	return message.Message{}
}

// whyNotProven says what else could have made the page look better, if anything.
func (p *pageDiff) whyNotProven() message.Message {
	switch {
	case p.lostContent:
		return message.New("diff.content-gone", "content is gone from the page")
	case p.newScriptError() != "" && p.text.NowServed == 0:
		return message.New("diff.a-script-fails", "a script now fails")
	}
	return message.Message{}
}

// isAllServedNow reports that the served HTML has all the text that needed JavaScript, which takes no render to see.
func (p *pageDiff) isAllServedNow() bool {
	if p.was.Content == nil || p.now.Content == nil {
		return false
	}
	isServed := map[uint32]bool{}
	for _, passage := range p.now.Content.Passages.all {
		isServed[passage.Hash] = isServed[passage.Hash] || !passage.IsScripted()
	}
	isStillLost := func(was textdiff.Passage) bool { return was.IsScripted() && !was.IsAside && !isServed[was.Hash] }
	return p.text.NowServed > 0 && !slices.ContainsFunc(p.was.Content.Passages.all, isStillLost)
}
