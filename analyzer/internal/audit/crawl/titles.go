package crawl

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/address"
	"github.com/unscripted-project/unscripted/analyzer/internal/audit/walk"
	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// finding is the gravest page's, worded for all the pages.
func (g *group) finding(home *url.URL, linkers map[*walk.Node][]*walk.Node) report.Finding {
	finding := g.members[0].finding.Finding
	var lines []string
	for _, m := range g.members {
		line := nameOf(m.page.Node, home) + ": " + m.finding.Evidence[0]
		if from := linkers[m.page.Node]; g.id == "page-error" && len(from) > 0 {
			line += "; linked from " + strings.Join(phrase.Some(namesOf(from, home)), ", ")
		}
		lines, finding.URLs = append(lines, line), append(finding.URLs, m.page.Kept.URL)
		if m.finding.Source != finding.Source {
			finding.Source = report.Source{}
		}
	}
	if isRequest(g.carrier) {
		finding.Subject = g.carrier
	}
	finding.Title, finding.Pages, finding.Evidence = g.heading(home, finding.Source), len(g.members), phrase.Some(lines)
	return finding
}

func (g *group) heading(home *url.URL, shared report.Source) string {
	first, where := g.members[0], place(nodesOf(g.members), home)
	hasOtherTitle := func(m member) bool { return m.finding.Title != first.finding.Title }
	switch {
	case g.id == scriptedTextID && len(g.members) > 1:
		return g.lossHeading(where, shared)
	case slices.ContainsFunc(g.members, hasOtherTitle):
		return fmt.Sprintf("%s, such as %s: %s", where, nameOf(first.page.Node, home), first.finding.Title)
	}
	return where + ": " + first.finding.Title
}

// lossHeading gives an average only for pages that lose about as much.
func (g *group) lossHeading(where string, shared report.Source) string {
	const widestToAverage = 10
	least, most, sum := 100.0, 0.0, 0.0
	for _, m := range g.members {
		share := g.shares[m.page.Node]
		least, most, sum = min(least, share), max(most, share), sum+share
	}
	cause := phrase.Source(g.subject, "", g.carrier, shared.String())
	if method, address, found := strings.Cut(g.carrier, " "); found {
		cause = phrase.Source(string(report.FromAPI), method, address, shared.String())
	}
	if most-least > widestToAverage {
		return fmt.Sprintf("%s lose between %.0f%% and %.0f%% of their text to %s", where, max(1, least), min(100, most), cause)
	}
	return fmt.Sprintf("%s lose %.0f%% of their text, on average, to %s", where, max(1, sum/float64(len(g.members))), cause)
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
func place(nodes []*walk.Node, home *url.URL) string {
	if len(nodes) == 1 {
		return nameOf(nodes[0], home)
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
	switch {
	case address.Host(nodes[0].URL) != address.Host(home):
		return fmt.Sprintf("%d pages under %s", len(nodes), nodes[0].URL.Host+common)
	case common != "/":
		return fmt.Sprintf("%d pages under %s", len(nodes), common)
	case len(sections) == 2 && !slices.Contains(sections, "/"):
		slices.Sort(sections)
		return fmt.Sprintf("%d pages under %s and %s", len(nodes), sections[0], sections[1])
	}
	return fmt.Sprintf("%d pages", len(nodes))
}
