package page

import (
	"bytes"
	"cmp"
	"regexp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/unscripted-project/unscripted/analyzer/message"
)

const defaultEncoding = "utf-8"

// Decode is the one place where a site's bytes become text. A byte order mark overrides the encoding, as it does in
// browsers. Bytes that are no character in it become U+FFFD.
func Decode(body []byte, encoding string) []byte {
	named, _ := charset.Lookup(cmp.Or(knownEncoding(encoding), defaultEncoding))
	text, _, _ := transform.Bytes(unicode.BOMOverride(named.NewDecoder()), body)
	return text
}

// EncodingOf returns the encoding in which a page is read: the one that it declares, or else UTF-8.
func EncodingOf(body []byte, contentType string) string {
	return cmp.Or(DeclaredEncoding(body, contentType), defaultEncoding)
}

// DeclaredEncoding returns what a byte order mark, the header or the markup says, in that order, or "".
func DeclaredEncoding(body []byte, contentType string) string {
	if _, name, certain := charset.DetermineEncoding(body, contentType); certain {
		return name
	}
	name := cmp.Or(metaEncoding(body), encodingIn(xmlDeclaration.Find(body)))
	if strings.HasPrefix(name, "utf-16") {
		return defaultEncoding // the declaration itself was just read as ASCII
	}
	return name
}

// metaEncoding looks past the first 1,024 bytes, where the library stops and browsers do not.
func metaEncoding(body []byte) string {
	tokens := html.NewTokenizer(bytes.NewReader(body))
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		raw := tokens.Raw()
		if kind == html.TextToken || !metaTag.Match(raw) {
			continue
		}
		meta := &html.Node{Attr: tokens.Token().Attr}
		name := knownEncoding(Attr(meta, "charset"))
		if name == "" && strings.EqualFold(Attr(meta, "http-equiv"), "content-type") {
			name = encodingIn([]byte(Attr(meta, "content")))
		}
		if name != "" {
			return name
		}
	}
	return ""
}

var (
	metaTag        = regexp.MustCompile(`(?i)^<meta[\s/]`)
	xmlDeclaration = regexp.MustCompile(`^<\?xml[^>]{0,200}`)
	encodingLabel  = regexp.MustCompile(`(?i)(?:charset|encoding)\s*=\s*["']?([\w:.-]+)`)
)

func encodingIn(declaration []byte) string {
	if match := encodingLabel.FindSubmatch(declaration); match != nil {
		return knownEncoding(string(match[1]))
	}
	return ""
}

// knownEncoding returns the standard name for a label, or "".
func knownEncoding(label string) string {
	_, name := charset.Lookup(label)
	return name
}

var errWideEncoding = message.New("read.html.wide", "the HTML is in UTF-32, or in UTF-16 without a byte order mark, "+
	"which browsers do not read; save it as UTF-8")

// isWide recognises those encodings by the zero bytes that decoding has left in the markup.
func isWide(decoded []byte) bool {
	start := decoded[:min(len(decoded), 1024)]
	return 2*bytes.Count(start, []byte("<\x00")) > bytes.Count(start, []byte("<"))
}
