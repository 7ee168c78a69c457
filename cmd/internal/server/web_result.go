package server

import (
	"cmp"

	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/cmd/internal/store"
)

// A tone is a class of the style sheet.
type tone string

const (
	neutral tone = ""
	good    tone = "good"
	fair    tone = "fair"
	bad     tone = "bad"
)

// A label is a few words in a colour.
type label struct {
	Text message.Message
	Tone tone
}

// resultOf returns what a list says of an analysis.
func resultOf(a store.Analysis) label {
	switch {
	case a.State == store.Queued:
		return label{message.New("web.state-queued", "waiting"), neutral}
	case a.State == store.Running:
		return label{message.New("web.state-running", "running"), neutral}
	case a.State == store.Failed:
		return label{message.New("web.state-failed", "failed"), bad}
	case a.Outcome != string(report.Analyzed):
		return label{outcomeLabel(report.Outcome(a.Outcome)), bad}
	}
	var concern label
	if a.Summary != nil {
		concern = concerns[a.Summary.Concern]
		concern.Text = concern.Text.Int("n", a.Summary.Count)
	}
	var incomplete message.Message
	if a.Partial && a.Kind != "page" {
		incomplete = message.New("web.incomplete", "incomplete")
	}
	text := message.Commas(scoreLabel(a), concern.Text, incomplete)
	switch {
	case concern.Tone == bad || a.Score != nil && *a.Score < 50:
		return label{text, bad}
	case concern.Tone == fair || a.Partial || a.Score != nil && *a.Score < 90:
		return label{text, fair}
	case a.Score != nil && a.Summary != nil:
		return label{text, good}
	case text.IsZero() && a.Summary != nil && a.Kind != "card":
		text = message.New("web.state-clear", "no problem found")
	case text.IsZero():
		text = message.New("web.state-done", "done")
	}
	return label{text, neutral}
}

func scoreLabel(a store.Analysis) message.Message {
	switch {
	case a.Score == nil && a.Kind == "page":
		return message.New("web.no-score", "no score")
	case a.Score == nil:
		return message.Message{}
	case a.Kind != "page":
		return message.New("web.median", "median {score}/100").Int("score", *a.Score)
	case a.Partial:
		return message.New("web.at-most", "at most {score}/100").Int("score", *a.Score)
	}
	return message.New("web.score", "{score}/100").Int("score", *a.Score)
}

func outcomeLabel(outcome report.Outcome) message.Message {
	return outcomeLabels[cmp.Or(outcome, report.Unreachable)]
}

var outcomeLabels = map[report.Outcome]message.Message{
	report.Disallowed:        message.New("web.outcome-disallowed", "robots.txt keeps our bot out"),
	report.RobotsUnavailable: message.New("web.outcome-no-robots", "site not read"),
	report.Blocked:           message.New("web.outcome-blocked", "our bot was turned away"),
	report.AddressRefused:    message.New("web.outcome-not-public", "not a public address"),
	report.Unreachable:       message.New("web.outcome-unreachable", "not reached"),
	report.HTTPError:         message.New("web.outcome-error", "answers with an error"),
	report.NotHTML:           message.New("web.outcome-not-html", "not a web page"),
}

var concerns = map[store.Concern]label{
	store.EnginesExcluded:     {message.New("web.engines-excluded", "excluded from {n|# engine|# engines}"), bad},
	store.EnginesLimited:      {message.New("web.engines-limited", "limited in {n|# engine|# engines}"), fair},
	store.EnginesUnknown:      {message.New("web.engines-unknown", "unknown for {n|# engine|# engines}"), fair},
	store.PagesExcluded:       {message.New("web.pages-excluded", "{n|# page|# pages} closed to an engine"), bad},
	store.PagesLost:           {message.New("web.pages-lost", "{n|# page|# pages} under 50"), bad},
	store.PagesLimited:        {message.New("web.pages-limited", "{n|# page|# pages} limited"), fair},
	store.PagesUnknown:        {message.New("web.pages-unknown", "{n|# page|# pages} not checked in full"), fair},
	store.DisclosuresMissing:  {message.New("web.disclosures-missing", "{n|# disclosure|# disclosures} missing"), bad},
	store.DisclosuresInDoubt:  {message.New("web.disclosures-in-doubt", "{n|# disclosure|# disclosures} to check"), fair},
	store.PicturesAtRisk:      {message.New("web.pictures-at-risk", "{n|# picture|# pictures} of high risk"), bad},
	store.PicturesToReview:    {message.New("web.pictures-to-review", "{n|# picture|# pictures} to review"), fair},
	store.AnswersUnread:       {message.New("web.answers-unread", "{n|# answer|# answers} that some engine cannot read"), bad},
	store.QuestionsUnanswered: {message.New("web.questions-unanswered", "{n|# question|# questions} without a good match"), fair},
	store.CriticalFindings:    {message.New("web.critical-findings", "{n|# critical finding|# critical findings}"), bad},
	store.Warnings:            {message.New("web.warnings", "{n|# warning|# warnings}"), fair},
}
