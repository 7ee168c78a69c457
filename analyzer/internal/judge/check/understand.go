package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/language"

	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

var titleMissing = Check{
	ID: "title-missing", Grade: report.Advice, needs: servedHTML,
	Doc: "The page has no title, or still has that of a starter template.",
	run: func(f *facts) []Finding {
		title := cmp.Or(f.Fullest().Title, f.Raw.Title)
		if !slices.Contains(starterTitles, strings.ToLower(title)) {
			return nil
		}
		return withEvidence([]string{"Title: " + quoteOrNone(title)}, Finding{
			Severity: report.Warning, Title: "The page has no title of its own",
			Consequence: "Engines label a citation with the title.",
			Fix:         "Add a <title> that says what this page is about.",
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
	run: func(f *facts) []Finding {
		side := f.Fullest()
		outline := side.Outline(page.Main, page.Navigation, page.Overlay, page.Hidden)
		isHeadline := func(h page.Heading) bool {
			return h.Level == 1 || len(h.Text) > 10 && strings.Contains(side.Title, h.Text)
		}
		if side.IsThin() || slices.ContainsFunc(outline, isHeadline) {
			return nil
		}
		evidence := "The main text has no headings."
		if main := side.Outline(page.Main); len(main) > 0 {
			evidence = fmt.Sprintf("No H1 has text. The main text's first heading is the H%d %s", main[0].Level, phrase.Quote(main[0].Text))
		}
		return withEvidence([]string{evidence}, Finding{
			Severity: report.Info, Title: "No heading says what the page is about",
			Consequence: "A machine must guess which line is the headline.",
			Fix:         "Mark the headline as <h1>.",
		})
	},
}

var languageMissing = Check{
	ID: "language-missing", Grade: report.Advice, needs: servedHTML,
	Doc: "Neither `lang` nor `Content-Language` names the page's language.",
	run: func(f *facts) []Finding {
		if cmp.Or(f.Raw.Lang, f.Fullest().Lang, f.Raw.Meta("content-language"), f.Response.Header.Get("Content-Language")) != "" {
			return nil
		}
		return withEvidence([]string{"<html> has no lang attribute."}, Finding{
			Severity: report.Info, Title: "The page does not state its language",
			Consequence: "A machine must guess whose questions the page can answer.",
			Fix:         `Name the language, as in <html lang="en">.`,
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
	run: func(f *facts) []Finding {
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
		return withEvidence([]string{fmt.Sprintf("lang is %q, but the text reads %s", side.Lang, phrase.Quote(sample))}, Finding{
			Severity: report.Info, Title: "The page states another language than it is written in",
			Consequence: "A machine that trusts it offers the page to the wrong readers.",
			Fix:         "Set lang on <html> to the language of the text.",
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
