package crawl

import (
	"cmp"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/address"
	"github.com/unscripted-project/unscripted/analyzer/internal/audit/walk"
	"github.com/unscripted-project/unscripted/analyzer/internal/judge/check"
	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// templates groups the findings of all pages: a fault in one template is one finding.
type templates struct{ groups []*group }

type group struct {
	// Finding is the gravest page's.
	report.Finding
	pages []member
	// mixed reports that the pages' titles differ.
	mixed bool
}

type member struct {
	*walk.Node
	evidence string
	// share is the percentage of the text that is lost, for scripted-text.
	share float64
}

func (t *templates) add(finding check.Finding, n *walk.Node) {
	t.merge(&group{Finding: finding.Finding, pages: []member{{n, finding.Evidence[0], finding.Share}}})
}

func (t *templates) merge(g *group) {
	i := slices.IndexFunc(t.groups, func(other *group) bool { return other.ID == g.ID && other.Subject == g.Subject })
	if i < 0 {
		t.groups = append(t.groups, g)
		return
	}
	into := t.groups[i]
	into.mixed = into.mixed || g.mixed || into.Title != g.Title
	if into.Severity.AtLeast(g.Severity) {
		into.pages = append(into.pages, g.pages...)
	} else {
		into.Finding, into.pages = g.Finding, append(g.pages, into.pages...)
	}
}

// generalize joins the pages that each have a request of their own, such as /api/reviews/oak-table, with a * for what differs.
func (t *templates) generalize() {
	patternsOf := func(g *group) (patterns []string) {
		parts := strings.Split(g.Subject, "/")
		for i := len(parts) - 1; i > 0 && len(g.pages) == 1; i-- {
			patterns = append(patterns, strings.Join(slices.Replace(slices.Clone(parts), i, i+1, "*"+path.Ext(parts[i])), "/"))
		}
		return patterns
	}
	pages := map[string]map[*walk.Node]bool{}
	for _, g := range t.groups {
		for _, pattern := range patternsOf(g) {
			if pages[pattern] == nil {
				pages[pattern] = map[*walk.Node]bool{}
			}
			pages[pattern][g.pages[0].Node] = true
		}
	}
	all := t.groups
	t.groups = nil
	for _, g := range all {
		patterns := patternsOf(g)
		if i := slices.IndexFunc(patterns, func(pattern string) bool { return len(pages[pattern]) > 1 }); i >= 0 {
			g.Subject = patterns[i]
		}
		t.merge(g)
	}
}

// findings returns those on the most pages first.
func (t *templates) findings(home *url.URL) (findings []report.Finding) {
	t.generalize()
	slices.SortStableFunc(t.groups, func(a, b *group) int { return cmp.Compare(len(b.pages), len(a.pages)) })
	for _, g := range t.groups {
		finding := g.Finding
		var nodes []*walk.Node
		var lines []string
		for _, m := range g.pages {
			nodes = append(nodes, m.Node)
			line := nameOf(m.Node, home) + ": " + m.evidence
			if g.ID == "page-error" && m.FoundOn != nil {
				line += "; linked from " + nameOf(m.FoundOn, home)
			}
			lines = append(lines, line)
		}
		finding.Title, finding.Pages, finding.Evidence = g.title(place(nodes, home), home), len(nodes), phrase.Some(lines)
		findings = append(findings, finding)
	}
	return findings
}

var sources = map[string]string{"script": "scripts", "embedded": "data or scripts inside the HTML", "unknown": "scripts that compute it"}

func (g *group) title(place string, home *url.URL) string {
	switch {
	case g.ID == "scripted-text" && len(g.pages) > 1:
		var sum float64
		for _, m := range g.pages {
			sum += m.share
		}
		return fmt.Sprintf("%s lose %.0f%% of their text, on average, to %s", place,
			max(1, sum/float64(len(g.pages))), cmp.Or(sources[g.Subject], g.Subject))
	case g.mixed:
		return fmt.Sprintf("%s, such as %s: %s", place, nameOf(g.pages[0].Node, home), g.Title)
	}
	return place + ": " + g.Title
}

func nameOf(n *walk.Node, home *url.URL) string {
	if address.Host(n.URL) == address.Host(home) {
		return n.URL.RequestURI()
	}
	return n.URL.String()
}

// place names one page, or says how many there are and under which folders.
func place(nodes []*walk.Node, home *url.URL) string {
	if len(nodes) == 1 {
		return nameOf(nodes[0], home)
	}
	var sections []string
	common := nodes[0].URL.Path
	for _, n := range nodes {
		if section := address.Section(n.URL); !slices.Contains(sections, section) {
			sections = append(sections, section)
		}
		for !strings.HasPrefix(n.URL.Path, common) || !strings.HasSuffix(common, "/") {
			common = common[:len(common)-1]
		}
	}
	count := fmt.Sprint(len(nodes), " pages")
	if common != "/" {
		return count + " under " + common
	} else if len(sections) == 2 && !slices.Contains(sections, "/") {
		return count + " under " + strings.Join(sections, " and ")
	}
	return count
}
