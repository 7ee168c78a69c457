package shop

import (
	"slices"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/topic"
	"github.com/unscripted-project/unscripted/analyzer/message"
)

// An unknownRow is a row or a headed section whose label the rules do not know.
type unknownRow struct {
	page         *chosen
	label, value string
	hidden       bool
}

// unknownRows returns those of the pages that state the shop's terms, less the ones that are part of an item or plainly of none.
func (s *Found) unknownRows(found map[string][]statement) (rows []unknownRow) {
	for _, p := range s.pages {
		if p.document == nil || !p.isNotice() && !p.statesOffer() {
			continue
		}
		isOwned := p.underKnownHeads()
		for i := range p.lines {
			row := p.rowAt(i)
			if row.value != "" && !isOwned[i] && !p.wording.unrelated.in(row.label) && !row.isClaimed(found) {
				rows = append(rows, row)
			}
		}
	}
	return rows
}

// underKnownHeads returns the lines that the markup puts under a known label.
func (p *chosen) underKnownHeads() map[int]bool {
	isOwned := map[int]bool{}
	for i, l := range p.lines {
		if l.label != "" && l.isHead() {
			indexes, _ := valueOf(p.lines, i, pattern{})
			for _, j := range indexes {
				isOwned[j] = true
			}
		}
	}
	return isOwned
}

// rowAt returns the row that begins in line i. If none does, it has no value.
func (p *chosen) rowAt(i int) unknownRow {
	const longestLabel = 30 // letters
	l := p.lines[i]
	row := unknownRow{page: p, label: l.text, hidden: l.hidden}
	switch m := labelled.FindStringSubmatch(l.text); {
	case l.label != "" || !l.isContent():
	case m != nil && m[3] != "":
		row.label, row.value = m[1]+m[2], m[3]
	case l.isHead():
		indexes, _ := valueOf(p.lines, i, pattern{})
		// A heading over known rows is the title of their table.
		if !slices.ContainsFunc(indexes, func(j int) bool { return p.lines[j].label != "" }) {
			row.value = p.valueText(i, indexes, nil)
		}
	case i+1 < len(p.lines) && p.lines[i+1].label == "" && (m != nil || p.isSetLikeLabel(l)):
		row.value = p.lines[i+1].text
	}
	if page.Measure(row.label) > longestLabel || !word.MatchString(row.label) {
		return unknownRow{}
	}
	return row
}

// isSetLikeLabel reports whether a line has the bullet, the element or the class that sets off a known label of the notice.
func (p *chosen) isSetLikeLabel(l line) bool {
	class := page.Attr(l.node.Parent, "class")
	isSetOff := class != "" || l.node.Parent != l.block || strings.TrimLeft(l.text, bullets) != l.text
	return isSetOff && p.isNotice() && slices.ContainsFunc(p.lines, func(known line) bool {
		return known.label != "" && known.rest == "" && known.looksLike(l) && page.Attr(known.node.Parent, "class") == class
	})
}

// isClaimed reports whether an item has been read from the row.
func (row unknownRow) isClaimed(found map[string][]statement) bool {
	for _, statements := range found {
		for _, st := range statements {
			isInRow := st.label == "" && strings.Contains(st.value, row.value)
			if st.page == row.page && st.verdict == enough && (st.label == row.label || isInRow) {
				return true
			}
		}
	}
	return false
}

// inUnknownRows returns the short rows of the notice whose value can be nothing but the item.
func inUnknownRows(item string, rows []unknownRow) (found []statement) {
	for _, row := range rows {
		set := row.page.wording
		r := set.rule(item)
		isPlain := row.page.isNotice() && page.Measure(row.value) <= longestValue && r.sure.in(row.value)
		if isPlain && !r.aside.in(row.value) && !r.unless.in(row.label+" "+row.value) && set.weigh(r, row.value) == enough {
			found = append(found, statement{page: row.page, label: row.label, value: row.value, hidden: row.hidden, verdict: enough})
		}
	}
	return found
}

// doubtOfWording allows for an unknown row whose label is near to the item's, or whose value has the item's shape.
func (s *Found) doubtOfWording(item string, rows []unknownRow) string {
	const longestShaped = 120 // letters. Any long text has a number or a period somewhere.
	for _, row := range rows {
		p, r := row.page, row.page.wording.rule(item)
		isNear := p.isNotice() && r.cue.in(row.label)
		isInPlace := p.readsLikeNotice() || p.is(r.shapeOn...)
		isAside := r.aside.in(row.value) || r.unless.in(row.label) || p.wording.placeholder.in(row.value)
		hasShape := page.Measure(row.value) <= longestShaped && r.shape.in(p.wording.withoutDays(row.value))
		if isNear || isInPlace && hasShape && !isAside {
			return s.Say(message.New("shop.doubt-label", "It may be under {label} on {page}, a label that the rules do not know.").
				Part("label", phrase.Quoted(row.label)).Text("page", s.short(p.URL)))
		}
	}
	return ""
}

// readsLikeNotice is false of a Japanese page that only has the address of one, as /tokutei may be about 特定技能.
func (p *chosen) readsLikeNotice() bool {
	const fewLabels = 2
	return p.holdsNotice || p.is(topic.Notice) && (p.wording != japan() || countLabels(p.lines) > fewLabels)
}
