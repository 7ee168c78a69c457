package accesslog

import (
	"net/netip"
	"regexp"
	"strings"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/message"
)

var combined = &Format{Name: "combined"}

var (
	errNotCombined = message.New("verify.log-no-format", "it is not JSON, a row under a #Fields: line, or the combined format: "+
		"ADDRESS - - [TIME] \"REQUEST\" STATUS BYTES \"REFERER\" \"USER AGENT\"")
	errNoUserAgent = message.New("verify.log-no-agent", "it has no user agent, as in the common format or a line that was cut short")
)

var (
	siteName = regexp.MustCompile(`^[\w.-]*[A-Za-z][\w.-]*(?::\d+)? `)
	// virtualHost is a line's first word, after what grep writes before it.
	virtualHost = regexp.MustCompile(`^(?:\S*:)?([\w.-]+\.[A-Za-z][\w-]*)(?::\d+)?$`)
)

// parseCombined lets be what servers and tools put before the format (a container's name, the file's name from grep) and after it.
func parseCombined(line string) (Entry, error) {
	e := Entry{Format: combined}
	head, rest, found := strings.Cut(line, `] "`)
	bracket := strings.LastIndexByte(head, '[')
	if !found || bracket < 0 {
		return e, errNotCombined
	}
	var err error
	e.At, err = time.Parse(commonLogTime, head[bracket+1:])
	if err != nil {
		e.At, err = time.Parse(time.RFC3339, head[bracket+1:])
		if err != nil {
			return e, errNotCombined
		}
	}
	request, rest, _ := untilQuote(rest)
	e.Method, e.Target = splitRequest(request)
	// Servers write the bytes outside ASCII as \xC3.
	e.Target = strings.ReplaceAll(e.Target, `\x`, "%")
	status, _, _ := strings.Cut(strings.TrimSpace(rest), " ")
	e.Status, found = parseStatus(status)
	if !found || len(status) != 3 {
		return e, errNotCombined
	}
	for range 2 { // the referer, then the user agent
		_, rest, _ = strings.Cut(rest, `"`)
		e.UserAgent, rest, found = untilQuote(rest)
		if !found {
			return e, errNoUserAgent
		}
	}
	// nginx logs X-Forwarded-For in the next quoted field.
	_, rest, _ = strings.Cut(rest, `"`)
	e.Forwarded, _, _ = untilQuote(rest)
	if !e.readHead(head[:bracket]) {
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

// readHead takes the address before the first lone hyphen, since what follows is a user name of the visitor's choosing.
func (e *Entry) readHead(head string) (found bool) {
	// lighttpd writes the site's name in the hyphen's place.
	first, rest, _ := strings.Cut(head, " ")
	if !strings.HasPrefix(rest, "- ") && siteName.MatchString(rest) {
		e.Addr, found = ParseAddress(first)
		if found {
			e.Host, _, _ = strings.Cut(rest, " ")
			return true
		}
	}
	for before, rest, more := strings.Cut(head, " - "); more; before, rest, more = strings.Cut(rest, " - ") {
		before, word := cutLastWord(before)
		e.Addr, found = addressAtEnd(word)
		if found {
			e.readLead(before)
			return true
		}
	}
	return false
}

// readLead reads what stands before the address: the addresses that a balancer forwarded for, and before those a virtual host.
func (e *Entry) readLead(lead string) {
	const mostProxies = 20
	var forwarded string
	for range mostProxies {
		before, word := cutLastWord(lead)
		addr, found := addressAtEnd(word)
		// With a port it is the server's own address.
		if !found || addr.Is4() && !strings.HasSuffix(word, addr.String()) {
			break
		}
		lead, forwarded = before, addr.String()+" "+forwarded
	}
	if forwarded != "" {
		e.Forwarded, e.IsForwardedFirst = forwarded, true
	}
	if match := virtualHost.FindStringSubmatch(strings.TrimSpace(lead)); match != nil {
		e.Host = match[1]
	}
}

func cutLastWord(text string) (before, word string) {
	text = strings.TrimRightFunc(text, isAddressSeparator)
	start := strings.LastIndexFunc(text, isAddressSeparator) + 1
	return text[:start], text[start:]
}

// addressAtEnd passes over the file's name and the line's number, which grep writes before an address.
func addressAtEnd(word string) (netip.Addr, bool) {
	for more := word != ""; more; _, word, more = strings.Cut(word, ":") {
		if addr, ok := ParseAddress(word); ok {
			return addr, true
		}
	}
	return netip.Addr{}, false
}
