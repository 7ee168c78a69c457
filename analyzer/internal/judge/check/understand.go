package check

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/language"

	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

var titleMissing = Check{
	ID: "title-missing", Grade: report.Advice, needs: servedHTML,
	Doc: "The page has no title, or still has that of a starter template.",
	run: func(f *facts) []draft {
		title := cmp.Or(f.Fullest().Title, f.Raw.Title)
		if !slices.Contains(starterTitles, strings.ToLower(title)) {
			return nil
		}
		return withLine(message.New("check.title-missing.evidence", "Title: {title}").Part("title", quoteOrNone(title)), draft{
			Severity:    report.Warning,
			Title:       message.New("check.title-missing.title", "The page has no title of its own"),
			Consequence: message.New("check.title-missing.why", "Engines label a citation with the title."),
			Fix:         message.New("check.title-missing.fix", "Add a <title> that says what this page is about."),
		})
	},
}

var starterTitles = []string{
	"", "untitled", "untitled document", "document", "react app", "vite app", "vite + react",
	"vite + react + ts", "vite + vue", "create next app",
}

var headlineMissing = Check{
	ID: "headline-missing", Grade: report.Advice, needs: servedHTML, readsText: true,
	Doc: "A page with main text has no H1, and no other heading that repeats its title.",
	run: func(f *facts) []draft {
		side := f.Fullest()
		outline := side.Outline(page.Main, page.Navigation, page.Overlay, page.Hidden)
		isHeadline := func(h page.Heading) bool {
			return h.Level == 1 || len(h.Text) > 10 && strings.Contains(side.Title, h.Text)
		}
		if side.IsThin() || slices.ContainsFunc(outline, isHeadline) {
			return nil
		}
		evidence := message.New("check.headline-missing.none", "The main text has no headings.")
		if main := side.Outline(page.Main); len(main) > 0 {
			evidence = message.New("check.headline-missing.evidence", "No H1 has text. The main text's first heading is the H{level} “{text}”").
				Int("level", main[0].Level).Text("text", phrase.Excerpt(main[0].Text))
		}
		return withLine(evidence, draft{
			Severity:    report.Info,
			Title:       message.New("check.headline-missing.title", "No heading says what the page is about"),
			Consequence: message.New("check.headline-missing.why", "A machine must guess which line is the headline."),
			Fix:         message.New("check.headline-missing.fix", "Mark the headline as <h1>."),
		})
	},
}

var languageMissing = Check{
	ID: "language-missing", Grade: report.Advice, needs: servedHTML,
	Doc: "Neither `lang` nor `Content-Language` names the page's language.",
	run: func(f *facts) []draft {
		if cmp.Or(f.Raw.Lang, f.Fullest().Lang, f.Raw.Meta("content-language"), f.Response.Header.Get("Content-Language")) != "" {
			return nil
		}
		return withLine(message.New("check.language-missing.evidence", "<html> has no lang attribute."), draft{
			Severity:    report.Info,
			Title:       message.New("check.language-missing.title", "The page does not state its language"),
			Consequence: message.New("check.language-missing.why", "A machine must guess whose questions the page can answer."),
			Fix:         message.New("check.language-missing.fix", `Name the language, as in <html lang="en">.`),
		})
	},
}

// scripts holds the writing systems by their ISO 15924 codes.
var scripts = map[string][]*unicode.RangeTable{
	"Latn": {unicode.Latin}, "Cyrl": {unicode.Cyrillic}, "Grek": {unicode.Greek}, "Arab": {unicode.Arabic}, "Hebr": {unicode.Hebrew},
	"Thai": {unicode.Thai}, "Deva": {unicode.Devanagari}, "Hans": {unicode.Han}, "Hant": {unicode.Han},
	"Jpan": {unicode.Han, unicode.Hiragana, unicode.Katakana}, "Kore": {unicode.Hangul, unicode.Han},
}

// twoScripts lists the languages that are commonly written in Latin and in Cyrillic letters.
var twoScripts = []string{"sr", "bs", "uz", "kk", "az"}

var languageWrong = Check{
	ID: "language-wrong", Grade: report.Advice, needs: servedHTML, readsText: true,
	Doc: "Under a quarter of the main text's letters are in the script of the language that `lang` names. " +
		"Languages that share a script are not told apart.",
	run: func(f *facts) []draft {
		side := f.Fullest()
		tag, err := language.Parse(side.Lang)
		script, _ := tag.Script()
		tables := scripts[script.String()]
		if err != nil || tables == nil || side.IsThin() || slices.Contains(twoScripts, languageOf(side.Lang)) {
			return nil
		}
		letters, fitting, sample := 0, 0, ""
		for _, passage := range side.Passages {
			if passage.Region != page.Main || passage.IsCode() {
				continue
			}
			for _, r := range passage.Text {
				if unicode.In(r, tables...) {
					fitting++
				}
			}
			letters += page.Measure(passage.Text) - countDigits(passage.Text)
			if len(passage.Text) > len(sample) {
				sample = passage.Text
			}
		}
		if 4*fitting >= letters {
			return nil
		}
		return withLine(message.New("check.language-wrong.evidence", "lang is {lang}, but the text reads “{text}”").
			Text("lang", strconv.Quote(side.Lang)).Text("text", phrase.Excerpt(sample)), draft{
			Severity:    report.Info,
			Title:       message.New("check.language-wrong.title", "The page states another language than it is written in"),
			Consequence: message.New("check.language-wrong.why", "A machine that trusts it offers the page to the wrong readers."),
			Fix:         message.New("check.language-wrong.fix", "Set lang on <html> to the language of the text."),
		})
	},
}

func countDigits(text string) (n int) {
	for _, r := range text {
		if unicode.IsDigit(r) {
			n++
		}
	}
	return n
}
