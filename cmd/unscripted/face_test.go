package main

import (
	"encoding/pem"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/unscripted-project/unscripted/fixtures"
	"github.com/unscripted-project/unscripted/signer"
)

func newKeyFile(t *testing.T) (name string, key *signer.Key) {
	name, key = filepath.Join(t.TempDir(), "key.jwk"), signer.GenerateKey()
	if err := writeKey(name, key); err != nil {
		t.Fatal(err)
	}
	return name, key
}

func TestTheServedFaceHasBothKeysAndPublishesNoAPI(t *testing.T) {
	t.Parallel()
	current, currentKey := newKeyFile(t)
	other, otherKey := newKeyFile(t)
	api := start(t, "serve", newDatabase(t), "--workers", "0", "--key", current, "--other-key", other,
		"--public-url", "https://bot.example", "--contact", "bot@example.com", "--retention", "168h", "--bot-name", "AuditBot", "--review", "--review-url", "http://127.0.0.1/")
	directory := api.call("GET "+signer.DirectoryPath, "", "Host", "bot.example").want(200)
	for _, key := range []*signer.Key{currentKey, otherKey} {
		if err := signer.CheckDirectory(&url.URL{Scheme: "https", Host: "bot.example"}, directory.header, []byte(directory.body), key); err != nil {
			t.Error(err)
		}
	}
	api.call("GET /bot", "", "Host", "bot.example").want(200, currentKey.ID(), otherKey.ID(), "User-agent: AuditBot", "mailto:bot@example.com", "for 7 days", "language model")
	api.call("GET "+signer.DirectoryPath, "", "Host", "other.example").want(403)
	api.call("GET /v1/analyses", "", "Host", "bot.example").want(403)
}

// staticHost serves a folder with the headers that its _headers file gives the key directory.
func staticHost(dir string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		rules, _ := os.ReadFile(filepath.Join(dir, "_headers"))
		var path string
		for line := range strings.Lines(string(rules)) {
			if name, value, isHeader := strings.Cut(strings.TrimSpace(line), ": "); !isHeader {
				path = name
			} else if path == r.URL.Path {
				w.Header().Add(name, value)
			}
		}
		http.FileServer(http.Dir(dir)).ServeHTTP(w, r)
	}
}

func TestDoctorAcceptsWhatDirectoryWrote(t *testing.T) {
	dir := t.TempDir()
	host := fixtures.ServeTLS(t, staticHost(dir))
	authority, rules := filepath.Join(t.TempDir(), "ca.pem"), filepath.Join(dir, "_headers")
	_ = os.WriteFile(authority, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: host.Certificate().Raw}), 0o600)
	_ = os.WriteFile(rules, []byte("/shop\n  X-Frame-Options: DENY\n"), 0o600)
	published, key := newKeyFile(t)
	unpublished, _ := newKeyFile(t)
	doctor := func(keyFile string) ran {
		return unscripted(t, "doctor", "--key", keyFile, "--public-url", host.URL, "--ca-cert", authority, "--allow-net", "127.0.0.1")
	}

	doctor(published).want(t, 1, "ok browser", "404 Not Found")
	for range 2 {
		unscripted(t, "directory", dir, "--key", published, "--public-url", host.URL).want(t, 0, "write it again before")
	}
	doctor(published).want(t, 0, "ok directory", "ok bot page", "Key id "+key.ID())
	doctor(unpublished).want(t, 1, "does not list the key")
	if now, _ := os.ReadFile(rules); !strings.Contains(string(now), "X-Frame-Options") || strings.Count(string(now), signer.DirectoryPath) != 1 {
		t.Errorf("_headers is now:\n%s", now)
	}
}
