package main

import (
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/unscripted-project/unscripted/cmd/internal/server"
	"github.com/unscripted-project/unscripted/cmd/internal/store"
	"github.com/unscripted-project/unscripted/fixtures"
)

const (
	keyA, keyB = "0123456789abcdef-a", "0123456789abcdef-b"
	problem    = "application/problem+json"
)

func newDatabase(t *testing.T) string { return filepath.Join(t.TempDir(), "test.db") }

func TestTheLifeOfAnAnalysis(t *testing.T) {
	t.Parallel()
	fixtures.OnBothDatabases(t, func(t *testing.T, database string) {
		api, site := start(t, "serve", database), fixtures.Serve(t, fixtures.Site("shop"))
		body := fmt.Sprintf(`{"url": %q, "screenshot": true}`, site.URL)
		first := decode[server.Analysis](api.call("POST /v1/analyses", body, "Prefer", "wait=120", "Idempotency-Key", "k").want(200, `"state":"done"`, `"jpeg"`, `"redirects":[]`))
		api.call("POST /v1/analyses", body, "Idempotency-Key", "k").want(200, first.ID)
		api.call("POST /v1/analyses", urlBody(site.URL), "Idempotency-Key", "k").want(422, "another request")

		second := api.submit(urlBody(site.URL + "/about.html"))
		api.wantFullScore(second)
		if gone := api.await(api.submit(urlBody(site.URL + "/gone"))); gone.State != store.Done || gone.Outcome != "http_error" {
			t.Errorf("a missing page gave %+v", gone)
		}
		requests := len(site.Requests())
		api.call("GET /v1/analyses/"+first.ID+"/report?format=html", "").want(200, "text/html", "data:image/jpeg")
		api.call("GET /v1/analyses/"+first.ID+"/report?format=markdown", "").want(200, "# Survival 69/100")
		api.call("GET /v1/diff?old="+second+"&new="+first.ID, "").want(200, `"regression": true`)
		if len(site.Requests()) > requests {
			t.Error("a stored report was fetched again")
		}

		list := decode[server.AnalysisList](api.call("GET /v1/analyses?limit=2", ""))
		rest := decode[server.AnalysisList](api.call("GET /v1/analyses?limit=2&cursor="+list.Next, ""))
		if len(list.Analyses) != 2 || list.Analyses[1].ID != second || len(rest.Analyses) != 1 || rest.Next != "" {
			t.Errorf("the pages of the list are %+v and %+v", list, rest)
		}
		api.call("GET /v1/analyses?url="+strings.TrimPrefix(site.URL, "http://"), "").want(200, first.ID)
		api.call("DELETE /v1/analyses/"+first.ID, "").want(204)
		api.call("GET /v1/analyses/"+first.ID, "").want(404, problem)
		api.call("GET /v1/analyses?url="+site.URL, "").want(200, `"analyses":[]`)
		api.call("GET /metrics", "").want(200, `unscripted_analyses_total{outcome="analyzed",state="done"} 2`)
	})
}

func TestBadRequestsGetAProblemDocument(t *testing.T) {
	t.Parallel()
	api := start(t, "serve", newDatabase(t), "--workers", "0")
	for body, status := range map[string]int{
		`{"url": "file:///etc/hostname"}`: 422, `{"url": ""}`: 422, `{"url": 7}`: 422, `{"url`: 400,
		`{"url": "localhost", "from": "/etc"}`: 422, `{"url": "localhost", "owner": true}`: 422, `{"url": "localhost", "kind": "all"}`: 422,
		`{"url": "localhost", "timeout": "1h"}`: 422, `{"url": "localhost", "callback": "ftp://localhost"}`: 422, urlBody(strings.Repeat("a", 70_000)): 413,
	} {
		api.call("POST /v1/analyses", body).want(status, problem)
	}
	api.call("POST /v1/watches", `{"url": "localhost", "interval": "1s"}`).want(422, problem)
	api.call("GET /v1/nothing", "").want(404, problem)
	api.call("PUT /v1/analyses", "").want(405, problem, "POST")
	api.call("GET /v1/analyses/"+api.submit(urlBody("localhost"))+"/report", "").want(409, problem)
	api.call("GET /v1/analyses", "", "Host", "rebound.example").want(403, problem)
	api.call("POST /analyses", "url=localhost", "Sec-Fetch-Site", "cross-site").want(403)
	api.call("GET /openapi.json", "").want(200, "/v1/watches/{id}", "structured_data")
}

