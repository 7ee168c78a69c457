package server

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
)

// localOwner owns all that a server without keys stores.
const localOwner = "local"

// Keys gives the owner of each API key. It holds their hashes, so a lookup's time tells nothing of a key.
type Keys map[[sha256.Size]byte]string

// ParseKeys reads entries of the form NAME:SECRET or SECRET. Keys with the same name share their data, so one can replace another.
func ParseKeys(entries []string) (Keys, error) {
	const shortest = 16
	keys := Keys{}
	for _, entry := range entries {
		owner, secret, named := strings.Cut(strings.TrimSpace(entry), ":")
		if !named {
			owner, secret = fmt.Sprintf("%.8x", sha256.Sum256([]byte(owner))), owner
		}
		if len(secret) < shortest || owner == "" || strings.ContainsAny(secret, " \t") {
			return nil, fmt.Errorf("an --api-key must be SECRET or NAME:SECRET, with a secret of %d or more characters and no spaces", shortest)
		}
		if keys.ownerOf(secret) != "" {
			return nil, errors.New("two of the API keys have the same secret")
		}
		keys[sha256.Sum256([]byte(secret))] = owner
	}
	return keys, nil
}

// ownerOf returns "" for a wrong key.
func (k Keys) ownerOf(secret string) string { return k[sha256.Sum256([]byte(secret))] }

// isUnnamed reports that an owner's name was made from a key that was given without one.
func (k Keys) isUnnamed(owner string) bool {
	for hash := range k {
		if fmt.Sprintf("%.8x", hash) == owner {
			return true
		}
	}
	return false
}

// Owners returns the names under which a server with these keys stores data.
func (k Keys) Owners() []string {
	if len(k) == 0 {
		return []string{localOwner}
	}
	return slices.Collect(maps.Values(k))
}

type ownerKey struct{}

func ownerIn(ctx context.Context) string { return ctx.Value(ownerKey{}).(string) }

// as serves the request for the owner that identify finds, or refuses it if that is "".
func (s *server) as(identify func(*http.Request) string, next, refuse http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		owner := localOwner
		if len(s.Keys) > 0 {
			owner = identify(r)
		}
		if owner == "" {
			refuse.ServeHTTP(w, r)
			return
		}
		next.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), ownerKey{}, owner)))
	})
}

func (s *server) withAPIKey(next http.Handler) http.Handler {
	return s.as(func(r *http.Request) string {
		scheme, secret, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		if !strings.EqualFold(scheme, "Bearer") {
			return ""
		}
		return s.Keys.ownerOf(strings.TrimSpace(secret))
	}, next, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("WWW-Authenticate", "Bearer")
		writeProblem(w, http.StatusUnauthorized, "send a valid API key, as Authorization: Bearer KEY")
	}))
}
