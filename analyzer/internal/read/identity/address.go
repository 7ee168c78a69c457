package identity

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"

	"github.com/unscripted-project/unscripted/analyzer/internal/read/markup"
)

// locality is what makes a labelled row an address, if it has no postcode.
var locality = pattern(`\pL,? \d+\pL? - \p{Lu}|\pL,? ?\d+\pL?,|\d\pL?,? \pL.*,|,.*\pL[.,]? ?\d{1,5}(?:\D|$)|[市区町村].*\d`)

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
	for _, f := range d.fields {
		if len(facts) > 0 || !f.isInNotice || !f.has(addressLabel) {
			continue
		}
		if address := leadingStreet().FindString(f.value); address != "" {
			add(d.fact(address, f.evidence), "")
		}
	}
	return facts, locations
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
	if len(fewer) == 1 && len(more) > 1 && streetOf(a) != streetOf(b) {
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

// streetOf returns, folded, the first words of an address, before or after its house number.
func streetOf(address string) string {
	for part := range strings.FieldsFuncSeq(address, isDigit) {
		if !isBlank(part) {
			return fold(part)
		}
	}
	return ""
}

func numbersIn(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !isDigit(r) })
}
