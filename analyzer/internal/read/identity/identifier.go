package identity

import (
	"slices"
	"strings"
	"unicode"

	"github.com/unscripted-project/unscripted/analyzer/internal/read/topic"
)

// vatPrefix finds a VAT number that names its country.
var vatPrefix = pattern(`\b(?i:IT|DE|FR|ES|NL|GB|AT|BE)[ :.-]{0,3}(?:[A-Z]{1,2}[ -]?)?\d`)

// longNumber finds the start of a number that is not that of a law's section.
var longNumber = pattern(`\b\d{3}`)

const longestAside = 120 // bytes

// taxNumbers has the countries whose tax number is no VAT number.
var taxNumbers = map[string]list{"RU": inn, "JP": corporateNumber}

// identifiers returns the company's numbers, and those that may be its bank's.
func (d *document) identifiers() (own, doubtful []Identifier) {
	ids := &own
	add := func(id Identifier, kind list, evidence string) {
		if id.Value != "" {
			*ids = append(*ids, Identifier{d.fact(id.Value, evidence), string(kind), id.Valid})
		}
	}
	for _, f := range d.stated("vatID") {
		add(d.readVAT(f.Value, ""), vat, f.Evidence)
	}
	// A taxID may be any country's number of any kind, so it takes the page's country or a checksum to tell which.
	for _, f := range d.stated("taxID") {
		if kind, found := taxNumbers[d.home]; found {
			id, _ := schemes[string(kind)].read(f.Value)
			add(id, kind, f.Evidence)
		} else if id := d.readVAT(f.Value, ""); id.Valid {
			add(id, vat, f.Evidence)
		}
	}
	for _, f := range d.fields {
		if d.Topic == topic.About && !f.inFrame && hasListedWords("relative", f.leadIn) {
			continue
		}
		// Only Russian and Belarusian pages give their bank's registration.
		ids = &own
		entry, register := d.registerEntry(f)
		add(entry, register, f.evidence)
		// No page gives its bank's VAT number.
		if f.holder == ofBank && !f.has(vat) || !strings.ContainsFunc(f.value, isDigit) {
			continue
		}
		if f.holder == ofEither {
			ids = &doubtful
		}
		if f.has(vat) {
			add(d.labelledVAT(f), vat, f.evidence)
		}
		if f.has(invoiceNumber) || f.has(corporateNumber) {
			add(readInvoiceNumber(f.value), corporateNumber, f.evidence)
		}
		rest := f.value
		for _, label := range f.labels {
			if s, found := schemes[string(label.list)]; found {
				// "INN/KPP 1/2" gives each label its number in turn.
				var id Identifier
				id, rest = s.read(strings.TrimLeft(rest, " \n/,;\\"))
				add(id, label.list, f.evidence)
			}
		}
	}
	return append(own, d.unlabelledEntries()...), doubtful
}

// readInvoiceNumber returns the corporate number in a Japanese invoice registration number.
// A sole trader has none, and gets a number with an 8 after the check digit.
func readInvoiceNumber(text string) Identifier {
	digits, found := strings.CutPrefix(text, "T")
	if id, _ := schemes[string(corporateNumber)].read(strings.TrimLeft(digits, " -")); found && id.Valid && id.Value[1] != '8' {
		return id
	}
	return Identifier{}
}

// labelledVAT reads a field's VAT number. After an aside, such as a register's town, only a checksum can tell it.
func (d *document) labelledVAT(f field) Identifier {
	language := f.labels[slices.IndexFunc(f.labels, func(m meaning) bool { return m.list == vat })].language
	id := d.readVAT(f.value, language)
	if at := longNumber().FindStringIndex(f.value); id.Value == "" && f.has(aside) && at != nil && at[0] <= longestAside {
		if later := d.readVAT(f.value[at[0]:], language); later.Valid {
			return later
		}
	}
	return id
}

// readVAT reads the number after a label. One that names its country may follow some words later, as after a law's title.
func (d *document) readVAT(text, language string) (id Identifier) {
	read := func(country, text string) Identifier {
		id, _ := schemes[country].read(text)
		if id.Value != "" {
			id.Value = country + id.Value
		}
		return id
	}
	for _, at := range vatPrefix().FindAllStringIndex(text, maxFacts) {
		// Further on, "de" and "es" are words.
		prefix := text[at[0] : at[0]+2]
		if country := strings.ToUpper(prefix); at[0] == 0 || at[0] <= longestAside && prefix == country {
			id = read(country, strings.TrimLeft(text[at[0]+2:], " :.-"))
			if id.Value != "" {
				return id
			}
		}
	}
	// Austria and Belgium share their labels with larger neighbours.
	if d.home == "AT" || d.home == "BE" {
		return read(d.home, text)
	}
	if d.home == "CH" || swissEntry().MatchString(text) {
		return Identifier{}
	}
	if country := vocabulary().countries[language]; slices.Contains(vatCountries, country) {
		return read(country, text)
	}
	if slices.Contains(vatCountries, d.home) {
		return read(d.home, text)
	}
	// Where nothing tells the country, only a checksum can.
	for _, country := range []string{"GB", "IT"} {
		id = read(country, text)
		if id.Valid {
			return id
		}
	}
	return Identifier{}
}

// read takes as many groups of characters from the start of text as make a number: a valid one, or else the shortest.
func (s scheme) read(text string) (id Identifier, rest string) {
	const longest = 15
	rest = text
	for number := ""; len(number) < longest; text = text[1:] {
		after := strings.TrimLeftFunc(text, func(r rune) bool { return r < unicode.MaxASCII && isAlphanumeric(r) })
		if len(after) == len(text) {
			break
		}
		number, text = number+strings.ToUpper(text[:len(text)-len(after)]), after
		if s.shape().MatchString(number) {
			if valid := s.check(number); valid || id.Value == "" {
				id.Value, id.Valid, rest = number, valid, text
			}
		}
		if id.Valid || text == "" || !strings.ContainsRune(" .-", rune(text[0])) {
			break
		}
	}
	return id, rest
}
