package crawl

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/unscripted-project/unscripted/fixtures"
)

func TestAnAssetIsKeptOnlyForThoseWhoWouldGetTheSame(t *testing.T) {
	site := fixtures.InMemory(fixtures.Routes{
		"/widget.js": func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Access-Control-Allow-Origin", r.Header.Get("Origin"))
		},
		"/session.js": fixtures.File("0", "Set-Cookie", "visitor=1"),
	})
	assets := NewAssets(site)
	defer assets.Close()
	for _, origin := range []string{"", "https://shop.example", "", "https://shop.example"} {
		for _, path := range []string{"/widget.js", "/session.js"} {
			req := httptest.NewRequestWithContext(t.Context(), http.MethodGet, "https://cdn.example"+path, nil)
			req.Header.Set("Origin", origin)
			resp, err := assets.RoundTrip(req)
			if err != nil {
				t.Fatal(err)
			}
			resp.Body.Close()
			if allowed := resp.Header.Get("Access-Control-Allow-Origin"); path == "/widget.js" && allowed != origin {
				t.Errorf("%q got the answer for %q", origin, allowed)
			}
		}
	}
	if len(site.Requests("/widget.js")) != 2 || len(site.Requests("/session.js")) != 4 {
		t.Errorf("requests = %q", site.Paths())
	}
}
