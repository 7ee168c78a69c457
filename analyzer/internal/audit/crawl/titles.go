package crawl

import (
	"cmp"
	"math"
	"net/url"
	"slices"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/address"
	"github.com/unscripted-project/unscripted/analyzer/internal/audit/walk"
	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// finding is the gravest page's, worded for all the pages.
func (g *group) finding(book *message.Book, home *url.URL, linkers map[*walk.Node][]*walk.Node) report.Finding {
	finding := g.members[0].finding.Finding
	var lines []message.Message
	for _, m := range g.members {
		line := about(message.Verbatim(nameOf(m.page.Node, home)), book.Said(m.finding.Evidence[0]))
		if from := linkers[m.page.Node]; g.id == "page-error" && len(from) > 0 {
			line = message.Clauses(line, message.New("crawl.linked-from", "linked from {pages}").
				Part("pages", someNames(book, namesOf(from, home))))
		}
		lines, finding.URLs = append(lines, line), append(finding.URLs, m.page.Kept.URL)
		if m.finding.Source != finding.Source {
			finding.Source = report.Source{}
		}
	}
	if isRequest(g.carrier) {
		finding.Subject = g.carrier
	}
	finding.Title, finding.Pages, finding.Evidence = book.Say(g.heading(book, home, finding.Source)), len(g.members), saySome(book, lines)
	return finding
}

func about(subject, news message.Message) message.Message {
	return message.New("crawl.about", "{subject}: {news}").Part("subject", subject).Part("news", news)
}

// saySome is [phrase.SomeOf] for lines that are not said yet. The book keeps only those that are shown.
func saySome(book *message.Book, lines []message.Message) []string {
	shown := phrase.SomeOf(book, make([]string, len(lines)))
	for i, line := range shown {
		if line == "" {
			shown[i] = book.Say(lines[i])
		}
	}
	return shown
}

func someNames(book *message.Book, names []string) message.Message {
	var parts []message.Message
	for _, name := range phrase.SomeOf(book, names) {
		parts = append(parts, book.Said(name))
	}
	return message.Commas(parts...)
}

func (g *group) heading(book *message.Book, home *url.URL, shared report.Source) message.Message {
	first, where := g.members[0], place(nodesOf(g.members), home)
	hasOtherTitle := func(m member) bool { return m.finding.Title != first.finding.Title }
	switch {
	case g.id == scriptedTextID && len(g.members) > 1:
		return g.lossHeading(shared).Part("pages", where)
	case slices.ContainsFunc(g.members, hasOtherTitle):
		where = message.New("crawl.such-as", "{pages}, such as {page}").Part("pages", where).Text("page", nameOf(first.page.Node, home))
	}
	return about(where, book.Said(first.finding.Title))
}

// lossHeading gives an average only for pages that lose about as much. The caller adds the pages.
func (g *group) lossHeading(shared report.Source) message.Message {
	const widestToAverage = 10
	least, most, sum := 100.0, 0.0, 0.0
	for _, m := range g.members {
		share := g.shares[m.page.Node]
		least, most, sum = min(least, share), max(most, share), sum+share
	}
	cause := phrase.Cause(g.subject, "", g.carrier, shared.String())
	if method, address, found := strings.Cut(g.carrier, " "); found {
		cause = phrase.Cause(string(report.FromAPI), method, address, shared.String())
	}
	if most-least > widestToAverage {
		return message.New("crawl.lose-between", "{pages} lose between {least}% and {most}% of their text to {cause}").
			Number("least", math.RoundToEven(max(1, least))).Number("most", math.RoundToEven(min(100, most))).Part("cause", cause)
	}
	return message.New("crawl.lose-average", "{pages} lose {n}% of their text, on average, to {cause}").
		Number("n", math.RoundToEven(max(1, sum/float64(len(g.members))))).Part("cause", cause)
}

func nodesOf(members []member) (nodes []*walk.Node) {
	for _, m := range members {
		nodes = append(nodes, m.page.Node)
	}
	return nodes
}

func nameOf(n *walk.Node, home *url.URL) string {
	if address.Host(n.URL) == address.Host(home) {
		return phrase.Unescaped(n.URL.RequestURI())
	}
	return phrase.Unescaped(n.URL.String())
}

func namesOf(nodes []*walk.Node, home *url.URL) (names []string) {
	for _, n := range nodes {
		names = append(names, nameOf(n, home))
	}
	return names
}

// place names one page, or says how many there are and under which folders. They are all on one host.
func place(nodes []*walk.Node, home *url.URL) message.Message {
	if len(nodes) == 1 {
		return message.Verbatim(nameOf(nodes[0], home))
	}
	var sections []string
	common := cmp.Or(nodes[0].URL.Path, "/")
	for _, n := range nodes {
		if section := address.Section(n.URL); len(sections) < 3 && !slices.Contains(sections, section) {
			sections = append(sections, section)
		}
		for common != "/" && (!strings.HasPrefix(n.URL.Path, common) || !strings.HasSuffix(common, "/")) {
			common = common[:len(common)-1]
		}
	}
	under := message.New("crawl.pages-under", "{n} pages under {folders}").Int("n", len(nodes))
	switch {
	case address.Host(nodes[0].URL) != address.Host(home):
		return under.Text("folders", nodes[0].URL.Host+common)
	case common != "/":
		return under.Text("folders", common)
	case len(sections) == 2 && !slices.Contains(sections, "/"):
		slices.Sort(sections)
		return under.Part("folders", message.And(message.Each(sections)...))
	}
	return message.New("crawl.pages", "{n} pages").Int("n", len(nodes))
}
