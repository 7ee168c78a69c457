package report

import (
	"github.com/unscripted-project/unscripted/analyzer/internal/write"
	"github.com/unscripted-project/unscripted/analyzer/message"
	"slices"
	"strconv"
)

func (l *AccessLog) crawlerTable(words message.Printer) write.Table {
	t := write.Table{
		Title: words.Say(message.New("verify.crawlers", "Crawlers")), Brief: true,
		Note: words.Say(message.New("verify.crawlers-note", "Statuses and pages are those of the real visits.")),
		Head: []string{
			words.Say(message.New("verify.crawler", "Crawler")), words.Say(message.New("verify.visits", "Visits")),
			words.Say(message.New("verify.statuses", "Statuses")), words.Say(message.New("verify.pages", "Pages")),
		},
	}
	for _, c := range l.Crawlers {
		t.Add(c.Token, words.Say(c.visitCount()), c.Verified.String(), words.Say(c.pageCount()))
	}
	return t
}

func (c LoggedCrawler) visitCount() message.Message {
	visits := message.New("verify.visit-count", "{real} real, {impostor} impostor, {unknown} unknown").
		Int("real", c.Verified.Visits).Int("impostor", c.Impostor.Visits).Int("unknown", c.Unknown.Visits)
	switch c.Purpose {
	case ForUser:
		return message.New("verify.for-user", "{visits} (for a user)").Part("visits", visits)
	case ForSearch:
		return message.New("verify.for-search", "{visits} (for indexing)").Part("visits", visits)
	case ForTraining:
		return message.New("verify.for-training", "{visits} (for training)").Part("visits", visits)
	}
	return visits
}

func (c LoggedCrawler) pageCount() message.Message {
	if c.MorePages {
		return ifAny(c.Pages, message.New("verify.over-n-pages", "over {n|# page|# pages}"))
	}
	return ifAny(c.Pages, message.New("verify.n-pages", "{n|# page|# pages}"))
}

func (l *AccessLog) crawlerSheet() write.Table {
	t := write.Table{Head: []string{
		"crawler", "verified", "impostor", "unknown", "pages", "verified_statuses", "impostor_statuses", "unknown_statuses", "purpose",
	}}
	for _, c := range l.Crawlers {
		t.Add(c.Token, strconv.Itoa(c.Verified.Visits), strconv.Itoa(c.Impostor.Visits), strconv.Itoa(c.Unknown.Visits), strconv.Itoa(c.Pages),
			c.Verified.String(), c.Impostor.String(), c.Unknown.String(), string(c.Purpose))
	}
	return t
}

func (l *AccessLog) unknownTable(words message.Printer) write.Table {
	t := write.Table{
		Title: words.Say(message.New("verify.why-unknown", "Why some are unknown")), Brief: true,
		Head: []string{
			words.Say(message.New("verify.crawler", "Crawler")), words.Say(message.New("verify.statuses", "Statuses")),
			words.Say(message.New("verify.busiest-address", "Busiest address")), words.Say(message.New("verify.why", "Why")),
		},
	}
	for _, c := range l.Crawlers {
		if i := slices.IndexFunc(c.TopAddresses, func(a LoggedAddress) bool { return a.Answer == Undecided }); i >= 0 {
			t.Add(c.Token, c.Unknown.String(), c.TopAddresses[i].Address, c.TopAddresses[i].sentences(words))
		}
	}
	return t
}

func (l *AccessLog) impostorTable(words message.Printer) write.Table {
	t := write.Table{
		Title: words.Say(message.New("verify.impostors", "Impostors")),
		Head: []string{
			words.Say(message.New("verify.address", "Address")), words.Say(message.New("verify.claims", "Claims to be")),
			words.Say(message.New("verify.visits", "Visits")), words.Say(message.New("verify.proof", "Proof")),
		},
	}
	for _, c := range l.Crawlers {
		for _, a := range c.TopAddresses {
			if a.Answer == Impostor {
				t.Add(a.Address, c.Token, strconv.Itoa(a.Visits), a.sentences(words))
			}
		}
	}
	return t
}

func (l *AccessLog) pageTable(words message.Printer) write.Table {
	t := write.Table{
		Title: words.Say(message.New("verify.top-pages", "What the real crawlers ask for most")),
		Head: []string{words.Say(message.New("verify.crawler", "Crawler")), words.Say(message.New("verify.path", "Path")),
			words.Say(message.New("verify.statuses", "Statuses"))},
	}
	for _, c := range l.Crawlers {
		for _, page := range c.TopPages[:min(len(c.TopPages), 5)] {
			t.Add(c.Token, page.Path, page.String())
		}
	}
	return t
}

func (l *AccessLog) notFoundTable(words message.Printer) write.Table {
	t := write.Table{
		Title: words.Say(message.New("verify.not-found", "Addresses that real crawlers ask for and that answer 404")), Brief: true,
		Head: []string{words.Say(message.New("verify.path", "Path")), words.Say(message.New("verify.visits", "Visits")),
			words.Say(message.New("verify.note", "Note"))},
	}
	for _, page := range l.NotFound {
		var note message.Message
		if page.IsInCrawl {
			note = message.New("verify.in-crawl", "the crawl found a page here")
		} else if page.LinkedFrom != "" {
			note = message.New("verify.linked-from", "linked from {page}").Text("page", page.LinkedFrom)
		}
		t.Add(page.Path, words.Say(page.byPurpose()), words.Say(note))
	}
	return t
}
