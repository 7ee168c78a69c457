package page

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"

	"github.com/unscripted-project/unscripted/analyzer/message"
)

// Garbling is the text of a served page that its encoding did not bring out.
type Garbling struct {
	Texts []string
	// bad of all characters are garbled.
	bad, all int
	// touchesNumber reports one beside a digit, where it may have been a currency's sign.
	touchesNumber bool
}

// IsUnreadable reports that nothing can be said of the text.
func (g Garbling) IsUnreadable() bool { return 4*g.bad > g.all }

// MayHideFacts reports more than a stray character: what was not found on the page may be there all the same.
func (g Garbling) MayHideFacts() bool { return 50*g.bad > g.all || g.touchesNumber }

// Garbling finds the text that could not be decoded.
func (d *Document) Garbling() (g Garbling) {
	for n := range d.Root.Descendants() {
		if n.Type != html.TextNode || n.Parent.Data == "script" || n.Parent.Data == "style" {
			continue
		}
		text := strings.TrimSpace(n.Data)
		g.all += utf8.RuneCountInString(text)
		if !d.IsGarbled(text) {
			continue
		}
		g.Texts = append(g.Texts, text)
		previous := ' '
		for _, r := range text {
			if d.isGarbled(r) {
				g.bad++
			}
			if d.isGarbled(r) && unicode.IsDigit(previous) || d.isGarbled(previous) && unicode.IsDigit(r) {
				g.touchesNumber = true
			}
			previous = r
		}
	}
	return g
}

// IsGarbled reports whether a text of the page has a character that could not be decoded.
func (d *Document) IsGarbled(text string) bool { return strings.ContainsFunc(text, d.isGarbled) }

func (d *Document) isGarbled(r rune) bool {
	return r == utf8.RuneError || d.IsMislabelled && r >= utf8.RuneSelf
}

// GarblingCause names the cause, as a clause.
func (d *Document) GarblingCause() message.Message {
	switch {
	case d.Encoding == "":
		return message.New("read.garbled.undeclared", "its text could not be decoded, because it declares no encoding and is not UTF-8")
	case d.IsMislabelled:
		return message.New("read.garbled.mislabelled",
			"its text could not be decoded, because it declares the encoding {encoding} and is UTF-8").Text("encoding", d.Encoding)
	}
	return message.New("read.garbled.bytes",
		"its text could not be decoded, because its bytes do not match the encoding that it declares, {encoding}").Text("encoding", d.Encoding)
}

// isMislabelled recognises UTF-8 under another name, which many encodings turn into wrong letters without complaint.
func isMislabelled(body []byte, declared string) bool {
	isLegacy := declared != "" && !strings.HasPrefix(declared, "utf-")
	return isLegacy && utf8.Valid(body) && utf8.RuneCount(body) < len(body)
}
