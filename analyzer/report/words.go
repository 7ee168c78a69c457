package report

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/internal/write"
	"github.com/unscripted-project/unscripted/analyzer/message"
)

var outcomeTitles = map[Outcome]message.Message{
	Disallowed:        message.New("page.disallowed", "The site does not let our bot read this page"),
	RobotsUnavailable: message.New("page.site-down", "The site is down, or does not answer properly"),
	Blocked:           message.New("page.blocked", "The site turned our bot away"),
	AddressRefused:    message.New("page.not-public", "The address is not public"),
	Unreachable:       message.New("page.unreachable", "The site could not be reached"),
	HTTPError:         message.New("page.http-error", "The page answers with an error"),
	NotHTML:           message.New("page.not-html", "This is not a web page"),
}

// or returns the message, or else the other if it says nothing.
func or(m, other message.Message) message.Message {
	if m.IsZero() {
		return other
	}
	return m
}

func (p *Page) outcomeTitle() message.Message {
	switch {
	case p.Outcome == RobotsUnavailable && p.Robots.Status == 0:
		return outcomeTitles[Unreachable]
	case p.Outcome == RobotsUnavailable && p.Robots.Status < 500:
		return message.New("page.robots-unread", "robots.txt could not be read, so neither was the page")
	}
	return or(outcomeTitles[p.Outcome], message.New("page.not-analyzed", "The page was not analyzed"))
}

// headline returns what the report comes to, and a sentence that explains it. The worst news comes first.
func (p *Page) headline(words message.Printer) (title, meaning string) {
	if p.Outcome != Analyzed {
		return words.Say(p.outcomeTitle()), words.Sentence(words.Of(p.Reason))
	}
	if finding, found := p.overridingFinding(); finding.ID == "text-removed" {
		return words.Of(finding.Title), words.Of(finding.Consequence) // the score is of what is left
	} else if found {
		return words.Of(finding.Title), write.Sentences(words, words.Of(finding.Consequence), words.Say(p.scoreSentence()))
	}
	if p.Survival.Score == nil {
		return words.Say(message.New("page.no-score", "No score")), words.Sentence(words.Of(p.Survival.Reason))
	}
	heading, explanation := p.scoreHeadline()
	return words.Say(heading), words.Say(explanation)
}

func (p *Page) scoreHeadline() (title, meaning message.Message) {
	meaning = p.scoreSentence()
	switch score := *p.Survival.Score; {
	case score == 100 && p.Render.Status == Partial:
		return message.New("page.no-loss-seen", "No loss was seen, but the page was not seen in full"),
			message.New("page.all-seen-served", "All main text that appeared is in the served HTML.")
	case score == 100:
		return message.New("page.nothing-lost", "Nothing is lost"),
			message.New("page.reads-all", "A crawler that runs no JavaScript reads all of the main text that a visitor sees.")
	case score >= 90:
		return message.New("page.little-lost", "A little is lost"), meaning
	case score >= 50:
		return message.New("page.part-scripted", "Part of the page needs JavaScript"), meaning
	case score >= 10:
		return message.New("page.most-scripted", "Most of the page needs JavaScript"), meaning
	}
	return message.New("page.nearly-empty", "The page is nearly empty without JavaScript"), meaning
}

func (p *Page) scoreSentence() message.Message {
	switch {
	case p.Survival.Score == nil:
		return message.Message{}
	case p.Render.Status == Partial:
		return message.New("page.reads-at-most",
			"A crawler that runs no JavaScript reads at most {n}% of the main text that a visitor sees.").Int("n", *p.Survival.Score)
	}
	return message.New("page.reads-share", "A crawler that runs no JavaScript reads {n}% of the main text that a visitor sees.").
		Int("n", *p.Survival.Score)
}

// barsEngines holds the findings that keep engines from the whole page, and beliesScore those that a good score would hide.
// Each has the gravest first.
var (
	barsEngines = strings.Fields("soft-404 password-wall consent-wall bot-wall needs-cookies hash-route " +
		"robots-blocks-search noindex withdrawn text-removed")
	beliesScore = strings.Fields("noarchive text-removed script-redirect page-too-large resource-denied resource-too-large " +
		"text-needs-visitor quoting-limited scripted-price scripted-headline script-failed false-figure streamed-hidden")
)

