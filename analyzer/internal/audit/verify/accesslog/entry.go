// Package accesslog reads the logs of web servers and CDNs as a stream of requests.
package accesslog

import (
	"errors"
	"net/netip"
	"strings"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/message"
)

// An Entry is one request. Its texts share memory with the whole line.
type Entry struct {
	// Addr is where the request came from.
	Addr netip.Addr
	// Forwarded lists the addresses for which Addr says that it passed the request on, the visitor's first.
	Forwarded string
	// IsForwardedFirst reports that the log has those before Addr, in the visitor's place.
	IsForwardedFirst bool
	At               time.Time
	// Method and Host are empty if the log lacks them. Target is the path with its query.
	Method, Host, Target string
	Status               int
	UserAgent            string
	Format               *Format
	// IsAnsweredByCDN reports that the log shows the CDN to have answered by a rule of its own.
	IsAnsweredByCDN bool
}

// ErrNoRequest marks a line that belongs in its log, but is a server's own message or repeats a request.
var ErrNoRequest = errors.New("it is not a visitor's request")

var errNoAddress = message.New("verify.log-no-address", "it has no IP address for the visitor")

// ParseAddress also takes an address with a port, or in brackets.
func ParseAddress(text string) (netip.Addr, bool) {
	addr, err := netip.ParseAddr(strings.Trim(text, "[]"))
	if err != nil {
		withPort, _ := netip.ParseAddrPort(text)
		addr = withPort.Addr()
	}
	return addr.Unmap().WithZone(""), addr.IsValid()
}

// ForwardedFor splits Forwarded.
func (e Entry) ForwardedFor() []string { return strings.FieldsFunc(e.Forwarded, isAddressSeparator) }

func isAddressSeparator(r rune) bool { return r == ',' || r == ' ' || r == '\t' }

// WasForwarded reports that Forwarded names a visitor, and that Addr is not among those that it names.
func (e Entry) WasForwarded() (found bool) {
	if e.Forwarded == "" || e.Forwarded == "-" {
		return false
	}
	for _, text := range e.ForwardedFor() {
		addr, ok := ParseAddress(text)
		if addr == e.Addr {
			return false
		}
		found = found || ok
	}
	return found
}

// splitRequest reads "GET /path HTTP/1.1".
func splitRequest(line string) (method, target string) {
	method, target, _ = strings.Cut(line, " ")
	target, _, _ = strings.Cut(target, " ")
	return method, target
}
