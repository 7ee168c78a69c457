package report

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/message"
)

// compareCards compares what both cards know: a lookup that failed has changed nothing.
func (d *Diff) compareCards(before, after *Card) {
	d.URL = after.URL
	d.warnIfDifferent(message.New("diff.domains-differ", "the domains differ"), before.Domain, after.Domain)
	if before.whyUnreached().IsZero() && after.whyUnreached().IsZero() {
		d.compareYesOrNo("reachable", message.New("diff.reachable", "Reachable"), before.Reachable, after.Reachable)
	}
	if (before.Reachable || !before.Incomplete) && (after.Reachable || !after.Incomplete) && before.Outcome != after.Outcome {
		d.record(directionOf(before.Outcome == Analyzed, after.Outcome == Analyzed), outcomeChanged(before.Outcome, after.Outcome))
	}
	if before.HTTPS != nil && after.HTTPS != nil {
		d.compareYesOrNo("https", message.New("diff.https", "HTTPS"), *before.HTTPS, *after.HTTPS)
	}
	if before.Outcome == Analyzed && after.Outcome == Analyzed {
		// A query may hold a session's id.
		was, _, _ := strings.Cut(before.FinalURL, "?")
		now, _, _ := strings.Cut(after.FinalURL, "?")
		d.compareText("final_url", message.New("diff.home", "Home page"), was, now)
	}
	if before.hasContent() && after.hasContent() {
		d.compareText("title", titleField, before.Title, after.Title)
		d.compareText("description", descriptionField, before.Description, after.Description)
		d.compareIdentities(before, after)
	}
	if was, now := before.Icon, after.Icon; was != nil && now != nil &&
		was.FromService == now.FromService && !bytes.Equal(was.Data, now.Data) {
		d.record(neutral, Change{What: "icon", news: message.New("diff.icon", "The icon changed")})
	}
	if was, now := before.Certificate, after.Certificate; was != nil && now != nil {
		if was.Problem != now.Problem {
			news := fromTo(message.New("diff.certificate-problem", "Certificate's problem"), or(d.said(was.Problem), noValue),
				or(d.said(now.Problem), noValue))
			d.record(neutral, Change{What: "certificate", news: news})
		}
		d.compareText("certificate", message.New("diff.certificate-issuer", "Certificate's issuer"), was.Issuer, now.Issuer)
		d.compareText("certificate", message.New("diff.certificate-holder", "Certificate's holder"), was.Organization, now.Organization)
		d.compareText("certificate", message.New("diff.certificate-expires", "Certificate expires"), day(was.NotAfter), day(now.NotAfter))
	}
	if was, now := before.Registration, after.Registration; was != nil && now != nil {
		d.compareRegistrations(was, now)
	}
	if len(before.Addresses) > 0 && len(after.Addresses) > 0 {
		d.compareText("addresses", message.New("diff.addresses", "Addresses"), strings.Join(before.Addresses, ", "),
			strings.Join(after.Addresses, ", "))
	}
	if was, now := before.FirstArchived, after.FirstArchived; was != nil && now != nil {
		d.compareText("first_archived", message.New("diff.archived", "First archived"), strconv.Itoa(*was), strconv.Itoa(*now))
	}
}

func (c *Card) hasContent() bool { return c.Outcome == Analyzed || !c.KeptFrom.IsZero() }

func (d *Diff) compareYesOrNo(what string, name message.Message, was, now bool) {
	if was != now {
		d.record(directionOf(was, now), Change{What: what, news: fromTo(name, yesOrNo(was), yesOrNo(now))})
	}
}

func (d *Diff) compareText(what string, name message.Message, was, now string) {
	if was != now {
		d.record(neutral, Change{What: what, news: fromTo(name, orNone(was), orNone(now))})
	}
}

func (d *Diff) compareRegistrations(was, now *Registration) {
	const what = "registration"
	d.compareText(what, message.New("diff.registrant", "Registrant"), was.Registrant, now.Registrant)
	d.compareText(what, message.New("diff.registrant-inn", "Registrant's INN"), was.TaxpayerID, now.TaxpayerID)
	d.compareText(what, message.New("diff.registrar", "Registrar"), was.Registrar, now.Registrar)
	d.compareText(what, message.New("diff.registered", "Registered"), day(was.Created), day(now.Created))
	d.compareText(what, message.New("diff.registration-expires", "Registration expires"), day(was.Expires), day(now.Expires))
	d.compareText(what, message.New("diff.status", "Status"), strings.Join(was.Statuses, ", "), strings.Join(now.Statuses, ", "))
	d.compareText(what, message.New("diff.name-servers", "Name servers"), strings.Join(was.NameServers, ", "),
		strings.Join(now.NameServers, ", "))
}

func (d *Diff) compareIdentities(before, after *Card) {
	tell := func(news message.Message, has, lacks *Card) {
		if lacks.Unknown.Identity != "" {
			return // it may be on the page that was not read
		}
		others := lacks.Identity.labelledFacts()
		for _, fact := range has.Identity.labelledFacts() {
			isSame := func(other labelledFact) bool {
				return other.name.String() == fact.name.String() && other.value.String() == fact.value.String()
			}
			if !slices.ContainsFunc(others, isSame) {
				d.record(neutral, Change{What: "identity", news: news.Part("name", fact.name).Part("value", fact.value)})
			}
		}
	}
	tell(message.New("diff.fact-removed", "{name} removed: {value}"), before, after)
	tell(message.New("diff.fact-added", "{name} added: {value}"), after, before)
}
