package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/cmd/internal/questions"
	"github.com/unscripted-project/unscripted/cmd/internal/urllist"
)

type askCommand struct {
	Site     string   `input:"" arg:"" optional:"" help:"The site's URL, or a crawl that was saved as JSON. With --from or --urls, it may be left out."`
	Question []string `arg:"" optional:"" sep:"none" help:"A question or a search query. Put each in quotes."`

	Questions string     `input:"" placeholder:"FILE" help:"More of them: one on each line, or a CSV file from Search Console or Bing Webmaster Tools."`
	Crawl     crawlFlags `embed:""`
}

func (c *askCommand) Validate() error {
	// With a folder or a list, the first argument may already be a question.
	if (c.Crawl.From != "" || c.Crawl.URLs != "") && c.Site != "" && !looksLikeSite(c.Site) {
		c.Site, c.Question = "", append([]string{c.Site}, c.Question...)
	}
	if len(c.Question) == 0 && c.Questions == "" {
		return errors.New("give a question after the site, or a file of them with --questions")
	}
	return errors.Join(c.Crawl.check(c.Site), c.Crawl.Audit.Output.check())
}

func looksLikeSite(argument string) bool {
	_, _, err := analyzer.Locate(argument)
	return err == nil && !strings.Contains(argument, " ") && (strings.ContainsAny(argument, ".:") || argument == "localhost")
}

// namesSavedCrawl does not take a folder that is named after its site for one.
func namesSavedCrawl(argument string) bool {
	info, err := os.Stat(argument)
	isJSON := strings.HasSuffix(strings.ToLower(argument), ".json") && !strings.Contains(argument, "://")
	return argument == "-" || isJSON || err == nil && !info.IsDir()
}

func (c *askCommand) Run(ctx context.Context, out console) error {
	asked, err := c.questions()
	if err != nil {
		return err
	}
	if namesSavedCrawl(c.Site) {
		return c.askSaved(ctx, asked, out)
	}
	c.Crawl.KeepText = true
	return c.Crawl.run(ctx, c.Site, out, func(crawl *report.Crawl) (auditReport, error) {
		// A crawl that was interrupted still gets its answers.
		return analyzer.Ask(context.WithoutCancel(ctx), crawl, asked)
	})
}

func (c *askCommand) questions() (asked []report.Question, _ error) {
	for _, text := range c.Question {
		asked = append(asked, report.Question{Text: text})
	}
	if c.Questions != "" {
		more, err := questions.Read(c.Questions)
		if err != nil {
			return nil, fmt.Errorf("--questions %s: %w", c.Questions, err)
		}
		asked = append(asked, more...)
	}
	return asked, analyzer.CheckQuestions(asked)
}

func (c *askCommand) askSaved(ctx context.Context, asked []report.Question, out console) error {
	output := &c.Crawl.Audit.Output
	gates, err := c.Crawl.Gates.load(output, out)
	if err != nil {
		return err
	}
	saved, err := readReport(c.Site)
	if err != nil {
		return err
	}
	crawl, isCrawl := saved.(*report.Crawl)
	if !isCrawl {
		return fmt.Errorf("%s is not the report of a crawl; make one with: unscripted crawl URL --keep-text -o site.json", c.Site)
	}
	answers, err := analyzer.Ask(ctx, crawl, asked)
	if errors.Is(err, analyzer.ErrNoText) {
		return fmt.Errorf("%s: %w; make one that does with: unscripted crawl %s --keep-text -o site.json", c.Site, err, cmp.Or(crawl.URL, "URL"))
	} else if err != nil {
		return err
	}
	if err := output.write(answers, out); err != nil {
		return err
	}
	if answers.Outcome != report.Analyzed {
		return exit{exitNotAnalyzed, output.unlessShown(answers.Reason)}
	}
	return c.Crawl.verdict(crawl, gates, urllist.List{}, out)
}
