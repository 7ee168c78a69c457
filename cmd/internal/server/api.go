package server

import (
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"io"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/unscripted-project/unscripted/analyzer"
)

// An api registers operations.
type api struct {
	huma.API
	*server
}

func (s *server) addAPI(mux *http.ServeMux) {
	config := huma.DefaultConfig("Unscripted", analyzer.Version())
	config.Info.Description = "What AI engines can read and cite on a page. Errors are application/problem+json."
	// The default documentation page loads scripts from elsewhere, and the hook adds $schema to every answer.
	config.DocsPath, config.SchemasPath, config.CreateHooks = "", "", nil
	format := huma.Format{Unmarshal: huma.DefaultJSONFormat.Unmarshal, Marshal: func(w io.Writer, value any) error {
		return json.MarshalEncode(jsontext.NewEncoder(w, jsontext.AllowInvalidUTF8(true)), value) // writes no list as null
	}}
	config.Formats = map[string]huma.Format{"application/json": format, "json": format}
	config.Components.SecuritySchemes = map[string]*huma.SecurityScheme{"key": {Type: "http", Scheme: "bearer"}}
	if len(s.Keys) > 0 {
		config.Security = []map[string][]string{{"key": {}}}
	}

	routes := http.NewServeMux()
	a := api{humago.New(routes, config), s}
	a.addAnalyses()
	a.addWatches()
	a.addCatalogue()
	mux.Handle("/openapi.json", routes)
	mux.Handle("/v1/", s.withAPIKey(withProblems(routes)))
}

// handle registers an operation, whose route is like "GET /v1/watches".
func handle[In, Out any](
	a api, id, route, summary string, status int, do func(ctx context.Context, owner string, in *In) (*Out, error),
) *huma.Operation {
	method, path, _ := strings.Cut(route, " ")
	operation := huma.Operation{
		OperationID: id, Method: method, Path: path, Summary: summary, DefaultStatus: status, MaxBodyBytes: maxBodyBytes,
	}
	operation.Responses = map[string]*huma.Response{}
	huma.Register(a, operation, func(ctx context.Context, in *In) (*Out, error) {
		out, err := do(ctx, ownerIn(ctx), in)
		if err != nil {
			return nil, a.refusalOf(err).forAPI()
		}
		return out, nil
	})
	return &operation
}

// withProblems answers an unknown path or method with a problem document too.
func withProblems(routes *http.ServeMux) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, pattern := routes.Handler(r); pattern != "" {
			routes.ServeHTTP(w, r)
			return
		}
		status := http.StatusNotFound
		for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodPatch, http.MethodDelete} {
			if _, pattern := routes.Handler(&http.Request{Method: method, URL: r.URL}); pattern != "" {
				w.Header().Add("Allow", method)
				status = http.StatusMethodNotAllowed
			}
		}
		writeProblem(w, status, "there is no such operation; /openapi.json lists them")
	})
}

type byID struct {
	ID string `path:"id"`
}

// A body is a request or an answer that has nothing else.
type body[T any] struct{ Body T }
