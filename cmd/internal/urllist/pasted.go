package urllist

import (
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/net/idna"

	"github.com/unscripted-project/unscripted/analyzer"
)

const (
	// separators are the commas and semicolons of Latin, East Asian and Arabic writing.
	separators = ",;、､，；،؛"
	quotes     = `"“”„«»「」『』`
)

// SplitPasted returns the addresses in a text that has nothing else but spaces, commas and quotation marks.
func SplitPasted(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(separators+quotes, r) })
}

var (
	punctuation = regexp.MustCompile(`[\pP\p{Sm}]`)
	// punctuationOfNames is what RFC 5892 allows, some of it only beside certain letters.
	punctuationOfNames = regexp.MustCompile(`l·l|[\p{Katakana}\p{Hiragana}\p{Han}ー]・|・[\p{Katakana}\p{Hiragana}\p{Han}]|[-_.:׳״་]`)
)

// CheckHost refuses an address whose host no registry gives out. Browsers would make one name of "a.test、b.test".
func CheckHost(typed string) error {
	address, _, err := analyzer.Locate(typed)
	if err != nil {
		return err
	}
	u, _ := url.Parse(address)
	host, _ := idna.Punycode.ToUnicode(u.Hostname())
	if mark := punctuation.FindString(punctuationOfNames.ReplaceAllString(host, "")); mark != "" {
		return fmt.Errorf("%q in %q cannot be part of a domain; give each domain by itself", mark, host)
	}
	return nil
}
