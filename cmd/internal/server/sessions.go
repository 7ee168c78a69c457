package server

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/url"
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
		show(s.newVisit(w, r, ""), "sign-in.html", ownPathOrHome(r.URL.Query().Get("next")), err)
		return
	}
	http.SetCookie(w, &http.Cookie{
		Name: sessionCookie, Value: token, Path: "/", MaxAge: int(sessionLifetime.Seconds()), HttpOnly: true, SameSite: http.SameSiteLaxMode,
		Secure: strings.HasPrefix(r.Header.Get("Origin"), "https:"), // TLS ends at a proxy, but the browser knows
	})
	http.Redirect(w, r, ownPathOrHome(r.URL.Query().Get("next")), http.StatusSeeOther)
}

// askToSignIn remembers the link that was opened.
func askToSignIn(w http.ResponseWriter, r *http.Request) {
	target := "/sign-in"
	if r.Method == http.MethodGet && r.URL.RequestURI() != "/" {
		target += "?next=" + url.QueryEscape(r.URL.RequestURI())
	}
	http.Redirect(w, r, target, http.StatusSeeOther)
}

// ownPathOrHome keeps a link to the sign-in page from leading to another site. Browsers read a backslash as a slash.
func ownPathOrHome(path string) string {
	_, err := url.Parse(path)
	if err != nil || !strings.HasPrefix(path, "/") || strings.HasPrefix(path, "//") || strings.Contains(path, `\`) {
		return "/"
	}
	return path
}

func (s *server) showSignIn(w http.ResponseWriter, r *http.Request) {
	next := ownPathOrHome(r.URL.Query().Get("next"))
	if s.visitorOf(r) != "" {
		http.Redirect(w, r, next, http.StatusSeeOther)
		return
	}
	show(s.newVisit(w, r, ""), "sign-in.html", next, nil)
}

// visitorOf returns the owner whose data a request for the web page may see, or "".
func (s *server) visitorOf(r *http.Request) string {
	if len(s.Keys) == 0 {
		return localOwner
	}
	return s.signedInOwner(r)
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
