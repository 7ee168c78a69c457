// Package compare sets the served page against the rendered one: what is lost, and how far the render can be trusted.
package compare

import (
	"slices"
	"sync"

	"golang.org/x/net/html"

	"github.com/unscripted-project/unscripted/analyzer/internal/judge/cause"
	"github.com/unscripted-project/unscripted/analyzer/internal/judge/survival"
	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/internal/read"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/wall"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/render/snapshot"
)

// A Page is a page's facts, with its two sides compared.
type Page struct {
	*read.Facts
	Render   report.Render
	Survival report.Survival
	// Wall is what stands in place of the page, for every reader.
	Wall wall.Wall
	// Route is the URL's fragment, if that is the address of a view which scripts show.
	Route string

	// The rest is empty unless the page was rendered.
	Passages      []cause.Passage
	Losses        []report.Loss
	LostPrices    []LostPrice
	ScriptedLinks []page.Link
	// Dropped is how much more of the served main text scripts take from a rendering crawler than they give it.
	Dropped int
	// IsReplaced reports that the served page is a page in its own right, and that a browser shows little or nothing of it.
	// A crawler without scripts is then judged on what it is served.
	IsReplaced bool
	// MayBeOurDoing reports that we held back a request, for want of which a script may have taken the text away.
	MayBeOurDoing bool
	// Gap is a sign that the page still waits for text, as a clause. It says nothing if there is none.
	Gap message.Message
	// Missed holds the requests that failed and may have held text for a visitor.
	Missed []snapshot.Exchange
	// OwnCode returns the page's inline scripts and the site's script files.
	OwnCode func() []string
	empty   func() []*html.Node
}

// Sides compares them, as far as there are two.
func Sides(facts *read.Facts) *Page {
	p := &Page{Facts: facts}
	if facts.Rendered != nil {
		p.compare()
	}
	p.Render = p.render()
	if facts.Rendered == nil {
		p.Survival.Reason = p.Render.Reason
	}
	if facts.Raw != nil {
		p.Wall, p.Route = p.wall(), p.route()
	}
	if p.Wall.Kind != 0 {
		p.withoutScore(wallWords[p.Wall.Kind])
	} else if p.IsReplaced && p.HasMoved() {
		p.withoutScore(message.New("render.sent-on",
			"a script sends the browser on to another page, so there is nothing to compare this one with"))
	}
	return p
}

func (p *Page) compare() {
	matches := p.match(p.Raw.Passages, p.Rendered.Passages)
	p.Survival = p.survivalOf(matches)
	p.Passages = cause.Trace(matches, p.Raw.Document, p.Snapshot)
	p.markUncrawled()
	p.placeLosses()
	p.Dropped, p.IsReplaced = p.weighRemoved()
	p.Losses = cause.Losses(p.Passages, p.Survival.MainChars)
	p.LostPrices = lostPrices(p.Passages, p.Raw.Document)
	p.ScriptedLinks = page.AddedLinks(p.Raw.Document, p.Rendered.Document)
	p.OwnCode, p.empty = sync.OnceValue(p.ownCode), sync.OnceValue(p.emptyElements)
	p.Gap = p.gap()
	p.Missed = slices.DeleteFunc(slices.Clone(p.Exchanges()), func(e snapshot.Exchange) bool { return !p.mayHoldBackText(e) })
	p.MayBeOurDoing = slices.ContainsFunc(p.Missed, func(e snapshot.Exchange) bool { return e.Failure != "" || p.IsOnDisk() })
}

// withoutScore is for two sides that are not one page's.
func (p *Page) withoutScore(reason message.Message) {
	p.Survival, p.Losses, p.LostPrices = report.Survival{Reason: p.Say(reason)}, nil, nil
}

var wallWords = map[wall.Kind]message.Message{
	wall.Consent:  message.New("render.wall.consent", "a consent wall stands in place of the page"),
	wall.BotCheck: message.New("render.wall.bots", "a check for bots stands in place of the page"),
	wall.Password: message.New("render.wall.password", "a password form stands in place of the page"),
	wall.NotFound: message.New("render.wall.not-found", "the address answers 200, but says that there is no such page"),
}

// wall leaves out one that a script only puts before the page's text, or in its place: that text is served all the same.
func (p *Page) wall() wall.Wall {
	hasPageBehind := p.Raw.Wall.Kind == 0 && (p.IsReplaced || p.Raw.MainLength() > p.Fullest().MainLength()+sentences)
	if hasPageBehind {
		return wall.Wall{}
	}
	return p.Fullest().Wall
}

// route passes over a fragment that changes nothing.
func (p *Page) route() string {
	hasScriptedText := p.Rendered == nil || slices.ContainsFunc(p.Passages, cause.Passage.IsLost)
	if !page.IsRoute(p.Response.URL) || !hasScriptedText {
		return ""
	}
	return "#" + p.Response.URL.Fragment
}

// Share returns a length as a percentage of the main text. It rounds up, since the score rounds down.
func Share(length, total int) int { return 100 - 100*(total-length)/max(1, total) }

func (p *Page) survivalOf(matches []survival.Match) (s report.Survival) {
	s.ServedChars, s.MainChars = survival.Tally(matches)
	switch {
	case p.Raw.Garbling().IsUnreadable():
		s.Reason = p.Say(message.New("render.garbled", "the page is garbled: {reason}").Part("reason", p.Raw.GarblingCause()))
	case s.MainChars == 0:
		s.Reason = p.Say(message.New("render.no-main-text", "the rendered page has no main text to compare"))
	default:
		s.Score = new(100 * s.ServedChars / s.MainChars)
	}
	return s
}

// LostHeadline returns the page's first H1 if a good part of it is not served.
func (p *Page) LostHeadline() (_ cause.Passage, isLost bool) {
	for _, passage := range p.Passages {
		if _, level := passage.Heading(); level == 1 && passage.Region == page.Main && passage.Status != survival.Removed {
			return passage, 4*passage.Missing > passage.Length
		}
	}
	return cause.Passage{}, false
}

// Describe names a cause so that it can follow the word "from".
func (p *Page) Describe(c report.Cause) message.Message {
	return phrase.Cause(string(c.Kind), c.Method, p.Short(c.URL), c.Source.String())
}
