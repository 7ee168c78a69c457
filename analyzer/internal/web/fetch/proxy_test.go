package fetch

import (
	"io"
	"net"
	"net/http"
	"net/http/httputil"
	"testing"

	"github.com/unscripted-project/unscripted/fixtures"
)

func forward(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodConnect {
		(&httputil.ReverseProxy{Rewrite: func(*httputil.ProxyRequest) {}}).ServeHTTP(w, r)
		return
	}
	site, err := net.Dial("tcp", r.Host)
	if err != nil {
		panic(err)
	}
	defer site.Close()
	client, _, _ := http.NewResponseController(w).Hijack()
	defer client.Close()
	_, _ = io.WriteString(client, "HTTP/1.1 200 OK\r\n\r\n")
	go func() { _, _ = io.Copy(client, site) }()
	_, _ = io.Copy(site, client)
}

func TestProxy(t *testing.T) {
	routes := fixtures.Routes{"/": file("page")}
	secure := fixtures.ServeTLS(t, routes)
	for _, site := range []*fixtures.Server{fixtures.Serve(t, routes), secure} {
		client := trusting(secure)
		working := fixtures.Serve(t, http.HandlerFunc(forward))
		client.Proxy = mustParse(working.URL)
		wantBody(t, client, site.URL+"/", "page")
		used := len(working.Requests())

		client.AllowNets = nil
		_, err := getAs(t, client, Access{}, site.URL+"/")
		wantFailure(t, err, AddressRefused, "--allow-net")
		if now := len(working.Requests()); used == 0 || now != used {
			t.Errorf("the proxy got %d requests, and %d after a refusal", used, now)
		}

		client.AllowNets = fixtures.Loopback
		client.Proxy = mustParse(fixtures.Serve(t, fixtures.Status(http.StatusProxyAuthRequired, "")).URL)
		_, err = getAs(t, client, Access{}, site.URL+"/")
		wantFailure(t, err, ProxyFailed, "407")
	}
}
