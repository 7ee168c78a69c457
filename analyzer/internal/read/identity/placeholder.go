package identity

import (
	"slices"
	"strings"
)

// blank matches what a template puts where its user is to write: circles, crosses, zeros, or a hint in brackets.
var blank = pattern(`[〇○◯●△▲□■×＊*]{2}|[○◯]|(?i:x{3})|\b000-0000\b|\b00000\b|\[[^\]]+\]|\{\{`)

// isPlaceholder reports whether a name or an address is a template's sample.
func isPlaceholder(text string) bool {
	if blank().MatchString(text) {
		return true
	}
	words := " " + strings.Join(strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !isAlphanumeric(r) }), " ") + " "
	return slices.ContainsFunc(vocabulary().plain["sample"], func(sample string) bool { return strings.Contains(words, " "+sample+" ") })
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
