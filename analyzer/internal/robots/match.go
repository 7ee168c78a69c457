package robots

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Rules are the lines of a file that bind one crawler. The zero value allows everything.
type Rules struct {
	// Named reports that a group names the crawler. Otherwise the rules are those for "*".
	Named bool
	// Delay is the Crawl-delay to keep between two pages.
	Delay time.Duration

	rules []rule
}

// A Verdict says whether a URL may be read, and which line decided.
type Verdict struct {
	Allowed bool
	// Line counts from 1. It is 0 when no rule matched.
	Line int
	// Rule is that line's text.
	Rule string
}

// For returns the merged groups that name agent, or else those for "*" (RFC 9309, 2.2.1).
func (f *File) For(agent string) Rules {
	if rules, found := f.merge(productToken(agent)); found {
		rules.Named = true
		return rules
	}
	rules, _ := f.merge("*")
	return rules
}

func (f *File) merge(token string) (merged Rules, found bool) {
	for _, g := range f.groups {
		if token != "" && slices.Contains(g.agents, token) {
			found = true
			merged.rules = append(merged.rules, g.rules...)
			merged.Delay = max(merged.Delay, g.delay)
		}
	}
	return merged, found
}

// Check judges a URL: the longest matching rule decides, and Allow wins a tie (2.2.2).
func (r Rules) Check(u *url.URL) Verdict {
	verdict, longest := Verdict{Allowed: true}, -1
	target := canonical(u.RequestURI())
	if target == "/robots.txt" {
		return verdict
	}
	for _, rule := range r.rules {
		length := rule.pattern.length
		outranks := length > longest || length == longest && rule.allow && !verdict.Allowed
		if outranks && rule.pattern.matches(target) {
			verdict, longest = Verdict{rule.allow, rule.line, rule.text}, length
		}
	}
	return verdict
}

// A pattern is a rule's path, split at its wildcards (2.2.3).
type pattern struct {
	parts    []string
	anchored bool
	length   int
}

func compile(path string) pattern {
	body, anchored := strings.CutSuffix(path, "$")
	p := pattern{parts: strings.Split(body, "*"), anchored: anchored}
	p.length = len(path) - len(body) + len(p.parts) - 1
	for i, part := range p.parts {
		p.parts[i] = canonical(part)
		p.length += len(p.parts[i])
	}
	return p
}

// Pattern returns a test of whether a rule with that path would apply to a URL.
func Pattern(path string) func(*url.URL) bool {
	p := compile(path)
	return func(u *url.URL) bool { return p.matches(canonical(u.RequestURI())) }
}

// matches takes each part at its first occurrence, which is always safe, so it never backtracks.
func (p pattern) matches(target string) bool {
	rest, ok := strings.CutPrefix(target, p.parts[0])
	for i := 1; ok && i < len(p.parts); i++ {
		if p.anchored && i == len(p.parts)-1 {
			return strings.HasSuffix(rest, p.parts[i])
		}
		_, rest, ok = strings.Cut(rest, p.parts[i])
	}
	return ok && (!p.anchored || rest == "")
}

// canonical gives each octet one spelling, so that a rule and a URL can be compared (2.2.2).
// Only a delimiter means something else when it is escaped.
func canonical(path string) string {
	const delimiters = ":/?#@&+,;="
	var out strings.Builder
	for i := 0; i < len(path); i++ {
		octet, escaped := path[i], false
		if octet == '%' && i+2 < len(path) {
			if n, err := strconv.ParseUint(path[i+1:i+3], 16, 8); err == nil {
				octet, escaped = byte(n), true
				i += 2
			}
		}
		needsEscape := octet <= ' ' || octet > '~' || octet == '%'
		if needsEscape || escaped && strings.IndexByte(delimiters, octet) >= 0 {
			fmt.Fprintf(&out, "%%%02X", octet)
		} else {
			out.WriteByte(octet)
		}
	}
	return out.String()
}
