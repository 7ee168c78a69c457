// Package date finds dates in text, in the forms in which servers and browsers write them.
package date

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// A Date is one that a text states, with any weekday and time of day.
type Date struct {
	// From and To are its place in the text, in bytes.
	From, To int
	// Days holds what it may mean, the likelier first: 03/04/2026 is in March or in April.
	Days []time.Time
}

// months holds how each name begins in English, German, Dutch, French, Spanish, Italian, Portuguese, Polish and Russian.
var months = []string{
	"jan jän ene gen sty янв", "feb fév fev lut фев", "mar mär maa mrt мар", "apr avr abr kwi апр", "may mai mei mag maj мая май",
	"jun juin giu cze июн", "jul juil lug lip июл", "aug aoû ago sie авг", "sep set wrz сен", "oct okt ott out paź окт",
	"nov lis ноя", "dec dez déc dic gru дек",
}

const (
	weekday = `(?:\b(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?|\pL+(?:tag|dag|dì|-feira)|mittwoch|` +
		`(?:lun|mar|mercre|jeu|vendre|same)di|dimanche|lunes|martes|miércoles|jueves|viernes|s[aá]ba[dt]o|domingo|domenica)|` +
		`понедельник|вторник|среда|четверг|пятница|суббота|воскресенье)\.?,? `
	ordinal = `(?:st|nd|rd|th|er|[.º°])?`
	year    = `(?:19|20)\d\d`
	// Each form has three groups, in the order that it is named for.
	yearFirst  = `(` + year + `)(?:[-/]|\. ?| ?[年년] ?)(\d\d?)(?:[-/]|\. ?| ?[月월] ?)(\d\d?)(?:[日일](?: ?[(（]?.(?:曜日|요일|[)）]))?)?`
	dayFirst   = `(\d\d?)` + ordinal + `(?:[-/]|\. ?| de | of | )(\d\d?|\pL{3,12})(?:[-/]|\.? de |[.,]{0,2} |\.)(` + year + `)(?: г\.)?`
	monthFirst = `(\pL{3,12})\.? (\d\d?)` + ordinal + `,? (` + year + `)`
	clock      = `(?:T|,? (?:at |um |à |в )?)\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]\.?m\.?)?(?:Z| ?(?:utc|gmt|uhr)| ?[+-]\d\d:?\d\d)*`
)

var pattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(?:` + weekday + `)?(?:` + yearFirst + `|` + dayFirst + `|` + monthFirst + `)(?:` + clock + `)?`)
})

// In returns the dates of a text that have a day, a month and a year.
func In(text string) (dates []Date) {
	if !strings.Contains(text, "20") && !strings.Contains(text, "19") {
		return nil
	}
	for _, match := range pattern().FindAllStringSubmatchIndex(text, -1) {
		group := func(i int) string { return text[max(0, match[2*i]):max(0, match[2*i+1])] }
		days := slices.Concat(
			day(group(1), group(2), group(3)),
			day(group(6), group(5), group(4)), day(group(6), group(4), group(5)),
			day(group(9), group(7), group(8)))
		if len(days) > 0 {
			dates = append(dates, Date{match[0], match[1], days})
		}
	}
	return dates
}

// day returns nothing if there is no such day.
func day(year, month, dayOfMonth string) []time.Time {
	y, _ := strconv.Atoi(year)
	d, _ := strconv.Atoi(dayOfMonth)
	m := monthOf(strings.ToLower(month))
	if y == 0 || d < 1 || d > 31 || m < 1 || m > 12 {
		return nil
	}
	return []time.Time{time.Date(y, time.Month(m), d, 0, 0, 0, 0, time.UTC)}
}

func monthOf(name string) int {
	if number, err := strconv.Atoi(name); err == nil {
		return number
	}
	return 1 + slices.IndexFunc(months, func(starts string) bool {
		return slices.ContainsFunc(strings.Fields(starts), func(start string) bool { return strings.HasPrefix(name, start) })
	})
}
