package assistant

import (
	"context"

	"github.com/unscripted-project/unscripted/analyzer"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

type robotsQuestion struct {
	URL   string `json:"url" jsonschema:"the page's address; only its site's robots.txt is read"`
	Agent string `json:"agent,omitempty" jsonschema:"one crawler's name, such as GPTBot; without it, all known AI crawlers are tested"`
}

type robotsAnswer struct {
	Allowed    []string  `json:"allowed"`
	Disallowed []refusal `json:"disallowed"`
	Hints      []string  `json:"hints,omitempty" jsonschema:"what the file's author, or the question, probably did not mean"`
	abridged
}

type refusal struct {
	Crawler string         `json:"crawler"`
	Purpose report.Purpose `json:"purpose,omitempty"`
	Line    int            `json:"line,omitzero"`
	Rule    string         `json:"rule" jsonschema:"the deciding line's text, or else what decided"`
}

func (s *assistant) testRobots(ctx context.Context, question robotsQuestion) (*robotsAnswer, error) {
	url, _, err := analyzer.Locate(question.URL)
	if err != nil {
		return nil, err
	}
	robots, err := s.FetchRobots(ctx, url, analyzer.Options{Owner: s.OwnSites.Has(url)})
	if err != nil {
		return nil, err
	}
	var crawlers []report.Crawler
	if question.Agent == "" {
		crawlers, err = robots.Crawlers(url)
	} else {
		var verdict analyzer.RobotsVerdict
		verdict, err = robots.Check(question.Agent, url)
		crawlers = []report.Crawler{{Token: question.Agent, Allowed: verdict.Allowed, Line: verdict.Line, Rule: verdict.Reason}}
	}
	a := &robotsAnswer{Allowed: []string{}, Disallowed: []refusal{}}
	for _, c := range crawlers {
		if c.Allowed {
			a.Allowed = append(a.Allowed, c.Token)
		} else {
			a.Disallowed = append(a.Disallowed, refusal{c.Token, c.Purpose, c.Line, excerpt(c.Rule, 140)})
		}
	}
	for _, hint := range robots.Hints(question.Agent) {
		a.Hints = append(a.Hints, excerpt(hint.String(), 300))
	}
	return a, err
}

func (*robotsAnswer) hasFailed() bool { return false }

func (a *robotsAnswer) shorten() bool {
	return cut(&a.abridged, "hints", &a.Hints, 3) || cut(&a.abridged, "disallowed", &a.Disallowed, 1)
}
