package server

import (
	"slices"

	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// An item is one thing that an audit judges: a disclosure, a picture, a question or a finding.
type item struct {
	key, name string
	status    label
}

// An itemChange is an item whose status differs between two runs of a kind whose reports make no diff.
type itemChange struct {
	Name          string
	Before, After label
}

var (
	notListed  = label{message.New("web.item-not-listed", "not listed"), neutral}
	notChecked = label{report.DisclosureNotChecked.Label(), neutral}

	riskLabels = map[report.Risk]label{
		report.RiskHigh:    {message.New("web.risk-high", "high risk"), bad},
		report.RiskReview:  {message.New("web.risk-review", "to review"), fair},
		report.RiskLow:     {message.New("web.risk-low", "low risk"), neutral},
		report.RiskCleared: {message.New("web.risk-cleared", "cleared"), good},
	}

	// What these do not name is neutral.
	disclosureTones = map[report.DisclosureStatus]tone{
		report.DisclosurePresent: good, report.DisclosureUnclear: fair, report.DisclosureMissing: bad,
	}
	answerTones   = map[report.AnswerStatus]tone{report.Found: good, report.Weak: fair, report.NoMatch: bad}
	severityTones = map[report.Severity]tone{report.Critical: bad, report.Warning: fair}
)

// itemsOf also returns the status of what the report does not list, which is no good news if the audit saw only a part.
func (v visit) itemsOf(document report.Document) (items []item, ofOthers label) {
	words := report.Reader{Language: v.words.Lang(), OnWeb: true}.Printer(document)
	var head *report.Audit
	ofOthers = notListed
	switch audit := document.(type) {
	case *report.Shop:
		head = audit.Head()
		for _, d := range audit.Disclosures {
			items = append(items, item{"disclosure " + d.Item, words.Of(d.Name), label{d.Status.Label(), disclosureTones[d.Status]}})
		}
	case *report.Images:
		head = audit.Head()
		for _, image := range audit.Images {
			items = append(items, item{"picture " + image.URL, addressOn(audit.URL, image.URL), riskLabels[image.Risk]})
		}
		if audit.IsPartial() {
			ofOthers = notChecked
		}
	case *report.Answers:
		head = audit.Head()
		for _, answer := range audit.Questions {
			status := label{answer.Label(), answerTones[answer.Status]}
			if answer.IsUnread() {
				status.Tone = fair
			}
			items = append(items, item{"question " + answer.Text, answer.Text, status})
		}
		ofOthers = notChecked // it was not asked
	default:
		return nil, ofOthers
	}
	if head.Outcome != report.Analyzed {
		return nil, notChecked
	}
	for _, f := range head.Findings {
		restates := func(i item) bool { return i.key == "disclosure "+f.Subject }
		if f.Grade != report.ModelJudged && slices.ContainsFunc(items, restates) {
			continue
		}
		items = append(items, item{"finding " + f.ID + " " + f.Subject, words.Of(f.Title), label{f.Severity.Label(), severityTones[f.Severity]}})
	}
	if head.Incomplete {
		ofOthers = notChecked
	}
	return items, ofOthers
}

func (v visit) changedItems(before, after report.Document) (changes []itemChange) {
	were, othersWere := v.itemsOf(before)
	are, othersAre := v.itemsOf(after)
	earlier := map[string]label{}
	for _, was := range were {
		earlier[was.key] = was.status
	}
	isListed := map[string]bool{}
	for _, is := range are {
		was, wasListed := earlier[is.key]
		if !wasListed {
			was = othersWere
		}
		changes, isListed[is.key] = append(changes, itemChange{is.name, was, is.status}), true
	}
	for _, was := range were {
		if !isListed[was.key] {
			changes = append(changes, itemChange{was.name, was.status, othersAre})
		}
	}
	return slices.DeleteFunc(changes, func(c itemChange) bool { return c.Before.Text.ID == c.After.Text.ID })
}

func countItems(changes []itemChange) (t tally) {
	gravity := map[tone]int{fair: 1, bad: 2}
	for _, c := range changes {
		switch {
		case c.After.Text.ID == notChecked.Text.ID || c.Before.Text.ID == notChecked.Text.ID:
			t.unchecked++
		case gravity[c.After.Tone] > gravity[c.Before.Tone]:
			t.worse++
		case gravity[c.After.Tone] < gravity[c.Before.Tone]:
			t.better++
		default:
			t.other++
		}
	}
	return t
}
