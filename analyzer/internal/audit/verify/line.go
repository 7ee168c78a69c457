package verify

import (
	"errors"
	"net/netip"
	"regexp"
	"strconv"
	"strings"
	"time"
)

const logTime = "02/Jan/2006:15:04:05 -0700"

var (
	errNotCombined = errors.New(`it is not ADDRESS - - [TIME] "REQUEST" STATUS BYTES "REFERER" "USER AGENT"`)
	errNoAddress   = errors.New("it has no IP address for the visitor")
	errNoUserAgent = errors.New("it has no user agent, as in the common format or a line that was cut short")
)

var siteName = regexp.MustCompile(`^[\w.-]*[A-Za-z][\w.-]*(?::\d+)? `)

// An entry is one line of a log.
type entry struct {
	addr              netip.Addr
	at                time.Time
	request           string
	status            int
	userAgent, behind string
}

// parseLine reads the combined format. It lets be what servers and tools put before it (a virtual host,
// a container's name, the file's name from grep) and after it, which is kept as behind.
func parseLine(line string) (e entry, _ error) {
	head, rest, found := strings.Cut(line, `] "`)
	bracket := strings.LastIndexByte(head, '[')
	if !found || bracket < 0 {
		return e, errNotCombined
	}
	var err error
	e.at, err = time.Parse(logTime, head[bracket+1:])
	if err != nil {
		e.at, err = time.Parse(time.RFC3339, head[bracket+1:])
		if err != nil {
			return e, errNotCombined
		}
	}
	e.request, rest, _ = untilQuote(rest)
	status, _, _ := strings.Cut(strings.TrimSpace(rest), " ")
	e.status, err = strconv.Atoi(status)
	if err != nil || len(status) != 3 || status[0] < '0' {
		return e, errNotCombined
	}
	for range 2 { // the referer, then the user agent
		_, rest, _ = strings.Cut(rest, `"`)
		e.userAgent, rest, found = untilQuote(rest)
		if !found {
			return e, errNoUserAgent
		}
	}
	e.behind = rest
	e.addr, found = visitorIn(head[:bracket])
	if !found {
		return e, errNoAddress
	}
	return e, nil
}

// untilQuote cuts at the first quotation mark that is not escaped.
func untilQuote(text string) (before, after string, found bool) {
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return text[:i], text[i+1:], true
		}
	}
	return "", "", false
}

// visitorIn takes the word before the first lone hyphen, since what follows is a user name of the visitor's choosing.
func visitorIn(head string) (netip.Addr, bool) {
	// lighttpd writes the site's name in the hyphen's place.
	if first, rest, _ := strings.Cut(head, " "); siteName.MatchString(rest) {
		if addr, ok := parseAddress(first); ok {
			return addr, true
		}
	}
	for before, rest, found := strings.Cut(head, " - "); found; before, rest, found = strings.Cut(rest, " - ") {
		word := strings.TrimSpace(before)
		word = word[strings.LastIndexAny(word, " \t,")+1:]
		// grep writes the file's name, the line's number or both before it.
		for more := true; more; _, word, more = strings.Cut(word, ":") {
			if addr, ok := parseAddress(word); ok {
				return addr, true
			}
		}
	}
	return netip.Addr{}, false
}

// path leaves out the query, which can hold secrets and makes one page look like many.
func (e entry) path() string {
	const longest = 200
	_, target, _ := strings.Cut(e.request, " ")
	if end := strings.IndexAny(target, " ?"); end >= 0 {
		target = target[:end]
	}
	if target == "" {
		return "(no path)"
	}
	// A copy, so that the line itself is not kept.
	return strings.Clone(strings.ToValidUTF8(target[:min(len(target), longest)], "\uFFFD"))
}

// forwardedFor returns the addresses in the first quoted field after the user agent, where nginx logs X-Forwarded-For.
func (e entry) forwardedFor() []string {
	_, field, _ := strings.Cut(e.behind, `"`)
	field, _, _ = untilQuote(field)
	return strings.FieldsFunc(field, func(r rune) bool { return r == ',' || r == ' ' })
}

// wasForwarded reports that X-Forwarded-For names a visitor, and that the line's address is not among those that it names.
func (e entry) wasForwarded() (found bool) {
	for _, text := range e.forwardedFor() {
		addr, ok := parseAddress(text)
		if addr == e.addr {
			return false
		}
		found = found || ok
	}
	return found
}
