package identity

import (
	"slices"
	"strings"
)

var (
	// germanEntry ends in the letters that the courts of Berlin, Bremen and Schleswig-Holstein add.
	germanEntry  = pattern(`\b(HR) ?([AB])[\s.:-]*(?:(?:Nr|No|Nummer)[\s.:]*)?(\d{1,3} \d{3}|\d{1,6})(?: ?(B|HB|FL|HL|KI|PI))?\b`)
	italianEntry = pattern(`(?i:R\.?E\.?A)[\s.:]*(?:(?:di )?\p{Lu}\p{Ll}+ )?(?:(?i:n|nr|no|numero)[\s.:°]+)?` +
		`(?:([A-Z]{2})[\s/-]*(?:n[.°] ?)?)?(\d{4,7})\b`)
	britishEntry = pattern(`^(?:(?:SC|NI|OC|SO|NC|LP|SL|FC) ?\d{6}|\d{7,8})\b`)
	britishPlace = pattern(`(?i)\b(?:England|Wales|Scotland|Northern Ireland|Companies House)\b`)
	// A Swiss number carries its own label, and French law puts the register after the number.
	swissEntry  = pattern(`\bCHE[ -]?(\d{3}[. ]?\d{3}[. ]?\d{3})\b`)
	frenchEntry = pattern(`\b(\d{3} ?\d{3} ?\d{3}) R\.?C\.?S\b`)
)

// registerEntry returns the number under which a field says that the company is registered. Its Value is "" if there is none.
func (d *document) registerEntry(f field) (Identifier, list) {
	switch {
	case f.has(germanRegister):
		return entryOf(germanEntry().FindStringSubmatch(f.evidence)), germanRegister
	case f.has(rea):
		return entryOf(italianEntry().FindStringSubmatch(f.evidence)), rea
	case f.has(frenchRegister):
		return readFrenchEntry(f.value)
	case f.has(britishNumber):
		return d.readBritishEntry(f.value), britishNumber
	}
	return Identifier{}, ""
}

// entryOf joins the groups of a match. Such a number has no checksum to fail.
func entryOf(match []string) Identifier {
	if match == nil {
		return Identifier{}
	}
	return Identifier{Value: only(strings.Join(match[1:], ""), isAlphanumeric), Valid: true}
}

// readFrenchEntry tells a SIRET from a SIREN by its length, since pages mix up the labels.
// After some words, such as the register's town, only a checksum can tell the number.
func readFrenchEntry(text string) (Identifier, list) {
	at := longNumber().FindStringIndex(text)
	if at == nil || at[0] > longestAside {
		return Identifier{}, ""
	}
	for _, kind := range []list{siret, siren} {
		if id, _ := schemes[string(kind)].read(text[at[0]:]); id.Valid || id.Value != "" && at[0] == 0 {
			return id, kind
		}
	}
	return Identifier{}, ""
}

// readBritishEntry asks for a sign of the country, since any country's English pages say "company number".
func (d *document) readBritishEntry(text string) Identifier {
	const length = 8
	number := only(britishEntry().FindString(text), isAlphanumeric)
	looksBritish := len(number) == length && (number[0] < '2' || !isDigit(rune(number[0])))
	if number == "" || !d.isBritish && (d.home != "" || !looksBritish) {
		return Identifier{}
	}
	return Identifier{Value: strings.Repeat("0", length-len(number)) + number, Valid: true}
}

// speaksFromBritain reports whether the page's country is Britain, or a line that gives a company number names a part of it.
func (d *document) speaksFromBritain() bool {
	return d.home == "GB" || slices.ContainsFunc(d.lines, func(l line) bool {
		return l.has(britishNumber) && britishPlace().MatchString(l.text)
	})
}

// unlabelledEntries returns the numbers that need no label before them.
func (d *document) unlabelledEntries() (ids []Identifier) {
	texts := d.stated("vatID", "taxID")
	for _, l := range d.lines {
		if strings.Contains(l.text, "CHE") || l.has(frenchRegister) {
			texts = append(texts, Fact{Value: l.text})
		}
	}
	for _, text := range texts {
		if match := swissEntry().FindStringSubmatch(text.Value); match != nil {
			digits := only(match[1], isDigit)
			ids = append(ids, Identifier{d.fact("CHE"+digits, match[0]), string(swissUID), checkSwiss(digits)})
		}
		if match := frenchEntry().FindStringSubmatch(text.Value); match != nil && checkSIREN(only(match[1], isDigit)) {
			ids = append(ids, Identifier{d.fact(only(match[1], isDigit), match[0]), string(siren), true})
		}
	}
	return ids
}
