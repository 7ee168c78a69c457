package card

import (
	"cmp"
	"slices"

	"github.com/unscripted-project/unscripted/analyzer/internal/assemble"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/identity"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/lookup"
	"github.com/unscripted-project/unscripted/analyzer/internal/web/tour"
	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// Conclude makes the card. It makes no request.
func Conclude(f Found) *report.Card {
	why := f.lookups.WhyNo
	c := &report.Card{
		Kind: "card", Domain: f.Domain, Icon: f.icon,
		Registration: f.lookups.Registration, Addresses: f.lookups.Addresses, FirstArchived: f.lookups.FirstArchived, Reviews: f.lookups.Reviews,
	}
	c.Unknown = report.Unknowns{
		Registration: f.Say(why.Registration), Addresses: f.Say(why.Addresses),
		FirstArchived: f.Say(why.FirstArchived), Reviews: f.Say(why.Reviews),
	}
	if c.Reviews != nil {
		c.Reviews.Note = f.Say(lookup.ReviewsNote)
	}
	if f.home == nil {
		c.Unknown.Identity, c.Unknown.Certificate = f.Say(endedEarly), f.Say(endedEarly)
	} else {
		f.describeHome(c)
		c.Certificate, c.HTTPS, c.Unknown.Certificate = f.handshake.conclude(f.Book, *f.home)
		f.describeOwner(c)
	}
	if kept := f.kept(); kept != nil {
		c.KeptFrom, c.Icon = cmp.Or(kept.KeptFrom, kept.AnalyzedAt), cmp.Or(c.Icon, kept.Icon)
		c.Title, c.Description = kept.Title, kept.Description
		c.Identity, c.Unknown.Identity = kept.Identity, kept.Unknown.Identity
		f.Add(kept.Messages)
	}
	if c.Icon == nil {
		c.Unknown.Icon = f.Say(f.whyNoIcon)
	}
	return c
}

// kept returns the previous card, if it stands in for a home page that could not be read. A site that disallows the bot keeps nothing.
func (f Found) kept() *report.Card {
	hasContent := f.Previous != nil && (f.Previous.Outcome == report.Analyzed || !f.Previous.KeptFrom.IsZero())
	isSettled := f.home != nil && (f.home.Outcome == report.Analyzed || f.home.Outcome == report.Disallowed)
	if !hasContent || isSettled {
		return nil
	}
	return f.Previous
}

func (f Found) describeOwner(c *report.Card) {
	switch {
	case f.home.Document == nil:
		c.Unknown.Identity = f.Say(message.New("card.home-unread", "the home page was not read"))
	case f.details == nil || f.details.Document == nil:
		c.Identity = assemble.Identity(identityAtHome(f.home.Document))
		if f.details != nil {
			c.Unknown.Identity = f.Say(message.New("card.page-unread", "{address} was not read: {reason}").
				Text("address", f.details.asked.String()).Part("reason", f.Said(f.details.Reason)))
		}
	default:
		f.noteLimits(f.details.Page, c)
		sources := []identity.Source{identity.SourceOf(f.home.Document, ""), identity.SourceOf(f.details.Document, f.details.topic)}
		c.Identity = assemble.Identity(identity.Extract(sources))
	}
}

func identityAtHome(home *page.Document) identity.Identity {
	source := identity.SourceOf(home, "")
	found := identity.Extract([]identity.Source{source})
	if len(found.Identifiers) == 0 {
		found.Identifiers = identity.HomeNumbers(source)
	}
	return found
}

func (f Found) noteLimits(p tour.Page, c *report.Card) {
	say := func(m message.Message) string { return f.Say(m.Text("address", p.URL.String())) }
	switch {
	case p.Document.Garbling().MayHideFacts():
		c.Unknown.Identity = say(message.New("card.garbled", "{address} was not read in full: {reason}").
			Part("reason", p.Document.GarblingCause()))
	case p.Truncated:
		c.NotChecked = append(c.NotChecked, say(message.New("card.truncated", "only the first 1 MB of {address} was read")))
	case len(page.Find(p.Document.Root, `head > meta[http-equiv="refresh" i][content*="url" i]`).Nodes) > 0:
		c.NotChecked = append(c.NotChecked,
			say(message.New("card.refreshes", "{address} sends visitors on with a meta refresh, which a card does not follow")))
	case p.Document.IsShell():
		c.NotChecked = append(c.NotChecked,
			say(message.New("card.scripted", "{address} leaves its text to scripts, which a card does not run")))
	}
}

func (f Found) describeHome(c *report.Card) {
	const longestTitle, longestDescription = 300, 1000
	h := f.home
	note := func(m message.Message) { c.NotChecked = append(c.NotChecked, f.Say(m)) }
	c.Outcome, c.Reason, c.Reachable, c.HTTPStatus = h.Outcome, h.Reason, h.reachable(), h.Status
	if h.lastStatus() != 0 {
		c.FinalURL = h.URL.String()
	}
	if !h.fellBack.IsZero() && c.Reachable {
		note(message.New("card.fell-back", "HTTP was used, since HTTPS failed: {reason}").Part("reason", h.fellBack))
	}
	if weburl.Site(h.URL) != weburl.Site(h.asked) {
		note(message.New("card.other-site", "the home page redirects to another site, {host}, so the title, icon and company details "+
			"are that site's").Text("host", h.URL.Host))
	}
	if d := h.Document; d != nil {
		c.Title = clip(cmp.Or(d.Title, d.Meta("og:title"), d.Meta("og:site_name")), longestTitle)
		c.Description = clip(cmp.Or(d.Meta("description"), d.Meta("og:description")), longestDescription)
		for _, text := range []*string{&c.Title, &c.Description} {
			if d.IsGarbled(*text) {
				*text = ""
				note(message.New("card.title-garbled", "the home page's title or description is left out: {reason}").
					Part("reason", d.GarblingCause()))
			}
		}
		c.NotChecked = slices.Compact(c.NotChecked)
		f.noteLimits(h.Page, c)
	} else if h.Outcome == report.Analyzed {
		c.NotChecked = append(c.NotChecked, h.Reason)
	}
}

// clip counts characters and not columns, since some take none.
func clip(text string, most int) string {
	if characters := []rune(text); len(characters) > most {
		return string(characters[:most-1]) + "…"
	}
	return text
}
