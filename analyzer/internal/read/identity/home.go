package identity

import (
	"slices"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/read/topic"
)

func (found *Identity) hasGaps() bool {
	return len(found.Names) == 0 || len(found.Addresses) == 0 || len(found.Phones) == 0 || len(found.Emails) == 0
}

// fillFromHome takes what is still missing from the body of a home page, where a small business often has it.
// Several addresses or numbers there are a list of others.
func (found *Identity) fillFromHome(d *document, site clues) {
	const mostPhones = 2 // a landline and a mobile
	addresses := merge(nil, d, d.addresses, isSameAddress)
	if len(addresses) > 1 {
		return
	}
	if len(found.Addresses) == 0 {
		found.Addresses = addresses
	}
	// The label of a company's profile names the company. "Published by" may stand under any of its goods.
	fields := slices.DeleteFunc(slices.Clone(d.fields), func(f field) bool { return !f.has(nameLabel) })
	names := merge(nil, d, d.labelledNames(fields), isSameName)
	if len(found.Names) == 0 && len(names) == 1 {
		found.Names = names
	}
	d.clues.fill(site)
	phones, _ := d.phones(d.country(d.clues))
	phones = merge(nil, d, phones, strings.EqualFold)
	if len(found.Phones) == 0 && len(phones) <= mostPhones {
		found.Phones = phones
	}
	emails := merge(nil, d, d.emails(), strings.EqualFold)
	if len(found.Emails) == 0 && len(emails) == 1 {
		found.Emails = emails
	}
}

// HomeNumbers returns the company numbers in a home page's body, which [Extract] leaves alone.
// A site of one page prints its own there. Two of a kind are a list of other companies, and yield none.
func HomeNumbers(home Source) (numbers []Identifier) {
	home.Topic = topic.About
	d := newDocument(home)
	own, _ := d.identifiers()
	numbers = mergeIdentifiers(nil, d, own)
	for _, id := range own {
		if slices.ContainsFunc(numbers, func(other Identifier) bool { return other.Kind == id.Kind && other.Value != id.Value }) {
			return nil
		}
	}
	return numbers
}
