package server

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"net/http"
	"strconv"

	"github.com/danielgtaylor/huma/v2"

	"github.com/unscripted-project/unscripted/cmd/internal/jobs"
	"github.com/unscripted-project/unscripted/cmd/internal/store"
)

var (
	errNoReport = errors.New("the analysis has no report: it has not ended, or has failed")
	errWrongKey = errors.New("that is not a valid API key")
)

// A refusal is an error as HTTP tells it, to the API's client and on the web page.
type refusal struct {
	status  int
	message string
	header  http.Header
}

func (s *server) refusalOf(err error) refusal {
	busy, isBusy := errors.AsType[jobs.BusyError](err)
	_, isInvalid := errors.AsType[jobs.InvalidError](err)
	switch {
	case isInvalid:
		return refusal{status: http.StatusUnprocessableEntity, message: err.Error()}
	case isBusy:
		return refusal{
			http.StatusTooManyRequests, err.Error(), http.Header{"Retry-After": {strconv.Itoa(int(math.Ceil(busy.RetryAfter.Seconds())))}},
		}
	case errors.Is(err, store.ErrNotFound):
		return refusal{status: http.StatusNotFound, message: "there is nothing with that id"}
	case errors.Is(err, errWrongKey):
		return refusal{status: http.StatusForbidden, message: err.Error()}
	case errors.Is(err, errNoReport):
		return refusal{status: http.StatusConflict, message: err.Error()}
	case !errors.Is(err, context.Canceled):
		s.Log.Error("a request failed", "error", err)
	}
	return refusal{http.StatusServiceUnavailable, "the service cannot reach its data just now", http.Header{"Retry-After": {"5"}}}
}

func (r refusal) forAPI() error {
	return huma.ErrorWithHeaders(huma.NewError(r.status, r.message), r.header)
}

// writeProblem answers as the API does, from outside it.
func writeProblem(w http.ResponseWriter, status int, detail string) {
	w.Header().Set("Content-Type", "application/problem+json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(huma.NewError(status, detail))
}
