package main

import (
	"context"
	"net/url"
	"os"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/cmd/internal/gate"
)

type shopCommand struct {
	URL string `arg:"" help:"The shop's home page."`

	Review       reviewFlags `embed:"" group:"Review"`
	Gate         findingGate `embed:"" group:"Gate (exit code 1)"`
	AllowPartial bool        `group:"Gate (exit code 1)" help:"Let the gate pass although the audit is incomplete, or some disclosures could not be checked."`
	Audit        auditFlags  `embed:""`
}

// reviewFlags have none for the key, which would show in the list of processes.
type reviewFlags struct {
	Review      bool   `help:"Send excerpts of a shop's pages to a language model, which judges their wording. The key is $$UNSCRIPTED_REVIEW_KEY, or for OpenAI $$OPENAI_API_KEY."`
	ReviewURL   string `placeholder:"URL" help:"The base URL of an OpenAI-compatible API, instead of OpenAI's. A local one needs --allow-net."`
	ReviewModel string `placeholder:"NAME" help:"The model, instead of gpt-6.1-terra."`
}

// reviewer returns nil without --review.
func (f reviewFlags) reviewer() *analyzer.Reviewer {
	if !f.Review {
		return nil
	}
	reviewer := &analyzer.Reviewer{BaseURL: f.ReviewURL, Model: f.ReviewModel, APIKey: os.Getenv("UNSCRIPTED_REVIEW_KEY")}
	if reviewer.APIKey == "" && isOpenAI(f.ReviewURL) {
		reviewer.APIKey = os.Getenv("OPENAI_API_KEY")
	}
	return reviewer
}

// isOpenAI also knows the regional hosts, such as eu.api.openai.com.
func isOpenAI(baseURL string) bool {
	u, err := url.Parse(baseURL)
	return baseURL == "" || err == nil && u.Scheme == "https" && strings.HasSuffix("."+strings.ToLower(u.Hostname()), ".api.openai.com")
}

func (c *shopCommand) Run(ctx context.Context, out console) error {
	addReviewer := func(config *analyzer.Config) error {
		config.Reviewer = c.Review.reviewer()
		return nil
	}
	result, err := runAudit(ctx, &c.Audit, out, addReviewer, func(a *analyzer.Analyzer, options analyzer.Options) (*report.Shop, error) {
		return a.Shop(ctx, c.URL, analyzer.ShopOptions{Options: options, Review: c.Review.Review})
	})
	if err != nil || c.Gate.FailOn == nil {
		return err
	}
	failures := c.Gate.apply(result.Findings)
	if !c.AllowPartial {
		failures = append(failures, gate.Unseen(c.unseen(result)...)...)
	}
	if len(failures) == 0 {
		c.Audit.Output.sayLeftOut(result.NotChecked, out)
	}
	return c.Audit.Output.failGates(failures, out)
}

// unseen names what the audit did not read, and could have failed the gate.
func (c *shopCommand) unseen(result *report.Shop) (gaps []string) {
	if result.Incomplete {
		gaps = append(gaps, "the audit is incomplete: "+result.IncompleteReason)
	}
	// Only Japan's rules make a missing disclosure critical.
	isTooMild := *c.Gate.FailOn == report.Critical && result.Rules == "general"
	var items []string
	for _, d := range result.Disclosures {
		if d.Status == report.DisclosureNotChecked && !isTooMild && !gate.Names(c.Gate.Ignore, "disclosure-missing") {
			items = append(items, d.Item)
		}
	}
	if len(items) > 0 {
		gaps = append(gaps, "these disclosures could not be checked: "+strings.Join(items, ", "))
	}
	return gaps
}
