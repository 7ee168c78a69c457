package identity

import (
	"slices"
	"strings"
)

// blank matches what a template puts where its user is to write: circles, crosses, zeros, or a hint in brackets.
var blank = pattern(`[〇○◯●△▲□■×＊*]{2}|[○◯]|(?i:x{3})|\b000-0000\b|\b00000\b|\[[^\]]+\]|\{\{`)

// isPlaceholder reports whether a name or an address is a template's sample.
func isPlaceholder(text string) bool {
	return blank().MatchString(text) || hasListedWords("sample", text)
}

// isPlaceholderAddress also knows words that a real name may have.
func isPlaceholderAddress(text string) bool {
	return isPlaceholder(text) || hasListedWords("sample-place", text)
}

// hasListedWords reports whether text has a phrase of a plain list, as whole words unless its script has no spaces.
func hasListedWords(name, text string) bool {
	words := " " + strings.Join(strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !isAlphanumeric(r) }), " ") + " "
	return slices.ContainsFunc(vocabulary().plain[name], func(phrase string) bool {
		return strings.Contains(words, " "+phrase+" ") || isUnspaced(firstRune(phrase)) && strings.Contains(words, phrase)
	})
}

// isPlaceholderEmail knows the mailboxes and domains of a form's hints and a theme's samples.
func (d *document) isPlaceholderEmail(address string) bool {
	mailbox, domain, _ := strings.Cut(address, "@")
	labels := strings.Split(domain, ".")
	isSample := slices.ContainsFunc(labels[:len(labels)-1], func(label string) bool {
		return isListed("sample-domain", label) || strings.HasPrefix(label, "xxx")
	})
	return isListed("sample-mailbox", mailbox) || strings.HasPrefix(mailbox, "xxx") || isSample && !d.isOwnDomain(domain)
}

// isPlaceholderPhone takes a national number.
func isPlaceholderPhone(digits string) bool {
	return digits == "123456789" || strings.HasSuffix(digits, "00000000")
}

// dropSampleNumbers drops numbers that count upwards or are all zeros. Some are real, so it takes a second sign:
// that the site has kept a template's address too, or gives a likelier phone number.
func (found *Identity) dropSampleNumbers(hasSampleAddress bool) {
	if hasSampleAddress {
		isSample := func(f Fact) bool { return strings.Contains(f.Value, "12345") || strings.Contains(f.Value, "00000000") }
		found.Phones = slices.DeleteFunc(found.Phones, isSample)
		found.Identifiers = slices.DeleteFunc(found.Identifiers, func(id Identifier) bool { return isSample(id.Fact) })
	}
	countsUp := func(f Fact) bool { return strings.Contains(f.Value, "1234567") }
	if slices.ContainsFunc(found.Phones, func(f Fact) bool { return !countsUp(f) }) {
		found.Phones = slices.DeleteFunc(found.Phones, countsUp)
	}
}
