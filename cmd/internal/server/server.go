// Package server is the service's HTTP side: the API, the web page and the bot's public face.
package server

import (
	"log/slog"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/unscripted-project/unscripted/analyzer/message"
	"github.com/unscripted-project/unscripted/cmd/internal/jobs"
	"github.com/unscripted-project/unscripted/cmd/internal/public"
	"github.com/unscripted-project/unscripted/signer"
)

const (
	maxBodyBytes  = 64 << 10
	contentPolicy = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-src 'self'; form-action 'self'"
)

// Config sets up a server.
type Config struct {
	Queue   *jobs.Queue
	Metrics *jobs.Metrics
	Bot     public.Bot
	// Keys may be empty for a server on loopback, which then has one user.
	Keys Keys
	// Hosts are the names that the server answers to, besides localhost, IP addresses and the bot's own.
	Hosts []string
	Log   *slog.Logger
}

type server struct {
	Config
	botHost string
}

// New returns the handler of all routes.
func New(config Config) (http.Handler, error) {
	s := &server{Config: config}
	if u, err := url.Parse(config.Bot.URL); err == nil {
		s.botHost = u.Hostname()
	}
	if _, err := config.Bot.Page(message.English, true); err != nil {
		return nil, err
	}

	private := http.NewServeMux()
	s.addAPI(private)
	s.addWeb(private)
	private.Handle("GET /metrics", s.withAPIKey(http.HandlerFunc(s.serveMetrics)))
	sameOrigin := http.NewCrossOriginProtection()
	sameOrigin.SetDenyHandler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.forbid(w, r, message.New("api.cross-site", "a request from another site's page is refused"))
	}))

	mux := health(config.Queue)
	mux.Handle("GET "+signer.DirectoryPath, s.onOurHosts(true, http.HandlerFunc(config.Bot.ServeDirectory)))
	mux.Handle("GET /bot", s.onOurHosts(true, http.HandlerFunc(s.serveBotPage)))
	// Without keys, a proxy that publishes the bot's host must not publish the API with it.
	mux.Handle("/", s.onOurHosts(len(config.Keys) > 0, sameOrigin.Handler(s.withErrorPages(private))))
	return s.guarded(mux), nil
}

func (s *server) serveBotPage(w http.ResponseWriter, r *http.Request) {
	// Without keys, the bot's own host serves no home page.
	isHomeServed := len(s.Keys) > 0 || !strings.EqualFold((&url.URL{Host: r.Host}).Hostname(), s.botHost)
	page, _ := s.Bot.Page(languageOf(r, ""), isHomeServed) // New has tried it
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_, _ = w.Write(page)
}

// serveMetrics keeps one key from learning of another's use.
func (s *server) serveMetrics(w http.ResponseWriter, r *http.Request) {
	handler := s.Metrics.Total()
	if len(s.Keys) > 0 {
		handler = s.Metrics.Of(ownerIn(r.Context()))
	}
	handler.ServeHTTP(w, r)
}

// guarded sets what every response has, and logs the request.
func (s *server) guarded(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", contentPolicy+"; frame-ancestors 'none'")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-store")
		began := time.Now()
		next.ServeHTTP(w, r)
		s.Log.Debug("request", "method", r.Method, "path", r.URL.Path, "took", time.Since(began))
	})
}

// onOurHosts refuses a foreign Host header, by which another site's page could reach a server on loopback.
func (s *server) onOurHosts(botHostToo bool, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		host := (&url.URL{Host: r.Host}).Hostname()
		isHost := func(name string) bool { return strings.EqualFold(name, strings.TrimSuffix(host, ".")) }
		if _, err := netip.ParseAddr(host); err == nil || isHost("localhost") ||
			slices.ContainsFunc(s.Hosts, isHost) || botHostToo && isHost(s.botHost) {
			next.ServeHTTP(w, r)
			return
		}
		s.forbid(w, r, message.New("api.foreign-host",
			"this server does not answer to that host name; its operator can add one with --allow-host"))
	})
}
