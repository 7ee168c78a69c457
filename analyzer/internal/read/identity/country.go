package identity

import (
	"cmp"
	"slices"
	"strings"

	"github.com/nyaruka/phonenumbers"
)

var (
	// borrowedDomains are countries' domains that are mostly used elsewhere, for how they read.
	borrowedDomains = strings.Fields("AC AI AM CC CO FM GG IM IO LA LY ME NU SH SO TO TV WS")
	// postalLetters stand before a postcode.
	postalLetters   = map[string]string{"A": "AT", "AT": "AT", "B": "BE", "CH": "CH", "D": "DE", "F": "FR", "FL": "LI", "I": "IT", "L": "LU"}
	britishAddress  = pattern(britishPostcode)
	americanAddress = pattern(americanPostcode)
	britishPhone    = pattern(`\b0[17]\d{3} \d{3} ?\d{3}\b`)
	americanPhone   = pattern(`\([2-9]\d\d\) [2-9]\d\d-\d{4}\b`)
	// townCode matches a postcode before its town, with the letters of its country if it has them.
	townCode = pattern(`(?:^|\s)(?:([A-Z]{1,2})-)?(\d{4,5}),?\s\p{Lu}\pL`)
	// vatCountry matches the start of any European VAT number, even one of no known scheme.
	vatCountry = pattern(`^([A-Z]{2})[ -]?[UE]?[ -]?\d[\d .]{5}`)
)

// A location is what an address tells of its country.
type location struct {
	// country is "" if the address names none, and digits 0 if it has no postcode before its town.
	country string
	digits  int
}

func (l location) rulesOut(country string) bool {
	if l.country != "" {
		return l.country != country
	}
	return l.digits == 4 && isListed("five-digits", country) || l.digits == 5 && isListed("four-digits", country)
}

// clues are what a page tells of its country.
type clues struct {
	locations []location
	// taxed and dialled have the countries of VAT numbers and of phones in international form.
	taxed, dialled []string
	// named has the countries of places that stand outside any address.
	named []string
	// spoken is the country that the language of the labels suggests. Editors write lang="en" on pages in any language.
	spoken string
}

func (d *document) readClues(locations []location) clues {
	c := clues{locations: locations, spoken: d.countryOfLabels()}
	for _, f := range d.stated("vatID") {
		c.taxed = append(c.taxed, countryOfVAT(f.Value))
	}
	for _, f := range d.fields {
		if !f.has(vat) || len(c.taxed) >= maxFacts {
			continue
		}
		if country := cmp.Or(countryOfVAT(f.value), head(d.labelledVAT(f).Value, 2)); country != "" {
			c.taxed = append(c.taxed, country)
		}
	}
	international, _ := d.phones("")
	for _, phone := range international {
		if number, err := phonenumbers.Parse(phone.Value, phonenumbers.UNKNOWN_REGION); err == nil {
			c.dialled = append(c.dialled, phonenumbers.GetRegionCodeForCountryCode(int(number.GetCountryCode())))
		}
	}
	for _, l := range d.lines {
		if country := countryOfPlace(l.text); country != "" && !l.inFrame && !slices.Contains(c.named, country) {
			c.named = append(c.named, country)
		}
	}
	return c
}

// countryOfLabels returns the country of the language that most labels are in, or "".
func (d *document) countryOfLabels() string {
	const fewest = 3
	counts, total := map[string]int{}, 0
	for _, l := range d.lines {
		for _, m := range l.marks {
			if !m.list.isFiller() && !m.list.isForm() && !isListed("international", fold(l.text[m.start:m.end])) {
				counts[m.language]++
				total++
			}
		}
	}
	for language, count := range counts {
		if count >= fewest && count*2 > total {
			return vocabulary().countries[language]
		}
	}
	return ""
}

// countryOfNotation tells English-speaking countries apart by how they group a phone number. It returns "" for other ways.
func (d *document) countryOfNotation() string {
	for _, l := range d.lines {
		switch {
		case britishPhone().MatchString(l.text):
			return "GB"
		case americanPhone().MatchString(l.text):
			return "US"
		}
	}
	return ""
}

