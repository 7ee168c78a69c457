package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/unscripted-project/unscripted/analyzer/internal/phrase"
	"github.com/unscripted-project/unscripted/analyzer/internal/write"
	"github.com/unscripted-project/unscripted/analyzer/message"
)

const matchesWords = "Passages are found by the words that they share with a question. " +
	"That does not show that they answer it, or that an engine will cite them."

func (a *Answers) outline(words message.Printer) write.Outline {
	headline, meaning := a.headline()
	o := a.begin(words, "Questions and answers", headline, meaning)
	o.Small = append([]string{matchesWords}, o.Small...)
	for _, answer := range a.worstFirst() {
		o.Answers = append(o.Answers, a.outlineOf(answer))
	}
	o.Tables, o.Sheet = []write.Table{a.demandTable()}, a.sheet()
	return o
}

func (a *Answers) count(test func(Answer) bool) int {
	return len(slices.DeleteFunc(slices.Clone(a.Questions), func(answer Answer) bool { return !test(answer) }))
}

func (a *Answers) headline() (headline, meaning string) {
	with := func(status AnswerStatus) int {
		return a.count(func(answer Answer) bool { return answer.Status == status })
	}
	questions, unread := phrase.Plural(len(a.Questions), "question"), a.count(Answer.IsUnread)
	headline = fmt.Sprintf("A passage was found for %d of %s", with(Found), questions)
	if unread > 0 {
		headline = fmt.Sprintf("For %d of %s, some engines cannot read the best passage", unread, questions)
	}
	meaning = fmt.Sprintf("Pages searched: %d. Good matches: %d. Weak matches: %d. No match: %d.", a.Pages, with(Found), with(Weak), with(NoMatch))
	if d := a.Demand; d != nil {
		meaning = fmt.Sprintf("%s of the demand meets a passage that some engine cannot read. %s", d.share(d.Unread), meaning)
	}
	return headline, meaning
}

func (d *Demand) share(count int) string {
	if count > 0 && 200*count < d.Total {
		return "Under 1%"
	}
	return fmt.Sprintf("%.0f%%", 100*float64(count)/float64(max(1, d.Total)))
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

var barrierWords = map[BarrierKind]string{
	PageExcluded:    "The page is closed to %s.",
	NeedsJavaScript: "This passage needs JavaScript, so it does not reach %s.",
	NeedsVisitor:    "This passage appears only when a visitor scrolls, points or clicks, so it does not reach %s.",
	RemovedByScript: "A script takes this passage away, so it does not reach %s.",
	Withheld:        "This passage is past the size limit of %s, or comes from a file that is closed to them.",
	NotQuotable:     "The page forbids %s to quote this passage.",
}

// Explain says in a sentence whom a barrier keeps from a passage.
func (a *Answers) Explain(barrier Barrier) string {
	words, isKnown := barrierWords[barrier.Kind]
	if !isKnown {
		words = "This passage does not reach %s."
	}
	return fmt.Sprintf(words, a.names(barrier.Engines))
}

func (a *Answers) names(ids []string) string {
	var names []string
	for _, id := range ids {
		names = append(names, cmp.Or(a.EngineNames[id], id))
	}
	return strings.Join(names, ", ")
}

func (a *Answers) outlineOf(answer Answer) write.Answer {
	shown := write.Answer{Question: answer.Text, Label: string(answer.Status), Tone: write.Info}
	if answer.Count > 0 {
		shown.Note = fmt.Sprintf("Times asked: %d.", answer.Count)
	}
	switch {
	case answer.IsUnread():
		shown.Label, shown.Tone = "unread", write.Warning
	case answer.Status == Found:
		shown.Tone = write.Tone(Eligible)
	case answer.Status == Weak:
		shown.Note += " The best passage has only some of these words."
	default:
		shown.Note += " No passage has these words. The site may answer in other words."
	}
	for _, passage := range answer.Passages {
		quote := write.Quote{Text: passage.Text, Heading: passage.Heading, Page: write.Link{URL: passage.URL, Name: a.readable(passage.URL)}}
		for _, barrier := range passage.Barriers {
			quote.Remarks = append(quote.Remarks, a.Explain(barrier))
		}
		if len(passage.UnknownFor) > 0 {
			quote.Remarks = append(quote.Remarks, fmt.Sprintf("It is not known whether this passage reaches %s.", a.names(passage.UnknownFor)))
		}
		shown.Quotes = append(shown.Quotes, quote)
	}
	shown.Note = strings.TrimSpace(shown.Note)
	return shown
}

func (a *Answers) demandTable() write.Table {
	t := write.Table{Title: "Demand that meets a passage which an engine cannot read", Head: []string{"Share", "Engines"}, Brief: true}
	if a.Demand == nil {
		return t
	}
	byCount := map[int][]string{}
	for _, id := range slices.Sorted(maps.Keys(a.Demand.UnreadBy)) {
		byCount[a.Demand.UnreadBy[id]] = append(byCount[a.Demand.UnreadBy[id]], id)
	}
	for _, count := range slices.Backward(slices.Sorted(maps.Keys(byCount))) {
		t.Add(a.Demand.share(count), a.names(byCount[count]))
	}
	return t
}

// sheet has a row for each question, with its best passage.
func (a *Answers) sheet() write.Table {
	t := write.Table{Head: []string{"question", "count", "status", "url", "passage", "unread_by", "barriers"}}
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
		t.Add(answer.Text, count, string(answer.Status), best.URL, best.Text, strings.Join(best.UnreadBy, " "), strings.Join(kinds, " "))
	}
	return t
}
