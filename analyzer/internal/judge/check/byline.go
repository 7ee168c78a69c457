package check

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/unscripted-project/unscripted/analyzer/internal/read/markup"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// isUnmarkedArticle leaves out an article with schema.org markup, which markup-incomplete judges.
// Many sites call every page an article in Open Graph, so it must also be long.
func (f *facts) isUnmarkedArticle() bool {
	const longEnough = 1500
	side := f.Fullest()
	return strings.EqualFold(side.Meta("og:type"), "article") && side.MainLength() >= longEnough &&
		!f.hasItem(func(item *markup.Item) bool { return item.Syntax != markup.OpenGraph && item.Is("Article") })
}

func (f *facts) hasItem(test func(*markup.Item) bool) bool {
	return slices.ContainsFunc(f.Fullest().Items, func(top markup.Item) bool { return slices.ContainsFunc(slices.Collect(top.All()), test) })
}

// states reports whether a meta tag, a property of the markup, or an element's tag or name has one of the words.
func (f *facts) states(words ...string) bool {
	side := f.Fullest()
	mentions := func(name string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(strings.ToLower(name), word) })
	}
	for name := range side.Metas {
		if mentions(name) && side.Meta(name) != "" {
			return true
		}
	}
	for n := range page.Elements(side.Root) {
		if n.DataAtom != atom.Body && mentions(n.Data+" "+page.Attr(n, "class")+" "+page.Attr(n, "rel")) && n.FirstChild != nil {
			return true
		}
	}
	return f.hasItem(func(item *markup.Item) bool {
		return slices.ContainsFunc(slices.Collect(maps.Keys(item.Properties)), mentions)
	})
}

// hasLine reports whether a short line of the main text matches.
func (f *facts) hasLine(pattern string) bool {
	const longestLine = 200
	line := regexp.MustCompile(pattern)
	return slices.ContainsFunc(f.Fullest().Texts(page.Main), func(text string) bool {
		return len(text) <= longestLine && line.MatchString(text)
	})
}

const (
	bylinePattern = `(?:^|[|·,–] )(?i:by|von|di|par|por|door)\s+\p{Lu}|\b(?:by|von|par) \p{Lu}[\p{L}.]+ \p{Lu}|(?i:author|` +
		`auteur|autor|staff|reda[ck]t|written by|posted by|автор)|著者|筆者|記者|文[:：・]`
	datePattern = `\b\d{1,2}[./-]\d{1,2}[./-]\d{2}|\b\d{1,2}\b.{1,16}\b(?:19|20)\d\d\b|(?:19|20)\d\d[年년./-] ?\d`
)

var authorMissing = Check{
	ID: "author-missing", Grade: report.Advice, needs: servedHTML, readsText: true,
	Doc: "A long, dated page that calls itself an article names no author in its markup or in a byline. " +
		"An undated one is seldom a signed text.",
	run: func(f *facts) []draft {
		if !f.isUnmarkedArticle() {
			return nil
		}
		isDated := f.Fullest().Meta("article:published_time") != "" || f.hasLine(datePattern)
		if !isDated || f.states("author", "autor", "byline", "creator") || f.hasLine(bylinePattern) {
			return nil
		}
		return withLine(message.New("check.author-missing.evidence",
			"og:type is article, but no meta tag, markup or byline names an author."), draft{
			Severity:    report.Info,
			Title:       message.New("check.author-missing.title", "The article names no author that a machine can find"),
			Consequence: message.New("check.author-missing.why", "An engine cannot say who wrote what it quotes."),
			Fix: message.New("check.author-missing.fix",
				"Name the person or the organisation in a byline, and as author in Article markup."),
		})
	},
}

var dateMissing = Check{
	ID: "date-missing", Grade: report.Advice, needs: servedHTML, readsText: true,
	Doc: "A long page that calls itself an article has no date in its markup or in a short line of its text.",
	run: func(f *facts) []draft {
		if !f.isUnmarkedArticle() || f.states("date", "time", "published") || f.hasLine(datePattern) {
			return nil
		}
		return withLine(message.New("check.date-missing.evidence",
			"og:type is article, but no meta tag, markup or line of text gives a date."), draft{
			Severity:    report.Info,
			Title:       message.New("check.date-missing.title", "The article has no date"),
			Consequence: message.New("check.date-missing.why", "An engine cannot tell whether it is current."),
			Fix:         message.New("check.date-missing.fix", "Show the date in a <time> element, and give datePublished in Article markup."),
		})
	},
}
