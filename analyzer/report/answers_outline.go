package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/write"
	"github.com/unscripted-project/unscripted/analyzer/message"
)

var matchesWords = message.New("answers.matches-words", "Passages are found by the words that they share with a question. That does not "+
	"show that they answer it, or that an engine will cite them.")

func (a *Answers) outline(words message.Printer) write.Outline {
	headline, meaning := a.headline()
	o := a.begin(words, words.Say(message.New("answers.name", "Questions and answers")), words.Say(headline), words.Say(meaning))
	if a.count(func(answer Answer) bool { return answer.Status != Found }) > 0 {
		o.Tone = cmp.Or(o.Tone, write.Info) // no finding, and no good news either
	}
	o.Small = append([]string{words.Say(matchesWords)}, o.Small...)
	for _, answer := range a.worstFirst() {
		o.Answers = append(o.Answers, a.outlineOf(words, answer))
	}
	o.Tables, o.Sheet = []write.Table{a.demandTable(words)}, a.sheet()
	return o
}

func (a *Answers) count(test func(Answer) bool) int {
	return len(slices.DeleteFunc(slices.Clone(a.Questions), func(answer Answer) bool { return !test(answer) }))
}

func (a *Answers) headline() (headline, meaning message.Message) {
	with := func(status AnswerStatus) int {
		return a.count(func(answer Answer) bool { return answer.Status == status })
	}
	headline = message.New("answers.found", "A passage was found for {n} of {total|# question|# questions}").Int("n", with(Found))
	if unread := a.count(Answer.IsUnread); unread > 0 {
		headline = message.New("answers.unread", "For {n} of {total|# question|# questions}, some engines cannot read the best passage").
			Int("n", unread)
	}
	meaning = message.New("answers.tally", "Pages searched: {pages}. Good matches: {good}. Weak matches: {weak}. No match: {none}.").
		Int("pages", a.Pages).Int("good", with(Found)).Int("weak", with(Weak)).Int("none", with(NoMatch))
	if d := a.Demand; d != nil {
		demand := message.New("answers.demand", "{share} of the demand meets a passage that some engine cannot read.")
		var unknown message.Message
		if d.Unknown > 0 {
			unknown = message.New("answers.demand-unknown", "Not known, for want of a good match or of a page seen in full: {share}.").
				Part("share", d.share(d.Unknown))
		}
		meaning = message.Sentences(demand.Part("share", d.share(d.Unread)), unknown, meaning)
	}
	return headline.Int("total", len(a.Questions)), meaning
}

func (d *Demand) share(count int) message.Message {
	if count > 0 && 200*count < d.Total {
		return message.New("answers.under-one", "Under 1%")
	}
	return message.Verbatim(fmt.Sprintf("%.0f%%", 100*float64(count)/float64(max(1, d.Total))))
}

// worstFirst puts the passages that engines cannot read first, and then the most asked questions.
func (a *Answers) worstFirst() []Answer {
	return slices.SortedStableFunc(slices.Values(a.Questions), func(x, y Answer) int {
		if x.IsUnread() == y.IsUnread() {
			return y.Count - x.Count
		} else if x.IsUnread() {
			return -1
		}
		return 1
	})
}

var barrierWords = map[BarrierKind]message.Message{
	PageExcluded:    message.New("answers.page-closed", "The page is closed to {engines}."),
	NeedsJavaScript: message.New("answers.needs-javascript", "This passage needs JavaScript, so it does not reach {engines}."),
	NeedsVisitor: message.New("answers.needs-visitor",
		"This passage appears only when a visitor scrolls, points or clicks, so it does not reach {engines}."),
	RemovedByScript: message.New("answers.removed", "A script takes this passage away, so it does not reach {engines}."),
	Withheld: message.New("answers.withheld",
		"This passage is past the size limit of {engines}, or comes from a file that is closed to them."),
	NotQuotable: message.New("answers.not-quotable", "The page forbids {engines} to quote this passage."),
}