// overridingFinding returns the finding that heads the report in place of the score.
func (p *Page) overridingFinding() (Finding, bool) {
	first := func(ids []string, least Severity) (Finding, bool) {
		for _, id := range ids {
			if i := slices.IndexFunc(p.Findings, func(f Finding) bool { return f.ID == id && f.Severity.AtLeast(least) }); i >= 0 {
				return p.Findings[i], true
			}
		}
		return Finding{}, false
	}
	isScoreBad := p.Survival.Score != nil && *p.Survival.Score < 90
	if f, found := first(barsEngines, Critical); found || isScoreBad {
		return f, found
	}
	if f, found := first(beliesScore, Warning); found {
		return f, true
	}
	return first([]string{"robots-blocks-search"}, Info) // only Gemini is kept out
}

// caveats returns what a reader must know in order to trust the report. said gives the message for one of its sentences.
func (p *Page) caveats(said func(english string) message.Message) (notes []message.Message) {
	if p.Render.Status == Partial {
		notes = append(notes, message.Sentence(message.New("page.partial", "the render was partial, so a visitor may see more: {reason}").
			Part("reason", said(p.Render.Reason))))
	}
	var hosts []string
	for _, request := range p.Render.NotLoaded {
		mayBringText := !request.SameSite && (request.Kind == "script" || request.Kind == "data")
		if u, err := url.Parse(request.URL); err == nil && mayBringText && !slices.Contains(hosts, u.Host) {
			hosts = append(hosts, u.Host)
		}
	}
	if len(hosts) > 0 {
		notes = append(notes, message.Sentence(message.New("page.others-not-loaded",
			"scripts or data from other sites did not load: {hosts}").Part("hosts", firstOf(hosts, 5))))
	}
	if p.Render.URL != "" {
		notes = append(notes, message.Sentence(message.New("page.moves-on", "the page moves a browser on to {address}").
			Text("address", legible(p.Render.URL))))
	}
	for _, part := range p.NotChecked {
		notes = append(notes, message.Sentence(said(part)))
	}
	return notes
}

// losses ranks a changed passage or a price above a longer text that is merely missing, because the crawler reads something else there.
func (p *Page) losses(words message.Printer) (losses []write.Loss) {
	const worthALongParagraph = 400
	type weighed struct{ index, weight int }
	var order []weighed
	for _, passage := range p.Passages {
		if !passage.Lost() {
			continue
		}
		weight := passage.MissingChars
		if passage.ServedText != "" || strings.ContainsFunc(passage.Text, isCurrencySign) {
			weight += worthALongParagraph
		}
		order = append(order, weighed{len(losses), weight})
		text, served := fromFirstDifference(passage.Text, passage.ServedText)
		line := cmp.Or(passage.Cause, &Cause{}).Source.String()
		losses = append(losses, write.Loss{
			Text: text, Served: served, Line: line,
			From: words.Say(p.causeOf(passage)), Place: words.Say(passage.place()),
		})
	}
	slices.SortStableFunc(order, func(a, b weighed) int { return cmp.Compare(b.weight, a.weight) })
	for rank, loss := range order {
		losses[loss.index].Rank = rank
	}
	return losses
}

func isCurrencySign(r rune) bool { return unicode.Is(unicode.Sc, r) }

func (p *Page) describe(c Cause) message.Message {
	return phrase.Cause(string(c.Kind), c.Method, p.short(c.URL), c.Source.String())
}

func (p *Page) causeOf(passage Passage) message.Message {
	if passage.Cause == nil {
		return message.Message{}
	}
	return message.Commas(p.describe(passage.Cause.withoutQuery()), needWords[passage.Needs])
}

// place says where on the page a lost passage is, or nothing.
func (p Passage) place() message.Message {
	var parts []message.Message
	if p.Heading != "" {
		parts = append(parts, message.New("page.under-heading", "under {heading}").Part("heading", phrase.Quoted(p.Heading)))
	}
	if p.Selector != "" {
		parts = append(parts, message.New("page.in-element", "in {selector}").Text("selector", p.Selector))
	}
	return message.Commas(parts...)
}

var needWords = map[Need]message.Message{
	NeedsInput:  message.New("page.after-input", "after input"),
	NeedsScroll: message.New("page.after-scroll", "after scrolling"),
	NeedsClick:  message.New("page.after-click", "after a click"),
}

func (p *Page) short(address string) string { return shortened(address, p.FinalURL) }

// Printable replaces what would let a text steer a terminal or reverse the text after it.
// A report's fields hold a page's text as it came: pass one through this before printing it.
func Printable(text string) string { return phrase.Printable(text) }

// fromFirstDifference drops the long start that two versions of a passage share, so that an excerpt shows where they part.
func fromFirstDifference(a, b string) (string, string) {
	const context = 30
	x, y := []rune(a), []rune(b)
	same := 0
	for same < len(x) && same < len(y) && x[same] == y[same] {
		same++
	}
	if same <= 2*context {
		return a, b
	}
	return "…" + string(x[same-context:]), "…" + string(y[same-context:])
}
