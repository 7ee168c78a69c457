package identity

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

const (
	britishPostcode  = `[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}\b`
	americanPostcode = `\b[A-Z]{2},? \d{5}(?:-\d{4})?\b`
	// otherPostcode is a Canadian or an Australian one.
	otherPostcode = `\b[A-Z]\d[A-Z] \d[A-Z]\d\b|\b(?:NSW|VIC|QLD|WA|SA|TAS|ACT|NT),? \d{4}\b`

	gap = `[\s,|·•-]+`
	// separator is a gap that no sentence has between two words.
	separator = `(?:,\s|\n| [|·•-] )`
	word      = `\p{Lu}[\pL'’-]+`
	house     = `\d{1,4}(?: ?[a-zA-Z]\b)?(?:[/-]\d{1,4}|/[a-zA-Z]\b)?`
	// numberSign may stand before a house number. Normalised, "nº" is "no".
	numberSign = `(?:(?i:n\.?[o°]?\.?|núm\.|#) ?)?`
	townName   = word + `(?: (?:(?:am|an der|im|de|del|de la|di|sur) )?` + word + `){0,2}(?: \([A-Z]{2}\))?`
	town       = `(?:[A-Z]{1,2}-)?(?:\d{4} ?[A-Z]{2}|\d{4,5}),?(?: -)?\s` + townName
)

var (
	// postcode is a cheap test for whether a line may end an address.
	postcode = pattern(`(?:^|\D)\d{5,7}(?:\D|$)|\d{3}-\d{4}|\d[A-Z]{2}\b|\b\d{4} \p{Lu}|` + otherPostcode)
	// street is the same for Japanese and Russian addresses, which do without a postcode.
	street = pattern(`[市区町村].*\d|(?:ул|пер|наб|пл|просп|пр)\.|(?i:улица|проспект|аллея)|пр-к?т|шоссе|проезд|переулок|бульвар|б-р`)
	// interjection is a host or a hint between the house number and the postcode.
	interjection = pattern(`(\d\pL?)[\s,]+(?:c/o [\pL .&-]{1,40}?|\([^()]{1,40}\))[\s,]+(\d{4})`)
	// year tells a date or a copyright line from a postcode of four digits.
	year           = pattern(`\s(?:19|20)\d\d \p{Lu}\p{Ll}[^\d]*$`)
	startsWithYear = pattern(`^(?:19|20)\d\d `)

	// anyStreet needs no word for a street: it is a name and a house number, set off before a postcode and its town.
	anyStreet = pattern(`(?m)(?:^|[,|·•:] )((?:\p{Lu}[\pL.'’-]+(?: [\pL.'’-]+){0,4},? ` + house +
		`|\d{1,3},? \pL[\pL .'’-]{4,40})` + separator + town + `)`)

	// townFirst is a postcode and its town before the street. Only a word for a street tells that from the next fact.
	townFirst = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\b` + town + separator + `(?:(?i:` + anyOf("street-before") + `) [\pL .'’-]{2,40},? |` +
			`\p{Lu}[\pL .-]{1,30}(?i:` + anyOf("street-ending") + `) ?)` + house + `\b`)
	})

	// withoutPostcode is a street, a house number and a town. It must be all of a line or of a part of one.
	withoutPostcode = sync.OnceValue(func() *regexp.Regexp {
		const name = `(?: \pL[\pL.'’-]*){1,5}`
		kind := anyOf("street-before")
		street := `(?:(?:` + kind + `)` + name + `,? ` + numberSign + house + `|\d{1,4},? (?i:` + kind + `)` + name + `)`
		place := townName + `(?:,? \d{5})?(?:, ` + townName + `){0,2}`
		return regexp.MustCompile(`(?m)(?:^[^\pL\d\n]{0,3}|[|·•:] )(` + street + separator + place + `)(?:\.?$| [|·•-] )`)
	})

	// leadingStreet is a street and a house number, which is an address if a label says so.
	leadingStreet = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?i:` + anyOf("street-before") + `)(?: \pL[\pL.'’-]*){1,5},? ` + numberSign + house)
	})

	addressShapes = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(strings.Join(slices.Concat(continentalShapes(), englishShapes(), russianShapes(), japaneseShapes()), "|"))
	})
)

