package server

import (
	"context"
	"net/http"

	"github.com/unscripted-project/unscripted/cmd/internal/jobs"
	"github.com/unscripted-project/unscripted/cmd/internal/store"
)

func (a api) addWatches() {
	handle(a, "create-watch", "POST /v1/watches", "Watch what robots.txt says of a URL", http.StatusCreated, a.createWatch)
	handle(a, "list-watches", "GET /v1/watches", "List the watches, newest first", http.StatusOK, a.listWatches)
	handle(a, "get-watch", "GET /v1/watches/{id}", "Get a watch, with its history", http.StatusOK, a.getWatch)
	handle(a, "delete-watch", "DELETE /v1/watches/{id}", "Delete a watch and its history", http.StatusNoContent, a.deleteWatch)
	handle(a, "get-webhook-secret", "GET /v1/webhook-secret", "Get the secret that signs this key's webhooks",
		http.StatusOK, a.getWebhookSecret)
}

type createdWatch struct {
	Location string `header:"Location"`
	Body     store.Watch
}

func (a api) createWatch(ctx context.Context, owner string, in *body[jobs.WatchRequest]) (*createdWatch, error) {
	watch, err := a.Queue.StartWatch(ctx, owner, in.Body)
	return &createdWatch{"/v1/watches/" + watch.ID, watch}, err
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
