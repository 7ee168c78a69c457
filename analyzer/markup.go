package analyzer

import (
	"fmt"

	"github.com/unscripted-project/unscripted/analyzer/internal/judge/observed"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/markup"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// judgeMarkup lists the served items, and then those that only the rendered page has.
func judgeMarkup(seen *observed.Page) {
	result := seen.Report
	seen.Raw.Items, seen.Raw.Problems = markup.Read(seen.Raw.Root, seen.Raw.URL)
	for _, item := range seen.Raw.Items {
		result.StructuredData = append(result.StructuredData, report.Markup{Syntax: string(item.Syntax), Served: true, Item: *reportItem(&item)})
	}
	if rendered := seen.Rendered; rendered != nil {
		rendered.Items, rendered.Problems = markup.Read(rendered.Root, rendered.URL)
		for _, item := range onlyRendered(seen.Raw.Items, rendered.Items) {
			result.StructuredData = append(result.StructuredData, report.Markup{Syntax: string(item.Syntax), Item: *reportItem(&item)})
		}
	}
	for _, problem := range seen.Fullest().Problems {
		if problem.Kind == markup.Truncated {
			result.NotChecked = append(result.NotChecked, fmt.Sprintf("%s: %s", problem.Syntax, problem.Message))
		}
	}
}

// onlyRendered pairs equal items first, and then those of one type, since a script may fill in an item or swap its picture.
// A copy of a served item, as hydration leaves behind, is no new item.
func onlyRendered(raw, rendered []markup.Item) (added []markup.Item) {
	kind := func(item markup.Item) string { return fmt.Sprint(item.Syntax, item.Types) }
	served, unpaired := map[string]bool{}, map[string]int{}
	for _, item := range raw {
		served[item.Fingerprint()] = true
		unpaired[kind(item)]++
	}
	var altered []markup.Item
	for _, item := range rendered {
		if served[item.Fingerprint()] {
			unpaired[kind(item)]--
		} else {
			altered = append(altered, item)
		}
	}
	for _, item := range altered {
		if unpaired[kind(item)]--; unpaired[kind(item)] < 0 {
			added = append(added, item)
		}
	}
	return added
}

func reportItem(item *markup.Item) *report.Item {
	if item == nil {
		return nil
	}
	converted := &report.Item{Types: item.Types, ID: item.ID, Properties: map[string][]report.Value{}}
	for name, values := range item.Properties {
		for _, value := range values {
			converted.Properties[name] = append(converted.Properties[name], report.Value{Text: value.Text, Item: reportItem(value.Item)})
		}
	}
	return converted
}
