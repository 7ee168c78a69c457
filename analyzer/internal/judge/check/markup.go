package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/markup"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/platform"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

var markupInvalid = Check{
	ID: "markup-invalid", Grade: report.Advice, needs: servedHTML,
	Doc: "Structured data does not parse, or parses only once a slip such as a trailing comma is repaired.",
	run: func(f *facts) []draft {
		var evidence []message.Message
		problems := slices.Concat(f.Raw.Problems, f.Fullest().Problems)
		for i, p := range problems {
			isSame := func(other markup.Problem) bool {
				return other.Message.String() == p.Message.String() && other.Excerpt == p.Excerpt
			}
			if p.Kind == markup.Truncated || slices.ContainsFunc(problems[:i], isSame) {
				continue
			}
			line := p.Summary()
			if p.Script > 0 {
				line = message.New("check.markup-invalid.evidence", "JSON-LD script {script}, line {line}, column {column}: {problem}, at “{excerpt}”").
					Int("script", p.Script).Int("line", p.Line).Int("column", p.Column).Part("problem", p.Message).
					Text("excerpt", phrase.Excerpt(p.Excerpt))
			}
			evidence = append(evidence, line)
		}
		return withEvidence(evidence, draft{
			Severity:    report.Warning,
			Title:       message.New("check.markup-invalid.title", "Structured data does not parse"),
			Consequence: message.New("check.markup-invalid.why", "A strict reader drops the whole block, with all that it says."),
			Fix: message.New("check.markup-invalid.fix",
				"Write the block with a JSON encoder instead of a text template, so that quotes, line breaks and commas come out right."),
		})
	},
}

var markupContradicts = Check{
	ID: "markup-contradicts", Grade: report.Advice, needs: samePage, readsText: true,
	Doc: "The price, rating, product name or headline in the served or the rendered markup is not the one that the rendered page shows. " +
		"A price that is struck out does not count as shown.",
	run: func(f *facts) []draft {
		var evidence []message.Message
		var visible []string
		for _, passage := range f.Rendered.Passages {
			if passage.Region == page.Main || passage.Region == page.Navigation {
				visible = append(visible, page.Collapse(passage.Unstruck()))
			}
		}
		rendered := markup.Contradictions(f.Rendered.Items, visible)
		for _, c := range slices.Concat(rendered, markup.Contradictions(f.Raw.Items, visible)) {
			if c.Shown == "" && f.Render.Status != report.Complete {
				continue
			}
			line := message.New("check.markup-contradicts.not-shown", "{property} is “{value}”, which the page does not show")
			if c.Shown != "" {
				line = message.New("check.markup-contradicts.other", "{property} is “{value}”, but the page shows “{shown}”").
					Text("shown", phrase.Excerpt(c.Shown))
			}
			line = line.Text("property", c.Type+" "+c.Property).Text("value", phrase.Excerpt(c.Markup))
			if !slices.Contains(rendered, c) {
				line = message.New("check.markup-contradicts.served", "In the served HTML, {claim}").Part("claim", line)
			}
			evidence = append(evidence, line)
		}
		return withEvidence(evidence, draft{
			Severity:    report.Warning,
			Title:       message.New("check.markup-contradicts.title", "Structured data disagrees with the page"),
			Consequence: message.New("check.markup-contradicts.why", "An engine may quote the wrong value, or distrust the markup."),
			Fix:         message.New("check.markup-contradicts.fix", "Fill the markup and the visible text from the same data."),
		})
	},
}

var markupScripted = Check{
	ID: "markup-scripted", Grade: report.Measured, needs: samePage,
	Doc: "An item of structured data, or one of its key properties, exists only after scripts have run.",
	run: func(f *facts) []draft {
		var evidence []message.Message
		for _, item := range f.AddedItems {
			if len(item.Types) > 0 {
				evidence = append(evidence, message.New("check.markup-scripted.item", "{item} is in the rendered page only").
					Text("item", nameOf(&item)))
			}
		}
		served, rendered := completeKinds(f.Raw.Items), completeKinds(f.Rendered.Items)
		for _, item := range f.Raw.Items {
			if kind := kindOf(&item); !served[kind] && rendered[kind] {
				evidence = append(evidence, message.New("check.markup-scripted.properties", "{item} gets its {properties} from a script").
					Text("item", nameOf(&item)).Part("properties", message.And(markup.Lacks(&item)...)))
			}
		}
		return withEvidence(evidence, draft{
			Severity:    report.Warning,
			Title:       message.New("check.markup-scripted.title", "Structured data needs JavaScript"),
			Consequence: message.New("check.markup-scripted.why", "A crawler without JavaScript does not get it."),
			Fix: f.withAdvice(platform.Markup, message.New("check.markup-scripted.fix",
				"Write it into the served HTML, not with a tag manager or after hydration.")),
		})
	},
}

var markupIncomplete = Check{
	ID: "markup-incomplete", Grade: report.Advice, needs: servedHTML,
	Doc: "A top-level Article, Product, Organization, LocalBusiness, Event, Recipe or BreadcrumbList lacks a key property, " +
		"and no other item of its type on the page is complete.",
	run: func(f *facts) []draft {
		var evidence []message.Message
		complete := completeKinds(f.Fullest().Items)
		for _, item := range f.Fullest().Items {
			if !complete[kindOf(&item)] {
				evidence = append(evidence, message.New("check.markup-incomplete.evidence", "{item} lacks {properties}").
					Text("item", nameOf(&item)).Part("properties", message.And(markup.Lacks(&item)...)))
			}
		}
		return withEvidence(evidence, draft{
			Severity:    report.Info,
			Title:       message.New("check.markup-incomplete.title", "Structured data lacks key properties"),
			Consequence: message.New("check.markup-incomplete.why", "A machine must guess these facts from the text."),
			Fix:         message.New("check.markup-incomplete.fix", "Add the properties, with the values that the page shows."),
		})
	},
}

func nameOf(item *markup.Item) string {
	return fmt.Sprintf("%s (%s)", strings.Join(item.Types, ", "), item.Syntax)
}

// completeKinds returns the kinds of which some item has all its key properties.
func completeKinds(items []markup.Item) map[string]bool {
	complete := map[string]bool{}
	for _, item := range items {
		if len(markup.Lacks(&item)) == 0 {
			complete[kindOf(&item)] = true
		}
	}
	return complete
}

// kindOf counts all kinds of article as one, since a theme and a plugin often describe the same text.
func kindOf(item *markup.Item) string {
	if item.Is("Article") {
		return "Article"
	}
	return strings.Join(item.Types, " ")
}
