package identity

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/topic"
)

const (
	longestName = 80 // characters
	mostWords   = 6  // in a name, beside its legal form and particles
)

var (
	// copyright matches a notice up to the holder's name.
	copyright = pattern(`(?i)(?:©|\(c\)|copyright)(?:[\s©,.:|-]|\(c\)|copyright|(?:19|` +
		`20)\d\d(?:-\d\d\b)?|by\b|present\b|all rights reserved)*`)
	quoted = pattern(`^\s*(?:\p{Lu}+ )?(?:«[^«»\n]+(?:«[^«»\n]+)?»|["“„][^"“”\n]+["”“])`)
)

func (d *document) names() []Fact {
	facts := append(d.labelledNames(d.fields), d.unlabelledNames()...)
	for _, property := range []string{"legalName", "name"} {
		for _, owner := range d.owners {
			facts = append(facts, d.markupFact(owner, property, owner.Text(property)))
		}
	}
	return slices.DeleteFunc(facts, func(f Fact) bool { return !isFitName(f.Value) })
}

func (d *document) labelledNames(fields []field) (facts []Fact) {
	for _, f := range fields {
		if f.holder != ofCompany || !f.has(nameLabel) && !f.has(operator) && !f.has(publisher) {
			continue
		}
		if f.has(publisher) && hasListedWords("trademark", f.leadIn) {
			continue
		}
		if name := cmp.Or(companyAt(f.value, f.isRow || f.has(nameLabel)), d.nameWithoutForm(f)); isFitName(name) {
			facts = append(facts, d.fact(name, f.evidence))
		}
	}
	return facts
}

func isFitName(name string) bool {
	isPlain := utf8.RuneCountInString(name) <= longestName && !strings.Contains(name, "://")
	return isPlain && strings.ContainsFunc(name, unicode.IsLetter) && !isPlaceholder(name)
}

// nameWithoutForm reads a name that only its label marks. Outside a legal notice a label may be that of a form's field.
func (d *document) nameWithoutForm(f field) string {
	first := firstPart(f.value)
	switch {
	case f.has(nameLabel) && f.isRow && (f.isInNotice || d.Topic == topic.About && strings.ContainsFunc(first, isUnspaced)):
		// A note in brackets may start with a label, which ends the value.
		return strings.TrimRight(first, " (")
	case f.has(publisher) && (f.isInNotice || f.isRow && d.isLastResort()):
		if name := d.plainName(afterInnerLabel(f.value)); name != "" && unicode.IsUpper(firstRune(name)) && isName(name) {
			return name
		}
	}
	return ""
}

// afterInnerLabel returns what follows "Name:" at the start of a value, and "" if another label stands there.
func afterInnerLabel(value string) string {
	label, rest, found := strings.Cut(value, ":")
	label = strings.TrimSpace(label)
	switch {
	case !found || strings.ContainsAny(label, "\n,"):
		return value
	case isListed("name-label", strings.ToLower(label)):
		return rest
	}
	return ""
}

// unlabelledNames finds the first company of a legal notice, those in a copyright line, and those that head company details.
func (d *document) unlabelledNames() (facts []Fact) {
	// A company that a notice names only below its own phone number is its bank or its insurer.
	lastOwn := slices.IndexFunc(d.lines, func(l line) bool { return l.isInNotice && l.has(phoneLabel) && hasDigit(l.text) })
	if lastOwn < 0 {
		lastOwn = len(d.lines)
	}
	for i, l := range d.lines {
		if isAboutBank(d.lines, i) || l.has(bankTitle) || !slices.ContainsFunc(l.marks, func(m mark) bool { return m.list.isForm() }) {
			continue
		}
		var starts []int
		if l.inFrame {
			for _, notice := range copyright().FindAllStringIndex(l.text, maxFacts) {
				starts = append(starts, notice[1])
			}
		}
		if l.isInNotice && i <= lastOwn && len(facts) == 0 || d.headsDetails(i) {
			starts = append(starts, 0, strings.IndexByte(l.text, '\n')+1)
			// "Details under section 5: Name Ltd"
			if colon := strings.IndexByte(head(l.text, longestLeadIn), ':'); colon >= 0 && l.isInNotice && hasDigit(l.text[:colon]) {
				starts = append(starts, colon+1)
			}
		}
		for _, start := range starts {
			if name := companyAt(l.text[start:], !l.isHeading()); name != "" {
				facts = append(facts, d.fact(name, l.text))
			}
		}
	}
	return facts
}

