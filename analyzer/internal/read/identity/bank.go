package identity

import "slices"

// A holder is whose details a field gives.
type holder int

const (
	ofCompany holder = iota
	ofBank
	// ofEither is a row below the bank's name, where pages put the bank's numbers as well as their own.
	ofEither
)

// A bankBlock follows the lines after a mention of a bank.
type bankBlock struct {
	// lines counts those that are still in the block.
	lines int
	// isTitled reports that a title gives the whole block to the bank, and isNumbered that the bank's numbers have begun.
	isTitled, isNumbered bool
	// open has the indexes of the fields that may be either's.
	open []int
}

// assign sets the holder of the last field, which starts a row or continues one.
func (b *bankBlock) assign(fields []field, l line, startsRow bool) {
	f := &fields[len(fields)-1]
	isNumber := f.has(inn) || f.has(kpp) || f.has(ogrn) || f.has(unp)
	switch {
	case f.has(bankTitle) || f.labels[0].list == bank && b.lines <= 0:
		*b = bankBlock{lines: reach, isTitled: l.isHeading() || f.has(bankTitle)}
	case f.labels[0].list == bank:
		b.lines = reach
	case f.has(operator) || f.has(publisher):
		*b = bankBlock{}
	case f.has(bankCode):
		// What stands between the bank's name and its code is the bank's.
		for _, i := range b.open {
			fields[i].holder = ofBank
		}
		b.open, b.isNumbered = nil, false
	}
	continuesOwn := len(fields) > 1 && fields[len(fields)-2].holder == ofEither
	isInLooseBlock := b.lines > 0 && !b.isTitled && !b.isNumbered
	switch {
	case b.lines <= 0 && !f.has(bank):
	case isInLooseBlock && isNumber && !f.has(bank) && (startsRow || continuesOwn):
		f.holder, b.open = ofEither, append(b.open, len(fields)-1)
	default:
		f.holder, b.isNumbered = ofBank, b.isNumbered || isNumber
	}
}

// isBankLabel reports whether the line only announces a bank, so that the next one names it.
func (l line) isBankLabel() bool {
	isOnlyLabels := len(l.marks) > 0 && l.marks[0].start == 0 && isBlank(l.text[l.marks[len(l.marks)-1].end:])
	return isOnlyLabels && (l.has(bank) || l.has(bankTitle)) && !l.has(formBefore)
}

// isAboutBank reports whether the i-th line mentions a bank or names one that was announced.
func isAboutBank(lines []line, i int) bool {
	return lines[i].has(bank) || i > 0 && lines[i-1].isBankLabel()
}

// agree reports whether the numbers from below a bank's name can be the company's. A company has one of each
// kind, so a second one shows that the page gives its bank's too.
func agree(known, doubtful []Identifier) bool {
	values := map[string]string{}
	for _, id := range doubtful {
		if other, found := values[id.Kind]; found && other != id.Value {
			return false
		}
		values[id.Kind] = id.Value
	}
	return !slices.ContainsFunc(known, func(id Identifier) bool { return values[id.Kind] != "" && values[id.Kind] != id.Value })
}
