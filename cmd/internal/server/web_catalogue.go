package server

import (
	"github.com/unscripted-project/unscripted/cmd/internal/urllist"
)

func (v visit) cards() error { return v.showCatalogue(nil) }

func (v visit) showCatalogue(problem error) error {
	page, err := v.catalogue(v.r.Context(), v.owner, v.r.FormValue("cursor"))
	if err == nil {
		show(v, "catalogue.html", page, problem)
	}
	return err
}

func (v visit) importList() error {
	domains := urllist.SplitPasted(v.r.FormValue("domains"))
	if _, err := v.Queue.Import(v.r.Context(), v.owner, domains); err != nil {
		return v.showCatalogue(err)
	}
	return v.goTo("/cards")
}

func (v visit) showEntry() error {
	whole, err := v.entry(v.r.Context(), v.owner, v.r.PathValue("id"))
	if err == nil {
		show(v, "entry.html", whole, nil)
	}
	return err
}

func (v visit) showCard() error {
	whole, err := v.entry(v.r.Context(), v.owner, v.r.PathValue("id"))
	if err != nil {
		return err
	}
	if whole.Card == nil {
		return errNoReport
	}
	return showDocument(v, whole.Card, "nav", struct{}{})
}

func (v visit) deleteEntry() error {
	if err := v.Queue.DeleteEntry(v.r.Context(), v.owner, v.r.PathValue("id")); err != nil {
		return err
	}
	return v.goTo("/cards")
}
