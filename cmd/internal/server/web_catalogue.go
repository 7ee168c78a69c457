package server

import (
	"fmt"
	"strconv"

	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/cmd/internal/jobs"
	"github.com/unscripted-project/unscripted/cmd/internal/store"
	"github.com/unscripted-project/unscripted/cmd/internal/urllist"
)

// An entryRow has a note if its title cannot say all.
type entryRow struct {
	store.Entry
	Note label
}

func (v visit) cards() error { return v.showCatalogue(nil) }

func (v visit) showCatalogue(problem error) error {
	filter := store.EntryFilter{Texts: jobs.SearchTexts(v.r.FormValue("q")), After: v.r.FormValue("cursor"), Before: v.r.FormValue("back")}
	entries, err := v.Queue.Entries(v.r.Context(), v.owner, filter, entriesOnAPage+1)
	if err != nil {
		return err
	}
	var page struct {
		Rows []entryRow
		pager
		// Added is how many domains the form has just added, if WasSent.
		Added   int
		WasSent bool
	}
	entries, page.pager = pageOf(v, entries, entriesOnAPage, func(e store.Entry) string { return e.Domain })
	for _, entry := range entries {
		page.Rows = append(page.Rows, entryRow{entry, v.noteOn(entry)})
	}
	page.Added, err = strconv.Atoi(v.r.FormValue("added"))
	page.WasSent = err == nil
	show(v, "catalogue.html", page, problem)
	return nil
}

func (v visit) noteOn(entry store.Entry) label {
	switch {
	case entry.Failures > 0:
		return label{outcomeLabel(report.Unreachable), bad}
	case entry.CheckedAt.IsZero():
		return label{message.New("web.entry-waits", "not checked yet"), neutral}
	case entry.Title != "":
		return label{}
	}
	if cards, err := v.Queue.Cards(v.r.Context(), entry); err == nil && cards.Latest != nil && cards.Latest.Outcome != report.Analyzed {
		return label{outcomeLabel(cards.Latest.Outcome), fair}
	}
	return label{message.New("web.entry-no-title", "no title"), neutral}
}

func (v visit) importList() error {
	domains := urllist.SplitPasted(v.r.FormValue("domains"))
	for _, typed := range domains {
		if _, err := jobs.ListedDomain(typed); err != nil {
			return v.showCatalogue(invalid(message.New("web.no-domain",
				"nothing was added, since “{text}” is not a domain. Correct it or take it out").Text("text", fmt.Sprintf("%.100s", typed))))
		}
	}
	added, err := v.Queue.Import(v.r.Context(), v.owner, domains)
	if err != nil {
		return v.showCatalogue(err)
	}
	return v.goTo("/cards?added=" + strconv.Itoa(added))
}

func (v visit) showEntry() error {
	whole, err := v.entry(v.r.Context(), v.owner, v.r.PathValue("id"))
	if err != nil {
		return err
	}
	for _, check := range whole.History {
		words := v.words
		words.Stored = check.Messages
		for i, change := range check.Changes {
			check.Changes[i].Text = words.Of(change.Text)
		}
	}
	show(v, "entry.html", struct {
		EntryWithCard
		Note label
	}{whole, v.noteOn(whole.Entry)}, nil)
	return nil
}

func (v visit) showCard() error {
	whole, err := v.entry(v.r.Context(), v.owner, v.r.PathValue("id"))
	if err != nil {
		return err
	}
	if whole.Card == nil {
		return v.goTo("/cards/" + whole.ID)
	}
	return showDocument(v, whole.Card, "nav", struct{}{})
}

func (v visit) askToDeleteEntry() error {
	entry, err := v.Queue.Entry(v.r.Context(), v.owner, v.r.PathValue("id"))
	if err != nil {
		return err
	}
	show(v, "confirm.html", confirmation{
		Question: message.New("web.ask-remove", "Take this domain out of the catalogue?"), Subject: entry.Domain, Back: "/cards/" + entry.ID,
		Consequence: message.New("web.ask-remove-why", "Its card and the list of its changes cannot be brought back."),
	}, nil)
	return nil
}

func (v visit) deleteEntry() error {
	if err := v.Queue.DeleteEntry(v.r.Context(), v.owner, v.r.PathValue("id")); err != nil {
		return err
	}
	return v.goTo("/cards")
}
