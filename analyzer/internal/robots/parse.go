// Package robots reads robots.txt as RFC 9309 defines it, and forgives the slips that
// the large crawlers forgive.
package robots

import (
	"bytes"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxSize is how much of a file is read (RFC 9309, 2.5).
const MaxSize = 500 << 10

const maxSignals = 20

// A File is a parsed robots.txt. Its zero value has no rules.
type File struct {
	// Truncated reports that the file went on past MaxSize.
	Truncated bool
	// HTML reports that the file is a web page, which holds no rules.
	HTML bool
	// NotPlain reports rich text or a binary file. Its lines are read all the same, as crawlers read them.
	NotPlain bool
	// Signals holds the different Content-Signal and Content-Usage lines, which state wishes and bind no one.
	Signals []string
	// Sitemaps holds the addresses that the Sitemap lines give.
	Sitemaps []string

	groups []*group
	lines  []string
}

type group struct {
	agents []string // product tokens in lower case, or "*"
	rules  []rule
	delay  time.Duration
}

type rule struct {
	allow   bool
	pattern pattern
	line    int
	text    string
}

var (
	lineBreaks = strings.NewReplacer("\r\n", "\n", "\r", "\n")
	fromDigit  = regexp.MustCompile(`\d.*`)
	webPage    = regexp.MustCompile(`(?is)^\s*(?:<!--.*?-->\s*)*<(?:!doctype\s+html|html|head)\b`)
)

// forgiven holds the misspelt keys that Google reads as they were meant.
var forgiven = map[string]string{
	"useragent": "user-agent", "user agent": "user-agent", "site-map": "sitemap",
	"dissallow": "disallow", "dissalow": "disallow", "disalow": "disallow", "diasllow": "disallow", "disallaw": "disallow",
}

// Parse reads a robots.txt. Lines that it does not understand are skipped.
func Parse(data []byte) *File {
	file := &File{Truncated: len(data) > MaxSize}
	data, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data[:min(len(data), MaxSize)])
	file.HTML = webPage.Match(data)
	if file.HTML {
		return file
	}
	file.NotPlain = bytes.HasPrefix(data, []byte(`{\rtf`)) || slices.Contains(data, 0)
	lines := strings.Split(lineBreaks.Replace(string(data)), "\n")
	if file.Truncated {
		lines = lines[:len(lines)-1] // half a rule would match more than its author meant
	}
	file.lines = lines

	current := &group{} // takes the rules that come before any user-agent line, and is dropped
	stacking := false
	for line := range file.Lines() {
		switch value := line.Value; line.ReadAs {
		case "user-agent":
			if !stacking {
				current, stacking = &group{}, true
				file.groups = append(file.groups, current)
			}
			// By the RFC's grammar a digit ends the name, so that reading counts too.
			token := productToken(value)
			current.agents = append(current.agents, token, fromDigit.ReplaceAllString(token, ""))
		case "allow", "disallow":
			stacking = false
			if value != "" {
				current.rules = append(current.rules, rule{line.ReadAs == "allow", compile(value), line.Number, line.Text})
			}
		case "content-signal", "content-usage":
			if len(file.Signals) < maxSignals && !slices.Contains(file.Signals, line.Text) {
				file.Signals = append(file.Signals, line.Text)
			}
		case "sitemap":
			file.Sitemaps = append(file.Sitemaps, value)
		case "crawl-delay":
			// Not a rule, so it does not end a stack of user-agent lines (2.2.4).
			current.delay = parseDelay(value)
		}
	}
	return file
}

// splitLine returns a line's key, in lower case, and its value. Two words without a colon count too.
func splitLine(line string) (key, value string) {
	key, value, found := strings.Cut(line, ":")
	if !found {
		words := strings.Fields(line)
		if len(words) != 2 {
			return "", ""
		}
		key, value = words[0], words[1]
	}
	return strings.ToLower(strings.TrimSpace(key)), strings.TrimSpace(value)
}

// productToken returns the name at the start of a user agent: "examplebot" for "ExampleBot/2.1".
// Digits are outside the RFC's grammar, but real crawlers have them in their names.
func productToken(agent string) string {
	if agent == "*" || strings.HasPrefix(agent, "* ") || strings.HasPrefix(agent, "*\t") {
		return "*"
	}
	agent = strings.ToLower(agent)
	rest := strings.TrimLeft(agent, "abcdefghijklmnopqrstuvwxyz0123456789_-")
	return agent[:len(agent)-len(rest)]
}

func parseDelay(value string) time.Duration {
	const longest = 24 * time.Hour
	seconds, err := strconv.ParseFloat(strings.Replace(value, ",", ".", 1), 64)
	if err != nil || math.IsNaN(seconds) || seconds < 0 {
		return 0
	}
	return time.Duration(min(seconds, longest.Seconds()) * float64(time.Second))
}
