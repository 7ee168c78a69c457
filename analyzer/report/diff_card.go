package report

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// compareCards compares what both cards know: a lookup that failed has changed nothing.
func (d *Diff) compareCards(before, after *Card) {
	d.URL = after.URL
	d.warnIfDifferent("the domains differ", before.Domain, after.Domain)
	if before.whyUnreached().IsZero() && after.whyUnreached().IsZero() {
		d.compareYesOrNo("reachable", "Reachable", before.Reachable, after.Reachable)
	}
	if (before.Reachable || !before.Incomplete) && (after.Reachable || !after.Incomplete) && before.Outcome != after.Outcome {
		d.record(directionOf(before.Outcome == Analyzed, after.Outcome == Analyzed), outcomeChanged(before.Outcome, after.Outcome))
	}
	if before.HTTPS != nil && after.HTTPS != nil {
		d.compareYesOrNo("https", "HTTPS", *before.HTTPS, *after.HTTPS)
	}
	if before.Outcome == Analyzed && after.Outcome == Analyzed {
		// A query may hold a session's id.
		was, _, _ := strings.Cut(before.FinalURL, "?")
		now, _, _ := strings.Cut(after.FinalURL, "?")
		d.compareText("final_url", "Home page", was, now)
	}
	if before.hasContent() && after.hasContent() {
		d.compareText("title", "Title", before.Title, after.Title)
		d.compareText("description", "Description", before.Description, after.Description)
		d.compareIdentities(before, after)
	}
	if was, now := before.Icon, after.Icon; was != nil && now != nil &&
		was.FromService == now.FromService && !bytes.Equal(was.Data, now.Data) {
		d.record(neutral, Change{What: "icon", Text: "The icon changed"})
	}
	if was, now := before.Certificate, after.Certificate; was != nil && now != nil {
		d.compareText("certificate", "Certificate's problem", was.Problem, now.Problem)
		d.compareText("certificate", "Certificate's issuer", was.Issuer, now.Issuer)
		d.compareText("certificate", "Certificate's holder", was.Organization, now.Organization)
		d.compareText("certificate", "Certificate expires", day(was.NotAfter), day(now.NotAfter))
	}
	if was, now := before.Registration, after.Registration; was != nil && now != nil {
		d.compareRegistrations(was, now)
	}
	if len(before.Addresses) > 0 && len(after.Addresses) > 0 {
		d.compareText("addresses", "Addresses", strings.Join(before.Addresses, ", "), strings.Join(after.Addresses, ", "))
	}
	if was, now := before.FirstArchived, after.FirstArchived; was != nil && now != nil {
		d.compareText("first_archived", "First archived", strconv.Itoa(*was), strconv.Itoa(*now))
	}
}

func (c *Card) hasContent() bool { return c.Outcome == Analyzed || !c.KeptFrom.IsZero() }

func (d *Diff) compareYesOrNo(what, name string, was, now bool) {
	if was != now {
		d.record(directionOf(was, now), Change{
			What: what, Text: fmt.Sprintf("%s: %s → %s", name, yesOrNo(was), yesOrNo(now)),
		})
	}
}

func (d *Diff) compareText(what, name, was, now string) {
	if was != now {
		d.record(neutral, Change{What: what, Text: fmt.Sprintf("%s: %s → %s", name, cmp.Or(was, "none"), cmp.Or(now, "none"))})
	}
}

func (d *Diff) compareRegistrations(was, now *Registration) {
	const what = "registration"
	d.compareText(what, "Registrant", was.Registrant, now.Registrant)
	d.compareText(what, "Registrant's INN", was.TaxpayerID, now.TaxpayerID)
	d.compareText(what, "Registrar", was.Registrar, now.Registrar)
	d.compareText(what, "Registered", day(was.Created), day(now.Created))
	d.compareText(what, "Registration expires", day(was.Expires), day(now.Expires))
	d.compareText(what, "Status", strings.Join(was.Statuses, ", "), strings.Join(now.Statuses, ", "))
	d.compareText(what, "Name servers", strings.Join(was.NameServers, ", "), strings.Join(now.NameServers, ", "))
}

func (d *Diff) compareIdentities(before, after *Card) {
	tell := func(verb string, has, lacks *Card) {
		if lacks.Unknown.Identity != "" {
			return // it may be on the page that was not read
		}
		others := lacks.Identity.table("", lacks.short).Rows
		for _, fact := range has.Identity.table("", has.short).Rows {
			if !slices.ContainsFunc(others, func(other []string) bool { return slices.Equal(other[:2], fact[:2]) }) {
				d.record(neutral, Change{What: "identity", Text: fmt.Sprintf("%s %s: %s", fact[0], verb, fact[1])})
			}
		}
	}
	tell("removed", before, after)
	tell("added", after, before)
}
