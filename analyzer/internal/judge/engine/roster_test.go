package engine

import (
	"cmp"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/unscripted-project/unscripted/fixtures"
)

func TestGeneratedListOfCrawlers(t *testing.T) {
	doc := fmt.Appendf(nil, `# Crawlers

<!-- Generated from analyzer/internal/judge/engine/roster.json by make docs. -->

As of %s. %s

| Engine | Id | Must be allowed | Training | For a user | Runs JavaScript | Obeys | Source | Confirmed by |
|---|---|---|---|---|---|---|---|---|
`, Known().AsOf, Known().Note)
	for _, v := range Known().Vendors {
		doc = fmt.Appendf(doc, "| %s |\n", strings.Join([]string{
			v.Name, cmp.Or(v.ID, "no engine"), strings.Join(v.Search, ", "), strings.Join(v.Training, ", "), strings.Join(v.User, ", "),
			v.Scripts, describe(v.Obeys), v.Source, v.Checked,
		}, " | "))
	}
	fixtures.Generated(t, "../../../../docs/crawlers.md", doc)
}

func dayOf(t time.Time) string { return t.Format("2 January 2006") }

func describe(controls []Control) string {
	var names []string
	for _, c := range controls {
		name := c.Name
		if !c.From.IsZero() {
			name += " (from " + dayOf(c.From) + ")"
		}
		if !c.Until.IsZero() {
			name += " (until " + dayOf(c.Until) + ")"
		}
		names = append(names, name)
	}
	return strings.Join(names, ", ")
}
