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

// cardWords makes a card's facts for one reader.
type cardWords struct{ message.Printer }

func (words cardWords) fact(name message.Message, value string) write.Fact {
	return write.Fact{Name: words.Say(name), Value: value}
}

func (words cardWords) unknown(name message.Message, reason string) write.Fact {
	value := message.New("card.unknown", "unknown")
	if reason != "" {
		value = message.New("card.unknown-because", "unknown: {reason}").Text("reason", words.Of(reason))
	}
	return write.Fact{Name: words.Say(name), Value: words.Say(value), Tone: write.Info}
}

func (words cardWords) yesOrNo(name message.Message, yes bool) write.Fact {
	fact := words.fact(name, words.Say(yesOrNo(yes)))
	if !yes {
		fact.Tone = write.Critical
	}
	return fact
}

func yesOrNo(yes bool) message.Message {
	if yes {
		return message.New("card.yes", "yes")
	}
	return message.New("card.no", "no")
}

func day(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.Format(time.DateOnly)
}

// whyUnreached returns the reason if it is ours, and so says nothing of the site.
func (c *Card) whyUnreached() message.Message {
	switch {
	case c.Reachable:
	case c.Incomplete:
		return message.New("card.ended-early", "the check ended early")
	case c.Outcome == AddressRefused || c.Outcome == Disallowed:
		return message.New("card.not-asked", "it was not asked")
	}
	return message.Message{}
}

func (c *Card) siteFacts(words cardWords) []write.Fact {
	reachable, icon := message.New("card.reachable", "Reachable"), message.New("card.icon", "Icon")
	facts := []write.Fact{words.yesOrNo(reachable, c.Reachable)}
	if reason := c.whyUnreached(); !reason.IsZero() {
		facts[0] = words.unknown(reachable, words.Say(reason))
	}
	if c.FinalURL != c.URL {
		facts = append(facts, words.fact(message.New("card.home-page", "Home page"), c.FinalURL))
	}
	if c.HTTPS != nil {
		facts = append(facts, words.yesOrNo(message.Verbatim("HTTPS"), *c.HTTPS))
	}
	facts = append(facts, c.certificateFacts(words)...)
	if c.Icon == nil {
		return append(facts, words.unknown(icon, c.Unknown.Icon))
	}
	return append(facts, words.fact(icon, cmp.Or(c.short(c.Icon.URL), words.Say(message.New("card.in-page", "in the page")))))
}

func (c *Card) certificateFacts(words cardWords) []write.Fact {
	name, cert := message.New("card.certificate", "Certificate"), c.Certificate
	if cert == nil {
		return []write.Fact{words.unknown(name, c.Unknown.Certificate)}
	}
	verdict := words.fact(name, words.Say(message.New("card.valid", "valid for {host}").Text("host", cert.Host)))
	if !cert.Valid {
		verdict.Value = words.Say(message.New("card.not-valid", "not valid: {problem}").Text("problem", words.Of(cert.Problem)))
		verdict.Tone = write.Critical
	}
	period := message.New("card.period", "{from} to {to}").Text("from", day(cert.NotBefore)).Text("to", day(cert.NotAfter))
	return []write.Fact{
		verdict,
		words.fact(message.New("card.issued-by", "Issued by"), cert.Issuer),
		words.fact(message.New("card.issued-to", "Issued to"), cert.Organization),
		words.fact(message.New("card.dates", "Dates"), words.Say(period)),
	}
}

func (c *Card) domainFacts(words cardWords) []write.Fact {
	if u := c.Unknown; u.Reviews != "" && u.Reviews == u.Registration && u.Reviews == u.Addresses && u.Reviews == u.FirstArchived {
		return []write.Fact{words.unknown(message.New("card.lookups", "Lookups"), u.Reviews)}
	}
	addresses := words.unknown(message.New("card.addresses", "Addresses"), c.Unknown.Addresses)
	archived := words.unknown(message.New("card.first-archived", "First archived"), c.Unknown.FirstArchived)
	reviews := words.unknown(message.New("card.reviews", "Reviews"), c.Unknown.Reviews)
	if len(c.Addresses) > 0 {
		addresses.Value, addresses.Tone = words.Say(firstOf(c.Addresses, 8)), ""
	}
	if c.FirstArchived != nil {
		archived.Value, archived.Tone = strconv.Itoa(*c.FirstArchived), ""
	}
	if r := c.Reviews; r != nil {
		reviews.Value, reviews.Tone, reviews.Link = r.URL+" ("+words.Of(r.Note)+")", "", r.URL
	}
	return append(c.registrationFacts(words), addresses, archived, reviews)
}