func TestEachKeySeesItsOwnAndHasItsLimits(t *testing.T) {
	t.Parallel()
	anyone := start(t, "serve", newDatabase(t), "--workers", "0", "--rate-limit", "2", "--max-queue", "1", "--api-key", "a:"+keyA+",a:"+keyA+"2,"+keyB)
	a, b := anyone.as(keyA), anyone.as(keyB)
	for _, route := range []string{"GET /v1/analyses", "GET /metrics"} {
		anyone.call(route, "").want(401, problem)
		anyone.as("wrong").call(route, "").want(401)
	}
	anyone.call("GET /", "").want(303, "/sign-in")
	for _, path := range []string{"/bot", "/healthz", "/health", "/readyz", "/ready"} {
		anyone.call("GET "+path, "").want(200)
	}

	id, watch := a.submit(urlBody("localhost")), a.call("POST /v1/watches", urlBody("localhost")).want(201).header.Get("Location")
	anyone.as(keyA+"2").call("GET /v1/analyses/"+id, "").want(200)
	for _, route := range []string{"GET /v1/analyses/" + id, "DELETE /v1/analyses/" + id, "GET " + watch, "DELETE " + watch, "GET /v1/diff?old=" + id + "&new=" + id} {
		b.call(route, "").want(404)
	}
	b.call("GET /v1/analyses", "").want(200, `"analyses":[]`)
	if a.call("GET /v1/webhook-secret", "").body == b.call("GET /v1/webhook-secret", "").body {
		t.Error("two keys have one webhook secret")
	}

	a.call("POST /v1/analyses", urlBody("localhost")).want(http.StatusTooManyRequests, "Retry-After", "a minute")
	b.submit(urlBody("localhost"))
	b.call("POST /v1/analyses", urlBody("localhost")).want(http.StatusTooManyRequests, "Retry-After", "queue is full")
}

func TestAServerThatCannotRunSaysWhy(t *testing.T) {
	serve := func(flags ...string) ran {
		return unscripted(t, append([]string{"serve", "--database", newDatabase(t), "--listen", "127.0.0.1:0"}, flags...)...)
	}
	serve("--listen", "0.0.0.0:0").want(t, exitUsage, "--api-key")
	serve("--api-key", "short").want(t, exitUsage, "16 or more")
	serve("--chromium", "false").want(t, exitUsage, "did not start as a browser")
	serve("--contact", "nobody").want(t, exitUsage, "--contact")
}

func TestActingForTheOwnerWaivesRobotsButNotTheGuard(t *testing.T) {
	t.Parallel()
	api := start(t, "serve", newDatabase(t))
	site := fixtures.Serve(t, fixtures.Routes{"/": fixtures.File(plainPage), "/robots.txt": fixtures.File("User-agent: *\nDisallow: /")})
	for body, outcome := range map[string]string{
		fmt.Sprintf(`{"url": %q, "kind": "images"}`, site.URL):                "disallowed",
		fmt.Sprintf(`{"url": %q, "kind": "images", "owner": true}`, site.URL): "analyzed",
		`{"url": "http://127.0.0.2/", "kind": "images", "owner": true}`:       "address_refused",
	} {
		if a := api.await(api.submit(body)); a.Outcome != outcome {
			t.Errorf("%s gave %+v", body, a)
		}
	}
}

func TestAShopAuditInTheService(t *testing.T) {
	t.Parallel()
	api, site := start(t, "serve", newDatabase(t)), fixtures.Serve(t, fixtures.Routes{"/": fixtures.File(plainPage)})
	api.call("POST /v1/analyses", `{"url": "localhost", "kind": "shop", "review": true}`).want(422, "no model")
	id := api.await(api.submit(fmt.Sprintf(`{"url": %q, "kind": "shop"}`, site.URL))).ID
	api.call("GET /v1/analyses/"+id+"/report?format=csv", "").want(200, "text/csv", "shipping_cost")
	api.call("GET /analyses/"+id, "").want(200, "legal advice")
}