// headsDetails reports whether a company number or an address is in the line or just below it.
func (d *document) headsDetails(i int) bool {
	var text strings.Builder
	for _, l := range d.lines[i:min(i+3, len(d.lines))] {
		if l.has(bank) {
			break
		}
		if slices.ContainsFunc([]list{vat, ogrn, inn, unp, ico, kvk, britishNumber, germanRegister, frenchRegister}, l.has) {
			return strings.ContainsFunc(l.text, isDigit)
		}
		text.WriteString(head(l.text, longestValue) + "\n")
	}
	return len(findAddresses(text.String())) > 0
}

// companyAt returns the name with a legal form that text starts with, or "". isSetOff tells that a name may fill the first line.
func companyAt(text string, isSetOff bool) string {
	text = strings.TrimPrefix(strings.TrimLeft(head(text, longestValue), " "), "1. ")
	marks := findMarks(text)
	i := slices.IndexFunc(marks, func(m mark) bool { return m.list.isForm() })
	if i < 0 {
		return ""
	}
	form := marks[i]
	before, written, after := strings.TrimRight(text[:form.start], ", \n"), text[form.start:form.end], text[form.end:]
	switch {
	case isDigit(firstRune(after)): // the postcode SE1 holds no legal form
	case before == "" && form.list != formAfter:
		if name := nameAt(after, isSetOff); !isBlank(name) {
			return page.Collapse(written + name)
		}
	case before != "" && form.list != formBefore && isName(before) && !strings.HasPrefix(after, "-"):
		if strings.HasPrefix(after, ")") && strings.Contains(written, "(") || strings.HasPrefix(after, ".") && endsInAbbreviation(written) {
			form.end++
		}
		return page.Collapse(text[:form.end])
	}
	return ""
}

// endsInAbbreviation tells "S.r.l" and "Inc", which own the dot after them, from "GmbH" at the end of a sentence.
func endsInAbbreviation(form string) bool {
	return strings.Contains(form, ".") && !strings.Contains(form, "&") || strings.EqualFold(form, "Inc") || strings.EqualFold(form, "Corp")
}

// isName reports whether all of text could be a name, and none of it a sentence around one.
func isName(text string) bool {
	words := strings.Fields(text)
	counted := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return isListed("particle", word) })
	if len(counted) > mostWords || strings.ContainsAny(text, "\n|:;©()/•·、。はをが") ||
		strings.Contains(text, " - ") || !isAlphanumeric(firstRune(text)) {
		return false
	}
	if slices.ContainsFunc(findMarks(text), func(m mark) bool { return m.list == nameLabel || m.list.namesOperator() }) {
		return false
	}
	for i, word := range words {
		endsSentence := len(word) > 5 && strings.HasSuffix(word, ".")
		isParticle := isListed("particle", word) || i > 0 && isListed("particle", words[i-1]+" "+word)
		if endsSentence || isListed("greeting", word) || i > 0 && unicode.IsLower(firstRune(word)) && !isParticle {
			return false
		}
	}
	return !isListed("particle", words[len(words)-1])
}

// nameAt returns the name that follows a legal form: a quotation, capitalised words, or a run of Japanese.
func nameAt(text string, isSetOff bool) string {
	if name := quoted().FindString(text); name != "" {
		return name
	}
	if rest, isBroken := strings.CutPrefix(text, "\n"); isBroken && isUnspaced(firstRune(rest)) && !isLabel(firstPart(rest)) {
		text = rest
	}
	// In a sentence these letters are particles, and elsewhere a part of the name.
	ends := "\n|,.;:(、。"
	if !isSetOff || strings.ContainsAny(firstPart(text), "、。") {
		ends += "はがをの"
	}
	if end := strings.IndexAny(text, ends); end >= 0 {
		text = text[:end]
	}
	end := 0
	for i, word := range strings.SplitAfterN(text, " ", mostWords+1) {
		isCapitalised := unicode.IsLetter(firstRune(word)) && !unicode.IsLower(firstRune(word))
		if word != " " && (i == mostWords || !isCapitalised || len(findLabels(word)) > 0) {
			break
		}
		end += len(word)
		if strings.ContainsFunc(word, isUnspaced) {
			break
		}
	}
	return text[:end]
}

func firstPart(text string) string {
	part, _, _ := strings.Cut(text, "\n")
	return part
}

func findLabels(text string) [][]mark { return line{text: text, marks: findMarks(text)}.labelGroups() }

func isSameName(a, b string) bool { return nameKey(a) == nameKey(b) }

// nameKey is equal for a name with and without its legal form.
func nameKey(name string) string {
	for _, m := range findMarks(name) {
		if m.list.isForm() {
			return fold(name[:m.start] + name[m.end:])
		}
	}
	return fold(name)
}
