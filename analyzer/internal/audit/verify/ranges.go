package verify

import (
	"context"
	"encoding/json"
	"html"
	"net/http"
	"net/netip"
	"regexp"
	"strings"
	"sync"

	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// A list is the addresses that a vendor publishes.
type list struct {
	source string
	once   sync.Once
	ranges []netip.Prefix
	err    error
}

func (l *list) load(ctx context.Context, client *http.Client) ([]netip.Prefix, error) {
	l.once.Do(func() {
		const redirects = 5
		body, err := read(ctx, client, l.source, redirects)
		l.ranges = parseRanges(string(body))
		if err != nil {
			l.err = message.New("verify.list-unread", "the list {source} could not be read: {problem}").Text("source", l.source).
				Part("problem", message.OfError(err))
		} else if len(l.ranges) == 0 {
			l.err = message.New("verify.list-damaged", "{source} is empty, damaged or no list of addresses").Text("source", l.source)
		}
	})
	return l.ranges, l.err
}

func (l *list) check(ctx context.Context, client *http.Client, addr netip.Addr) (report.Authenticity, message.Message) {
	ranges, err := l.load(ctx, client)
	if err != nil {
		return report.Undecided, message.OfError(err)
	}
	for _, prefix := range ranges {
		if prefix.Contains(addr) {
			return report.Genuine, message.New("verify.listed", "the address is in {range}, which {source} lists").
				Text("range", prefix.String()).Text("source", l.source)
		}
	}
	return report.Impostor, message.New("verify.unlisted", "the address is not listed in {source}").Text("source", l.source)
}

var (
	prefixMember = regexp.MustCompile(`(?i)"ip(?:v[46])?_?prefix"\s*:\s*"([^"]*)"`)
	tag          = regexp.MustCompile(`<[^<>]*>`)
)

// parseRanges reads Google's JSON, which the other vendors copy and Amazon sets in a web page, or else a range on each line.
// It takes no address from running text: an error page that shows one must not pass for a list.
func parseRanges(body string) (ranges []netip.Prefix) {
	if strings.HasPrefix(body, "{") && !json.Valid([]byte(body)) {
		return nil
	}
	var texts []string
	for _, match := range prefixMember.FindAllStringSubmatch(html.UnescapeString(tag.ReplaceAllString(body, "")), -1) {
		texts = append(texts, strings.ReplaceAll(match[1], `\/`, "/"))
	}
	if texts == nil {
		for line := range strings.Lines(body) {
			line, _, _ = strings.Cut(line, "#")
			texts = append(texts, strings.Fields(line)...)
		}
	}
	for _, text := range texts {
		prefix, err := netip.ParsePrefix(text)
		if addr, addrErr := netip.ParseAddr(text); addrErr == nil {
			prefix, err = addr.Prefix(addr.BitLen())
		}
		if err != nil {
			return nil // half a list would make impostors of the other half
		}
		ranges = append(ranges, prefix)
	}
	return ranges
}
