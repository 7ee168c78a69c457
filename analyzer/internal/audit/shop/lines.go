package shop

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
	"golang.org/x/text/unicode/norm"

	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
)

// A line is a passage, or its part between line breaks and cell walls.
type line struct {
	text string
	// node is its first text node, and block the element around its passage.
	node, block *html.Node
	// level is that of a heading, and else 0.
	level          int
	isLink, hidden bool
	// inDialog implies hidden.
	inDialog bool
	// label is what the line begins with, if the rules know that, and rest what follows it.
	label, rest string
	// isSetOff reports a colon or brackets between the two.
	isSetOff bool
}

const mostLines = 5000

const bullets = "■□●○◆◇▼・※ "

var (
	dash = regexp.MustCompile(`[‐-―−]|(\d)ー`)
	// labelled splits "所在地: 長野県" and "【所在地】長野県".
	labelled = regexp.MustCompile(`^[^\pL\d【\[<〈《]*(?:[【\[<〈《]([^】\]>〉》]{1,40})[】\]>〉》] ?:?|([^:]{1,40}?)(?::|\.{3,}|・{3,})) ?(.*)$`)
	// innerLabel finds what may be a further label inside a line.
	innerLabel = regexp.MustCompile(`[ /|、。,;]+([^ /|、。,;:]{2,20}) ?:| ?【([^】]{2,20})】`)
	decoration = regexp.MustCompile(`^(?:\(?\d{1,2}[.)] ?)?[^\pL]*|\([^)]*\)|[^\pL)]+$`)
	joiner     = regexp.MustCompile(` ?[・/&、,] ?| and |および|及び|並びに|と`)
	cartName   = regexp.MustCompile(`(?i)^(?:mini|side|header)?[-_]?(?:cart|basket)(?:[-_]*(?:drawer|panel|sidebar|summary|modal|totals?))?$`)
	// gloss finds the English beside a Japanese label, as in "所在地 Address".
	gloss   = regexp.MustCompile(`^([^\x00-\x7f]+) ?[A-Za-z][A-Za-z &/'-]+$|^[A-Za-z][A-Za-z &/'-]+([^\x00-\x7f]+)$`)
	asking  = regexp.MustCompile(`^.{5,100}(?:\?|[でま]すか。?|教えて(?:ください|下さい)。?)\PL{0,3}$`)
	wideGap = regexp.MustCompile(`([^\x00-\x7f]) `)
)

// normalize gives full-width characters and dashes their plain form.
func normalize(text string) string {
	return dash.ReplaceAllString(page.Collapse(norm.NFKC.String(text)), "$1-")
}

func isCart(n *html.Node) bool {
	// A form of that name is a product's own, with its price.
	return n.DataAtom != atom.Form && n.DataAtom != atom.Body &&
		slices.ContainsFunc(strings.Fields(page.Attr(n, "id")+" "+page.Attr(n, "class")), cartName.MatchString)
}

// readLines leaves out the cart, lists to pick from, and forms, which ask for the buyer's name and address.
func (set *ruleSet) readLines(document *page.Document) (lines []line) {
	forms := page.Find(document.Root, `form:has(textarea, input[type=email], input[type=tel]):not(:has(h1, footer))`).Nodes
	isControl := func(n *html.Node) bool { return isCart(n) || n.DataAtom == atom.Select || slices.Contains(forms, n) }
	for _, passage := range document.Passages {
		if page.Closest(passage.Block, isControl) != nil {
			continue
		}
		_, level := passage.Heading()
		for from := 0; from < len(passage.Nodes) && len(lines) < mostLines; {
			l := line{node: passage.Nodes[from], block: passage.Block, level: level, isLink: true, inDialog: passage.Region == page.Overlay}
			l.hidden = l.inDialog || passage.Region == page.Hidden
			var text strings.Builder
			for more := true; more; more = from < len(passage.Nodes) && !startsLine(passage.Nodes[from]) {
				text.WriteString(set.withRows(passage.Piece(from), passage.Nodes[from]))
				l.isLink = l.isLink && leadsAway(passage.Nodes[from])
				from++
			}
			for _, row := range rowsOf(text.String()) {
				for _, l.text = range set.splitAtLabels(row) {
					lines = append(lines, set.withLabel(l))
				}
			}
		}
	}
	return lines
}

// withRows keeps the source's line breaks if a label stands alone between them. Shops paste their notice as plain text,
// and a stylesheet, which this audit does not read, shows its lines.
func (set *ruleSet) withRows(piece string, n *html.Node) string {
	if rows := rowsOf(n.Data); len(rows) > 1 && slices.ContainsFunc(rows, func(row string) bool { return set.knownLabel(row) != "" }) {
		return n.Data
	}
	return piece
}

func rowsOf(text string) (rows []string) {
	for row := range strings.Lines(text) {
		row = normalize(row)
		if row != "" {
			rows = append(rows, row)
		}
	}
	return rows
}

func closest(n *html.Node, atoms ...atom.Atom) *html.Node {
	return page.Closest(n, func(n *html.Node) bool { return slices.Contains(atoms, n.DataAtom) })
}

// leadsAway tells a menu's entry from the heading of an accordion.
func leadsAway(text *html.Node) bool {
	link := closest(text, atom.A)
	return link != nil && page.Attr(link, "href") != "" && !strings.HasPrefix(page.Attr(link, "href"), "#")
}

