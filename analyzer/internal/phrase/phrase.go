// Package phrase fits a page's text and addresses into a report's sentences.
package phrase

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"github.com/unscripted-project/unscripted/analyzer/message"
)

// Quote returns the start of a text in quotation marks.
func Quote(text string) string { return "“" + Excerpt(text) + "”" }

// Quoted is the start of a text, in each language's quotation marks.
func Quoted(text string) message.Message {
	return message.New("read.quoted", "“{text}”").Text("text", Excerpt(text))
}

// Excerpt returns the start of a text, made printable.
func Excerpt(text string) string {
	const width = 140
	return ansi.Truncate(Printable(text), width, "…")
}

// Short writes an address on base's host as its path alone, and cuts a very long one.
func Short(address, base string) string {
	u, err := url.Parse(address)
	if own, ownErr := url.Parse(base); err == nil && ownErr == nil && u.Host == own.Host {
		address = strings.ReplaceAll(u.RequestURI(), "%2A", "*")
	}
	return Excerpt(address)
}

// Unescaped writes an address in the letters that its escapes stand for, made printable.
func Unescaped(address string) string {
	if unescaped, err := url.PathUnescape(address); err == nil && utf8.ValidString(unescaped) {
		return Printable(unescaped)
	}
	return address
}

// SomeOf keeps the first few lines, and counts the rest in a line that the book says.
func SomeOf(book *message.Book, lines []string) []string {
	const shown = 5
	if len(lines) > shown+1 {
		return append(lines[:shown:shown], book.Say(message.New("read.and-more", "… and {n} more").Int("n", len(lines)-shown)))
	}
	return lines
}

// Printable replaces what would let a text steer a terminal or reverse the text after it.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case unicode.IsControl(r):
			return unicode.ReplacementChar
		case unicode.Is(unicode.Bidi_Control, r):
			return -1
		}
		return r
	}, text)
}

// Cause names what brought a text, by the kind of its cause. The line of source may be "".
// It is a noun phrase in the nominative, so a translation that declines nouns puts it after a colon.
func Cause(kind, method, address, line string) message.Message {
	switch {
	case kind == "api" && line != "":
		return message.New("read.cause-request", "{request}, requested at {line}").
			Text("request", method+" "+address).Text("line", Excerpt(line))
	case kind == "api":
		return message.Verbatim(method + " " + address)
	case kind == "script" && line != "":
		return message.New("read.cause-code", "the code at {line}").Text("line", Excerpt(line))
	case kind == "script":
		return message.New("read.cause-script", "the script {address}").Text("address", address)
	case kind == "frame":
		return message.New("read.cause-frame", "the document {address}").Text("address", address)
	case kind == "embedded":
		return message.New("read.cause-embedded", "data or a script inside the HTML")
	}
	return message.New("read.cause-computed", "scripts that compute it")
}

// Status returns an HTTP status as people know it: "404 Not Found".
func Status(code int) string { return strings.TrimSpace(fmt.Sprint(code, " ", http.StatusText(code))) }
