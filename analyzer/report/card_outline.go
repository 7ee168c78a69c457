package report

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/idna"

	"github.com/unscripted-project/unscripted/analyzer/internal/write"
	"github.com/unscripted-project/unscripted/analyzer/message"
)

func unknownFact(name, reason string) write.Fact {
	return write.Fact{Name: name, Value: strings.TrimSuffix("unknown: "+reason, ": "), Tone: write.Info}
}

func day(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.Format(time.DateOnly)
}

func yesOrNo(name string, yes bool) write.Fact {
	if yes {
		return write.Fact{Name: name, Value: "yes"}
	}
	return write.Fact{Name: name, Value: "no", Tone: write.Critical}
}

// whyUnreached returns the reason if it is ours, and so says nothing of the site.
func (c *Card) whyUnreached() string {
	switch {
	case c.Reachable:
		return ""
	case c.Incomplete:
		return "the check ended early"
	case c.Outcome == AddressRefused || c.Outcome == Disallowed:
		return "it was not asked"
	}
	return ""
}

func (c *Card) siteFacts() []write.Fact {
	facts := []write.Fact{yesOrNo("Reachable", c.Reachable)}
	if reason := c.whyUnreached(); reason != "" {
		facts[0] = unknownFact("Reachable", reason)
	}
	if c.FinalURL != c.URL {
		facts = append(facts, write.Fact{Name: "Home page", Value: c.FinalURL})
	}
	if c.HTTPS != nil {
		facts = append(facts, yesOrNo("HTTPS", *c.HTTPS))
	}
	if cert := c.Certificate; cert == nil {
		facts = append(facts, unknownFact("Certificate", c.Unknown.Certificate))
	} else {
		verdict := write.Fact{Name: "Certificate", Value: "valid for " + cert.Host}
		if !cert.Valid {
			verdict.Value, verdict.Tone = "not valid: "+cert.Problem, write.Critical
		}
		facts = append(facts, verdict, write.Fact{Name: "Issued by", Value: cert.Issuer},
			write.Fact{Name: "Issued to", Value: cert.Organization},
			write.Fact{Name: "Dates", Value: day(cert.NotBefore) + " to " + day(cert.NotAfter)})
	}
	if c.Icon == nil {
		return append(facts, unknownFact("Icon", c.Unknown.Icon))
	}
	return append(facts, write.Fact{Name: "Icon", Value: c.short(cmp.Or(c.Icon.URL, "in the page"))})
}

func (c *Card) domainFacts() []write.Fact {
	if u := c.Unknown; u.Reviews != "" && u.Reviews == u.Registration && u.Reviews == u.Addresses && u.Reviews == u.FirstArchived {
		return []write.Fact{unknownFact("Lookups", u.Reviews)}
	}
	facts := []write.Fact{unknownFact("Registration", c.Unknown.Registration)}
	if r := c.Registration; r != nil {
		facts = []write.Fact{
			{Name: "Registration", Value: r.Domain + ", from " + strings.ToUpper(r.Source)},
			{Name: "Registrant", Value: cmp.Or(r.Registrant, "not published by the registry")}, {Name: "Registrant's INN", Value: r.TaxpayerID},
			{Name: "Registrar", Value: r.Registrar}, {Name: "Registered", Value: day(r.Created)}, {Name: "Expires", Value: day(r.Expires)},
			{Name: "Status", Value: listSome(r.Statuses, 8)}, {Name: "Name servers", Value: listSome(r.NameServers, 8)},
		}
	}
	addresses, archived, reviews := unknownFact("Addresses", c.Unknown.Addresses), unknownFact("First archived",
		c.Unknown.FirstArchived), unknownFact("Reviews", c.Unknown.Reviews)
	if len(c.Addresses) > 0 {
		addresses.Value, addresses.Tone = listSome(c.Addresses, 8), ""
	}
	if c.FirstArchived != nil {
		archived.Value, archived.Tone = strconv.Itoa(*c.FirstArchived), ""
	}
	if r := c.Reviews; r != nil {
		reviews.Value, reviews.Tone, reviews.Link = r.URL+" ("+r.Note+")", "", r.URL
	}
	return append(facts, addresses, archived, reviews)
}

func (c *Card) companyFacts() (facts []write.Fact) {
	for _, fact := range c.Identity.labelledFacts() {
		row := []string{fact.name.String(), fact.value.String(), c.short(fact.source)}
		facts = append(facts, write.Fact{Name: row[0], Value: row[1] + " · on " + row[2]})
	}
	if c.Unknown.Identity != "" {
		return append(facts, unknownFact("Details", c.Unknown.Identity))
	}
	if len(facts) == 0 {
		return []write.Fact{{Name: "Details", Value: "none found on the pages that were read", Tone: write.Info}}
	}
	return facts
}

func (c *Card) sections() []write.Section {
	sections := []write.Section{
		{Title: "Company", Facts: c.companyFacts()}, {Title: "Site", Facts: c.siteFacts()}, {Title: "Domain", Facts: c.domainFacts()},
	}
	for i, section := range sections {
		sections[i].Facts = slices.DeleteFunc(section.Facts, func(f write.Fact) bool { return f.Value == "" })
	}
	return sections
}

// name gives a domain in other letters in both spellings, since the readable one alone can pass for another.
func (c *Card) name() string {
	if readable, err := idna.Display.ToUnicode(c.Domain); err == nil && readable != c.Domain {
		return readable + " (" + c.Domain + ")"
	}
	return c.Domain
}

func (c *Card) outline(words message.Printer) write.Outline {
	o := c.begin(words, "Trust card", "", "")
	if c.Outcome != Analyzed {
		o.Caveats = slices.Insert(o.Caveats, 0, o.Headline+". "+o.Meaning)
	}
	if !c.KeptFrom.IsZero() {
		o.Caveats = append(o.Caveats, "The title and company details are those of "+day(c.KeptFrom)+".")
	}
	if c.HTTPS != nil && !*c.HTTPS {
		o.Tone = cmp.Or(o.Tone, write.Warning)
	}
	o.Subject, o.Headline, o.Meaning = c.name(), cmp.Or(c.Title, c.name()), c.Description
	o.Sheet = write.Table{
		Head: []string{"section", "fact", "value"}, Rows: [][]string{
			{"Site", "Domain", c.Domain}, {"Site", "Title", c.Title}, {"Site", "Description", c.Description},
		},
	}
	for _, note := range o.Caveats {
		o.Sheet.Add("Site", "Note", note)
	}
	o.Profile = &write.Profile{HasTitle: c.Title != "", Sections: c.sections()}
	if c.Icon != nil {
		o.Profile.Icon = c.Icon.Data
	}
	for _, section := range o.Profile.Sections {
		t := write.Table{Title: section.Title, Head: []string{"Fact", "Value"}, Brief: true}
		for _, fact := range section.Facts {
			t.Add(fact.Name, fact.Value)
			o.Sheet.Add(section.Title, fact.Name, fact.Value)
		}
		o.Tables = append(o.Tables, t)
	}
	return o
}
