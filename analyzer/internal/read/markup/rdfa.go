package markup

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
)

// rdfa reads RDFa Lite, and of full RDFa what Drupal writes: about, and rel with a prefixed name.
type rdfa struct {
	*reader
	*scope
	tops []*Item
	// unnamed counts the IDs that were made up.
	unnamed int
}

// A subject is the item that properties go to. Its item is nil outside any.
type subject struct {
	item  *Item
	depth int
	// relations come from a rel that waits for the items below it.
	relations []string
}

func readRDFa(r *reader) []*Item {
	a := &rdfa{reader: r, scope: newScope()}
	a.read(r.root, subject{})
	// Wikis and Drupal type every picture and template, and say nothing about them.
	return slices.DeleteFunc(a.tops, func(item *Item) bool { return len(item.Properties) == 0 })
}

func (a *rdfa) read(n *html.Node, s subject) {
	if page.IsInert(n) {
		return
	}
	mark := a.enter()
	if len(n.Attr) > 0 {
		a.declare(n)
		s = a.describe(n, s)
	}
	for child := range n.ChildNodes() {
		a.read(child, s)
	}
	a.leave(mark)
}

func (a *rdfa) declare(n *html.Node) {
	for _, attr := range n.Attr {
		switch prefix, isNamespace := strings.CutPrefix(attr.Key, "xmlns:"); {
		case isNamespace:
			a.define(prefix, attr.Val)
		case attr.Key == "vocab":
			a.define(vocabKey, strings.TrimSpace(attr.Val))
		case attr.Key == "prefix":
			for pairs := strings.Fields(attr.Val); len(pairs) >= 2; pairs = pairs[2:] {
				a.define(strings.TrimSuffix(pairs[0], ":"), pairs[1])
			}
		}
	}
}

// describe records what n says, and returns the subject of its children.
func (a *rdfa) describe(n *html.Node, s subject) subject {
	properties := slices.DeleteFunc(words(n, "property"), isSocial)
	// A bare rel, such as nofollow, is HTML's own.
	relations := slices.DeleteFunc(words(n, "rel"), func(word string) bool { return !strings.Contains(word, ":") })
	typed := page.HasAttr(n, "typeof")
	switch {
	case page.HasAttr(n, "about"):
		s = a.open(n, s, s.relations, "about")
	case typed && len(properties)+len(relations) > 0 && !page.HasAttr(n, "content"):
		return a.open(n, s, append(properties, relations...), "resource", "href", "src")
	case typed || page.HasAttr(n, "resource") && len(properties)+len(relations) == 0:
		s = a.open(n, s, s.relations, "resource", "href", "src")
	}
	if s.item == nil {
		return s
	}
	for _, word := range properties {
		a.set(s.item, a.name(word), a.value(n))
	}
	if len(relations) > 0 && firstAttr(n, "resource", "href", "src") == "" {
		s.relations = relations
		return s
	}
	for _, word := range relations {
		a.set(s.item, a.name(word), a.target(n))
	}
	return s
}

// open starts the item that n stands for, as the outer subject's value for the given names.
func (a *rdfa) open(n *html.Node, outer subject, names []string, idAttributes ...string) subject {
	if outer.item == nil || len(names) == 0 {
		outer = subject{}
	}
	if !a.admits(outer.depth) {
		return subject{}
	}
	item := &Item{Syntax: RDFa, ID: a.address(firstAttr(n, idAttributes...))}
	for _, word := range words(n, "typeof") {
		a.addType(item, a.typeName(word))
	}
	switch {
	case outer.item == nil:
		a.tops = append(a.tops, item)
	case a.spend(len(names[0])):
		outer.item.add(a.name(names[0]), Value{Item: item})
		if len(names) > 1 && item.ID == "" {
			a.unnamed++
			item.ID = "_:item" + strconv.Itoa(a.unnamed)
		}
		// The other names get references: to share the item would double the tree at every level.
		for _, name := range names[1:] {
			a.set(outer.item, a.name(name), Value{Item: &Item{Syntax: RDFa, ID: item.ID}})
		}
	}
	return subject{item: item, depth: outer.depth + 1}
}

func (a *rdfa) value(n *html.Node) Value {
	if text := firstAttr(n, "content", "datetime"); text != "" {
		return Value{Text: text}
	}
	// Beside a rel, the address is the rel's.
	if firstAttr(n, "resource", "href", "src") == "" || page.HasAttr(n, "datatype") || strings.Contains(page.Attr(n, "rel"), ":") {
		return Value{Text: a.textOf(n)}
	}
	return a.target(n)
}

func (a *rdfa) target(n *html.Node) Value {
	if resource := firstAttr(n, "resource"); resource != "" {
		return Value{Item: &Item{Syntax: RDFa, ID: a.address(resource)}}
	}
	return Value{Text: a.address(firstAttr(n, "href", "src"))}
}
