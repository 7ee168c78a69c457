package server

import (
	"context"
	"net/http"

	"github.com/unscripted-project/unscripted/analyzer/report"
	"github.com/unscripted-project/unscripted/cmd/internal/jobs"
	"github.com/unscripted-project/unscripted/cmd/internal/store"
)

const entriesOnAPage = 100

func (a api) addCatalogue() {
	handle(a, "import-domains", "POST /v1/cards", "Add domains to the catalogue, to be checked one at a time", http.StatusOK, a.importDomains)
	handle(a, "list-cards", "GET /v1/cards", "List the catalogue, by domain", http.StatusOK, a.listCards)
	handle(a, "get-card", "GET /v1/cards/{id}", "Get an entry by its id or its domain, with its card and its changes",
		http.StatusOK, a.getCard)
	handle(a, "delete-card", "DELETE /v1/cards/{id}", "Take a domain out of the catalogue", http.StatusNoContent, a.deleteCard)
}

// A DomainList is imported whole or not at all.
type DomainList struct {
	Domains []string `json:"domains" minItems:"1"`
}

// Imported counts the domains that were not in the catalogue yet.
type Imported struct {
	Added int `json:"added"`
}

func (a api) importDomains(ctx context.Context, owner string, in *body[DomainList]) (*body[Imported], error) {
	added, err := a.Queue.Import(ctx, owner, in.Body.Domains)
	return &body[Imported]{Imported{added}}, err
}

// A Catalogue is one page of entries.
type Catalogue struct {
	Cards []store.Entry `json:"cards"`
	Next  string        `json:"next,omitempty" doc:"The cursor of the next page, if there is one."`
}

func (a api) listCards(ctx context.Context, owner string, in *struct {
	Cursor string `query:"cursor" doc:"The previous page's next."`
	Search string `query:"q" maxLength:"300" doc:"Only the entries whose domain or title holds this text."`
}) (*body[Catalogue], error) {
	var page Catalogue
	var err error
	page.Cards, err = a.Queue.Entries(ctx, owner, store.EntryFilter{Texts: jobs.SearchTexts(in.Search), After: in.Cursor}, entriesOnAPage+1)
	if len(page.Cards) > entriesOnAPage {
		page.Cards, page.Next = page.Cards[:entriesOnAPage], page.Cards[entriesOnAPage-1].Domain
	}
	return &body[Catalogue]{page}, err
}

// EntryWithCard is named for the OpenAPI document.
type EntryWithCard struct {
	store.Entry
	Card    *report.Card        `json:"card,omitempty" doc:"The latest card, once there is one."`
	History []store.EntryChange `json:"history" doc:"What has changed between checks, newest first."`
}

func (s *server) entry(ctx context.Context, owner, id string) (whole EntryWithCard, err error) {
	whole.Entry, err = s.Queue.FindEntry(ctx, owner, id)
	if err != nil {
		return whole, err
	}
	cards, err := s.Queue.Cards(ctx, whole.Entry)
	whole.Card = cards.Latest
	if err == nil {
		whole.History, err = s.Queue.EntryChanges(ctx, whole.Entry)
	}
	return whole, err
}

func (a api) getCard(ctx context.Context, owner string, in *byID) (*body[EntryWithCard], error) {
	whole, err := a.entry(ctx, owner, in.ID)
	return &body[EntryWithCard]{whole}, err
}

func (a api) deleteCard(ctx context.Context, owner string, in *byID) (*struct{}, error) {
	entry, err := a.Queue.FindEntry(ctx, owner, in.ID)
	if err != nil {
		return nil, err
	}
	return nil, a.Queue.DeleteEntry(ctx, owner, entry.ID)
}
