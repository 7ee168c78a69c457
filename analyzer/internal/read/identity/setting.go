package identity

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/topic"
)

// A setting is where an element stands. The markup tells, since contact details may be main text as well as navigation.
type setting struct {
	// inFrame is the site's header, footer or menu, and inArticle an article, quotation, figure or long paragraph.
	inFrame, inArticle bool
	// section is the topic of a part of a home page or a sidebar that stands for a contact page or a legal notice.
	section topic.Topic
	// withStranger is a block that speaks of another party.
	withStranger bool
}

// A layout tells the settings of a page's elements.
type layout struct {
	settings map[*html.Node]setting
	// wrappers hold the page's headline or main landmark, so they are no frame whatever they are called.
	wrappers map[*html.Node]bool
	// feet hold a copyright line, and so are footers under any name.
	feet     map[*html.Node]bool
	sections map[*html.Node]topic.Topic
}

func (d *document) readLayout() *layout {
	l := &layout{map[*html.Node]setting{}, map[*html.Node]bool{}, map[*html.Node]bool{}, map[*html.Node]topic.Topic{}}
	if d.Root == nil {
		return l
	}
	for n := range page.Elements(d.Root) {
		if n.DataAtom == atom.H1 || n.DataAtom == atom.Main || n.DataAtom == atom.Body {
			for outer := n; outer != nil && !l.wrappers[outer]; outer = outer.Parent {
				l.wrappers[outer] = true
			}
		}
	}
	for i, passage := range d.Passages {
		if passage.Block == nil {
			continue
		}
		if i >= len(d.Passages)-reach && len(passage.Text) <= longestValue && copyright().MatchString(passage.Text) {
			l.feet[passage.Block] = true
			// A legal notice often ends in a copyright line of its own.
			if d.Topic != topic.Notice {
				l.feet[passage.Block.Parent] = true
			}
		}
		heading, _ := passage.Heading()
		if heading == nil {
			continue
		}
		if about := d.sectionTopic(passage.Text); about != "" && (d.isHome || d.isInOwnSidebar(heading)) {
			l.addSection(heading, about)
		}
	}
	return l
}

// isInOwnSidebar reports whether n is in a sidebar of the site's own. Beside a job or a listing, a sidebar gives the
// details of whoever placed it. An e-mail address tells which it is, or else that it stands outside the main landmark.
func (d *document) isInOwnSidebar(n *html.Node) bool {
	namesSidebar := func(word string) bool { return isListed("sidebar", word) }
	sidebar := page.Closest(n, func(n *html.Node) bool {
		return n.DataAtom == atom.Aside || slices.ContainsFunc(page.NameWords(n), namesSidebar)
	})
	if sidebar == nil {
		return false
	}
	emails := findEmails(page.Text(sidebar))
	if len(emails) > 0 {
		_, domain, _ := strings.Cut(emails[0], "@")
		return d.isOwnDomain(domain)
	}
	return page.Closest(sidebar, func(n *html.Node) bool { return n.DataAtom == atom.Main }) == nil
}

// addSection gives a topic to the element that a heading opens. A heading often has wrappers of its own.
func (l *layout) addSection(heading *html.Node, about topic.Topic) {
	section := heading.Parent
	for !l.wrappers[section] && section.Parent != nil && !l.wrappers[section.Parent] && isOnlyChild(heading) {
		heading, section = section, section.Parent
	}
	if !l.wrappers[section] {
		l.sections[section] = about
	}
}

func isOnlyChild(n *html.Node) bool {
	for sibling := range n.Parent.ChildNodes() {
		if sibling != n && (sibling.Type == html.ElementNode || sibling.Type == html.TextNode && !isBlank(sibling.Data)) {
			return false
		}
	}
	return true
}

// topicOf returns the topic that a heading or an id names, or "".
func (d *document) topicOf(name string) topic.Topic {
	if name == "" || len(name) > longestLeadIn {
		return ""
	}
	about, _ := topic.Of(page.Link{URL: d.origin(), Text: name})
	return about
}

// sectionTopic is topicOf for a contact section or a legal notice.
func (d *document) sectionTopic(name string) topic.Topic {
	about := d.topicOf(name)
	if about != topic.Contact && about != topic.Notice {
		return ""
	}
	return about
}

var homePath = pattern(`^/?(?:[a-z]{2}(?:[-_][a-zA-Z]{2})?(?:/|$))?(?:index\.\w+)?$`)

func (d *document) settingOf(n *html.Node) setting {
	if n == nil || n.Type != html.ElementNode {
		return setting{}
	}
	l := d.layout
	if s, found := l.settings[n]; found {
		return s
	}
	s := d.settingOf(n.Parent)
	switch {
	case n.DataAtom == atom.Article || n.DataAtom == atom.Blockquote || n.DataAtom == atom.Figure:
		// A card in a footer or a contact section is often marked up as an article.
		s.inArticle = s.section == "" && (!s.inFrame || n.DataAtom == atom.Blockquote)
		s.inFrame = s.inFrame && !s.inArticle
	case !s.inArticle && l.isFrame(n):
		s.inFrame = true
	}
	if !s.inArticle && !l.wrappers[n] && s.section != topic.Notice {
		if d.isHome {
			s.section = cmp.Or(d.sectionTopic(page.Attr(n, "id")), s.section)
		}
		s.section = cmp.Or(l.sections[n], s.section)
	}
	l.settings[n] = s
	return s
}

func (l *layout) isFrame(n *html.Node) bool {
	role := page.Attr(n, "role")
	if slices.Contains([]atom.Atom{atom.Header, atom.Footer, atom.Nav}, n.DataAtom) || role == "contentinfo" || role == "banner" {
		return true
	}
	if l.wrappers[n] {
		return false
	}
	return l.feet[n] || isNamedFrame(n)
}

func isNamedFrame(n *html.Node) bool {
	// Splitting every element's names into words is slow, and few of them can match.
	names := strings.ToLower(page.Attr(n, "id") + " " + page.Attr(n, "class"))
	if !slices.ContainsFunc(vocabulary().plain["frame"], func(word string) bool { return strings.Contains(names, word) }) {
		return false
	}
	words := page.NameWords(n)
	isPart := slices.ContainsFunc(words, func(word string) bool { return isListed("part", word) })
	isFrame := strings.Contains(names, "footer") || slices.ContainsFunc(words, func(word string) bool { return isListed("frame", word) })
	return isFrame && !isPart
}

// speaksOfSite reports whether a passage is in a place where a site says who it is.
// A site of one page keeps its legal notice in a dialog or a hidden panel.
func (d *document) speaksOfSite(passage page.Passage) bool {
	s := d.settingOf(passage.Block)
	if passage.Region == page.Hidden || passage.Region == page.Overlay {
		return s.section == topic.Notice
	}
	return d.Topic != "" || s.inFrame || s.section != "" || d.readsBody && !s.inArticle && len(passage.Text) < shortestProse
}
