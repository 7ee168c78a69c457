package cause

import (
	"cmp"
	"mime"
	"net/http"
	"strings"
	"sync"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/render/snapshot"
)

// A carrier is a response that may have brought text to the page.
type carrier struct {
	report.Cause
	text     func() string
	size     int
	isLinked bool
	// exchange is nil for the served HTML.
	exchange *snapshot.Exchange
}

var kinds = map[snapshot.Kind]report.CauseKind{
	snapshot.Data: report.FromAPI, snapshot.Script: report.FromScript, snapshot.Frame: report.FromFrame, snapshot.Document: report.FromFrame,
}

func carriers(raw *page.Document, shown *snapshot.Snapshot) []carrier {
	// Its size of 0 wins a tie: what the HTML already holds needs no request.
	all := []carrier{{
		Kind: report.FromEmbedded, Method: http.MethodGet, URL: raw.URL.String(), text: func() string { return embedded(raw.Root) },
	}}
	linked := sync.OnceValue(func() map[string]bool { return linkedPages(raw, shown) })
	for i, exchange := range shown.Exchanges {
		kind := kinds[exchange.Kind]
		if kind == "" || exchange.Status >= http.StatusMultipleChoices || len(exchange.Body) == 0 || IsPrefetch(exchange, shown.URL) {
			continue
		}
		all = append(all, carrier{
			Kind: kind, Method: exchange.Method, URL: exchange.URL, exchange: &shown.Exchanges[i],
			text: func() string { return decode(exchange, shown.Encoding) },
			size: len(exchange.Body), isLinked: kind == report.FromAPI && linked()[exchange.URL],
		})
	}
	return all
}

// decode reads a body as the browser did: without a charset, data is UTF-8 and the rest is in the page's encoding.
func decode(exchange snapshot.Exchange, pageEncoding string) string {
	if exchange.Kind == snapshot.Data {
		pageEncoding = "utf-8"
	}
	_, parameters, _ := mime.ParseMediaType(exchange.Header.Get("Content-Type"))
	return string(page.Decode(exchange.Body, cmp.Or(parameters["charset"], pageEncoding)))
}

// embedded returns what the served HTML holds besides its passages. Structured data and meta tags
// are left out: they repeat a page's text, and no page is built from them.
func embedded(root *html.Node) string {
	var text strings.Builder
	var add func(parent *html.Node, isData bool)
	add = func(parent *html.Node, isData bool) {
		for n := range parent.ChildNodes() {
			if n.Type == html.TextNode && isData {
				text.WriteString(n.Data + "\n")
			}
			if n.DataAtom == atom.Meta || strings.Contains(page.Attr(n, "type"), "ld+json") {
				continue
			}
			for _, attr := range n.Attr {
				if name := atom.Lookup([]byte(attr.Key)); name == 0 || name == atom.Srcdoc || name == atom.Value || name == atom.Onload {
					text.WriteString(attr.Val + "\n")
				}
			}
			add(n, isData || n.DataAtom == atom.Script || n.DataAtom == atom.Template)
		}
	}
	add(root, false)
	return text.String()
}
