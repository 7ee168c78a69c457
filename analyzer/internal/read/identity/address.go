package identity

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/net/html/atom"

	"github.com/unscripted-project/unscripted/analyzer/internal/read/markup"
)

const (
	britishPostcode  = `[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}\b`
	americanPostcode = `\b[A-Z]{2},? \d{5}(?:-\d{4})?\b`

	gap   = `[\s,|·•-]+`
	word  = `\p{Lu}[\pL'’-]+`
	house = `\d{1,4}(?: ?[a-zA-Z]\b)?(?:[/-]\d{1,4})?`
	town  = `(?:[A-Z]{1,2}-)?(?:\d{4} ?[A-Z]{2}|\d{4,5}),?(?: -)?\s` + word +
		`(?: (?:(?:am|an der|im|de|del|di|sur) )?` + word + `){0,2}(?: \([A-Z]{2}\))?`
)

var (
	// postcode is a cheap test for whether a line may end an address.
	postcode = pattern(`\d{5}|\d{3}-\d{4}|\d[A-Z]{2}\b|\b\d{4} \p{Lu}`)
	// street is the same for addresses that do without a postcode.
	street = pattern(`[市区町村].*\d|(?:ул|пер|наб|пл|просп)\.|улица|проспект|пр-т|шоссе|проезд`)
	// interjection is a host or a hint between the house number and the postcode.
	interjection = pattern(`(\d\pL?)[\s,]+(?:c/o [\pL .&-]{1,40}?|\([^()]{1,40}\))[\s,]+(\d{4})`)
	// year tells a date or a copyright line from a postcode of four digits.
	year           = pattern(`\s(?:19|20)\d\d \p{Lu}\p{Ll}[^\d]*$`)
	startsWithYear = pattern(`^(?:19|20)\d\d `)
	// locality is what else makes a labelled row an address.
	locality = pattern(`\pL,? \d+\pL? - \p{Lu}|\pL,? ?\d+\pL?,|\d\pL?,? \pL.*,|,.*\pL[.,]? ?\d|[市区町村].*\d`)

	// anyStreet needs no word for a street: it is a name and a house number, set off before a postcode and its town.
	anyStreet = pattern(`(?m)(?:^|[,|·•:] )((?:\p{Lu}[\pL.'’-]+(?: [\pL.'’-]+){0,3} ` + house + `|\d{1,3},? \pL[\pL .'’-]{4,40})` +
		`(?:,\s|\n| [|·•-] )` + town + `)`)

	// townFirst is a postcode and its town before the street. Only a word for a street tells that from the next fact.
	townFirst = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\b` + town + `(?:,\s|\n| [|·•-] )(?:(?i:` + anyOf("street-before") + `) [\pL .'’-]{2,40},? |` +
			`\p{Lu}[\pL .-]{1,30}(?i:` + anyOf("street-ending") + `) ?)` + house + `\b`)
	})

	addressShapes = sync.OnceValue(func() *regexp.Regexp {
		const (
			// name is that of a street, which may be a date.
			name       = `(?:(?: [\pL]|\p{Lu})[\pL .'’-]{1,40}| du \d\d? \p{Lu}\p{Ll}+(?: \d{4})?| \d\d? (?:de )?\p{Lu}\p{Ll}+,? \d{1,3})`
			box        = `(?:` + gap + `(?:BP|CS) ?\d+)?`
			japanese   = `[\p{Han}\p{Hiragana}\p{Katakana}ー ]`
			britishGap = `(?:,| [·|•])?\s`
			russian    = `[\p{Cyrillic}\d\s,.-]`
			// russianTown does without "г.", so it takes a comma to end it.
			russianTown = `[А-ЯЁ][а-яё]+(?:-[А-Яа-яЁё]+){0,2}(?: [А-ЯЁ][а-яё]+| область| обл\.| край)?,\s`
		)
		return regexp.MustCompile(strings.Join([]string{
			`(?:\b\d{1,4}(?: ?(?i:bis|ter))?,? )?\b(?i:` + anyOf("street-before") + `)` + name +
				`(?:,? (?:n\.?°? ?)?` + house + `(?:, [\pL\d. ]{1,12})?)?` + box + gap + town,
			`(?:(?:` + anyOf("street-adjective") + `) )?(?:\p{Lu}\p{Ll}+er )?(?:` + word + `(?:` + anyOf("street-ending") +
				`)|(?:(?m:^)\p{Lu}\p{Ll}+ )?` + word + `[ -](?i:` + anyOf("street-ending") + `)) ?` + house + gap + town,
			`(?:(?:Units?|Suite) \w+,?\s)?\b\d{1,5}[A-Za-z]?(?:-\d+)?,? (?:[\p{Lu}\d][\pL\d.'’]* ){1,3}(?:` + anyOf("street-after") +
				`)\b[\pL\d\s,.#'’·•-]{1,60}?(?:` + britishPostcode + `|` + americanPostcode + `)`,
			// A British house may have a name and no number.
			`(?:(?:Units?|Suite) \w+,?\s)?(?:` + word + ` ){1,3}(?:` + anyOf("street-after") + `|` + anyOf("building") +
				`)(?:` + britishGap + `(?:[\p{Lu}\d][\pL\d'’-]*|on|upon)){1,12}` + britishGap + britishPostcode,
			`(?:\b\d{6},? ` + russian + `{3,100}?|(?:(?:г|пос|с|дер)\. ?\p{Lu}|` + russianTown + `)` + russian + `{0,40}?)(?:` +
				anyOf("street-inside") + `)` + russian + `{0,40}?[ .]\d+(?:-?\p{Cyrillic})?(?:/\d+)?(?:,? \p{Ll}{1,9}\.? ?(?:No ?)?\d+)*`,
			`(?:(?:〒\s?)?\b\d{3}-\d{4}\s*|東京都|北海道|京都府|大阪府|(?:神奈川|和歌山|鹿児島|\p{Han}{2})県)` + japanese + `{1,12}[市区町村郡]` +
				japanese + `*\d+(?:(?:-|丁目|番地?|条\p{Han}?)\d+)*(?:号|番地|丁目)?(?:\s?[\pLー・]{1,20} ?\d{1,4}(?:F|階|号室))?`,
		}, "|"))
	})
)

