package identity

import (
	"cmp"
	"strings"

	"github.com/nyaruka/phonenumbers"
)

const (
	dialled = `\d(?:[ ()./-]{0,3}\d){5,24}`
	// whole is a number that is long enough to have its area code.
	whole = `[+(]{0,2}\d(?:[ ().-]{0,2}\d){8,14}`
	// mostCandidates bounds the work on a page that is full of numbers.
	mostCandidates = 8 * maxFacts
)

var (
	leadingNumber       = pattern(`^\(?(?:\+ ?\(?)?` + dialled)
	internationalNumber = pattern(`\+ ?\(?` + dialled)
	listedNumbers       = pattern(`^` + whole + `(?:[,;] ?| / )(` + whole + `)`)
	date                = pattern(`^(?:\d\d?[./-]\d\d?[./-](?:19|20)\d\d|(?:19|20)\d\d[./-]\d\d?[./-]\d\d?)(?: |$)`)
	// quantity matches what follows an amount.
	quantity = pattern(`^(?:,\d\d\b| ?[\p{Sc}%円]| ?(?:EUR|USD|руб))`)
	faxNote  = pattern(`^ ?\((\pL+)\)`)
)

// phones reads numbers in national form as those of the country, and none if that is "".
func (d *document) phones(country string) (facts []Fact) {
	faxes := map[string]bool{}
	stated := d.stated("faxNumber")
	for _, f := range stated[:min(len(stated), mostCandidates)] {
		faxes[readPhone(f.Value, country)] = true
	}
	candidates := d.stated("telephone")
	for _, f := range d.fields {
		if f.has(phoneLabel) && !f.has(bank) {
			candidates = append(candidates, d.fact(f.value, f.evidence))
			// After "Tel./Fax" a second number is the fax.
			for rest := nextNumber(f.value); rest != "" && !f.has(faxLabel); rest = nextNumber(rest) {
				candidates = append(candidates, d.fact(rest, f.evidence))
			}
		} else if f.has(faxLabel) && len(faxes) < mostCandidates {
			faxes[readPhone(f.value, country)] = true
		}
	}
	// A number that is called a phone stays one, even if it takes faxes too.
	labelled := len(candidates)
	for _, a := range d.anchors {
		if number, found := a.target("tel:"); found && d.speaksForSite(a) {
			candidates = append(candidates, d.fact(normalize(strings.TrimLeft(number, "/ ")), a.href))
		}
	}
	for _, l := range d.lines {
		if !strings.Contains(l.text, "+") {
			continue
		}
		for _, at := range internationalNumber().FindAllStringIndex(l.text, maxFacts) {
			if !isDigit(lastRune(l.text[:at[0]])) && !l.followsFax(at[0]) {
				candidates = append(candidates, d.fact(head(l.text[at[0]:], longestValue), l.text[at[0]:]))
			}
		}
	}
	for i, c := range candidates[:min(len(candidates), mostCandidates)] {
		c.Value = readPhone(c.Value, country)
		if c.Value != "" && (i < labelled || !faxes[c.Value]) {
			facts = append(facts, c)
		}
	}
	return facts
}

// nextNumber returns text from its second number on, if it starts with a list of whole numbers.
func nextNumber(text string) string {
	if match := listedNumbers().FindStringSubmatchIndex(text); match != nil {
		return text[match[2]:]
	}
	return ""
}

// followsFax reports whether the last label before the offset is that of a fax.
func (l line) followsFax(offset int) (follows bool) {
	for _, m := range l.marks {
		if m.start < offset && (m.list == faxLabel || m.list == phoneLabel) {
			follows = m.list == faxLabel
		}
	}
	return follows
}

// readPhone returns the number that text starts with in E.164, or "".
func readPhone(text, country string) string {
	written := leadingNumber().FindString(text)
	rest := text[len(written):]
	if written == "" || date().MatchString(written) || quantity().MatchString(rest) {
		return ""
	}
	if note := faxNote().FindStringSubmatch(rest); note != nil && vocabulary().phrases[strings.ToLower(note[1])].list == faxLabel {
		return ""
	}
	if i := strings.LastIndexByte(written, ' '); i > 0 && strings.HasPrefix(rest, ":") {
		written = written[:i] // the hour of "9:00"
	}
	// A dash or a slash may part two numbers as well as the groups of one.
	const fewestDigits = 9
	for _, separator := range []string{" - ", " / ", ". ", " ("} {
		if first, second, found := strings.Cut(written, separator); found && len(only(first, isDigit)) >= fewestDigits &&
			(separator[1] != '-' || len(second) > 4) {
			written = first
		}
	}
	number, err := phonenumbers.Parse(written, cmp.Or(country, phonenumbers.UNKNOWN_REGION))
	if err != nil || !phonenumbers.IsValidNumber(number) {
		return ""
	}
	return phonenumbers.Format(number, phonenumbers.E164)
}
