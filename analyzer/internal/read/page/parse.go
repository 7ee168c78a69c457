// Package page reads a document as passages of text, each in a region.
// The same code reads the served HTML and the rendered page.
package page

import (
	"context"
	"net/url"

	"golang.org/x/net/html"

	"github.com/unscripted-project/unscripted/analyzer/message"
)

// ReadServed reads HTML as a crawler without scripts does, so noscript holds elements. It gives up when ctx ends.
func ReadServed(ctx context.Context, body []byte, contentType string, at *url.URL) (*Document, error) {
	encoding := DeclaredEncoding(body, contentType)
	text := Decode(body, encoding)
	if isWide(text) {
		return nil, errWideEncoding
	}
	if isXHTML(contentType) {
		text = xhtmlToHTML(text)
	}
	root, err := parseWithinLimits(ctx, text, html.ParseOptionEnableScripting(false))
	if err != nil {
		return nil, message.New("read.html.unparsed", "the HTML cannot be parsed: {reason}").Part("reason", message.OfError(err))
	}
	d := Read(root, at, Served(root))
	d.Encoding, d.IsMislabelled = encoding, isMislabelled(body, encoding)
	return d, nil
}
