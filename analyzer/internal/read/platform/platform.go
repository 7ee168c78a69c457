// Package platform recognises what a site is built with and served through, so that a fix can be specific.
package platform

import (
	"bytes"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/message"
)

// A Platform is a framework or a site builder.
type Platform struct {
	Name string
	// Marks are looked for in a page's signature, and BundleMark in the site's own scripts.
	Marks      []string
	BundleMark string
	// Library marks one that others are built on. It is named only if no other is.
	Library bool
	// Fixes has one for Text, and may have others.
	Fixes fixes
	// BrowserOnly marks one that has no server to render on, so that no advice but its own can be followed.
	BrowserOnly bool
	// Cases give a more exact fix for Text to a page that has one of their marks.
	Cases []Case
}

type fixes map[Problem]message.Message

// A Problem is what a platform may have its own fix for.
type Problem int

// The problems.
const (
	// Text is not in the served HTML.
	Text Problem = iota
	// Panel is text that is left out until its tab or fold is opened.
	Panel
	// Stream is text that is served in a hidden container.
	Stream
	// Head is a tag that stands outside the head.
	Head
	// Redirect is one that the browser makes.
	Redirect
	// Markup is structured data that a script adds.
	Markup
	Noindex
)

// A Case is one way of using a platform.
type Case struct {
	Marks []string
	Fix   message.Message
}

// Detect returns the platforms of a page, the most specific first, from its documents and the site's own scripts.
func Detect(roots []*html.Node, scripts [][]byte) (found []Platform) {
	all := signature(roots)
	hasAny := func(marks []string) bool {
		return slices.ContainsFunc(marks, func(mark string) bool { return strings.Contains(all, mark) })
	}
	for _, p := range known() {
		if p.Library && len(found) > 0 {
			continue
		}
		if hasAny(p.Marks) ||
			p.BundleMark != "" && slices.ContainsFunc(scripts, func(script []byte) bool { return bytes.Contains(script, []byte(p.BundleMark)) }) {
			if i := slices.IndexFunc(p.Cases, func(c Case) bool { return hasAny(c.Marks) }); i >= 0 {
				p.Fixes[Text] = p.Cases[i].Fix
			}
			found = append(found, p)
		}
	}
	return found
}

// signature holds a page's machinery and none of its text, so that an article about a framework is not taken for one.
func signature(roots []*html.Node) string {
	const scriptOpening = 300
	var marks strings.Builder
	seen := map[string]bool{}
	add := func(prefix, mark string) {
		if !seen[mark] || prefix != "" {
			seen[mark] = true
			marks.WriteString(prefix + mark + "\n")
		}
	}
	for _, root := range roots {
		for n := range root.Descendants() {
			if n.Type != html.ElementNode {
				continue
			}
			switch {
			case n.DataAtom == 0:
				add("", "<"+n.Data)
			case n.DataAtom == atom.Script && n.FirstChild != nil && !strings.Contains(page.Attr(n, "type"), "json"):
				add("", n.FirstChild.Data[:min(len(n.FirstChild.Data), scriptOpening)])
			case n.DataAtom == atom.Script:
				add("", page.Attr(n, "src"))
			case n.DataAtom == atom.Link && page.Attr(n, "rel") == "stylesheet":
				add("", page.Attr(n, "href"))
			case n.DataAtom == atom.Body:
				add("", page.Attr(n, "class"))
			case n.DataAtom == atom.Meta && strings.EqualFold(page.Attr(n, "name"), "generator"):
				add("generator=", page.Attr(n, "content"))
			}
			for _, attr := range n.Attr {
				add("", attr.Key)
				if attr.Key == "id" || attr.Key == "data-dgst" {
					add(attr.Key+"=", attr.Val)
				}
			}
		}
	}
	return marks.String()
}
