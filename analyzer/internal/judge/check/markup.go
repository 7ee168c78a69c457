package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/markup"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/platform"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

var markupInvalid = Check{
	ID: "markup-invalid", Grade: report.Advice, needs: servedHTML,
	Doc: "Structured data does not parse, or parses only once a slip such as a trailing comma is repaired.",
	run: func(f *facts) []Finding {
		var evidence []string
		problems := slices.Concat(f.Raw.Problems, f.Fullest().Problems)
		for i, p := range problems {
			isSame := func(other markup.Problem) bool { return other.Message == p.Message && other.Excerpt == p.Excerpt }
			if p.Kind == markup.Truncated || slices.ContainsFunc(problems[:i], isSame) {
				continue
			}
			line := fmt.Sprintf("%s: %s", p.Syntax, p.Message)
			if p.Script > 0 {
				line = fmt.Sprintf("JSON-LD script %d, line %d, column %d: %s, at %s", p.Script, p.Line, p.Column, p.Message, phrase.Quote(p.Excerpt))
			}
			evidence = append(evidence, line)
		}
		return withEvidence(evidence, Finding{
			Severity: report.Warning, Title: "Structured data does not parse",
			Consequence: "A strict reader drops the whole block, with all that it says.",
			Fix:         "Write the block with a JSON encoder instead of a text template, so that quotes, line breaks and commas come out right.",
		})
	},
}

var markupContradicts = Check{
	ID: "markup-contradicts", Grade: report.Advice, needs: samePage, readsText: true,
	Doc: "The price, rating, product name or headline in the served or the rendered markup is not the one that the rendered page shows. " +
		"A price that is struck out does not count as shown.",
	run: func(f *facts) []Finding {
		var evidence []string
		var visible []string
		for _, passage := range f.Rendered.Passages {
			if passage.Region == page.Main || passage.Region == page.Navigation {
				visible = append(visible, page.Collapse(passage.Unstruck()))
			}
		}
		rendered := markup.Contradictions(f.Rendered.Items, visible)
		for _, c := range slices.Concat(rendered, markup.Contradictions(f.Raw.Items, visible)) {
			claim := fmt.Sprintf("%s %s is %s", c.Type, c.Property, phrase.Quote(c.Markup))
			if !slices.Contains(rendered, c) {
				claim = "In the served HTML, " + claim
			}
			if c.Shown != "" {
				evidence = append(evidence, claim+", but the page shows "+phrase.Quote(c.Shown))
			} else if f.Render.Status == report.Complete {
				evidence = append(evidence, claim+", which the page does not show")
			}
		}
		return withEvidence(evidence, Finding{
			Severity: report.Warning, Title: "Structured data disagrees with the page",
			Consequence: "An engine may quote the wrong value, or distrust the markup.",
			Fix:         "Fill the markup and the visible text from the same data.",
		})
	},
}

var markupScripted = Check{
	ID: "markup-scripted", Grade: report.Measured, needs: samePage,
	Doc: "An item of structured data, or one of its key properties, exists only after scripts have run.",
	run: func(f *facts) []Finding {
		var evidence []string
		for _, item := range f.AddedItems {
			if len(item.Types) > 0 {
				evidence = append(evidence, fmt.Sprintf("%s (%s) is in the rendered page only", strings.Join(item.Types, ", "), item.Syntax))
			}
		}
		served, rendered := completeKinds(f.Raw.Items), completeKinds(f.Rendered.Items)
		for _, item := range f.Raw.Items {
			if kind := kindOf(&item); !served[kind] && rendered[kind] {
				evidence = append(evidence,
					fmt.Sprintf("%s (%s) gets its %s from a script", strings.Join(item.Types, ", "), item.Syntax, list(markup.Lacks(&item))))
			}
		}
		return withEvidence(evidence, Finding{
			Severity: report.Warning, Title: "Structured data needs JavaScript",
			Consequence: "A crawler without JavaScript does not get it.",
			Fix: "Write it into the served HTML, not with a tag manager or after hydration." + f.advice(func(p platform.Platform) string {
				return p.MarkupFix
			}),
		})
	},
}

var markupIncomplete = Check{
	ID: "markup-incomplete", Grade: report.Advice, needs: servedHTML,
	Doc: "A top-level Article, Product, Organization, LocalBusiness, Event, Recipe or BreadcrumbList lacks a key property, " +
		"and no other item of its type on the page is complete.",
	run: func(f *facts) []Finding {
		var evidence []string
		complete := completeKinds(f.Fullest().Items)
		for _, item := range f.Fullest().Items {
			if !complete[kindOf(&item)] {
				evidence = append(evidence, fmt.Sprintf("%s (%s) lacks %s", strings.Join(item.Types, ", "), item.Syntax, list(markup.Lacks(&item))))
			}
		}
		return withEvidence(evidence, Finding{
			Severity: report.Info, Title: "Structured data lacks key properties",
			Consequence: "A machine must guess these facts from the text.",
			Fix:         "Add the properties, with the values that the page shows.",
		})
	},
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
