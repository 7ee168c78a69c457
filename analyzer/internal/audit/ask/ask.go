// Package ask finds, in a crawl's text, the passages that have the words of people's questions. It makes no request.
package ask

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/unscripted-project/unscripted/analyzer/internal/search"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
)

// A place is a passage on a page.
type place struct {
	page *report.CrawledPage
	report.FoundPassage
}

// A library holds each passage of a site once.
type library struct {
	passages []search.Passage
	places   []place
	// known finds a passage again, by its heading and text.
	known map[string]int
}

// Answer returns the report without its head. It fails only if ctx ends.
func Answer(ctx context.Context, book *message.Book, crawl *report.Crawl, questions []report.Question) (*report.Answers, error) {
	const few = 3
	result := &report.Answers{Kind: "answers", EngineNames: crawl.EngineNames}
	site := &library{known: map[string]int{}}
	for i, page := range crawl.Pages {
		if page.Text != nil {
			site.add(&crawl.Pages[i])
			result.Pages++
		}
	}
	index := search.New(site.passages)
	var unread unreadPages
	for _, question := range questions {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		best, match := index.Search(question.Text, few)
		answer := report.Answer{Question: question, Status: statuses[match]}
		for _, i := range best {
			answer.Passages = append(answer.Passages, site.places[i].FoundPassage)
		}
		if answer.IsUnread() {
			unread.add(site.places[best[0]], answer)
		}
		result.Questions = append(result.Questions, answer)
	}
	result.Findings, result.Demand = unread.findings(book, crawl, result), demandOf(result.Questions)
	return result, nil
}

var statuses = map[search.Match]report.AnswerStatus{search.Good: report.Found, search.Weak: report.Weak, search.None: report.NoMatch}

// add takes what leads in, such as a heading, for a part of the passages below it. It counts most for the first.
func (l *library) add(page *report.CrawledPage) {
	const first, later = 1, 0.3
	var above [report.TableHead + 1]string
	var heading string
	var weight float32
	passages := page.Text.Passages
	for i, passage := range passages {
		level := levelOf(passage)
		if passage.IsAside {
			l.addPassage(page, passage, "", search.Passage{Text: passage.Text, IsAside: true})
			continue
		}
		if level == 0 {
			l.addPassage(page, passage, heading, search.Passage{Text: passage.Text, Context: strings.Join(above[:], " "), ContextWeight: weight})
			weight = later
			continue
		}
		isFollowed := i+1 < len(passages) && !passages[i+1].IsAside && (levelOf(passages[i+1]) == 0 || levelOf(passages[i+1]) > level)
		if !isFollowed {
			l.addPassage(page, passage, "", search.Passage{Text: passage.Text, IsAside: true})
		}
		clear(above[level:])
		above[level], weight = passage.Text, first
		if passage.Level != report.TableHead {
			heading = passage.Text
		}
	}
}

// levelOf is 0 for a passage that leads in no others. A question in a list of them stands below all headings.
func levelOf(passage report.TextPassage) int {
	const longestQuestion = 150
	last, _ := utf8.DecodeLastRuneInString(passage.Text)
	if passage.Level == 0 && strings.ContainsRune("?？؟", last) && utf8.RuneCountInString(passage.Text) <= longestQuestion {
		return report.TableHead
	}
	return min(max(passage.Level, 0), report.TableHead)
}

// addPassage keeps, of a passage that is on several pages, the copy that the most engines can read.
func (l *library) addPassage(page *report.CrawledPage, passage report.TextPassage, heading string, searched search.Passage) {
	found := report.FoundPassage{
		URL: page.FinalURL, Text: passage.Text, Heading: heading,
		Barriers: slices.Concat(page.Text.Barriers, passage.Barriers), UnknownFor: slices.Concat(page.Text.UnknownFor, passage.UnknownFor),
	}
	for _, barrier := range found.Barriers {
		found.UnreadBy = append(found.UnreadBy, barrier.Engines...)
	}
	found.UnknownFor = slices.DeleteFunc(found.UnknownFor, func(id string) bool { return slices.Contains(found.UnreadBy, id) })
	// A short passage, such as a price, says something else under each heading.
	const selfContained = 80
	key := passage.Text
	if len(key) < selfContained {
		key += "\n" + searched.Context
	}
	i, isKnown := l.known[key]
	switch {
	case !isKnown:
		l.known[key], l.passages, l.places = len(l.passages), append(l.passages, searched), append(l.places, place{page, found})
	case len(found.UnreadBy) < len(l.places[i].UnreadBy):
		l.places[i] = place{page, found}
	}
}

// demandOf returns nil for questions without counts.
func demandOf(answers []report.Answer) *report.Demand {
	demand := &report.Demand{UnreadBy: map[string]int{}}
	for _, answer := range answers {
		demand.Total += answer.Count
		if answer.Status == report.Found {
			demand.Found += answer.Count
		}
		if !answer.IsUnread() && (answer.Status != report.Found || len(answer.Passages[0].UnknownFor) > 0) {
			demand.Unknown += answer.Count
		}
		if !answer.IsUnread() || answer.Count == 0 {
			continue
		}
		demand.Unread += answer.Count
		for _, id := range answer.Passages[0].UnreadBy {
			demand.UnreadBy[id] += answer.Count
		}
	}
	if demand.Total == 0 {
		return nil
	}
	return demand
}
