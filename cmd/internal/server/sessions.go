package server

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"net/http"
	"strings"
	"time"
)

const (
	sessionCookie   = "unscripted_session"
	sessionLifetime = 12 * time.Hour
)

// proofOf ties a session to a key, so that removing the key ends it.
func proofOf(token string, keyHash [sha256.Size]byte) string {
	return fmt.Sprintf("%x", sha256.Sum256(append([]byte(token), keyHash[:]...)))
}

// signedInOwner returns "" without a valid session. A session opens the web page, and not the API.
func (s *server) signedInOwner(r *http.Request) string {
	cookie, err := r.Cookie(sessionCookie)
	if err != nil {
		return ""
	}
	proof, err := s.Queue.SessionProof(r.Context(), cookie.Value, time.Now())
	if err != nil {
		return ""
	}
	for hash, owner := range s.Keys {
		if proofOf(cookie.Value, hash) == proof {
			return owner
		}
	}
	return ""
}

func (s *server) signIn(w http.ResponseWriter, r *http.Request) {
	r.Body = http.MaxBytesReader(w, r.Body, maxBodyBytes)
	secret, token := strings.TrimSpace(r.PostFormValue("key")), rand.Text()
	var err error = errWrongKey
	if s.Keys.ownerOf(secret) != "" {
		err = s.Queue.AddSession(r.Context(), token, proofOf(token, sha256.Sum256([]byte(secret))), time.Now().Add(sessionLifetime))
	}
	if err != nil {
		show(s.newVisit(w, r, ""), "sign-in.html", struct{}{}, err)
		return
	}
	http.SetCookie(w, &http.Cookie{
		Name: sessionCookie, Value: token, Path: "/", MaxAge: int(sessionLifetime.Seconds()), HttpOnly: true, SameSite: http.SameSiteLaxMode,
		Secure: strings.HasPrefix(r.Header.Get("Origin"), "https:"), // TLS ends at a proxy, but the browser knows
	})
	http.Redirect(w, r, "/", http.StatusSeeOther)
}

func (s *server) signOut(w http.ResponseWriter, r *http.Request) {
	if cookie, err := r.Cookie(sessionCookie); err == nil {
		if err := s.Queue.EndSession(r.Context(), cookie.Value); err != nil {
			show(s.newVisit(w, r, ""), "error.html", struct{}{}, err)
			return
		}
	}
	http.SetCookie(w, &http.Cookie{Name: sessionCookie, Path: "/", MaxAge: -1})
	http.Redirect(w, r, "/", http.StatusSeeOther)
}
