package identity

import (
	"encoding/hex"
	"net/url"
	"regexp"
	"strings"
	"sync"

	"golang.org/x/net/idna"
	"golang.org/x/net/publicsuffix"

	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
)

var (
	emailShape = pattern(`[\p{Latin}\d][\p{Latin}\d._%+'-]*@(?:[\p{Latin}\p{Cyrillic}\d-]+\.)+(?:[a-zA-Z]{2,}|\p{Cyrillic}{2,})`)
	spelledAt  = spelling("at")
	spelledDot = spelling("dot")
	// gluedLabel is a label in capitals that only a dot parts from the address.
	gluedLabel = pattern(`^(?:E-?(?i:mail)|MAIL|Mail)\.[a-z]`)
)

func spelling(name string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\s?[\[({] ?(?:` + anyOf(name) + `) ?[\])}]\s?`)
	})
}

// emails puts the addresses on the site's own domain first.
func (d *document) emails() []Fact {
	var own, others []Fact
	add := func(text, evidence string, isTrusted bool) {
		for _, address := range findEmails(text) {
			if d.isPlaceholderEmail(address) {
				continue
			}
			if _, domain, _ := strings.Cut(address, "@"); d.isOwnDomain(domain) {
				own = append(own, d.fact(address, evidence))
			} else if isTrusted {
				others = append(others, d.fact(address, evidence))
			}
		}
	}
	for _, f := range d.stated("email") {
		add(f.Value, f.Evidence, true)
	}
	for _, a := range d.anchors {
		if recipients := a.recipients(); recipients != "" {
			add(recipients, "mailto:"+recipients, d.speaksForSite(a))
		}
	}
	for _, l := range d.lines {
		add(l.text, l.text, true)
	}
	return append(own, others...)
}

func (a anchor) recipients() string {
	if hidden := page.Attr(a.node, "data-cfemail"); hidden != "" {
		return unmask(hidden)
	}
	target, found := a.target("mailto:")
	if _, hidden, isMasked := strings.Cut(a.href, "/cdn-cgi/l/email-protection#"); isMasked {
		target, found = unmask(hidden), true
	}
	if !found {
		return ""
	}
	target, _, _ = strings.Cut(target, "?")
	return target
}

// target returns what follows the scheme, unescaped, if the link has that scheme.
func (a anchor) target(scheme string) (target string, found bool) {
	if !strings.EqualFold(head(a.href, len(scheme)), scheme) {
		return "", false
	}
	target, err := url.PathUnescape(a.href[len(scheme):])
	return target, err == nil
}

// unmask reads Cloudflare's hexadecimal, in which the first byte is the key to the others.
func unmask(hidden string) string {
	masked, err := hex.DecodeString(hidden)
	if err != nil || len(masked) == 0 {
		return ""
	}
	for i := 1; i < len(masked); i++ {
		masked[i] ^= masked[0]
	}
	return string(masked[1:])
}

func findEmails(text string) (addresses []string) {
	const longest = 254
	if strings.ContainsAny(text, "[({") {
		text = spelledAt().ReplaceAllString(text, "@")
	}
	if !strings.Contains(text, "@") {
		return nil
	}
	text = spelledDot().ReplaceAllString(text, ".")
	for _, at := range emailShape().FindAllStringIndex(text, maxFacts) {
		address := text[at[0]:at[1]]
		if gluedLabel().MatchString(address) {
			_, address, _ = strings.Cut(address, ".")
		}
		address = strings.ToLower(address)
		_, domain, _ := strings.Cut(address, "@")
		// @name@host is an account in the fediverse, and //name@host part of a URL.
		isOther := strings.ContainsRune("@/", lastRune(text[:at[0]]))
		if !isOther && len(address) <= longest && hasTopLevelDomain(domain) {
			addresses = append(addresses, address)
		}
	}
	return addresses
}

// hasTopLevelDomain tells a domain from a file's name, as in logo@2x.png.
func hasTopLevelDomain(domain string) bool {
	ending, err := idna.ToASCII(domain[strings.LastIndexByte(domain, '.')+1:])
	_, isDelegated := publicsuffix.PublicSuffix("name." + ending)
	return err == nil && (isDelegated || ending == "example" || ending == "test")
}
