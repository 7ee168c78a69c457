package server

import (
	"cmp"
	"mime"
	"net/url"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/idna"

	"github.com/unscripted-project/unscripted/cmd/internal/store"
)

var escapedLetters = regexp.MustCompile(`(?i)(%[89a-f][0-9a-f])+`)

// readableAddress writes the letters of other scripts as people do. It takes a domain too.
func readableAddress(address string) string {
	host := address
	if u, err := url.Parse(address); err == nil && u.Host != "" {
		host = u.Hostname()
	}
	if name, err := idna.Display.ToUnicode(host); err == nil {
		address = strings.Replace(address, host, name, 1)
	}
	return escapedLetters.ReplaceAllStringFunc(address, func(escaped string) string {
		letters, _ := url.PathUnescape(escaped)
		if !utf8.ValidString(letters) || strings.ContainsFunc(letters, func(r rune) bool { return !unicode.IsPrint(r) }) {
			return escaped
		}
		return letters
	})
}

var notInNames = regexp.MustCompile(`[^\pL\pM\pN.]+`)

// nameOf makes a file's name of an address, without the query, which may hold a token.
func nameOf(address string) string {
	const longest = 60
	address, _, _ = strings.Cut(readableAddress(address), "?")
	_, place, _ := strings.Cut(address, "://")
	name := []rune(notInNames.ReplaceAllString(place, "-"))
	return cmp.Or(strings.Trim(string(name[:min(len(name), longest)]), "-."), "report")
}

func reportNameOf(a store.Analysis) string {
	return nameOf(a.URL) + "-" + a.Kind + "-" + a.CreatedAt.Format("2006-01-02")
}

func (v visit) sendFile(name string, content *file) error {
	v.w.Header().Set("Content-Type", content.ContentType)
	v.w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	_, _ = v.w.Write(content.Body)
	return nil
}

// addressOn is [readableAddress] without the origin, if that is the site's.
func addressOn(site, address string) string {
	own, ownErr := url.Parse(site)
	if u, err := url.Parse(address); err == nil && ownErr == nil && u.Host == own.Host {
		address = u.RequestURI()
	}
	return readableAddress(address)
}
