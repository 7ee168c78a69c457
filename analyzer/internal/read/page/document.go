package page

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/unscripted-project/unscripted/analyzer/internal/weburl"
)

// A Document is one side of a page, read.
type Document struct {
	URL      *url.URL
	Root     *html.Node
	Passages []Passage
	Links    []Link

	// The fields below are taken wherever they stand, since streamed HTML has them in the body.

	Title, Lang, Canonical string
	// Canonicals holds every canonical link. Canonical is the first one's URL.
	Canonicals []Canonical
	// Metas holds the content of each meta tag, by its name in lower case.
	Metas      map[string][]string
	Alternates []Alternate

	// Encoding is the one that a served page declares, or "". IsMislabelled reports that the page is UTF-8 all the same.
	Encoding      string
	IsMislabelled bool
}

// A Canonical is a link to the address under which a page wants to be known.
type Canonical struct {
	URL *url.URL
	// IsInHead is false too for one after an element that does not belong in the head, and so ends it.
	IsInHead bool
}

// An Alternate is the page in another language.
type Alternate struct{ Lang, URL string }

// Read gathers what a document says about itself. Its passages come from [Served] or [Rendered].
func Read(root *html.Node, at *url.URL, passages []Passage) *Document {
	d := &Document{URL: at, Root: root, Passages: passages, Links: Links(root, at), Metas: map[string][]string{}}
	d.Title = Collapse(Find(root, "title:not(svg *)").First().Text())
	top := Find(root, "html").First()
	d.Lang = Collapse(cmp.Or(top.AttrOr("lang", ""), top.AttrOr("xml:lang", "")))
	for _, n := range Find(root, "meta").Nodes {
		if name := strings.ToLower(Collapse(cmp.Or(Attr(n, "name"), Attr(n, "property"), Attr(n, "http-equiv")))); name != "" {
			d.Metas[name] = append(d.Metas[name], Collapse(Attr(n, "content")))
		}
	}
	base := Base(root, at)
	for _, link := range Find(root, `link[href][rel~="canonical" i], link[href][hreflang][rel~="alternate" i]`).EachIter() {
		switch u, err := weburl.Resolve(base, link.AttrOr("href", "")); {
		case err != nil:
		case link.Is(`[rel~="canonical" i]`):
			d.Canonical = cmp.Or(d.Canonical, u.String())
			d.Canonicals = append(d.Canonicals, Canonical{u, link.Closest("head").Length() > 0})
		default:
			d.Alternates = append(d.Alternates, Alternate{Collapse(link.AttrOr("hreflang", "")), u.String()})
		}
	}
	return d
}

// Meta returns the first content of the meta tags with the name, or "".
func (d *Document) Meta(name string) string { return cmp.Or(d.Metas[name]...) }

// Texts returns the text of the passages in the regions.
func (d *Document) Texts(regions ...Region) (texts []string) {
	for _, passage := range d.Passages {
		if slices.Contains(regions, passage.Region) {
			texts = append(texts, passage.Text)
		}
	}
	return texts
}

// MainLength counts the letters and digits of the main text.
func (d *Document) MainLength() (length int) {
	for _, text := range d.Texts(Main) {
		length += Measure(text)
	}
	return length
}

// IsShell reports whether served HTML leaves its text to scripts. A page that is only a form is no shell.
func (d *Document) IsShell() bool {
	const loadingNotice = 25
	if Find(d.Root, `script:not([type*="ld+json"])`).Length() == 0 || Find(d.Root, "textarea").Length() > 0 {
		return false
	}
	length, hasBody := 0, false
	for _, passage := range d.Passages {
		isNotice := Closest(passage.Nodes[0], func(n *html.Node) bool { return n.DataAtom == atom.Noscript }) != nil
		if passage.Region != Main && passage.Region != Hidden || isNotice {
			continue
		}
		hasContact := Find(passage.Block, `a[href^="mailto:"], a[href^="tel:"]`).Length() > 0
		length += Measure(passage.Text)
		if length >= loadingNotice || hasContact || strings.ContainsAny(passage.Text, "@0123456789") {
			return false // a way to get in touch is all that such a page needs
		}
		hasBody = hasBody || passage.heading == nil && !IsPlaceholder(passage.Text)
	}
	// A page that is only short has no place left for more.
	return !hasBody || len(d.EmptyElements()) > 0
}

// A Heading is an entry of a document's outline.
type Heading struct {
	Level int
	Text  string
}

// Outline returns the headings in the regions. One whose text is in several blocks counts once.
func (d *Document) Outline(regions ...Region) (outline []Heading) {
	var last *html.Node
	for _, passage := range d.Passages {
		heading, level := passage.Heading()
		switch {
		case heading == nil || !slices.Contains(regions, passage.Region):
			continue
		case heading == last:
			outline[len(outline)-1].Text += " " + passage.Text
		default:
			outline = append(outline, Heading{level, passage.Text})
		}
		last = heading
	}
	return outline
}

// Heading returns the heading that the passage is or lies in, if any.
func (p Passage) Heading() (heading *html.Node, level int) {
	heading = p.heading
	if heading == nil {
		return nil, 0
	}
	digit := cmp.Or(Attr(heading, "aria-level"), strings.TrimPrefix(heading.Data, "h"))
	if len(digit) != 1 || digit < "1" || digit > "6" {
		return heading, 2 // ARIA's default
	}
	return heading, int(digit[0] - '0')
}

// IsTableHead reports that the passage is a table's row in which every cell is a heading.
func (p Passage) IsTableHead() bool {
	if p.Block == nil || p.Block.DataAtom != atom.Tr {
		return false
	}
	for cell := range p.Block.ChildNodes() {
		if cell.DataAtom == atom.Td && cell.FirstChild != nil {
			return false
		}
	}
	return true
}

// Scripts returns the script elements that a browser runs.
func (d *Document) Scripts() []*html.Node {
	return Find(d.Root, `script:not([type]), script[type=""], script[type="module"], script[type$="script" i]`).Nodes
}

// CodeOf returns what a script element holds.
func CodeOf(script *html.Node) string {
	if script.FirstChild == nil {
		return ""
	}
	return script.FirstChild.Data
}
