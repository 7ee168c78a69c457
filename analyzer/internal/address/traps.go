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
// A page that extends its series may always lead on to the next one.
func (t *Traps) Catch(u, from *url.URL, extendsSeries bool) bool {
	if isRunaway(u) {
		return true
	}
	family := FamilyOf(u)
	// A calendar's months and its days need not be of one family.
	isCalendar := IsDated(u) && IsDated(from)
	isSeries := (u.RawQuery != "" || IsDated(u)) && family == FamilyOf(from)
	if (isCalendar || isSeries) && (!extendsSeries || !isNextPage(u, from)) {
		t.selfLinks[family]++
		return t.selfLinks[family] > maxOfFamily
	}
	return false
}

var cursor = regexp.MustCompile(`(?i)page|cursor|after|before|next|offset|start|from|continue|token|max`)

// isNextPage reports that two addresses differ only by a number, a cursor or their date, and not by a filter or an order.
func isNextPage(u, from *url.URL) bool {
	query, earlier := u.Query(), from.Query()
	differences := 0
	for name := range query {
		value := query.Get(name)
		if value == earlier.Get(name) {
			continue
		}
		differences++
		if digits.FindString(value) != value && !cursor.MatchString(name) {
			return false
		}
	}
	return FamilyOf(u) == FamilyOf(from) && len(query) >= len(earlier) && (differences == 1 || differences == 0 && u.Path != from.Path)
}

// FamilyOf is equal for the pages that one template makes without end: it leaves out numbers, dates and most parameters.
func FamilyOf(u *url.URL) string {
	family := Host(u) + digits.ReplaceAllString(strings.TrimSuffix(datedEnd.ReplaceAllString(u.Path, ""), "/"), "0")
	for pair := range strings.SplitSeq(u.RawQuery, "&") {
		if namingParameter.MatchString(pair) {
			return family + "?" + pair
		}
	}
	return family
}

// IsDated reports whether an address ends in a date or asks for one, as those of a calendar do.
func IsDated(u *url.URL) bool {
	return datedEnd.MatchString(u.Path) || datedQuery.MatchString(u.RawQuery)
}

var paginated = regexp.MustCompile(`(?i)[/?&_-](paged?|pg|seite|pagina|offset|start)[/=_-]?\d|[?&](cursor|after)=`)

// IsPaginated reports whether an address names a page of a list, as /blog/page/2/ and ?offset=40 do.
func IsPaginated(u *url.URL) bool { return paginated.MatchString(u.RequestURI()) && !IsDated(u) }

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
