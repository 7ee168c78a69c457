// Package questions reads a file of them: one on each line, or a table as Search Console and Bing Webmaster Tools export it.
package questions

import (
	"encoding/csv"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/cmd/internal/files"
)

const maxFileBytes = 16 << 20

// Read reads the file at a path.
func Read(path string) ([]report.Question, error) {
	text, err := files.ReadText(path, maxFileBytes)
	if err != nil {
		return nil, err
	}
	return Parse(string(text))
}

// Parse returns the questions in their order, with their counts if the text has any.
func Parse(text string) ([]report.Question, error) {
	if err := checkPlain(text); err != nil {
		return nil, err
	}
	lines := files.Lines([]byte(strings.ReplaceAll(text, "\ufeff", "")))
	separators := "\t;,"
	if hint, found := strings.CutPrefix(strings.Trim(lines[0], `"`), "sep="); found && hint != "" {
		separators, lines[0] = hint[:1], ""
	}
	var questions []report.Question
	var err error
	if t := findTable(strings.Join(lines, "\n"), separators); t != nil {
		questions, err = t.questions()
	} else {
		questions = listed(lines)
	}
	if err == nil && len(questions) == 0 {
		err = message.New("web.questions-none", "it holds no question")
	}
	return questions, err
}

func checkPlain(text string) error {
	switch {
	case strings.HasPrefix(text, "PK\x03\x04"):
		return errors.New("it is a workbook or a zip archive; save the queries as CSV, or unpack the archive and give its file of queries")
	case strings.HasPrefix(text, `{\rtf`) || strings.ContainsRune(text, 0):
		return errors.New("it is not plain text; save it as text or CSV in UTF-8")
	}
	for i, line := range files.Lines([]byte(text)) {
		if !utf8.ValidString(line) {
			return fmt.Errorf("line %d is not in UTF-8; in Excel, save it as “CSV UTF-8”", i+1)
		}
	}
	return nil
}

// questionHeading matches what exports call their column of queries, in the commoner languages.
var questionHeading = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(?:(?:top|search|grounding|häufigste|популярные|поисковые) )?` +
		`(?:quer(?:y|ies)|keywords?|questions?|prompts?|search terms?|suchanfragen?|requêtes?|consultas?|запросы?|(?:上位の|検索)?クエリ|キーワード|質問)` +
		`(?: più frequenti| principales| les plus fréquentes)?$`)
})

// listed takes each line whole. A spreadsheet puts one that has a comma in quotes, and may leave empty cells after it.
func listed(lines []string) (questions []report.Question) {
	for _, line := range lines {
		line = strings.Trim(line, " \t,;\u00a0\u3000")
		if cells, err := csv.NewReader(strings.NewReader(line)).Read(); err == nil && len(cells) == 1 {
			line = strings.TrimSpace(cells[0])
		}
		isHeading := len(questions) == 0 && questionHeading().MatchString(line)
		if line != "" && !isHeading && !strings.HasPrefix(line, "# ") {
			questions = append(questions, report.Question{Text: line})
		}
	}
	return slices.Clip(questions)
}