// anyOf returns an expression for the words of a plain list.
func anyOf(name string) string {
	var words []string
	for _, word := range vocabulary().plain[name] {
		words = append(words, regexp.QuoteMeta(word))
	}
	return strings.Join(words, "|")
}

func (d *document) readAddresses() (facts []Fact, locations []location) {
	const mostLines = 3 // of an address, before its postcode
	hasFirst := false
	add := func(f Fact, after string) {
		if isPlaceholderAddress(f.Value) {
			d.hasSample = true
			return
		}
		facts = append(facts, f)
		if len(locations) < maxFacts && (len(locations) == 0 || !d.isLastResort()) {
			locations = append(locations, locate(head(f.Value, longestValue), head(after, longestLeadIn)))
		}
	}
	for _, owner := range d.owners {
		for _, value := range owner.Properties["address"] {
			if address := writeAddress(value); strings.ContainsFunc(address, isDigit) {
				add(d.markupFact(owner, "address", address), "")
			}
		}
	}
	for _, f := range d.fields {
		// A row with an unknown label ends the address too.
		if colon := strings.IndexByte(f.value, ':'); colon >= 0 {
			f.value = f.value[:max(0, strings.LastIndexByte(f.value[:colon], '\n'))]
		}
		if f.has(addressLabel) && f.isRow && !f.has(bank) && isAddress(f.value) && len(findAddresses(f.value)) == 0 {
			add(d.fact(tidyAddress(f.value), f.evidence), "")
		}
	}
	for i, l := range d.lines {
		if len(facts) > 4*maxFacts || isAboutBank(d.lines, i) || !mayEndAddress(l.text) {
			continue
		}
		// The street and the town may each be a paragraph.
		text := l.text
		for j := i - 1; j >= max(0, i-mostLines) && len(d.lines[j].text) <= longestLeadIn && !isAboutBank(d.lines, j); j-- {
			text = d.lines[j].text + "\n" + text
		}
		found := findAddresses(text)
		if len(found) == 0 && l.block != nil && l.block.DataAtom == atom.Address && isAddress(l.opening()) {
			found = []string{l.opening()}
		}
		if len(found) > 0 && !hasFirst && !isPlaceholderAddress(found[0]) {
			d.addressees, hasFirst = d.readAddressees(i, firstPart(found[0])), true
		}
		for _, address := range found {
			_, after, _ := strings.Cut(text, address)
			if isBlank(after) && i+1 < len(d.lines) {
				after = d.lines[i+1].text
			}
			add(d.fact(tidyAddress(address), address), after)
		}
	}
	return facts, locations
}