// Explain says in a sentence whom a barrier keeps from a passage.
func (a *Answers) Explain(barrier Barrier) message.Message {
	sentence := or(barrierWords[barrier.Kind], message.New("answers.does-not-reach", "This passage does not reach {engines}."))
	return sentence.Text("engines", a.names(barrier.Engines))
}

func (a *Answers) names(ids []string) string {
	var names []string
	for _, id := range ids {
		names = append(names, cmp.Or(a.EngineNames[id], id))
	}
	return strings.Join(names, ", ")
}

var statusLabels = map[AnswerStatus]message.Message{
	Found:   message.New("answers.label-found", "found"),
	Weak:    message.New("answers.label-weak", "weak"),
	NoMatch: message.New("answers.label-none", "none"),
}

// Label names the answer's status for people, unless it is worse news that some engine cannot read it.
func (a Answer) Label() message.Message {
	if a.IsUnread() {
		return message.New("answers.label-unread", "unread")
	}
	return nameIn(statusLabels, a.Status)
}

func (a *Answers) outlineOf(words message.Printer, answer Answer) write.Answer {
	label, tone := answer.Label(), write.Info
	var asked, note message.Message
	if answer.Count > 0 {
		asked = message.New("answers.times", "Times asked: {n}.").Int("n", answer.Count)
	}
	switch {
	case answer.IsUnread():
		tone = write.Warning
	case answer.Status == Found:
		tone = write.Tone(Eligible)
	case answer.Status == Weak:
		note = message.New("answers.some-words", "The best passage has only some of these words.")
	default:
		note = message.New("answers.no-words", "No passage has these words. The site may answer in other words.")
	}
	shown := write.Answer{Question: answer.Text, Label: words.Say(label), Tone: tone, Note: words.Say(message.Sentences(asked, note))}
	for _, passage := range answer.Passages {
		quote := write.Quote{Text: passage.Text, Heading: passage.Heading, Page: write.Link{URL: passage.URL, Name: a.readable(passage.URL)}}
		for _, barrier := range passage.Barriers {
			quote.Remarks = append(quote.Remarks, words.Say(a.Explain(barrier)))
		}
		if len(passage.UnknownFor) > 0 {
			unknown := message.New("answers.unknown", "It is not known whether this passage reaches {engines}.")
			quote.Remarks = append(quote.Remarks, words.Say(unknown.Text("engines", a.names(passage.UnknownFor))))
		}
		shown.Quotes = append(shown.Quotes, quote)
	}
	return shown
}

func (a *Answers) demandTable(words message.Printer) write.Table {
	t := write.NewTable(words, message.New("answers.demand-table", "Demand that meets a passage which an engine cannot read"),
		message.New("answers.share", "Share"), message.New("answers.engines", "Engines"))
	t.Brief = true
	if a.Demand == nil {
		return t
	}
	byCount := map[int][]string{}
	for _, id := range slices.Sorted(maps.Keys(a.Demand.UnreadBy)) {
		byCount[a.Demand.UnreadBy[id]] = append(byCount[a.Demand.UnreadBy[id]], id)
	}
	for _, count := range slices.Backward(slices.Sorted(maps.Keys(byCount))) {
		t.Add(words.Say(a.Demand.share(count)), a.names(byCount[count]))
	}
	return t
}

// sheet has a row for each question, with its best passage.
func (a *Answers) sheet() write.Table {
	t := write.Table{Head: []string{"question", "count", "status", "url", "passage", "unread_by", "barriers", "unknown_for"}}
	for _, answer := range a.Questions {
		var best FoundPassage
		var count string
		var kinds []string
		if len(answer.Passages) > 0 {
			best = answer.Passages[0]
		}
		if a.Demand != nil {
			count = strconv.Itoa(answer.Count)
		}
		for _, barrier := range best.Barriers {
			kinds = append(kinds, string(barrier.Kind))
		}
		t.Add(answer.Text, count, string(answer.Status), best.URL, best.Text, strings.Join(best.UnreadBy, " "), strings.Join(kinds, " "),
			strings.Join(best.UnknownFor, " "))
	}
	return t
}
