package report

import "github.com/unscripted-project/unscripted/analyzer/message"

var identifierNames = map[string]message.Message{
	"vat":                 message.New("page.id-vat", "VAT number"),
	"inn":                 message.New("page.id-inn", "INN"),
	"kpp":                 message.New("page.id-kpp", "KPP"),
	"ogrn":                message.New("page.id-ogrn", "OGRN"),
	"unp":                 message.New("page.id-unp", "UNP"),
	"jp_corporate_number": message.New("page.id-jp", "Corporate number"),
	"gb_company_number":   message.New("page.id-gb", "UK company number"),
	"handelsregister":     message.New("page.id-handelsregister", "Handelsregister"),
	"siren":               message.New("page.id-siren", "SIREN"),
	"siret":               message.New("page.id-siret", "SIRET"),
	"kvk":                 message.New("page.id-kvk", "KvK number"),
	"rea":                 message.New("page.id-rea", "REA number"),
	"ch_uid":              message.New("page.id-ch", "Swiss UID"),
	"ico":                 message.New("page.id-ico", "IČO"),
}

// A labelledFact is a part of an identity as people read it.
type labelledFact struct {
	name, value message.Message
	source      string
}

func (who Identity) labelledFacts() (all []labelledFact) {
	add := func(name message.Message, facts []Fact) {
		for _, fact := range facts {
			all = append(all, labelledFact{name, message.Verbatim(fact.Value), fact.Source})
		}
	}
	add(message.New("page.who-name", "Name"), who.Names)
	add(message.New("page.who-address", "Address"), who.Addresses)
	add(message.New("page.who-email", "E-mail"), who.Emails)
	add(message.New("page.who-phone", "Phone"), who.Phones)
	add(message.New("page.who-profile", "Profile"), who.Profiles)
	for _, id := range who.Identifiers {
		value := message.Verbatim(id.Value)
		if !id.Valid {
			value = message.New("page.bad-checksum", "{value} (fails its checksum)").Text("value", id.Value)
		}
		all = append(all, labelledFact{nameIn(identifierNames, id.Kind), value, id.Source})
	}
	return all
}
