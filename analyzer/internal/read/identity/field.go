package identity

import (
	"slices"
	"strings"
)

// A field is a value with the labels before it. "INN/KPP" has two.
type field struct {
	labels []meaning
	// value reaches to the next label. For a label that stands alone it is the start of the next line.
	value, evidence string
	// isRow reports that the label is set off as in a table, and is no word in a sentence.
	isRow      bool
	isInNotice bool
	holder     holder
	inFrame    bool
	// leadIn is the end of the line's text before the labels.
	leadIn string
}

const longestValue = 300 // bytes

func (f field) has(wanted list) bool {
	return slices.ContainsFunc(f.labels, func(m meaning) bool { return m.list == wanted })
}

func readFields(lines []line) (fields []field) {
	var block bankBlock
	for i, l := range lines {
		block.lines--
		namesCompany := l.has(formBefore) && !isAboutBank(lines, i)
		changesPart := i > 0 && lines[i-1].inFrame != l.inFrame
		if l.isHeading() || namesCompany || changesPart {
			block = bankBlock{}
		}
		groups := l.labelGroups()
		for j, group := range groups {
			f := field{isInNotice: l.isInNotice, inFrame: l.inFrame}
			for _, m := range group {
				f.labels = append(f.labels, m.meaning)
			}
			start, end, stop := group[0].start, group[len(group)-1].end, len(l.text)
			if j+1 < len(groups) {
				stop = groups[j+1][0].start
			}
			f.leadIn = l.text[max(0, start-longestValue):start]
			rest := head(l.text[end:stop], longestValue)
			f.evidence = l.text[start : end+len(rest)]
			// A label in a later cell of a row heads a column, and the next line starts with another column.
			isColumn := isRow(l.block) && lastRune(l.text[:start]) == '\n'
			isOpen := isBlank(rest) || f.has(aside) && strings.HasSuffix(rest, ":")
			if stop == len(l.text) && isOpen && !isColumn && !strings.Contains(rest, "|") && i+1 < len(lines) {
				next := "\n" + lines[i+1].opening()
				f.evidence += next
				if isBlank(rest) {
					rest = ""
				}
				rest += next
			}
			f.value = strings.TrimLeft(rest, " \n.:!-/#°=,)]】")
			gap := rest[:len(rest)-len(f.value)]
			f.isRow = strings.Contains(gap, ":") || l.opensPart(group[0]) && strings.Contains(gap, "\n")

			fields = append(fields, f)
			block.assign(fields, l, start == 0 || l.text[start-1] == '\n')
		}
	}
	return fields
}

// labelGroups returns the line's labels. Those with only punctuation between them, and their fillers, are one group.
func (l line) labelGroups() (groups [][]mark) {
	const longestGroup = 12
	var open []mark
	for _, m := range l.marks {
		isStrayFiller := m.list == phoneFiller && (len(open) == 0 || open[0].list != phoneLabel)
		if m.list.isForm() || m.list == stranger || l.isInsideAddress(m) || isStrayFiller {
			continue
		}
		if len(open) > 0 {
			gap := l.text[open[len(open)-1].end:m.start]
			// After a colon comes the value, even if it starts with a word such as "Die".
			isAdjacent := isBlank(gap) && !strings.ContainsAny(gap, ":|")
			mayContinue := m.list.isFiller() || !strings.Contains(gap, "\n")
			if len(open) < longestGroup && isAdjacent && mayContinue && !l.isPrefix(m) {
				open = append(open, m)
				continue
			}
			groups, open = append(groups, open), nil
		}
		if !m.list.isFiller() {
			open = []mark{m}
		}
	}
	if len(open) > 0 {
		groups = append(groups, open)
	}
	return groups
}

// isInsideAddress reports whether m is part of an e-mail address, as in mail@ or @phone.example.
func (l line) isInsideAddress(m mark) bool {
	return firstRune(l.text[m.end:]) == '@' || lastRune(l.text[:m.start]) == '@'
}

// isPrefix tells the capitals that start a number, as in "ES B123", from a filler.
func (l line) isPrefix(m mark) bool {
	isCapitalBeforeDigit := m.end-m.start == 1 && l.text[m.start] < 'a' && isDigit(firstRune(l.text[m.end:]))
	return m.list == filler && (l.text[m.start:m.end] == "ES" || isCapitalBeforeDigit)
}

// opening returns the line's text before its first label.
func (l line) opening() string {
	for _, m := range l.marks {
		if !m.list.isForm() && !m.list.isFiller() && !l.isInsideAddress(m) {
			return head(l.text[:m.start], longestValue)
		}
	}
	return head(l.text, longestValue)
}