func continentalShapes() []string {
	const (
		// name is that of a street, which may be a date or a count.
		name = `(?:(?: \pL|\b\p{Lu})[\pL .'’-]{1,40}| d(?:u|es) \d\d? \pL+(?: \d{4})?| \d\d? (?:de )?\p{Lu}\p{Ll}+,? \d{1,3})`
		box  = `(?:` + gap + `(?:BP|CS) ?\d+)?`
	)
	return []string{
		`(?:\b\d{1,4}(?: ?(?i:bis|ter))?,? )?\b(?i:` + anyOf("street-before") + `)` + name +
			`(?:,? (?:` + numberSign + house + `|s/n|snc)(?:, [\pL\d. ]{1,12})?)?` + box + gap + town,
		`(?:(?:` + anyOf("street-adjective") + `) )?(?:\p{Lu}\p{Ll}+er )?(?:` + word + `(?:` + anyOf("street-ending") +
			`)|(?:(?m:^)\p{Lu}\p{Ll}+ )?` + word + `[ -](?i:` + anyOf("street-ending") + `)) ?` + house + gap + town,
	}
}

func englishShapes() []string {
	const (
		unit    = `(?:(?:Units?|Suite) \w+,?\s)?`
		between = `(?:,| [·|•])?\s`
	)
	return []string{
		unit + `\b\d{1,5}[A-Za-z]?(?:-\d+)?,? (?:[\p{Lu}\d][\pL\d.'’]* ){1,3}(?i:` + anyOf("street-after") +
			`)\b[\pL\d\s,.#'’·•-]{1,60}?(?:` + britishPostcode + `|` + americanPostcode + `|` + otherPostcode + `)`,
		// A British house may have a name and no number.
		unit + `(?:` + word + ` ){1,3}(?:` + anyOf("street-after") + `|` + anyOf("building") +
			`)(?:` + between + `(?:[\p{Lu}\d][\pL\d'’-]*|on|upon)){1,12}` + between + britishPostcode,
	}
}

func russianShapes() []string {
	const (
		text = `[\p{Cyrillic}\d\s,.-]`
		name = `[А-ЯЁ][а-яё]+(?:-[А-Яа-яЁё]+){0,2}`
		// place starts an address: a postcode, a settlement after its abbreviation, or one that a comma ends.
		place = `(?:\b\d{6},? ` + text + `{3,100}?|(?:(?:г|пос|с|дер)\. ?\p{Lu}|` + name + `(?: ` + name + `| область| обл\.| край)?,\s)` +
			text + `{0,40}?)`
		// ordinal starts a street's name, as in "2-я" and "8 Марта".
		ordinal = `(?: ?\d{1,3}(?:-?[а-я]{1,2})? (?:лет )?\p{Lu})?`
		number  = `\d+(?:-?\p{Cyrillic})?(?:/\d+)?(?:,? \p{Ll}{1,9}\.? ?(?:No ?)?\d+)*`
	)
	kind := `(?:` + anyOf("street-inside") + `)`
	return []string{
		place + kind + ordinal + text + `{0,40}?[ .]` + number,
		`(?:` + kind + ` ?` + name + `(?: ` + name + `| ` + kind + `)?|` + name + ` ` + kind + `),? (?:д\. ?|дом )?` + number +
			`(?:(?:, ` + name + `){1,3}, \d{6})?`,
	}
}

func japaneseShapes() []string {
	const (
		text   = `[\p{Han}\p{Hiragana}\p{Katakana}ー ]`
		region = `(?:(?:〒\s?)?\b\d{3}-\d{4}\s*|東京都|北海道|京都府|大阪府|(?:神奈川|和歌山|鹿児島|\p{Han}{2})県)`
		floor  = `(?:\s?[\pLー・]{1,20} ?\d{1,4}(?:F|階|号室))?`
	)
	return []string{region + text + `{1,12}[市区町村郡]` + text + `*\d+(?:(?:-|丁目|番地?|条\p{Han}?)\d+)*(?:号|番地|丁目)?` + floor}
}

// anyOf returns an expression for the words of a plain list.
func anyOf(name string) string {
	var words []string
	for _, word := range vocabulary().plain[name] {
		words = append(words, regexp.QuoteMeta(word))
	}
	return strings.Join(words, "|")
}

func mayEndAddress(text string) bool {
	return hasDigit(text) && (postcode().MatchString(text) || street().MatchString(text) || withoutPostcode().MatchString(text))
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
		numbers := numbersIn(address)
		isSetOff := len(numbers) == 1 && len(numbers[0]) == 5 && strings.ContainsAny(address, ",\n") && unicode.IsUpper(firstRune(address))
		if len(numbers) > 1 || isSetOff || street().MatchString(address) {
			found = append(found, address)
		}
	}
	if match := withoutPostcode().FindStringSubmatch(text); found == nil && match != nil {
		return match[1:]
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
