package assistant

import (
	"context"
	"errors"
	"fmt"

	"github.com/unscripted-project/unscripted/analyzer"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

type askQuestion struct {
	crawlQuestion
	Report    string   `json:"report,omitempty" jsonschema:"in place of url and from, a crawl: its id from an answer, or a JSON file"`
	Questions []string `json:"questions" jsonschema:"questions or search queries, in the site's language"`
}

type askAnswer struct {
	Report     string         `json:"report" jsonschema:"the crawl's id, for further questions"`
	Outcome    report.Outcome `json:"outcome"`
	Reason     string         `json:"reason,omitempty"`
	Questions  []answered     `json:"questions"`
	NotChecked []string       `json:"not_checked,omitempty"`
	abridged
}

type answered struct {
	Question string                `json:"question"`
	Status   report.AnswerStatus   `json:"status" jsonschema:"found, weak or none; none means only that no passage has these words"`
	Passages []report.FoundPassage `json:"passages,omitempty"`
}

func (s *assistant) askSite(ctx context.Context, question askQuestion) (*askAnswer, error) {
	var asked []report.Question
	for _, text := range question.Questions {
		asked = append(asked, report.Question{Text: text})
	}
	if err := analyzer.CheckQuestions(asked); err != nil {
		return nil, err
	}
	crawl, id, err := s.crawlToAsk(ctx, question)
	if err != nil {
		return nil, err
	}
	answers, err := analyzer.Ask(ctx, crawl, asked)
	if errors.Is(err, analyzer.ErrNoText) {
		return nil, fmt.Errorf("%w; give url or from instead, and the site is crawled with it", err)
	} else if err != nil {
		return nil, err
	}
	words := wordingOf(answers)
	a := &askAnswer{
		Report: id, Outcome: answers.Outcome, Reason: words.of(answers.Reason), Questions: []answered{},
		NotChecked: words.all(answers.NotChecked),
	}
	for _, answer := range answers.Questions {
		for i, passage := range answer.Passages {
			answer.Passages[i].Text, answer.Passages[i].Heading = excerpt(passage.Text, 400), excerpt(passage.Heading, 100)
			answer.Passages[i].UnreadBy = append([]string{}, passage.UnreadBy...)
		}
		a.Questions = append(a.Questions, answered{excerpt(answer.Text, 200), answer.Status, answer.Passages})
	}
	return a, nil
}

func (s *assistant) crawlToAsk(ctx context.Context, question askQuestion) (_ *report.Crawl, id string, _ error) {
	if question.Report == "" {
		crawl, _, err := s.crawl(ctx, question.crawlQuestion)
		if err != nil {
			return nil, "", err
		}
		return crawl, s.reports.add(crawl), nil
	}
	saved, err := s.findReport(question.Report)
	crawl, isCrawl := saved.(*report.Crawl)
	if err == nil && !isCrawl {
		err = fmt.Errorf("%s is not the report of a crawl", question.Report)
	}
	return crawl, question.Report, err
}

func (a *askAnswer) hasFailed() bool { return a.Outcome != report.Analyzed }

func (a *askAnswer) shorten() (isShorter bool) {
	for i := range a.Questions {
		isShorter = cut(&a.abridged, "passages", &a.Questions[i].Passages, 1) || isShorter
	}
	return isShorter || cut(&a.abridged, "not_checked", &a.NotChecked, 2) || cut(&a.abridged, "questions", &a.Questions, 1)
}
