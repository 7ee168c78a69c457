// Package hint finds what the author of a robots.txt probably did not mean.
package hint

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/internal/robots"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

const mostHints = 50

// keys are those that some crawler reads.
var keys = []string{"User-agent", "Disallow", "Allow", "Sitemap", "Crawl-delay", "Clean-param", "Content-Signal", "Content-Usage"}

// pageRules belong in a page's robots meta tag.
var pageRules = []string{"noindex", "nofollow", "noarchive", "nosnippet"}

var wholeURL = regexp.MustCompile(`^(?i)https?://`)

// ForFile returns the hints on a file's lines, in their order.
func ForFile(file *robots.File) (hints []report.RobotsHint) {
	if file.NotPlain {
		return nil
	}
	isInGroup := false
	for line := range file.Lines() {
		isInGroup = isInGroup || line.ReadAs == "user-agent"
		found := spellingOf(line)
		switch line.ReadAs {
		case "user-agent":
			found = append(found, forName(line.Value)...)
		case "allow", "disallow":
			found = append(found, effectOf(line, isInGroup)...)
		}
		for _, h := range found {
			h.Line, h.Text = line.Number, phrase.Excerpt(line.Text)
			hints = append(hints, h)
		}
		if len(hints) >= mostHints {
			return hints[:mostHints]
		}
	}
	return hints
}

func one(kind report.HintKind, meant []string, format string, args ...any) []report.RobotsHint {
	return []report.RobotsHint{{Kind: kind, Meant: meant, Message: fmt.Sprintf(format, args...)}}
}

func spellingOf(line robots.Line) []report.RobotsHint {
	if slices.Contains(pageRules, squeeze(line.Key)) {
		return one(report.IgnoredRule, nil, "Google ignores this rule in robots.txt, and it is not in the standard. "+
			"Put %s in the page's robots meta tag or its X-Robots-Tag header, and let crawlers read the page.", squeeze(line.Key))
	}
	meant, found := nearest(line.Key, keys, func(key string) int { return min(2, len(key)/4) })
	hasColon := strings.Contains(line.Text, ":")
	switch {
	case !found || hasColon && strings.EqualFold(line.Key, meant):
		return nil
	case strings.EqualFold(line.ReadAs, meant):
		return one(report.MisspeltRule, []string{meant}, "Write “%s:”. Google forgives this slip, as this test does, "+
			"but other crawlers may skip the line.", meant)
	}
	return one(report.MisspeltRule, []string{meant}, "Crawlers skip this line. Did you mean “%s:”?", meant)
}

func effectOf(rule robots.Line, isInGroup bool) []report.RobotsHint {
	switch {
	case !isInGroup:
		return one(report.IgnoredRule, nil, "No User-agent line comes before this rule, so it binds no crawler.")
	case wholeURL.MatchString(rule.Value):
		return one(report.IgnoredRule, nil, "A rule takes a path, so this one matches nothing. Leave out the scheme and the host.")
	case rule.Value != "" && !strings.ContainsAny(rule.Value[:1], "/*"):
		return one(report.IgnoredRule, nil, "Every path begins with /, so this rule matches nothing.")
	}
	return nil
}