func mayEndAddress(text string) bool {
	return hasDigit(text) && (postcode().MatchString(text) || street().MatchString(text))
}

// findAddresses returns what has the shape of a street, a house number and a postcode.
func findAddresses(text string) (found []string) {
	if !mayEndAddress(text) {
		return nil
	}
	text = interjection().ReplaceAllString(text, "$1, $2")
	shapes := addressShapes().FindAllString(text, maxFacts)
	if match := anyStreet().FindStringSubmatch(text); shapes == nil && match != nil && isStreet(match[1]) {
		shapes = match[1:]
	}
	if shapes == nil {
		shapes = slices.DeleteFunc(townFirst().FindAllString(text, maxFacts), startsWithYear().MatchString)
	}
	for _, address := range shapes {
		address = withoutCompany(address)
		// A label after the town passes for a word of its name.
		labels := findLabels(address)
		if n := len(labels); n > 0 && !strings.ContainsAny(address[labels[n-1][0].start:], "0123456789)") {
			address = address[:labels[n-1][0].start]
		}
		// Without a house number it may be a sentence with "place" or "via", and a year.
		if len(numbersIn(address)) > 1 || street().MatchString(address) {
			found = append(found, address)
		}
	}
	return found
}

// withoutCompany drops the end of a company's name, which passes for the first words of a building's.
func withoutCompany(address string) string {
	for _, m := range findMarks(address) {
		if m.list == formAfter && m.language == "en" && !strings.ContainsAny(address[:m.start], ",\n0123456789") {
			return strings.TrimLeft(address[m.end:], " ,.\n")
		}
	}
	return address
}

// isStreet rules out what else has a word, a number and a longer number: a register's entry, a date.
func isStreet(address string) bool {
	groups := findLabels(address[:strings.IndexFunc(address, isDigit)])
	return len(groups) == 0 && !year().MatchString(address)
}

// isAddress judges text that a label or an element calls an address, of any country.
func isAddress(text string) bool {
	const mostWords = 20
	isPlain := strings.ContainsFunc(text, unicode.IsLetter) && !strings.ContainsAny(text, "@:©+") && len(strings.Fields(text)) <= mostWords
	return isPlain && (postcode().MatchString(text) || locality().MatchString(text))
}

func tidyAddress(text string) string {
	parts := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("\n|·•", r) })
	for i := range parts {
		parts[i] = strings.Trim(parts[i], " ,;.-")
	}
	return strings.Join(slices.DeleteFunc(parts, isBlank), ", ")
}

func writeAddress(value markup.Value) string {
	if value.Item == nil {
		return value.Text
	}
	text := value.Item.Text
	if text("streetAddress") == "" {
		return ""
	}
	return tidyAddress(strings.Join([]string{
		text("streetAddress"), text("postalCode") + " " + text("addressLocality"), text("addressRegion"), text("addressCountry"),
	}, "\n"))
}

// isSameAddress goes by the numbers, which stay however the words are shortened and ordered. One may lack a postcode or a floor.
func isSameAddress(a, b string) bool {
	fewer, more := numbersIn(normalize(a)), numbersIn(normalize(b))
	if len(fewer) > len(more) {
		fewer, more = more, fewer
	}
	if len(fewer) == 1 && len(more) > 1 {
		return false
	}
	for _, number := range fewer {
		i := slices.Index(more, number)
		if i < 0 {
			return false
		}
		more = slices.Delete(more, i, i+1)
	}
	return true
}

func numbersIn(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !isDigit(r) })
}
