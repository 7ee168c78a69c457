package page

import (
	"bytes"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

var voidElements = strings.Fields("area base br col embed hr img input link meta param source track wbr")

func isXHTML(contentType string) bool {
	mediaType, _, _ := strings.Cut(contentType, ";")
	return strings.EqualFold(strings.TrimSpace(mediaType), "application/xhtml+xml")
}

// xhtmlToHTML rewrites what an HTML parser would misread: <script/>, which would
// swallow the rest of the page, other empty elements, and CDATA sections.
func xhtmlToHTML(source []byte) []byte {
	var out bytes.Buffer
	tokens := html.NewTokenizer(bytes.NewReader(source))
	tokens.AllowCDATA(true)
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		if kind == html.TextToken && bytes.HasPrefix(tokens.Raw(), []byte("<![CDATA[")) {
			out.WriteString(html.EscapeString(string(tokens.Text())))
			continue
		}
		if kind != html.SelfClosingTagToken {
			out.Write(tokens.Raw())
			continue
		}
		tokens.NextIsNotRawText()
		tag := tokens.Token()
		if slices.Contains(voidElements, tag.Data) {
			out.WriteString(tag.String())
		} else {
			tag.Type = html.StartTagToken
			out.WriteString(tag.String() + "</" + tag.Data + ">")
		}
	}
	return out.Bytes()
}