// startsLine reports whether a text node is the first in a cell or after a line break.
func startsLine(n *html.Node) bool {
	for ; n != nil; n = n.Parent {
		if n.DataAtom == atom.Td || n.DataAtom == atom.Th {
			return true
		}
		for before := n.PrevSibling; before != nil; before = before.PrevSibling {
			switch {
			case before.DataAtom == atom.Br || before.LastChild != nil && before.LastChild.DataAtom == atom.Br:
				return true
			case before.Type == html.TextNode && strings.TrimSpace(before.Data) != "" || before.FirstChild != nil:
				return false
			}
		}
	}
	return false
}

// splitAtLabels parts "販売業者: A / 所在地: B".
func (set *ruleSet) splitAtLabels(text string) (parts []string) {
	from := 0
	for _, at := range innerLabel.FindAllStringSubmatchIndex(text, -1) {
		start, end := max(at[2], at[4]), max(at[3], at[5])
		if before := text[from:at[0]]; strings.ContainsAny(before, ":】") && set.knownLabel(text[start:end]) != "" {
			parts, from = append(parts, before), at[0]
		}
	}
	return append(parts, strings.TrimLeft(text[from:], " /|、。,;"))
}

func (set *ruleSet) withLabel(l line) line {
	if l.isLink {
		return l
	}
	if m := labelled.FindStringSubmatch(l.text); m != nil {
		if label := set.knownLabel(m[1] + m[2]); label != "" {
			l.label, l.rest, l.isSetOff = label, m[3], true
			return l
		}
	}
	// "販売業者/見本商店" is a label and its value, but "返品/交換" and "TEL/FAX" are labels.
	head, rest, _ := strings.Cut(l.text, "/")
	mayBePair := rest != "" && isWide(head) && isWide(rest) && l.level == 0 && closest(l.node, atom.Th, atom.Dt) == nil
	if mayBePair && set.knownLabel(head) != "" && set.knownLabel(rest) == "" {
		l.label, l.rest = set.knownLabel(head), strings.TrimSpace(rest)
		return l
	}
	l.label = set.knownLabel(l.text)
	if l.label == "" && l.isHead() {
		l.label = set.knownLabel(gloss.ReplaceAllString(l.text, "$1$2"))
	}
	if l.label != "" {
		return l
	}
	// A space sets a label off only in a script that has none between words. An element of its own does so in any.
	text := strings.TrimLeft(l.text, bullets)
	var heads []string
	if word, _, _ := strings.Cut(text, " "); isWide(word) {
		heads = append(heads, word)
	}
	if l.node.Parent != l.block {
		heads = append(heads, strings.TrimLeft(normalize(l.node.Data), bullets))
	}
	for _, head := range heads {
		if rest, found := strings.CutPrefix(text, head); found && set.knownLabel(head) != "" {
			l.label, l.rest = set.knownLabel(head), strings.TrimSpace(rest)
			break
		}
	}
	return l
}

// isHead reports whether the markup makes a line the head of a row or a section.
func (l line) isHead() bool {
	cell := closest(l.node, atom.Td)
	isFirstCell := cell != nil && len(children(cell.Parent)) == 2 && children(cell.Parent)[0] == cell
	return l.level > 1 || isFirstCell || closest(l.node, atom.Th, atom.Dt) != nil
}

// isContent leaves out the site's furniture, and figures that stand outside a table, as a product's price does.
func (l line) isContent() bool {
	isFurniture := l.isLink || closest(l.node, atom.Header, atom.Nav, atom.Footer, atom.Aside) != nil
	return !isFurniture && (word.MatchString(l.text) || closest(l.node, atom.Td) != nil)
}

// isQuestion reports whether a line asks what the next ones answer.
func (l line) isQuestion() bool { return !l.isLink && asking.MatchString(l.text) }

func isWide(text string) bool { return len(text) > utf8.RuneCountInString(text) }

// knownLabel returns text without its bullets, brackets and suffix if it is a label, and else "".
func (set *ruleSet) knownLabel(text string) string {
	const longest = 120 // bytes
	if len(text) > longest {
		return ""
	}
	label := set.suffix.remove(strings.TrimSpace(wideGap.ReplaceAllString(decoration.ReplaceAllString(text, ""), "$1")))
	// Figures make it a statement, as in "送料 550円".
	if strings.ContainsAny(strings.TrimLeft(text, "(0123456789"), "0123456789") || !set.anyLabel.heads(label) {
		return ""
	}
	return label
}

// isKnownThroughout reports whether a label is known as a whole, or in each of its parts.
func (set *ruleSet) isKnownThroughout(label string) bool {
	return set.anyLabel.in(label) || !slices.ContainsFunc(joiner.Split(label, -1), func(part string) bool { return !set.anyLabel.in(part) })
}

// heads reports whether p matches a label, or a part of one such as "返品・交換".
func (p pattern) heads(label string) bool {
	const longestPart = 30 // bytes
	if label == "" || p.in(label) {
		return label != ""
	}
	parts := joiner.Split(label, -1)
	return len(parts) <= 4 && slices.ContainsFunc(parts, p.in) && !slices.ContainsFunc(parts, func(part string) bool {
		return len(part) > longestPart
	})
}
