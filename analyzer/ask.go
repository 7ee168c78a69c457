package analyzer

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/unscripted-project/unscripted/analyzer/internal/audit/ask"
	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/internal/read/page"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// The limits on questions.
const (
	MaxQuestions      = 50_000
	MaxQuestionLength = 1000
)

// ErrNoText is the error for a crawl that was too large to keep its text unasked, or was saved by the first release.
var ErrNoText = errors.New("this crawl does not hold its pages' text")

// CheckQuestions finds the mistakes for which [Ask] would refuse them, so that no crawl is made in vain.
func CheckQuestions(questions []report.Question) error {
	if len(questions) == 0 || len(questions) > MaxQuestions {
		return fmt.Errorf("give from 1 to %d questions", MaxQuestions)
	}
	const mostAsked = 1e12 // so that no sum overflows
	for _, question := range questions {
		if question.Count > mostAsked {
			return errors.New("a question's count cannot be more than a million million")
		}
		if utf8.RuneCountInString(question.Text) > MaxQuestionLength || question.Count < 0 {
			return fmt.Errorf("the question %s is longer than %d characters, or its count is negative", phrase.Quote(question.Text),
				MaxQuestionLength)
		}
	}
	if !slices.ContainsFunc(questions, func(question report.Question) bool { return page.Measure(question.Text) > 0 }) {
		return errors.New("a question must have a letter or a digit")
	}
	return nil
}

// Ask finds the passages of a crawl that have the words of each question, and tells which engines cannot read them.
// It makes no request. A crawl with [CrawlOptions.KeepText] always holds the text that it needs.
func Ask(ctx context.Context, crawl *report.Crawl, questions []report.Question) (*report.Answers, error) {
	began := time.Now()
	if err := CheckQuestions(questions); err != nil {
		return nil, err
	}
	if !crawl.HasText {
		return nil, ErrNoText
	}
	book := &message.Book{}
	book.Add(crawl.Messages)
	result, err := ask.Answer(ctx, book, crawl, questions)
	if err != nil {
		return nil, err
	}
	head := crawl.Audit
	head.Kind, head.Version, head.Findings = result.Kind, Version(), result.Findings
	head.DurationMS += time.Since(began).Milliseconds()
	head.NotChecked = append(unsearched(book, crawl), head.NotChecked...)
	result.Audit = head
	if head.Outcome != report.Analyzed {
		result.Questions, result.Demand = nil, nil // nothing was searched, so no question is without a match
	}
	result.Messages = message.UsedIn(book, result)
	return result, nil
}

func unsearched(book *message.Book, crawl *report.Crawl) (notes []string) {
	var unread, unrendered int
	for _, p := range crawl.Pages {
		if p.Text == nil && p.IsPage() {
			unread++
		} else if p.Text != nil && p.Render.Status != report.Complete {
			unrendered++
		}
	}
	if unread > 0 {
		notes = append(notes, book.Say(message.New("answers.unsearched", "pages that could not be read, and were not searched: {n}").
			Int("n", unread)))
	}
	if unrendered > 0 {
		notes = append(notes, book.Say(message.New("answers.unrendered",
			"pages that were not rendered in full, so that text which scripts add may be missing: {n}").Int("n", unrendered)))
	}
	return notes
}
