package compare

import (
	"slices"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/internal/judge/survival"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/date"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
)

// A finder returns the parts of a passage that are left out of a comparison.
type finder func(page.Passage) []page.Span

// match compares two readers' passages. What a script only writes in another form is no loss, and counts on neither side.
func (p *Page) match(has, wants []page.Passage) []survival.Match {
	matches := survival.Compare(has, wants)
	var unmatched []page.Passage
	for _, m := range matches {
		if m.Missing > 0 {
			unmatched = append(unmatched, m.Passage)
		}
	}
	finders := []finder{formulas(has, unmatched), p.times(unmatched), p.dates(has, unmatched)}
	finders = slices.DeleteFunc(finders, func(find finder) bool { return find == nil })
	if len(finders) == 0 {
		return matches
	}
	return survival.CompareWithout(has, wants, func(passage page.Passage) (spans []page.Span) {
		for _, find := range finders {
			spans = append(spans, find(passage)...)
		}
		return spans
	})
}

func holdsAny(passages []page.Passage, find finder) bool {
	return slices.ContainsFunc(passages, func(passage page.Passage) bool { return len(find(passage)) > 0 })
}

// formulas finds them typeset and as their source, if a script has typeset what was served. Else it is nil, as are the next two.
func formulas(has, unmatched []page.Passage) finder {
	find := func(passage page.Passage) []page.Span { return append(passage.Formulas(), passage.TeX()...) }
	if !holdsAny(unmatched, page.Passage.Formulas) || !holdsAny(has, find) {
		return nil
	}
	return find
}

// times finds the elements whose datetime is served, whatever words a script puts in them.
func (p *Page) times(unmatched []page.Passage) finder {
	if len(unmatched) == 0 {
		return nil
	}
	served := p.Raw.Datetimes()
	find := func(passage page.Passage) []page.Span {
		return passage.Times(func(datetime string) bool { return served[datetime] })
	}
	if len(served) == 0 || !holdsAny(unmatched, find) {
		return nil
	}
	return find
}

// dates finds today's date, and those that are served in any form.
func (p *Page) dates(has, unmatched []page.Passage) finder {
	wanted, known := daysIn(unmatched), map[time.Time]bool{}
	if len(wanted) == 0 {
		return nil
	}
	served := daysIn(has)
	served[p.At.UTC().Truncate(24*time.Hour)] = true
	for day := range wanted {
		if served[day] {
			known[day] = true
		}
	}
	if len(known) == 0 {
		return nil
	}
	return func(passage page.Passage) (spans []page.Span) {
		for _, found := range date.In(passage.Text) {
			if slices.ContainsFunc(found.Days, func(day time.Time) bool { return known[day] }) {
				spans = append(spans, page.Span{From: found.From, To: found.To})
			}
		}
		return spans
	}
}

func daysIn(passages []page.Passage) map[time.Time]bool {
	days := map[time.Time]bool{}
	for _, passage := range passages {
		for _, found := range date.In(passage.Text) {
			for _, day := range found.Days {
				days[day] = true
			}
		}
	}
	return days
}
