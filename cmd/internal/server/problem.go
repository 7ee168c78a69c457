package server

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"net/http"
	"strconv"

	"github.com/danielgtaylor/huma/v2"

	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/cmd/internal/jobs"
	"github.com/unscripted-project/unscripted/cmd/internal/store"
)

var (
	errNoReport = refusal{
		status: http.StatusConflict, message: message.New("api.no-report", "the analysis has no report: it has not ended, or has failed"),
	}
	errWrongKey = refusal{status: http.StatusForbidden, message: message.New("api.wrong-key", "that is not a valid API key")}
)

// A refusal is an error as HTTP tells it, to the API's client and on the web page.
type refusal struct {
	status  int
	message message.Message
	header  http.Header
}

func (r refusal) Error() string { return r.message.String() } //nolint:errname // the API and the web page both use the word

func (s *server) refusalOf(err error) refusal {
	busy, isBusy := errors.AsType[jobs.BusyError](err)
	_, isInvalid := errors.AsType[jobs.InvalidError](err)
	known, isKnown := errors.AsType[refusal](err)
	_, isNotOwned := errors.AsType[jobs.NotOwnedError](err)
	twin, hasTwin := errors.AsType[jobs.TwinError](err)
	switch {
	case isKnown:
		return known
	case isNotOwned:
		return refusal{status: http.StatusForbidden, message: message.OfError(err)}
	case hasTwin:
		return refusal{http.StatusConflict, twin.Message(), http.Header{"Location": {"/v1/watches/" + twin.ID}}}
	case isInvalid:
		return refusal{status: http.StatusUnprocessableEntity, message: message.OfError(err)}
	case isBusy:
		return refusal{
			http.StatusTooManyRequests, message.OfError(err), http.Header{"Retry-After": {strconv.Itoa(int(math.Ceil(busy.RetryAfter.Seconds())))}},
		}
	case errors.Is(err, store.ErrNotFound):
		return refusal{status: http.StatusNotFound, message: message.New("api.not-found", "there is nothing with that id")}
	case !errors.Is(err, context.Canceled):
		s.Log.Error("a request failed", "error", err)
	}
	noData := message.New("api.no-data", "the service cannot reach its data just now")
	return refusal{http.StatusServiceUnavailable, noData, http.Header{"Retry-After": {"5"}}}
}

func (r refusal) forAPI() error {
	return huma.ErrorWithHeaders(huma.NewError(r.status, r.message.String()), r.header)
}

// writeProblem answers as the API does, from outside it.
func writeProblem(w http.ResponseWriter, status int, detail string) {
	w.Header().Set("Content-Type", "application/problem+json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(huma.NewError(status, detail))
}
