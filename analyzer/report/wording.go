package report

import (
	"math"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/message"
)

// firstOf lists the first few items, and counts the rest.
func firstOf(items []string, n int) message.Message {
	list := strings.Join(items[:min(len(items), n)], ", ")
	if len(items) <= n {
		return message.Verbatim(list)
	}
	return message.New("page.and-more", "{list} and {n} more").Text("list", list).Int("n", len(items)-n)
}

// labelledAs puts a label before a text. Either may say nothing.
func labelledAs(label, text message.Message) message.Message {
	if label.IsZero() || text.IsZero() {
		return or(text, label)
	}
	return message.New("page.labelled", "{label}: {text}").Part("label", label).Part("text", text)
}

var noValue = message.New("page.none", "none")

func orNone(text string) message.Message { return or(message.Verbatim(text), noValue) }

// seconds rounds to a tenth, but never to 0.
func seconds(milliseconds int64) float64 { return max(1, math.Round(float64(milliseconds)/100)) / 10 }

var escapedLetters = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)(%[89a-f][0-9a-f])+`) })

// legible writes the addresses in a text with their own letters, such as Japanese ones. Other escapes stay, so that they still work.
func legible(text string) string {
	if !strings.Contains(text, "%") {
		return text
	}
	return escapedLetters().ReplaceAllStringFunc(text, func(escapes string) string {
		letters, err := url.PathUnescape(escapes)
		if err != nil || !utf8.ValidString(letters) || strings.ContainsFunc(letters, func(r rune) bool { return !unicode.IsPrint(r) }) {
			return escapes
		}
		return letters
	})
}

// shortened is [phrase.Short], made legible before it is cut.
func shortened(address, base string) string {
	u, err := url.Parse(address)
	if own, ownErr := url.Parse(base); err == nil && ownErr == nil && u.Host == own.Host {
		address = strings.ReplaceAll(u.RequestURI(), "%2A", "*")
	}
	return phrase.Excerpt(legible(address))
}
