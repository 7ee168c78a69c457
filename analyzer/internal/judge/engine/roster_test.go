package engine

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/unscripted-project/unscripted/fixtures"
)

func TestGeneratedListOfCrawlers(t *testing.T) {
	doc := fmt.Appendf(nil, `# Crawlers

<!-- Generated from analyzer/internal/judge/engine/roster.json by make docs. -->

As of %s. %s

| Engine | Id | Must be allowed | Training | For a user | Runs JavaScript | Obeys | Source |
|---|---|---|---|---|---|---|---|
`, Known().AsOf, Known().Note)
	for _, v := range Known().Vendors {
		doc = fmt.Appendf(doc, "| %s |\n", strings.Join([]string{
			v.Name, cmp.Or(v.ID, "no engine"), strings.Join(v.Search, ", "), strings.Join(v.Training, ", "), strings.Join(v.User, ", "),
			v.Scripts, strings.Join(v.Obeys, ", "), v.Source,
		}, " | "))
	}
	fixtures.Generated(t, "../../../../docs/crawlers.md", doc)
}
