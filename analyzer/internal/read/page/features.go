package page

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Any change in this file or in layout.go needs a new model: run make model.

// tags are numbered by their place here, with like ones side by side.
var tags = []atom.Atom{
	atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.P, atom.Blockquote, atom.Pre, atom.Tr, atom.Table, atom.Dt, atom.Dd, atom.Li,
	atom.Ul, atom.Ol, atom.Summary, atom.Figcaption, atom.Article, atom.Main, atom.Section, atom.Div, atom.Aside, atom.Form, atom.Body,
}

func tagOf(e *element) float32 { return float32(slices.Index(tags, e.node.DataAtom)) }

func ratio(part, whole float32) float32 { return part / max(whole, 1) }

// features appends the numbers by which the model judges block i.
func (l *layout) features(f []float32, i int) []float32 {
	f = l.ofText(f, i)
	f = l.ofPlace(f, i)
	f = l.ofNeighbours(f, i)
	e := l.blocks[i].element
	for range 6 {
		f = l.ofElement(f, e)
		e = cmp.Or(e.larger, e)
	}
	page := l.root
	return append(f, page.size, page.blocks, ratio(page.running, page.size), ratio(page.linkSize, page.size), ratio(page.priced, page.blocks),
		ratio(page.linkHeaded, page.headed), flag(page.mains > 0), flag(l.title != nil), l.articles)
}

func (l *layout) ofText(f []float32, i int) []float32 {
	b := &l.blocks[i]
	f = append(f, b.size, b.linked, b.labels, b.digits, b.capitals, b.stops, b.commas, ratio(b.nodes, b.size),
		flag(b.endsSentence), flag(b.isCutOff), flag(b.hasPrice), flag(strings.Contains(b.text, "©")), flag(strings.HasSuffix(b.text, "?")),
		float32(l.copies[b.text]), flag(l.firstCopy[b.text] < i), tagOf(b.element), flag(b.element.heading != nil), flag(b.leaf.isInPanel))
	f = append(f, b.inTitle, b.ofTitle, b.inDescription, b.ofDescription, b.shared, b.sharedWithRunning)
	for bit := range landmarks {
		f = append(f, float32(b.element.landmarks>>bit&1))
	}
	return f
}

func (l *layout) ofPlace(f []float32, i int) []float32 {
	e, page := l.blocks[i].element, l.root
	f = append(f, ratio(float32(i), page.blocks), ratio(l.sizeBefore[i], page.size), ratio(l.runningBefore[i], page.running),
		page.running-l.runningBefore[i+1], float32(i-l.titleAt), ratio(l.runningBefore[i]-l.runningBefore[l.titleAt], page.running),
		ratio(e.common.size, page.size), ratio(e.common.running, page.running), e.depth-e.common.depth, flag(e.before.pastFooter))
	for _, core := range l.cores {
		if core == nil {
			core = page
		}
		// Before the core this is below 0, and after it above 1.
		f = append(f, ratio(float32(i-core.first), core.blocks), e.depth-core.depth, ratio(core.size, page.size))
	}
	if at := l.headingBefore[i]; at >= 0 {
		heading := &l.blocks[at]
		return append(f, float32(i-at), heading.size, heading.linked, tagOf(heading.element), heading.inTitle)
	}
	return append(f, -1, 0, 0, -1, 0)
}

func (l *layout) ofNeighbours(f []float32, i int) []float32 {
	for _, at := range []int{i - 2, i - 1, i + 1, i + 2} {
		if at < 0 || at >= len(l.blocks) {
			f = append(f, 0, 0, -1, 0)
			continue
		}
		other := &l.blocks[at]
		f = append(f, other.size, other.linked, tagOf(other.element), flag(other.element.larger == l.blocks[i].element.larger))
	}
	for _, reach := range []int{5, 20} {
		from, to := max(0, i-reach), min(len(l.blocks), i+1+reach)
		f = append(f, l.runningBefore[i]-l.runningBefore[from], l.runningBefore[to]-l.runningBefore[i+1])
	}
	return f
}

func (l *layout) ofElement(f []float32, e *element) []float32 {
	return append(f, ratio(e.size, l.root.size), ratio(e.running, l.root.running), ratio(e.linkSize, e.size), ratio(e.running, e.size),
		ratio(e.size, e.blocks), e.blocks, e.likes, e.rank, ratio(e.headed, e.blocks), e.linkHeaded, e.priced,
		float32(e.fields), ratio(float32(e.buttons), e.blocks), flag(e.common == e), tagOf(e),
		ratio(e.onTitle, e.size), ratio(e.onTitle, l.root.onTitle), ratio(e.cohesive, e.size), l.root.described-e.described)
}

// nameWords returns the words of an element's names. Those of one that holds most of the page say what kind of page it is.
func (l *layout) nameWords(e *element) []string {
	names := e.attr("id") + " " + e.attr("class") + " " + e.attr("itemprop") + " " + e.attr("itemtype") + " " + e.attr("data-testid")
	if e.node.DataAtom == 0 && e.parent != nil {
		names += " " + e.node.Data
	}
	switch {
	case e.parent == nil:
		return ofPage(wordsOf(declaredTypes(e.node)))
	case e.is(atom.Html, atom.Body) || e.size > 0.9*l.root.size:
		return ofPage(wordsOf(names))
	}
	return wordsOf(names)
}

var jsonType = compileOnce(`"@type"\s*:\s*"(\w+)"`)

// declaredTypes returns those of the page's JSON-LD and Open Graph.
func declaredTypes(root *html.Node) string {
	var types []string
	for n := range Elements(root) {
		if n.DataAtom == atom.Meta && Attr(n, "property") == "og:type" {
			types = append(types, "og"+strings.ToLower(Attr(n, "content")))
		} else if n.DataAtom == atom.Script && Attr(n, "type") == "application/ld+json" {
			for _, match := range jsonType().FindAllStringSubmatch(CodeOf(n), 50) {
				types = append(types, "ld"+strings.ToLower(match[1]))
			}
		}
	}
	return strings.Join(types, " ")
}

// ofPage marks words as the page's.
func ofPage(words []string) []string {
	for i := range words {
		words[i] = "^" + words[i]
	}
	return words
}

// An Example is a passage that may be main text, as the model sees it.
type Example struct {
	Text     string
	Features []float32
	// Words are those in the names of the elements around it.
	Words []string
	// Threshold is the likelihood from which it counts as main text.
	Threshold float32
}

// Examples returns those of served HTML, for training the model.
func Examples(root *html.Node) (examples []Example) {
	_, l := cut((&builder{}).build(root, nil, surroundings{blind: true}))
	names := map[*element][]string{}
	l.root.walk(func(e *element) bool {
		names[e] = l.nameWords(e)
		return true
	})
	for i, b := range l.blocks {
		example := Example{Text: b.text, Features: l.features(nil, i), Threshold: l.threshold(i)}
		for e := b.leaf; e != nil; e = e.parent {
			example.Words = append(example.Words, names[e]...)
		}
		examples = append(examples, example)
	}
	return examples
}
