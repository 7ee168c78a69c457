package server

import (
	"cmp"
	"context"
	"errors"
	"net/http"

	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/cmd/internal/jobs"
	"github.com/unscripted-project/unscripted/cmd/internal/store"
)

func (a api) addWatches() {
	handle(a, "create-watch", "POST /v1/watches", "Watch robots.txt, a page or a site", http.StatusCreated, a.createWatch)
	handle(a, "list-watches", "GET /v1/watches", "List the watches, newest first", http.StatusOK, a.listWatches)
	handle(a, "get-watch", "GET /v1/watches/{id}", "Get a watch, with its history", http.StatusOK, a.getWatch)
	handle(a, "edit-watch", "PATCH /v1/watches/{id}", "Change the given settings of a watch", http.StatusOK, a.editWatch)
	handle(a, "run-watch", "POST /v1/watches/{id}/run", "Check a watch now", http.StatusAccepted, a.runWatch)
	handle(a, "test-watch", "POST /v1/watches/{id}/test", "Send a test to a watch's callback", http.StatusOK, a.testWatch)
	handle(a, "accept-watch", "POST /v1/watches/{id}/accept", "Accept the last run's changes as meant", http.StatusOK, a.acceptWatch)
	handle(a, "delete-watch", "DELETE /v1/watches/{id}", "Delete a watch and its history", http.StatusNoContent, a.deleteWatch)
	handle(a, "get-webhook-secret", "GET /v1/webhook-secret", "Get the secret that signs this key's webhooks",
		http.StatusOK, a.getWebhookSecret)
}

type newWatch struct {
	AcceptLanguage string `header:"Accept-Language" doc:"Chooses the language of the alerts, unless lang does."`
	Body           jobs.WatchRequest
}

type createdWatch struct {
	Status   int
	Location string `header:"Location"`
	Body     store.Watch
}

func (a api) createWatch(ctx context.Context, owner string, in *newWatch) (*createdWatch, error) {
	in.Body.Lang = cmp.Or(in.Body.Lang, message.Preferred(in.AcceptLanguage))
	watch, err := a.Queue.StartWatch(ctx, owner, in.Body)
	status := http.StatusCreated
	if twin, hasTwin := errors.AsType[jobs.TwinError](err); hasTwin && twin.IsSame {
		status = http.StatusOK
		watch, err = a.Queue.Watch(ctx, owner, twin.ID)
	}
	return &createdWatch{status, "/v1/watches/" + watch.ID, watch}, err
}

type editedWatch struct {
	ID   string `path:"id"`
	Body jobs.WatchEdit
}

func (a api) editWatch(ctx context.Context, owner string, in *editedWatch) (*body[store.Watch], error) {
	watch, err := a.Queue.EditWatch(ctx, owner, in.ID, in.Body)
	return &body[store.Watch]{watch}, err
}

func (a api) runWatch(ctx context.Context, owner string, in *byID) (*body[store.Watch], error) {
	watch, err := a.Queue.RunWatch(ctx, owner, in.ID)
	return &body[store.Watch]{watch}, err
}

func (a api) testWatch(ctx context.Context, owner string, in *byID) (*body[store.WatchEvent], error) {
	event, err := a.Queue.TestWatch(ctx, owner, in.ID)
	return &body[store.WatchEvent]{event}, err
}

func (a api) acceptWatch(ctx context.Context, owner string, in *byID) (*body[store.Watch], error) {
	watch, err := a.Queue.AcceptChanges(ctx, owner, in.ID)
	return &body[store.Watch]{watch}, err
}

// A WatchList is all of one key's watches.
type WatchList struct {
	Watches []store.Watch `json:"watches"`
}

func (a api) listWatches(ctx context.Context, owner string, _ *struct{}) (*body[WatchList], error) {
	watches, err := a.Queue.Watches(ctx, owner)
	return &body[WatchList]{WatchList{watches}}, err
}

// WatchWithHistory is named for the OpenAPI document.
type WatchWithHistory struct {
	store.Watch
	History []store.WatchEvent `json:"history" doc:"The first check, and each that found something new, newest first."`
}

func (s *server) watch(ctx context.Context, owner, id string) (whole WatchWithHistory, err error) {
	whole.Watch, err = s.Queue.Watch(ctx, owner, id)
	if err == nil {
		whole.History, err = s.Queue.WatchEvents(ctx, whole.Watch)
	}
	return whole, err
}

func (a api) getWatch(ctx context.Context, owner string, in *byID) (*body[WatchWithHistory], error) {
	whole, err := a.watch(ctx, owner, in.ID)
	return &body[WatchWithHistory]{whole}, err
}

func (a api) deleteWatch(ctx context.Context, owner string, in *byID) (*struct{}, error) {
	return nil, a.Queue.DeleteWatch(ctx, owner, in.ID)
}

// A WebhookSecret verifies a Webhook-Signature header.
type WebhookSecret struct {
	Secret string `json:"secret"`
}

func (a api) getWebhookSecret(_ context.Context, owner string, _ *struct{}) (*body[WebhookSecret], error) {
	return &body[WebhookSecret]{WebhookSecret{a.Queue.WebhookSecret(owner)}}, nil
}