// fill takes from another page of the site each kind of clue that c lacks.
func (c *clues) fill(other clues) {
	if len(c.locations) == 0 {
		c.locations = other.locations
	}
	c.spoken = cmp.Or(c.spoken, other.spoken)
	if len(c.taxed) == 0 {
		c.taxed = other.taxed
	}
	if len(c.dialled) == 0 {
		c.dialled = other.dialled
	}
}

// country returns the ISO code of the country that the page speaks from, or "". The surest sign comes first.
// Addresses in two countries rule each other out.
func (d *document) country(c clues) string {
	fits := func(country string) bool {
		return phonenumbers.GetCountryCodeForRegion(country) != 0 && !slices.ContainsFunc(c.locations, func(l location) bool {
			return l.rulesOut(country)
		})
	}
	var signs []string
	for _, f := range d.stated("addressCountry") {
		signs = append(signs, cmp.Or(countryOfPlace(f.Value), strings.ToUpper(f.Value)))
	}
	for _, l := range c.locations {
		signs = append(signs, l.country)
	}
	if ending := strings.ToUpper(d.site[strings.LastIndexByte(d.site, '.')+1:]); !slices.Contains(borrowedDomains, ending) {
		signs = append(signs, cmp.Or(map[string]string{"UK": "GB", "XN--P1AI": "RU"}[ending], ending))
	}
	signs = append(signs, c.taxed...)
	if i := slices.IndexFunc(signs, fits); i >= 0 {
		return signs[i]
	}

	// A language is spoken in many countries, and a theme sets its region, so any hint of another country outweighs it.
	language, region, _ := strings.Cut(strings.ReplaceAll(d.language, "_", "-"), "-")
	guess := cmp.Or(strings.ToUpper(region), vocabulary().countries[strings.ToLower(language)], c.spoken)
	if strings.EqualFold(language, "en") {
		guess = cmp.Or(c.spoken, guess, d.countryOfNotation())
	}
	hints := c.dialled
	if len(hints) == 0 && len(c.locations) == 0 {
		hints = c.named
	}
	switch {
	case fits(guess) && (len(hints) == 0 || slices.Contains(hints, guess)):
		return guess
	case !fits(guess) && len(slices.Compact(slices.Clone(c.dialled))) == 1 && fits(c.dialled[0]):
		return c.dialled[0]
	}
	return ""
}

func countryOfVAT(text string) string {
	if match := vatCountry().FindStringSubmatch(text); match != nil {
		return match[1]
	}
	return ""
}

// locate reads an address, and the text after it, which may start with its country.
func locate(address, after string) (l location) {
	var letters string
	if codes := townCode().FindAllStringSubmatch(address, -1); codes != nil {
		last := codes[len(codes)-1]
		letters, l.digits = last[1], len(last[2])
	}
	after = strings.TrimLeft(after, " \n,|·•(-")
	if end := strings.IndexAny(after, "\n,|·•)."); end >= 0 {
		after = after[:end]
	}
	switch {
	case strings.Contains(address, "〒"):
		l.country = "JP"
	case britishAddress().MatchString(address):
		l.country = "GB"
	case americanAddress().MatchString(address):
		l.country = "US"
	default:
		l.country = cmp.Or(vocabulary().places[fold(after)], countryOfPlace(address), postalLetters[letters])
	}
	return l
}

// countryOfPlace returns the country of the last place that stands by itself in text, unlike one in a sentence or a street's name.
func countryOfPlace(text string) (country string) {
	previous := ""
	for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return isDigit(r) || strings.ContainsRune("\n,.:|·•()", r) }) {
		if !isListed("street-before", previous+".") {
			country = cmp.Or(vocabulary().places[fold(head(part, longestLeadIn))], country)
		}
		previous = strings.TrimSpace(part)
	}
	return country
}