func (c *Card) registrationFacts(words cardWords) []write.Fact {
	name, r := message.New("card.registration", "Registration"), c.Registration
	if r == nil {
		return []write.Fact{words.unknown(name, c.Unknown.Registration)}
	}
	source := message.New("card.registered-from", "{domain}, from {source}").Text("domain", r.Domain).
		Text("source", strings.ToUpper(r.Source))
	withheld := words.Say(message.New("card.withheld", "not published by the registry"))
	return []write.Fact{
		words.fact(name, words.Say(source)),
		words.fact(message.New("card.registrant", "Registrant"), cmp.Or(r.Registrant, withheld)),
		words.fact(message.New("card.registrant-inn", "Registrant's INN"), r.TaxpayerID),
		words.fact(message.New("card.registrar", "Registrar"), r.Registrar),
		words.fact(message.New("card.registered", "Registered"), day(r.Created)),
		words.fact(message.New("card.expires", "Expires"), day(r.Expires)),
		words.fact(message.New("card.status", "Status"), words.Say(firstOf(r.Statuses, 8))),
		words.fact(message.New("card.name-servers", "Name servers"), words.Say(firstOf(r.NameServers, 8))),
	}
}

func (c *Card) companyFacts(words cardWords) (facts []write.Fact) {
	for _, fact := range c.Identity.labelledFacts() {
		value := message.New("card.found-on", "{value} · on {page}").Part("value", fact.value).Text("page", c.short(fact.source))
		facts = append(facts, write.Fact{Name: words.Say(fact.name), Value: words.Say(value)})
	}
	details := message.New("card.details", "Details")
	if c.Unknown.Identity != "" {
		return append(facts, words.unknown(details, c.Unknown.Identity))
	}
	if len(facts) == 0 {
		none := words.Say(message.New("card.no-details", "none found on the pages that were read"))
		return []write.Fact{{Name: words.Say(details), Value: none, Tone: write.Info}}
	}
	return facts
}

func (c *Card) sections(words cardWords) []write.Section {
	sections := []write.Section{
		{Title: words.Say(message.New("card.company", "Company")), Facts: c.companyFacts(words)},
		{Title: words.Say(message.New("card.site", "Site")), Facts: c.siteFacts(words)},
		{Title: words.Say(message.New("card.domain", "Domain")), Facts: c.domainFacts(words)},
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
	o := c.begin(words, words.Say(message.New("card.name", "Trust card")), "", "")
	if c.Outcome != Analyzed {
		why := message.New("card.outcome", "{title}. {reason}").Text("title", o.Headline).Text("reason", o.Meaning)
		o.Caveats = slices.Insert(o.Caveats, 0, words.Say(why))
	}
	if !c.KeptFrom.IsZero() {
		kept := message.New("card.kept", "The title and company details are those of {day}.").Text("day", day(c.KeptFrom))
		o.Caveats = append(o.Caveats, words.Say(kept))
	}
	if c.HTTPS != nil && !*c.HTTPS {
		o.Tone = cmp.Or(o.Tone, write.Warning)
	}
	o.Subject, o.Headline, o.Meaning = c.name(), cmp.Or(c.Title, c.name()), c.Description
	o.Profile = &write.Profile{HasTitle: c.Title != "", Sections: c.sections(cardWords{words})}
	if c.Icon != nil {
		o.Profile.Icon = c.Icon.Data
	}
	for _, section := range o.Profile.Sections {
		t := write.Table{Title: section.Title,
			Head: []string{words.Say(message.New("card.fact", "Fact")), words.Say(message.New("card.value", "Value"))}, Brief: true}
		for _, fact := range section.Facts {
			t.Add(fact.Name, fact.Value)
		}
		o.Tables = append(o.Tables, t)
	}
	o.Sheet = c.sheet(o.Profile.Sections, o.Caveats)
	return o
}

// sheet names sections and facts in English for every reader, since a program picks rows by them.
func (c *Card) sheet(shown []write.Section, notes []string) write.Table {
	t := write.Table{Head: []string{"section", "fact", "value"}}
	t.Add("Site", "Domain", c.Domain)
	t.Add("Site", "Title", c.Title)
	t.Add("Site", "Description", c.Description)
	for _, note := range notes {
		t.Add("Site", "Note", note)
	}
	for i, section := range c.sections(cardWords{}) {
		for j, fact := range section.Facts {
			t.Add(section.Title, fact.Name, shown[i].Facts[j].Value)
		}
	}
	return t
}
