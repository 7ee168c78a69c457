package address

import (
	"net/url"
	"regexp"
	"strings"
)

// maxOfFamily is how many pages a calendar or a maze may lead to within itself.
const maxOfFamily = 10

const (
	year  = `(19|20)\d\d`
	month = `(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(tember)?|oct(ober)?|nov(ember)?|dec(ember)?)`
)

var (
	// namingParameter picks the page, on sites that serve all from one script.
	namingParameter = regexp.MustCompile(`(?i)^((p|title|article|product|item|post|sku|slug|route|no|[^=]*id)=|page=\D)`)
	digits          = regexp.MustCompile(`\d+`)
	// datedEnd is a path that ends in a date, as a calendar's does and an article's does not.
	datedEnd   = regexp.MustCompile(`(?i)[/_-](` + month + `[/_-])?` + year + `([/_-](w?\d\d?|` + month + `)){0,2}(/|(/index)?\.\w+)?$`)
	datedQuery = regexp.MustCompile(`(?i)(^|&)(date|day|week|month|year|ym)=|=` + year + `-\d\d?(-\d\d?)?(&|$)`)
)

// Traps recognises the calendars, filters and mazes of one site by their addresses.
type Traps struct {
	// selfLinks counts, for each family of addresses, the links that lead from it into itself.
	selfLinks map[string]int
}

// NewTraps returns a Traps that has seen no page.
func NewTraps() *Traps { return &Traps{selfLinks: map[string]int{}} }

// Catch reports whether a link leads further into a trap. It counts the links, so ask once for each new address.
func (t *Traps) Catch(u, from *url.URL) bool {
	if isRunaway(u) {
		return true
	}
	family := familyOf(u)
	// A calendar's months and its days need not be of one family.
	isCalendar := isDated(u) && isDated(from)
	isSeries := (u.RawQuery != "" || isDated(u)) && family == familyOf(from)
	if isCalendar || isSeries {
		t.selfLinks[family]++
		return t.selfLinks[family] > maxOfFamily
	}
	return false
}

// familyOf is equal for the pages that one template makes without end: it leaves out numbers, dates and most parameters.
func familyOf(u *url.URL) string {
	family := Host(u) + digits.ReplaceAllString(strings.TrimSuffix(datedEnd.ReplaceAllString(u.Path, ""), "/"), "0")
	for pair := range strings.SplitSeq(u.RawQuery, "&") {
		if namingParameter.MatchString(pair) {
			return family + "?" + pair
		}
	}
	return family
}

func isDated(u *url.URL) bool {
	return datedEnd.MatchString(u.Path) || datedQuery.MatchString(u.RawQuery)
}

// isRunaway recognises a path that a relative link makes longer with every step.
func isRunaway(u *url.URL) bool {
	const deepest, mostRepeats = 12, 2
	segments := strings.FieldsFunc(u.Path, func(r rune) bool { return r == '/' })
	repeats := map[string]int{}
	for _, segment := range segments {
		repeats[segment]++
		if repeats[segment] > mostRepeats {
			return true
		}
	}
	return len(segments) > deepest
}
