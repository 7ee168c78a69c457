package identity

import (
	"cmp"
	"strings"

	"github.com/nyaruka/phonenumbers"

	"github.com/unscripted-project/unscripted/analyzer/internal/read/topic"
)

const (
	dialled = `\d(?:[ ()./-]{0,3}\d){5,24}`
	// whole is a number that is long enough to have its area code.
	whole      = `[+(]{0,2}\d(?:[ ().-]{0,2}\d){8,14}`
	phoneIcons = "📞☎📱✆"
	// mostCandidates bounds the work on a page that is full of numbers.
	mostCandidates = 8 * maxFacts
)

var (
	leadingNumber       = pattern(`^\(?(?:\+ ?\(?)?` + dialled)
	internationalNumber = pattern(`\+ ?\(?` + dialled)
	bareNumber          = pattern(`(?m)(?:^|[|·•] )[^\pL\d\n]{0,3}?` +
		`((?:\(?0\d{1,4}\)?|\(\d{3}\)|[36-9]\d\d?)(?:[ ./-]{1,3}\d{2,8}){1,7})(?:$| [|·•])`)
	listedNumbers = pattern(`^` + whole + `(?:[,;] ?| [/|] )(` + whole + `)`)
	date          = pattern(`^(?:\d\d?[./-]\d\d?[./-](?:19|20)\d\d|(?:19|20)\d\d[./-]\d\d?[./-]\d\d?)(?: |$)`)
	// afterIcon is a number that a picture of a telephone labels.
	afterIcon = pattern(`[` + phoneIcons + `]\s*([+(]{0,2}` + dialled + `)`)
	// quantity matches what follows an amount.
	quantity = pattern(`^(?:,\d\d\b| ?[\p{Sc}%円]| ?(?:EUR|USD|руб))`)
	faxNote  = pattern(`^ ?\((\pL+)\)`)
)

// phones reads numbers in national form as those of the country, and none if that is "".
func (d *document) phones(country string) (facts []Fact, wrong []WrongLink) {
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
	linked, wrong := d.linkedPhones(country)
	candidates = append(candidates, linked...)
	for _, l := range d.lines {
		if strings.ContainsAny(l.text, phoneIcons) {
			for _, match := range afterIcon().FindAllStringSubmatch(l.text, maxFacts) {
				candidates = append(candidates, d.fact(match[1], match[0]))
			}
		}
		if !strings.Contains(l.text, "+") {
			continue
		}
		for _, at := range internationalNumber().FindAllStringIndex(l.text, maxFacts) {
			if !isDigit(lastRune(l.text[:at[0]])) && !l.followsFax(at[0]) {
				candidates = append(candidates, d.fact(head(l.text[at[0]:], longestValue), l.text[at[0]:]))
			}
		}
	}
	if len(candidates) == 0 {
		candidates = append(d.bareNumbers(), d.chatPhones()...)
	}
	for i, c := range candidates[:min(len(candidates), mostCandidates)] {
		c.Value = readPhone(c.Value, country)
		if c.Value != "" && (i < labelled || !faxes[c.Value]) {
			facts = append(facts, c)
		}
	}
	return facts, wrong
}

// bareNumbers returns the first number that stands by itself on a contact page, or beside an address or an e-mail.
// An icon is its label there.
func (d *document) bareNumbers() []Fact {
	for i, l := range d.lines {
		at := bareNumber().FindStringSubmatchIndex(l.text)
		if at == nil {
			continue
		}
		before, after := l.text[:at[2]], l.text[at[3]:]
		if i > 0 {
			before = d.lines[i-1].text + "\n" + before
		}
		if i+1 < len(d.lines) {
			after += "\n" + d.lines[i+1].text
		}
		isInContacts := d.Topic == topic.Contact || strings.Contains(before+after, "@") || townCode().MatchString(before)
		if isInContacts && !endsInLabel(before) {
			return []Fact{d.fact(l.text[at[2]:], l.text)}
		}
	}
	return nil
}

// endsInLabel reports whether the last part of text announces a value.
func endsInLabel(text string) bool {
	text = strings.TrimSpace(text)
	last := text[strings.LastIndexByte(text, '\n')+1:]
	return strings.HasSuffix(last, ":") || !hasDigit(last) && !strings.Contains(last, "@") && len(findLabels(last)) > 0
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
	if err != nil || !phonenumbers.IsValidNumber(number) || isPlaceholderPhone(phonenumbers.GetNationalSignificantNumber(number)) {
		return ""
	}
	return phonenumbers.Format(number, phonenumbers.E164)
}
